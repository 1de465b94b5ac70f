"""Values that are linear in some names, and solving systems of `Value`s."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exactreg.algebra.elimination import Elimination, eliminate
from exactreg.arithmetic.scalars import MaybeZero, Rows, assume_nonzero
from exactreg.checking.values import NOUGHT, UNIT, Grid, Value, hull, is_nil, track
from exactreg.errors import InputError

CONSTANT = ""


class Linear:
    """A constant, under the name "", plus a multiple of each other name."""

    __slots__ = ("parts",)

    def __init__(self, parts: Mapping[str, Value]) -> None:
        self.parts = parts

    @classmethod
    def of(cls, value: Any) -> Linear:
        return (
            value if isinstance(value, Linear) else cls({CONSTANT: value if isinstance(value, Value) else Value(value)})
        )

    @classmethod
    def name(cls, name: str) -> Linear:
        return cls({name: UNIT})

    def __getitem__(self, name: str) -> Value:
        return self.parts.get(name, NOUGHT)

    @property
    def names(self) -> list[str]:
        return [name for name, value in self.parts.items() if name and not is_nil(value.shadow)]

    @property
    def number(self) -> Value:
        if names := self.names:
            raise InputError(f"'{names[0]}' is not known here.")
        return self[CONSTANT]

    def __add__(self, other: Any) -> Linear:
        parts = dict(self.parts)
        for name, value in Linear.of(other).parts.items():
            parts[name] = parts[name] + value if name in parts else value
        return Linear(parts)

    def __mul__(self, other: Any) -> Linear:
        factor = Linear.of(other)
        if factor.names and self.names:
            raise InputError(f"The product of {self.names[0]} and {factor.names[0]} is not linear.")
        varying, number = (factor, self) if factor.names else (self, factor)
        return Linear({name: value * number[CONSTANT] for name, value in varying.parts.items()})

    def __truediv__(self, other: Any) -> Linear:
        divisor = Linear.of(other).number
        return Linear({name: value / divisor for name, value in self.parts.items()})

    def __neg__(self) -> Linear:
        return Linear({name: -value for name, value in self.parts.items()})

    def __sub__(self, other: Any) -> Linear:
        return self + -Linear.of(other)

    __radd__ = __add__
    __rmul__ = __mul__

    def substituted(self, values: Mapping[str, Linear]) -> Linear:
        result = Linear({})
        for name, value in self.parts.items():
            result += values[name] * value if name in values else Linear({name: value})
        return result


def generic(rows: Rows, width: int, reduced: bool = False) -> Elimination:
    """The elimination for general values of any parameters: a problem that splits into cases is not checked."""
    while True:
        try:
            return eliminate(rows, width, reduced)
        except MaybeZero as maybe:
            assume_nonzero(maybe.value)


def rank_of(rows: Rows) -> int:
    return generic(rows, len(rows[0])).rank if rows and rows[0] else 0


def leading(row: Sequence[Value]) -> int | None:
    return next((index for index, value in enumerate(row) if not is_nil(value.shadow)), None)


def reduced_grid(grid: Grid, width: int, reduced: bool = False) -> Grid:
    """The echelon form. Each entry ranges between what the exact and the student's rounded numbers give."""
    exact = generic(track(grid, "shadow"), width, reduced)

    def alongside(name: Any) -> Rows:
        if all(getattr(value, name) is value.shadow for row in grid for value in row):
            return exact.echelon
        other = generic(track(grid, name), width, reduced)
        return other.echelon if other.pivots == exact.pivots else exact.echelon

    return tuple(
        tuple(Value(a, b, c, None if c is a else hull([a, c])) for a, b, c in zip(*rows, strict=True))
        for rows in zip(exact.echelon, alongside("true"), alongside("written"), strict=True)
    )


@dataclass(frozen=True)
class Belief:
    """A system that the student may be solving. `slipped` says that it rests on one of their mistakes."""

    rows: Grid
    slipped: bool = False
    restricted: bool = False

    @cached_property
    def in_echelon_form(self) -> bool:
        starts = [start for row in self.rows if (start := leading(row)) is not None and start < len(row) - 1]
        return len(set(starts)) == len(starts)

    @cached_property
    def echelon(self) -> Grid:
        return self.rows if self.in_echelon_form else reduced_grid(self.rows, len(self.rows[0]) - 1)

    @cached_property
    def by_pivot(self) -> dict[int, tuple[Value, ...]]:
        return {start: row for row in self.echelon if (start := leading(row)) is not None}

    @property
    def width(self) -> int:
        return len(self.rows[0]) - 1

    @property
    def consistent(self) -> bool:
        return self.width not in self.by_pivot

    @property
    def free(self) -> list[int]:
        return [index for index in range(self.width) if index not in self.by_pivot]

    def unknown(self, index: int, later: Mapping[int, Linear]) -> Linear:
        """The unknown at a pivot, from those after it."""
        row = self.by_pivot[index]
        rest = Linear.of(row[-1])
        for column in range(index + 1, self.width):
            if row[column].range or not is_nil(row[column].shadow):
                rest -= later[column] * row[column]
        return rest / row[index]

    def solution(self, free: Sequence[Linear]) -> list[Linear]:
        """Every unknown, given a value for each that may be free."""
        values: dict[int, Linear] = {}
        for index in reversed(range(self.width)):
            values[index] = self.unknown(index, values) if index in self.by_pivot else free[index]
        return [values[index] for index in range(self.width)]
