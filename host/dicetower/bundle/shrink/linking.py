"""Has the firmware's modules import each other by number, as firmware/bundle.py loads them.

Outside the core, what only functions use is imported at each use. So a module is loaded when it is
first called, and not because another one was.
"""

from __future__ import annotations

import ast
from graphlib import TopologicalSorter
from typing import TYPE_CHECKING

from dicetower.bundle.shrink.inlining import bindings

if TYPE_CHECKING:
    from collections.abc import Iterator

CORE = "handheld.app"  # With all that it imports.


def link(trees: dict[str, ast.Module]) -> dict[str, list[int]]:
    """Rewrites the imports. Returns what to load for each module beyond the core, itself last."""
    numbers = {module: number for number, module in enumerate(trees)}
    core = _needs(trees).get(CORE, [])
    for module, tree in trees.items():
        if module not in core:
            _defer_imports(tree, {x: number for x, number in numbers.items() if x not in core})
    needs = _needs(trees)
    for tree in trees.values():
        _Linker(numbers).visit(tree)
    return {
        module: [numbers[x] for x in needs[module] if x not in core or module in core]
        for module in trees
    }


def _needs(trees: dict[str, ast.Module]) -> dict[str, list[str]]:
    direct = {module: sorted(set(_imported(tree, trees))) for module, tree in trees.items()}
    needs: dict[str, list[str]] = {}
    for module in TopologicalSorter(direct).static_order():
        needs[module] = [*dict.fromkeys(x for each in direct[module] for x in needs[each]), module]
    return needs


def _at_import(node: ast.AST) -> Iterator[ast.AST]:
    """Yields the nodes that run at import, leaving out the bodies of functions."""
    yield node
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        children = [node.args, *getattr(node, "decorator_list", ())]
    else:
        children = list(ast.iter_child_nodes(node))
    for child in children:
        yield from _at_import(child)


def _imported(tree: ast.Module, modules: dict[str, ast.Module]) -> Iterator[str]:
    for node in _imports(tree):
        for alias in node.names:
            candidates = f"{node.module}.{alias.name}", f"{node.module}"
            yield from [each for each in candidates if each in modules][:1]


def _imports(tree: ast.Module) -> list[ast.ImportFrom]:
    return [node for node in tree.body if isinstance(node, ast.ImportFrom)]


def _expression(module: str | None, name: str, numbers: dict[str, int]) -> str:
    """Returns the expression for `from module import name`, or "" if the module has no number."""
    if (inner := f"{module}.{name}") in numbers:
        return f"__import__({numbers[inner]})"
    return f"__import__({numbers[module]}).{name}" if module in numbers else ""


def _defer_imports(tree: ast.Module, numbers: dict[str, int]) -> None:
    early = {node.id for node in _at_import(tree) if isinstance(node, ast.Name)}
    bound, deferred = bindings(tree), {}
    for statement in _imports(tree):
        for alias in list(statement.names):
            name = alias.asname or alias.name
            expression = _expression(statement.module, alias.name, numbers)
            if expression and name not in early and bound[name] == 1:
                deferred[name] = expression
                statement.names.remove(alias)
    tree.body = [node for node in tree.body if getattr(node, "names", True)]
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = deferred.get(node.id, node.id)


class _Linker(ast.NodeTransformer):
    def __init__(self, numbers: dict[str, int]) -> None:
        self._numbers = numbers

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | list[ast.stmt]:
        values = {
            alias.asname or alias.name: _expression(node.module, alias.name, self._numbers)
            for alias in node.names
        }
        if not all(values.values()):
            return node
        return [ast.parse(f"{name} = {value}").body[0] for name, value in values.items()]
