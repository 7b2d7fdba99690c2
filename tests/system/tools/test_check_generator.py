"""The million rolls under real MicroPython, and two flawed generators that they catch."""

import shutil

import pytest

import check_generator
from check_generator import ROOT, examine, failures


def test_a_million_rolls_show_no_bias(micropython, capsys):
    assert check_generator.main([]) == 0
    assert "No evidence of bias in 1,000,000 rolls." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("sound", "flawed", "sides"),
    [
        ("if draw < share * limit:\n            return draw // share", "return draw % limit", 100),
        ("self._block[self._used - 1]", "self._block[self._used - 1 & ~1]", 8),
    ],
    ids=["no draw is thrown away", "each byte is used twice"],
)
def test_a_flaw_is_caught(micropython, tmp_path, sound, flawed, sides):
    fair = (
        shutil.copytree(ROOT / "shared_rules", tmp_path / "shared_rules")
        / "dice"
        / "random_source.py"
    )
    fair.write_text(fair.read_text("utf-8").replace(sound, flawed), "utf-8")
    assert sides in failures(examine(micropython, 40_000, "flawed", tmp_path))
