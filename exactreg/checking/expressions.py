"""The value of what a student typed: numbers, expressions in unknowns, and products of matrices."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from typing import TypeAlias

from flint import arb, fmpq

from exactreg import limits
from exactreg.algebra.matrices import beside, identity, multiply, transpose
from exactreg.arithmetic.evaluating import BALL, RATIONAL, NotRational, check_power
from exactreg.arithmetic.field import Formal
from exactreg.arithmetic.scalars import Scalar
from exactreg.checking.linear import CONSTANT, Linear, leading, reduced_grid
from exactreg.checking.values import NOUGHT, UNIT, Grid, Typed, Value, grid_of, hull, is_nil, of_decimal
from exactreg.errors import InputError
from exactreg.maths import tree
from exactreg.maths.plain import plain
from exactreg.maths.tree import Node, ungrouped

Cells: TypeAlias = tuple[tuple[Linear, ...], ...]
Operand: TypeAlias = Linear | Cells


class NoInverse(Exception):
    """The student inverts a matrix that has no inverse."""


def cells_of(grid: Grid) -> Cells:
    return tuple(tuple(map(Linear.of, row)) for row in grid)


def numbers_of(cells: Cells) -> Grid:
    return tuple(tuple(cell.number for cell in row) for row in cells)


def as_cells(operand: Operand) -> Cells:
    return ((operand,),) if isinstance(operand, Linear) else operand


def as_scalar(operand: Operand) -> Linear:
    cells = as_cells(operand)
    if len(cells) > 1 or len(cells[0]) > 1:
        raise InputError("A matrix stands where a number is needed.")
    return cells[0][0]


def shape_of(cells: tuple[tuple[object, ...], ...]) -> tuple[int, int]:
    return len(cells), len(cells[0])


def literal_of(node: Node) -> Decimal | fmpq | None:
    """The number, if the formula is just one with or without a sign."""
    node = ungrouped(node)
    if isinstance(node, tree.Neg) and isinstance(inner := ungrouped(node.operand), Decimal | fmpq):
        return inner.copy_negate() if isinstance(inner, Decimal) else -inner
    return node if isinstance(node, Decimal | fmpq) else None


def typed_part(node: Node | None, value: Value) -> Typed:
    """One coefficient of a typed expression. If it is one of the numbers in it, it is judged as that number."""
    if node is not None and (literal := literal_of(node)) is not None:
        return Typed(value, literal)
    if node is not None and isinstance(value.shadow, fmpq):
        for part in tree.walk(node):
            if (
                isinstance(part, Decimal)
                and (own := of_decimal(part)).shadow == abs(value.shadow)
                and (value.range is None or own.ends[1] - own.ends[0] == value.ends[1] - value.ends[0])
            ):
                return Typed(own if value.shadow >= 0 else -own, part if value.shadow >= 0 else part.copy_negate())
    return Typed(value)


def inverse_of(grid: Grid) -> Grid:
    size = len(grid)
    if size != len(grid[0]):
        raise NoInverse
    if size == 2:
        (a, b), (c, d) = grid
        if is_nil((determinant := a * d - b * c).shadow):
            raise NoInverse
        return ((d / determinant, -b / determinant), (-c / determinant, a / determinant))
    rows = reduced_grid(beside(grid, grid_of(identity(size))), size, reduced=True)
    if leading(rows[-1]) != size - 1:
        raise NoInverse
    return tuple(row[size:] for row in rows)


def determinant_of(grid: Grid) -> Value:
    if len(grid) != len(grid[0]) or len(grid) > 7:
        raise InputError("A determinant needs a square matrix of at most 7 rows.")
    if len(grid) == 1:
        return grid[0][0]
    minors = (tuple(row[:k] + row[k + 1 :] for row in grid[1:]) for k in range(len(grid)))
    return sum((grid[0][k] * determinant_of(minor) * fmpq((-1) ** k) for k, minor in enumerate(minors)), NOUGHT)


def _product(left: Operand, right: Operand) -> Operand:
    if isinstance(left, Linear) and isinstance(right, Linear):
        return left * right
    first, second = as_cells(left), as_cells(right)
    for scalar, matrix in ((first, second), (second, first)):
        if shape_of(scalar) == (1, 1):
            return tuple(tuple(scalar[0][0] * cell for cell in row) for row in matrix)
    if len(first[0]) != len(second):  # a tuple is a row or a column, whichever fits
        first, second = (
            (transpose(first), second)
            if len(first[0]) == 1
            else (first, transpose(second))
            if len(second) == 1
            else (first, second)
        )
    if len(first[0]) != len(second):
        raise InputError(f"A {len(first)}×{len(first[0])} matrix cannot multiply a {len(second)}×{len(second[0])} one.")
    return multiply(first, second)


def _sum(left: Operand, right: Operand) -> Operand:
    if isinstance(left, Linear) and isinstance(right, Linear):
        return left + right
    first, second = as_cells(left), aligned(as_cells(right), shape_of(as_cells(left)))
    if shape_of(first) != shape_of(second):
        raise InputError("Matrices of different sizes cannot be added.")
    return tuple(tuple(a + b for a, b in zip(*rows, strict=True)) for rows in zip(first, second, strict=True))


def aligned(cells: Cells, shape: tuple[int, int]) -> Cells:
    """A row as a column or a column as a row, if that is the shape wanted."""
    return transpose(cells) if 1 in shape and shape_of(cells) == shape[::-1] else cells


def _pointwise(function: Callable[..., Scalar], *arguments: Value) -> Value:
    """A function of rounded figures ranges between its values at the exact and at the written ones."""

    def at(name: str) -> Scalar:
        values = [getattr(argument, name) for argument in arguments]
        if any(isinstance(value, Formal) for value in values):
            raise InputError("A function of a parameter cannot be checked.")
        try:
            return function(RATIONAL, *values)
        except NotRational:
            result = function(BALL, *values)
        if isinstance(result, arb) and not result.is_finite():
            raise InputError("This has no real value.")
        return result

    shadow = at("shadow")
    if all(argument.range is None and not argument.slipped for argument in arguments):
        return Value(shadow)
    return Value(
        shadow,
        at("true"),
        written := at("written"),
        hull([shadow, written]) if any(a.range for a in arguments) else None,
    )


@dataclass(frozen=True, slots=True)
class Evaluator:
    """`known` gives the value of a name or of a named quantity, or None. Any other name stays a name."""

    known: Callable[[Node], Operand | None]
    tolerant: bool = True

    def with_names(self, values: Mapping[str, Operand]) -> Evaluator:
        def known(node: Node) -> Operand | None:
            return values[node.text] if isinstance(node, tree.Name) and node.text in values else self.known(node)

        return Evaluator(known, self.tolerant)

    def scalar(self, node: Node) -> Linear:
        return as_scalar(self(node))

    def typed(self, node: Node) -> Typed:
        return Typed(self.scalar(node).number, literal_of(node))

    def __call__(self, node: Node) -> Operand:
        node = ungrouped(node)
        if isinstance(node, fmpq):
            return Linear.of(node)
        if isinstance(node, Decimal):
            value = of_decimal(node)
            return Linear.of(value if self.tolerant else value.shadow)
        if (known := self.known(node)) is not None:
            return known
        match node:
            case tree.Name(text):
                return Linear.name(text)
            case tree.Constant(text):
                return Linear.of(BALL.constant(text))
            case tree.Neg(operand):
                return _product(Linear.of(-UNIT), self(operand))
            case tree.Sum(terms):
                return reduce(_sum, map(self, terms))
            case tree.Product(factors):
                return reduce(_product, self._factors(factors))
            case tree.Quotient(top, bottom):
                above, below = self(top), self.scalar(bottom)
                return (
                    above / below
                    if isinstance(above, Linear)
                    else tuple(tuple(cell / below for cell in row) for row in above)
                )
            case tree.Brackets(items):
                parts = [as_cells(self(item)) for item in items]
                if len({len(part) for part in parts}) > 1 or any(len(part[0]) > 1 for part in parts):
                    raise InputError("The rows of this matrix differ in length.")
                return tuple(tuple(row[0] for row in part) for part in parts)
            case tree.Matrix(rows):
                return tuple(tuple(map(self.scalar, row)) for row in rows)
            case tree.Power(base, exponent):
                return self._power(base, exponent)
            case tree.Call(function, arguments):
                return self._call(function, arguments)
        raise InputError(f"{plain(node)[:60]} cannot stand here.")

    def _factors(self, factors: tuple[Node, ...]) -> list[Operand]:
        """With the student's own value for the longest run of them that they have named, such as XᵀX in XᵀXβ."""
        for length in range(min(len(factors) - 1, 4), 1, -1):
            for start in range(len(factors) - length + 1):
                if (known := self.known(tree.Product(factors[start : start + length]))) is not None:
                    return [*map(self, factors[:start]), known, *map(self, factors[start + length :])]
        return list(map(self, factors))

    def _exactly(self, node: Node) -> Value:
        """A number inside a function or an exponent, where a decimal is a datum and not a rounded result."""
        return Evaluator(self.known, tolerant=False).scalar(node).number

    def _power(self, base: Node, exponent: Node) -> Operand:
        if base == tree.E:
            return self._call("exp", (exponent,))
        if isinstance(base, tree.Call) and base.function == "norm" and exponent == fmpq(2):
            return Linear.of(
                sum((cell.number * cell.number for row in as_cells(self(base.arguments[0])) for cell in row), NOUGHT)
            )
        inside = self(base)
        if exponent == tree.TRANSPOSE:
            return inside if isinstance(ungrouped(base), tree.Brackets) else transpose(as_cells(inside))
        if exponent == tree.PLUS:
            raise InputError("Only the design matrix has a pseudo-inverse that can be checked.")
        power = self._exactly(exponent)
        if not isinstance(inside, Linear) and shape_of(inside) != (1, 1):
            if not isinstance(power.shadow, fmpq) or power.shadow != -1:
                raise InputError("The only powers of a matrix that can be checked are ^T and ^-1.")
            return cells_of(inverse_of(numbers_of(inside)))
        number = as_scalar(inside).number
        if isinstance(power.shadow, fmpq) and power.shadow.q == 1:
            check_power(number.shadow, power.shadow)
            if abs(power.shadow) <= 64:
                product = reduce(Value.__mul__, [number] * abs(int(power.shadow.p)), UNIT)
                return Linear.of(product if power.shadow >= 0 else UNIT / product)
        return Linear.of(_pointwise(lambda backend, *values: backend.power(*values), number, power))

    def _call(self, function: str, arguments: tuple[Node, ...]) -> Operand:
        if function == "span":
            spanning = (
                tree.items_of(arguments[0])
                if len(arguments) == 1 and len(tree.items_of(tree.items_of(arguments[0])[0])) > 1
                else arguments
            )
            return reduce(_sum, (_product(Linear.name(f"s_{k}"), self(each)) for k, each in enumerate(spanning, 1)))
        if function == "diag":
            limits.CHECKED_TERMS.check(len(arguments) // 10)
            entries = list(map(self.scalar, arguments))
            return tuple(
                tuple(entry if i == j else Linear({CONSTANT: NOUGHT}) for j in range(len(entries)))
                for i, entry in enumerate(entries)
            )
        if len(arguments) != 1:
            raise InputError(f"{function} takes one argument.")
        if function == "norm":
            squares = self.scalar(tree.Power(tree.Call(function, arguments), fmpq(2))).number
            return Linear.of(_pointwise(lambda backend, value: backend.call("sqrt", value), squares))
        if function in ("inv", "pinv"):
            raise InputError(f"{function} needs a matrix.")
        function = function.replace("sigmoid", "sigma")
        if function == "det":
            return Linear.of(determinant_of(numbers_of(as_cells(self(arguments[0])))))
        return Linear.of(_pointwise(lambda backend, value: backend.call(function, value), self._exactly(arguments[0])))
