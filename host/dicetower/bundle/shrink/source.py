"""Rewrites the firmware's modules as the smaller source that is compiled."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, NamedTuple

from dicetower.bundle.shrink.inlining import inline_constants
from dicetower.bundle.shrink.linking import link
from dicetower.bundle.shrink.renaming import BUILT_IN, fixed_names, shorten_names, spellings
from dicetower.bundle.shrink.splitting import source_of, split
from dicetower.bundle.shrink.stripping import strip_types
from dicetower.bundle.shrink.texts import defer_error_texts, pad_rare_texts

if TYPE_CHECKING:
    from collections.abc import Iterable


class Shrunk(NamedTuple):
    source: str
    needs: list[int]  # The modules to load for it, by their places, with itself the last.
    functions: dict[str, str]  # The real name of each, by its short one.


def shrink(sources: dict[str, str], users: Iterable[str]) -> dict[str, Shrunk]:
    """Shrinks `sources`, the modules by name. The names that the `users` scripts use are kept."""
    trees = {module: ast.parse(source, module) for module, source in sources.items()}
    for tree in trees.values():
        strip_types(tree)
    real = {node: node.name for tree in trees.values() for node in _functions(tree)}
    kept = fixed_names(trees).union(*(spellings(ast.parse(user)) for user in users))
    inline_constants(trees, kept)
    shorten_names(trees, kept)
    functions = {module: {x.name: real[x] for x in _functions(trees[module])} for module in trees}
    split(trees, {node for node, name in real.items() if name.startswith("_")})
    for tree in trees.values():
        _Formatter().visit(tree)
    defer_error_texts(trees)
    for module, tree in trees.items():
        functions[module] = functions[source_of(module)]
        functions[module] |= {node.name: real[node] for node in _functions(tree) if node in real}
    pad_rare_texts(trees, set(BUILT_IN).union(*map(spellings, trees.values())))
    needs = link(trees)
    return {name: Shrunk(written(trees[name]), needs[name], functions[name]) for name in trees}


def _functions(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


class _Formatter(ast.NodeTransformer):
    """Makes an f-string a call, as MicroPython would: it may not read Python's choice of quotes."""

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        values: list[ast.expr] = []
        pattern = ast.Constant(self._pattern(node, values))
        return ast.Call(ast.Attribute(pattern, "format", ast.Load()), values, [])

    def _pattern(self, node: ast.JoinedStr, values: list[ast.expr]) -> str:
        pattern = ""
        for part in node.values:
            if isinstance(part, ast.Constant):
                pattern += str(part.value).replace("{", "{{").replace("}", "}}")
            elif isinstance(part, ast.FormattedValue):
                values.append(self.visit(part.value))
                pattern += "{" + (f"!{chr(part.conversion)}" if part.conversion > 0 else "")
                if isinstance(part.format_spec, ast.JoinedStr):
                    pattern += ":" + self._pattern(part.format_spec, values)
                pattern += "}"
        return pattern


def written(tree: ast.Module) -> str:
    _Formatter().visit(tree)
    for node in ast.walk(tree):
        # With brackets on its right, `a, b = c, d` would allocate a tuple.
        if (
            isinstance(node, ast.Assign)
            and isinstance(node.value, ast.Tuple)
            and node.value.elts[1:]
        ):
            node.value = ast.Name(", ".join(map(ast.unparse, node.value.elts)), ast.Load())
        if isinstance(node, (ast.stmt, ast.ExceptHandler)) and getattr(node, "body", None) == []:
            node.body = [ast.Pass()]  # type: ignore[union-attr]
    return ast.unparse(ast.fix_missing_locations(tree)) + "\n"
