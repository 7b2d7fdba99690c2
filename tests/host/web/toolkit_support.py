"""A campaign of Critical, and its toolkit's routes."""

import pytest

from dicetower.campaign.samples import import_sample
from dicetower.games.critical.toolkit.state import MARKS, players_state, state_of
from dicetower.play.actions import play_action
from shared_rules.state.entry import EVERYONE


class Kit:
    def __init__(self, client, campaign):
        self.client = client
        self.campaign = campaign

    def ask(self, method, route="", **body):
        path = f"/api/campaigns/{self.campaign.id}/toolkit{route}"
        return self.client.request(method, path, json=body or None)

    def do(self, method, route="", **body):
        response = self.ask(method, route, **body)
        assert response.is_success, response.text
        return response.json()

    def state(self):
        return self.do("GET")

    def add(self, part, name, **body):
        """Returns the new one's route."""
        return f"/{part}/" + self.do("POST", f"/{part}", name=name, **body)[part][-1]["id"]

    def plan(self, scene, episode=1, **body):
        return self.do("PATCH", "/scenes", episode=episode, scenes=[{"scene": scene, **body}])

    def play(self, action, **params):
        return play_action(self.campaign, action, params, None).entry.id

    def last(self):
        return next(self.campaign.log(newest=True)).entry.id

    def places(self):
        return {each["name"]: each["place"] for each in self.state()["components"]}

    def public_marks(self):
        return [each for each in self.campaign.marks(*MARKS) if each.entry.audience == EVERYONE]

    def players(self):
        return players_state(state_of(self.public_marks()), self.campaign.table())


@pytest.fixture(name="kit")
def kit_fixture(client, database):
    return Kit(client, import_sample(database, "critical"))
