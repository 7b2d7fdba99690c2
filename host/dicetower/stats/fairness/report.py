"""Reports a campaign's dice and their verdicts, as the JSON that scripts and the tracker read."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

from dicetower.campaign.campaign import LAPTOP
from dicetower.stats.fairness.bins import views_of
from dicetower.stats.fairness.face_counts import CHARACTER, DEVICE, FOES, count_faces
from dicetower.stats.fairness.verdict_text import ADVICE, HEADLINES, explain
from dicetower.stats.fairness.verdicts import SUSPECT, Throws, judge_dice
from shared_rules.dice.die import SOURCES, die_name
from shared_rules.state.sheets import name_of, read

if TYPE_CHECKING:
    from dicetower.campaign.campaign import Campaign
    from dicetower.stats.fairness.bins import Faces
    from dicetower.stats.fairness.face_counts import Counts
    from dicetower.stats.fairness.verdicts import Judgement
    from shared_rules.dice.die import Face
    from shared_rules.state.sheets import Table

    Owners = dict[tuple[int, str], Counter[Face]]


class _Die(NamedTuple):
    """Identifies a row of the report. Two handhelds may each have a die of the same name."""

    kind: int | str
    faces: Faces
    source: int
    name: str | None
    device: str | None


def report(campaign: Campaign, *, players: bool = False) -> list[dict[str, Any]]:
    """Returns a row for each die. With `players`, the dice that they may not see are left out."""
    counts, table = count_faces(campaign, players=players), campaign.table()
    dice: dict[_Die, Owners] = {}
    for group, thrown in counts.groups.items():
        sort, who = group.owner
        if not (players and (group.secret or (sort == CHARACTER and _is_hidden(table, who)))):
            die = _Die(
                group.kind, group.faces, group.source, group.name, who if group.name else None
            )
            dice.setdefault(die, {}).setdefault(group.owner, Counter()).update(thrown)
    judged = judge_dice([Throws(x.faces, list(dice[x].values()), bool(x.name)) for x in dice])
    rows = []
    for (die, owners), judgements in zip(dice.items(), judged, strict=True):
        whole, *parts = map(_finding, judgements)
        people = [
            (owner[0], _called(owner, table, counts), part)
            for owner, part in zip(owners, parts or [whole], strict=True)
        ]
        people.sort(key=lambda each: (each[0], each[1].casefold()))
        rows.append(_row(die, whole, [{"player": x, **part} for _, x, part in people], counts))
    return sorted(rows, key=_place)


def _is_hidden(table: Table, subject: str) -> bool:
    """Whether a character may be hidden. A sheet that has gone, as by an undo, may have been."""
    return subject not in table or bool(read(table, subject, "hidden"))


def _called(owner: tuple[int, str], table: Table, counts: Counts) -> str:
    sort, who = owner
    if sort == DEVICE:
        return "On the laptop" if who == LAPTOP else f"On {counts.origins[who]}"
    return "The GM's foes" if sort == FOES else name_of(table, who)


def _finding(judgement: Judgement) -> dict[str, Any]:
    sample = judgement.sample
    rolls, evidence = sample.rolls(), judgement.evidence
    histograms = [
        {
            "title": view.title,
            "bars": [
                {"face": label, "count": count, "expected": round(share * rolls, 2)}
                for label, count, share in zip(
                    view.labels, view.counts(sample.thrown), view.shares, strict=True
                )
            ],
        }
        for view in views_of(sample.faces)
        if view.is_drawn()
    ]
    return {
        "rolls": rolls,
        "verdict": judgement.verdict,
        "headline": HEADLINES[judgement.verdict],
        "text": explain(judgement),
        "more_rolls": judgement.more,
        "chi_squared": evidence and round(evidence.fit.statistic, 2),
        "degrees": evidence and evidence.fit.degrees,
        "p": evidence and float(f"{evidence.chance:.3g}"),
        "histograms": histograms,
    }


def _row(
    die: _Die, whole: dict[str, Any], people: list[dict[str, Any]], counts: Counts
) -> dict[str, Any]:
    source = SOURCES[die.source]
    row = {"sides": len(die.faces), "source": source, "die": die_name(die.kind)}
    row |= {"name": die.name and counts.names[die.name], **whole, "players": people}
    suspects = ", ".join(each["player"] for each in people if each["verdict"] == SUSPECT)
    if not suspects and whole["verdict"] != SUSPECT:
        return row
    text = whole["text"] if whole["verdict"] == SUSPECT else "Together these rolls show no bias."
    if suspects and len(people) > 1:
        text += f" Suspect by themselves: {suspects}."
    if source in ADVICE and not die.name:
        text += f" {ADVICE[source]}"
    return row | {"verdict": SUSPECT, "headline": HEADLINES[SUSPECT], "text": text, "more_rolls": 0}


def _place(row: dict[str, Any]) -> tuple[Any, ...]:
    """Returns a row's sort key: tested dice first, and then those of play by size."""
    name = row["name"]
    return not name, (name or "").casefold(), row["sides"], row["die"], row["source"]
