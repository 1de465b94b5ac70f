"""A step of an elimination that is written in two halves, as A⁽¹⁾ = […] and b⁽¹⁾ = (…)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from exactreg.maths.tree import Matrix, Name, Product, ungrouped
from exactreg.reading.homework.statements import Claim, Prose, Side, Statement


def with_halves_joined(statements: Sequence[Statement]) -> list[Statement]:
    """Each such pair becomes the one claim […]x = (…)."""
    found: dict[int, Statement] = dict(enumerate(statements))
    formulas = [(position, each) for position, each in found.items() if not isinstance(each, Prose)]
    for (first, left), (second, right) in pairwise(formulas):
        if isinstance(left, Claim) and isinstance(right, Claim) and (joined := _joined(left, right)):
            found[first] = joined
            del found[second]
    return list(found.values())


def _joined(left: Claim, right: Claim) -> Claim | None:
    match left.sides, right.sides:
        case (Side(Name(name)), Side(matrix)), (Side(Name(other)), vector) if name.startswith("A^("):
            if other == f"b{name[1:]}" and matrix is not None and isinstance(ungrouped(matrix), Matrix):
                return Claim((Side(Product((matrix, Name("x"))), left.lines), vector), signs=("=",))
    return None
