"""Moves each `on_demand` function to a module of its own, and leaves a stub to call it.

The private functions that only such functions use go with them.
"""

from __future__ import annotations

import ast
import builtins
from collections import defaultdict
from copy import deepcopy
from typing import TYPE_CHECKING

from dicetower.bundle.shrink.renaming import BUILT_IN, spellings

if TYPE_CHECKING:
    from collections.abc import Iterator

_MARK = "on_demand"


def split(trees: dict[str, ast.Module], private: set[ast.FunctionDef]) -> None:
    """Adds the new modules to `trees`. No other module imports the `private` functions."""
    classes = {
        (module, node.name)
        for module, tree in trees.items()
        for node in tree.body
        if isinstance(node, ast.ClassDef)
    }
    for module, tree in list(trees.items()):
        tree.body = [node for node in tree.body if _bound(node) != {_MARK}]
        was_read = _read(tree)
        parts = _take_out(module, tree, private, len(trees))
        homes = {node.name: part for part, nodes in parts.items() for node in nodes}
        for part, nodes in parts.items():
            trees[part] = ast.Module([*_globals_for(nodes, module, tree, homes), *nodes], [])
        _drop_imports(tree, was_read - _read(tree), classes)


def source_of(module: str) -> str:
    """Returns the module that this one was split from, or this one."""
    return module.partition("/")[0]


def _take_out(
    module: str, tree: ast.Module, private: set[ast.FunctionDef], first: int
) -> dict[str, list[ast.FunctionDef]]:
    """Removes the marked functions, and returns them by new module, numbered from `first`."""
    taken = spellings(tree) | set(dir(builtins))
    free_names = (name for name in BUILT_IN if name not in taken)
    marked: dict[str, ast.FunctionDef] = {}
    for body in [tree.body, *(node.body for node in tree.body if isinstance(node, ast.ClassDef))]:
        for at, node in enumerate(body):
            if isinstance(node, ast.FunctionDef) and _MARK in map(ast.unparse, node.decorator_list):
                body[at] = _stub(node, next(free_names), first + len(marked))
                marked[f"{module}/{len(marked)}"] = node
    helpers = {x.name: x for x in tree.body if isinstance(x, ast.FunctionDef) and x in private}
    staying = _reached([node for node in tree.body if node not in private], helpers)
    users: dict[str, list[str]] = defaultdict(list)
    for part, node in marked.items():
        for name in sorted(_reached([node], helpers) - staying):
            users[name].append(part)
    parts = defaultdict(list, {part: [node] for part, node in marked.items()})
    for name, names in users.items():
        tree.body.remove(helpers[name])
        parts["+".join(names)].append(helpers[name])
    return parts


def _stub(function: ast.FunctionDef, name: str, number: int) -> ast.FunctionDef:
    """Renames the function, and returns one that calls it in the module of that number."""
    args = function.args
    if "super" in spellings(function) or args.vararg or args.kwarg or args.kwonlyargs:
        raise ValueError(f"line {function.lineno}: on_demand needs plain arguments, and no super")
    function.decorator_list = []
    stub = deepcopy(function)
    function.name, args.defaults = name, []
    passed = ", ".join(arg.arg for arg in args.args)
    stub.body = ast.parse(f"return __import__({number}).{name}({passed})").body
    return stub


def _reached(roots: list[ast.stmt], helpers: dict[str, ast.FunctionDef]) -> set[str]:
    """Returns the helpers that the roots use, directly or through each other."""
    found: set[str] = set()
    while roots:
        names = _read(roots.pop()) & helpers.keys() - found
        found |= names
        roots += [helpers[name] for name in names]
    return found


def _globals_for(
    moved: list[ast.FunctionDef], module: str, tree: ast.Module, homes: dict[str, str]
) -> Iterator[ast.stmt]:
    """Yields the statements that give the moved functions the globals of their old module."""
    wanted = set().union(*map(_read, moved)) - {function.name for function in moved}
    for name in sorted(wanted & homes.keys()):
        yield ast.ImportFrom(homes[name], [ast.alias(name)], 0)
    for node in tree.body:
        names = sorted(_bound(node) & wanted)
        if names and isinstance(node, ast.Import | ast.ImportFrom):
            copy = deepcopy(node)
            copy.names = [x for x in node.names if (x.asname or x.name) in names]
            yield copy
        elif names and isinstance(node, ast.Assign) and ast.unparse(node.value)[:6] == "const(":
            yield deepcopy(node)  # A private one leaves nothing to import.
        elif names:
            yield ast.ImportFrom(module, [*map(ast.alias, names)], 0)


def _drop_imports(tree: ast.Module, unused: set[str], classes: set[tuple[str, str]]) -> None:
    """Drops unused imports, except of classes, whose objects may outlast a call."""
    for node in tree.body:
        if isinstance(node, ast.ImportFrom):
            node.names = [
                x
                for x in node.names
                if (x.asname or x.name) not in unused or (node.module, x.name) in classes
            ]
    tree.body = [node for node in tree.body if getattr(node, "names", True)]


def _read(node: ast.AST) -> set[str]:
    """Returns the names that a node reads. Renaming never gives a local a nearby global's name."""
    found = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {each.id for each in found if isinstance(each.ctx, ast.Load)}


def _bound(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in node.names}
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    return set().union(*map(spellings, node.targets)) if isinstance(node, ast.Assign) else set()
