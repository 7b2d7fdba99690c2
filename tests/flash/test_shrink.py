"""The firmware's source is made smaller before it is compiled, and has to mean the same."""

import ast
import subprocess
import sys

import mpy_cross
import pytest

from dicetower.firmware_files import firmware_files
from dicetower.flash import build
from dicetower.flash.shrink.renaming import spellings
from dicetower.flash.shrink.source import shrink, written

BASE = '''\
"""A docstring."""
from __future__ import annotations
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nowhere import Nothing

STEP = 3
WORD = "word"
counted = 0


class Stopped(Exception):
    """Nothing but this."""


class Base:
    kind: str
    _shared = "base"

    def __init__(self, first: Nothing) -> None:
        self._first = first
        self.a = self.b = self.c = self.d = self.e = self.f = self.g = "public"

    def _inherited(self):
        return self._first, self._shared, self.a, self.b, self.c, self.d, self.e, self.f, self.g


def on_verb(amount, *, doubled=False):
    global counted
    counted += amount * (1 + doubled)
    return counted


def for_a_script(id):
    raise Stopped(id)
'''
CHILD = """\
import base
from base import STEP, WORD as TEXT, Base, Stopped


class Child(Base):
    def __init__(self):
        super().__init__(1)
        self._one, self._two, self._three, self._four, self._five = 2, 3, 4, 5, 6
        self._named = "by a text"

    def everything(self):
        return self._inherited(), self._one, self._two, self._three, self._four, self._five


def outer(start):
    def inner(more):
        nonlocal start
        start += more * STEP
        return [start + each for each in range(2)]

    return inner


width, names = 6, {"key": "it's"}
print(Child().everything(), getattr(Child(), "_named"), outer(1)(2), id(None) == id(None))
print(getattr(base, "on_" + "verb")(STEP, doubled=True), base.STEP)
print(f"{{{TEXT!r:>{width}}}} {names['key']} {STEP:03d}")
try:
    raise Stopped(TEXT)
except Stopped as error:
    print(repr(error))
"""
BUILT_IN_NAMES = 350  # Of those that are counted here: in MicroPython already, or only local.
MADE_UP_NAMES = 640
SCRIPT = "import child\nfrom base import for_a_script\nfor_a_script(7)\n"


def run(folder, sources):
    folder.mkdir()
    for module, source in (sources | {"script": SCRIPT}).items():
        (folder / f"{module}.py").write_text(source)
    command = [sys.executable, "-B", "script.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_it_does_the_same_and_fails_on_the_same_line(tmp_path):
    sources = {"base": BASE, "child": CHILD}
    shrunk = shrink(sources, [SCRIPT])
    before, after = run(tmp_path / "whole", sources), run(tmp_path / "shrunk", shrunk)
    assert before.stdout.count("\n") == 4
    assert after.stdout == before.stdout
    line = BASE.splitlines().index("    raise Stopped(id)") + 1
    assert f'base.py", line {line},' in after.stderr
    assert after.stderr.endswith("Stopped: 7\n")
    assert "= 2, 3, 4, 5, 6" in shrunk["child"]
    for gone in ("typing", "docstring", "Nothing", "WORD", "counted", "_inherited", "amount"):
        assert gone not in shrunk["base"] + shrunk["child"]


def test_a_constant_that_is_imported_and_then_changed_is_refused():
    with pytest.raises(ValueError, match="binds the constant STEP twice"):
        shrink({"base": "STEP = 1", "child": "from base import STEP\nSTEP += 1"}, [])


def test_writing_a_module_out_again_adds_nothing_to_its_bytecode(tmp_path):
    """A bracket too many can make an interrupt's handler allocate."""

    def compiled(source):
        (tmp_path / "module.py").write_text(source, "utf-8")
        subprocess.run([mpy_cross.mpy_cross, "-O3", "module.py"], cwd=tmp_path, check=True)
        return (tmp_path / "module.mpy").read_bytes()

    for name, path in firmware_files().items():
        source = path.read_text("utf-8")
        before, after = compiled(source), compiled(written(ast.parse(source)))
        assert after == before or len(after) < len(before), name


def test_all_the_names_fit_the_table_that_is_enlarged_at_the_start():
    """The next enlargement would take 15 KB in one piece."""
    files = firmware_files().items()
    sources = {build._module(name): path.read_text("utf-8") for name, path in files}
    names = {name + end for name in sources for end in ("", ".mpy")}
    for tree in map(ast.parse, shrink(sources, []).values()):
        texts = [x.value for x in ast.walk(tree) if isinstance(x, ast.Constant)]
        names |= spellings(tree) | {x for x in texts if isinstance(x, str) and len(x) <= 10}
    assert len(names) - BUILT_IN_NAMES + MADE_UP_NAMES < 2540
