"""Drops what is there only for mypy."""

from __future__ import annotations

import ast

_STAND_INS = ("__future__", "typing")


class _Stripper(ast.NodeTransformer):
    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        # The compiler knows `const` by its name.
        only_const = node.module == "micropython" and [x.name for x in node.names] == ["const"]
        return None if node.module in _STAND_INS or only_const else node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        return node.orelse if ast.unparse(node.test) == "TYPE_CHECKING" else node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.value is None:
            return None
        return ast.copy_location(ast.Assign([node.target], self.visit(node.value)), node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)


def strip_types(tree: ast.Module) -> None:
    """Removes annotations, type-only imports and docstrings. A block may be left empty."""
    _Stripper().visit(tree)
