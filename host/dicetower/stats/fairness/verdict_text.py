"""Puts a verdict into plain words, which claim no more than the test shows."""

from __future__ import annotations

from math import log
from typing import TYPE_CHECKING

from dicetower.stats.fairness.verdicts import NO_EVIDENCE, RISK, SUSPECT, TOO_FEW

if TYPE_CHECKING:
    from dicetower.stats.fairness.bins import View
    from dicetower.stats.fairness.verdicts import Judgement, Sample

HEADLINES = {TOO_FEW: "Too few rolls", NO_EVIDENCE: "No evidence of bias", SUSPECT: "Suspect"}
ADVICE = {
    "entered": "Misread or chosen faces would look the same, so test the die by itself.",
    "smart": "A die that misreads its faces would look the same.",
    "generated": "If it stays so over fresh rolls, that is a fault in dicetower.",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def explain(judgement: Judgement) -> str:
    if judgement.evidence is None:
        return f"It needs {count(judgement.more, 'more roll')} for a first verdict."
    if judgement.verdict == SUSPECT:
        odds = "1,000" if judgement.evidence.chance < RISK / 20 else "100"
        rarity = f"Fair dice look this uneven in under 1 campaign in {odds}."
        return f"{_oddest(judgement.sample, judgement.evidence.view)} {rarity}"
    if judgement.more:
        return f"A mild bias could still hide: about {judgement.more:,} more rolls should show one."
    return "That is enough rolls for a mild bias to have shown, 9 times in 10."


def _oddest(sample: Sample, view: View) -> str:
    rolls = sample.rolls()
    counts = view.counts(sample.thrown)
    bars = zip(view.labels, counts, (share * rolls for share in view.shares), strict=True)
    label, seen, expected = max(bars, key=lambda bar: _surprise(*bar[1:]))
    came = f"came up {count(seen, 'time')}" if seen else "never came up"
    return f"{view.phrase.format(label)} {came}, where about {expected:,.0f} were expected."


def _surprise(seen: int, expected: float) -> float:
    return (seen * log(seen / expected) if seen else 0) - seen + expected
