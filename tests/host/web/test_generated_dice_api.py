"""The API gives no second try at a generated die."""

import pytest


@pytest.fixture
def play(client, campaign):
    return lambda **body: client.post(f"/api/campaigns/{campaign.id}/play", json=body)


def test_an_attack_with_one_generated_die_always_stands(play, campaign):
    counts = set()
    for _ in range(12):
        answer = play(action="attack", params={"who": "Bailiff", "target": "Zoé"}, dice="?")
        counts.add(len(answer.json()["dice"]))
        campaign.undo()
    assert counts == {1, 2}


def test_a_roll_that_is_refused_for_its_generated_die_is_logged(play, campaign):
    statuses = [play(action="roll", params={"expr": "6/(d2-1)"}).status_code for _ in range(12)]
    assert set(statuses) == {200, 400}
    abandoned = [each.entry.abandoned() for each in campaign.log(1)]
    assert abandoned == [status == 400 for status in statuses]
