"""Gives globals, arguments and private attributes a hundred or so short names between them.

A spelling is replaced everywhere by the same short one, and two that could meet never share one,
so no scope has to be understood. Whatever might be looked up by its name is left alone.
"""

from __future__ import annotations

import ast
import builtins
import keyword
from collections import defaultdict
from itertools import chain, count
from string import ascii_letters
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

_HANDLER = "on_"  # Followed by a verb of the protocol, it is how that verb's function is found.
_FIELDS: dict[type, tuple[str, ...]] = {
    ast.Name: ("id",),
    ast.arg: ("arg",),
    ast.FunctionDef: ("name",),
    ast.ClassDef: ("name",),
    ast.ExceptHandler: ("name",),
    ast.alias: ("name", "asname"),
    ast.Attribute: ("attr",),
}


def spellings(tree: ast.AST) -> set[str]:
    fields = ((node, field) for node in ast.walk(tree) for field in _FIELDS.get(type(node), ()))
    return {getattr(node, field) for node, field in fields} - {None}


def fixed_names(trees: dict[str, ast.Module]) -> set[str]:
    """Those that mean something outside the firmware, or that a text or a keyword may stand for."""
    fixed = {"const", "_", *dir(builtins), *chain(*(module.split(".") for module in trees))}
    for node in chain(*map(ast.walk, trees.values())):
        match node:
            case ast.Attribute(attr=name) if not name.startswith("_"):
                fixed.add(name)
            case ast.keyword(arg=str(name)) | ast.Constant(value=str(name)):
                fixed.add(name)
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("const"))) if name.startswith("_"):
                fixed.add(name)  # The compiler leaves no trace of it, as long as it is private.
            case ast.Import(names=aliases):
                fixed.update(*([alias.name, *alias.name.split(".")] for alias in aliases))
            case ast.ImportFrom(module=module, names=aliases) if module not in trees:
                fixed.update(alias.name for alias in aliases)
            case ast.ClassDef(name=name):  # An error is shown by the name of its class.
                fixed.update([name], (x for x in _members(node) if not x.startswith("_")))
    return fixed


def _members(node: ast.ClassDef) -> Iterator[str]:
    for member in node.body:
        if isinstance(member, ast.FunctionDef):
            yield member.name
        elif isinstance(member, ast.Assign):
            yield from chain(*map(spellings, member.targets))


def shorten_names(trees: dict[str, ast.Module], fixed: set[str]) -> None:
    groups = [*map(spellings, trees.values()), *_private_families(trees)]
    homes: dict[str, list[int]] = defaultdict(list)
    for index, group in enumerate(groups):
        for name in group:
            if name not in fixed and not name.startswith(("__", _HANDLER)):
                homes[name].append(index)
    taken = [group - homes.keys() for group in groups]
    short: dict[str, str] = {}
    for name in sorted(homes, key=lambda name: (-len(homes[name]), name)):
        # A private attribute must also miss the public ones, of classes that it knows nothing of.
        near = [taken[index] for index in homes[name]] + [fixed] * name.startswith("_")
        short[name] = next(x for x in _short_names() if not any(x in names for names in near))
        for index in homes[name]:
            taken[index].add(short[name])
    for node in chain(*map(ast.walk, trees.values())):
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            node.names = [short.get(name, name) for name in node.names]
        for field in _FIELDS.get(type(node), ()):
            setattr(node, field, short.get(getattr(node, field), getattr(node, field)))


def _private_families(trees: dict[str, ast.Module]) -> Iterator[set[str]]:
    """For each class, the private names that it and its ancestors have."""
    classes: dict[str, list[ast.ClassDef]] = defaultdict(list)
    for node in chain(*map(ast.walk, trees.values())):
        if isinstance(node, ast.ClassDef):
            classes[node.name].append(node)
    for last in chain(*classes.values()):
        family = [last]
        for member in family:
            bases = chain(*map(spellings, member.bases))
            family += [x for base in bases for x in classes.get(base, ()) if x not in family]
        yield {name for name in chain(*map(spellings, family)) if name.startswith("_")}


def _short_names() -> Iterator[str]:
    numbered = (letter + str(number) for number in count() for letter in ascii_letters)
    return (name for name in chain(ascii_letters, numbered) if not keyword.iskeyword(name))
