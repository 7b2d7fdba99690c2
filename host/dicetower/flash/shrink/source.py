"""From the firmware's modules to the smaller source that is compiled."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from dicetower.flash.shrink.inlining import inline_constants
from dicetower.flash.shrink.renaming import fixed_names, shorten_names, spellings
from dicetower.flash.shrink.stripping import strip_types

if TYPE_CHECKING:
    from collections.abc import Iterable


def shrink(sources: dict[str, str], users: Iterable[str]) -> dict[str, str]:
    """`sources` has each module by its name. `users` are scripts whose names have to stay."""
    trees = {module: ast.parse(source, module) for module, source in sources.items()}
    for tree in trees.values():
        strip_types(tree)
    kept = fixed_names(trees).union(*(spellings(ast.parse(user)) for user in users))
    inline_constants(trees, kept)
    shorten_names(trees, kept)
    return {module: written(tree) for module, tree in trees.items()}


class _Formatter(ast.NodeTransformer):
    """Mends what Python would write in a way that does not suit MicroPython."""

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        """With brackets on its right, `a, b = c, d` would allocate a tuple."""
        self.generic_visit(node)
        if isinstance(node.value, ast.Tuple) and len(node.value.elts) > 1:
            node.value = ast.Name(", ".join(map(ast.unparse, node.value.elts)), ast.Load())
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """It becomes a call, as in MicroPython, which may not read Python's choice of quotes."""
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
    """Blank lines bring each statement back to the line on which it began."""
    _Formatter().visit(tree)
    for node in ast.walk(tree):
        if isinstance(node, (ast.stmt, ast.ExceptHandler)) and getattr(node, "body", None) == []:
            node.body = [ast.copy_location(ast.Pass(), node)]  # type: ignore[union-attr]
    lines = [line for line in ast.unparse(tree).split("\n") if line]
    now, then = _statements(ast.parse("\n".join(lines))), _statements(tree)
    wanted = {new.lineno: old.lineno for new, old in zip(now, then, strict=True)}
    padded: list[str] = []
    for number, line in enumerate(lines, 1):
        padded += [""] * (wanted.get(number, 0) - len(padded) - 1) + [line]
    return "\n".join(padded) + "\n"


def _statements(tree: ast.Module) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
