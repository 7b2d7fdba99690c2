"""Writes small constants where they are used."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Any

from dicetower.bundle.shrink.texts import LONGEST_NAME


def inline_constants(trees: dict[str, ast.Module], kept: set[str]) -> None:
    """Inlines the constants of `trees`, the modules by name. `kept` ones can still be imported."""
    defined = {module: _constants(tree) for module, tree in trees.items()}
    # A module that is loaded by its name has its constants read as attributes.
    nodes = (node for tree in trees.values() for node in ast.walk(tree))
    kept = kept | {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    for module, tree in trees.items():
        _Inliner(defined, module, tree, kept).visit(tree)


def bindings(tree: ast.Module) -> Counter[str]:
    names: Counter[str] = Counter()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names[node.id] += 1
        elif isinstance(node, ast.alias):
            names[node.asname or node.name] += 1
        elif isinstance(node, ast.arg):
            names[node.arg] += 1
    return names


def _constants(tree: ast.Module) -> dict[str, Any]:
    found, bound = {}, bindings(tree)
    for node in tree.body:
        match node:
            case ast.Assign(
                [ast.Name(name)],
                ast.Constant(value) | ast.Call(ast.Name("const"), [ast.Constant(value)]),
            ) if name.isupper() and bound[name] == 1:
                if type(value) is int or (
                    type(value) is str and len(value.encode()) <= LONGEST_NAME
                ):
                    found[name] = value
    return found


class _Inliner(ast.NodeTransformer):
    def __init__(
        self, defined: dict[str, dict[str, Any]], module: str, tree: ast.Module, kept: set[str]
    ) -> None:
        self._defined = defined
        self._own = defined[module]
        self._kept = kept
        self._values = dict(self._own)
        bound = bindings(tree)
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                theirs = defined.get(node.module or "", {})
                for alias in node.names:
                    if alias.name in theirs:
                        self._values[alias.asname or alias.name] = theirs[alias.name]
                        if bound[alias.asname or alias.name] > 1:
                            raise ValueError(f"{module} binds the constant {alias.name} twice")

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self._values and isinstance(node.ctx, ast.Load):
            return ast.Constant(self._values[node.id])
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        match node.targets:
            case [ast.Name(name)] if name in self._own:
                return node if name in self._kept else None
        return self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        theirs = self._defined.get(node.module or "", {})
        node.names = [x for x in node.names if x.name not in theirs]
        return node if node.names else None
