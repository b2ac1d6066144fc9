"""The `ast` operator for each of libcst's."""

import ast

import libcst as cst

_ARITHMETIC: list[tuple[type[cst.CSTNode], type[cst.CSTNode], ast.operator]] = [
    (cst.Add, cst.AddAssign, ast.Add()),
    (cst.Subtract, cst.SubtractAssign, ast.Sub()),
    (cst.Multiply, cst.MultiplyAssign, ast.Mult()),
    (cst.MatrixMultiply, cst.MatrixMultiplyAssign, ast.MatMult()),
    (cst.Divide, cst.DivideAssign, ast.Div()),
    (cst.FloorDivide, cst.FloorDivideAssign, ast.FloorDiv()),
    (cst.Modulo, cst.ModuloAssign, ast.Mod()),
    (cst.Power, cst.PowerAssign, ast.Pow()),
    (cst.LeftShift, cst.LeftShiftAssign, ast.LShift()),
    (cst.RightShift, cst.RightShiftAssign, ast.RShift()),
    (cst.BitOr, cst.BitOrAssign, ast.BitOr()),
    (cst.BitXor, cst.BitXorAssign, ast.BitXor()),
    (cst.BitAnd, cst.BitAndAssign, ast.BitAnd()),
]
BINARY = {plain: operator for plain, _, operator in _ARITHMETIC}
AUGMENTED = {augmented: operator for _, augmented, operator in _ARITHMETIC}
BOOLEAN: dict[type[cst.CSTNode], ast.boolop] = {cst.And: ast.And(), cst.Or: ast.Or()}
UNARY: dict[type[cst.CSTNode], ast.unaryop] = {
    cst.Plus: ast.UAdd(),
    cst.Minus: ast.USub(),
    cst.BitInvert: ast.Invert(),
    cst.Not: ast.Not(),
}
COMPARISON: dict[type[cst.CSTNode], ast.cmpop] = {
    cst.Equal: ast.Eq(),
    cst.NotEqual: ast.NotEq(),
    cst.LessThan: ast.Lt(),
    cst.LessThanEqual: ast.LtE(),
    cst.GreaterThan: ast.Gt(),
    cst.GreaterThanEqual: ast.GtE(),
    cst.Is: ast.Is(),
    cst.IsNot: ast.IsNot(),
    cst.In: ast.In(),
    cst.NotIn: ast.NotIn(),
}
