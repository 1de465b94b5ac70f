"""Values with unknowns in them, such as 3 − 2s or a sum of squared errors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from exactreg.checking.numbers.values import NOUGHT, UNIT, Value, is_nil, value_of
from exactreg.checking.remarks import CannotCheck, Obstacle

CONSTANT = ""
_TIMES = "*"


def factors_of(monomial: str) -> list[str]:
    return monomial.split(_TIMES) if monomial else []


class Polynomial:
    """A value for each monomial, such as "", "a" or "a*b". Least squares needs no degree above 2."""

    __slots__ = ("is_constant", "parts")

    def __init__(self, parts: Mapping[str, Value]) -> None:
        self.parts = parts
        self.is_constant = len(parts) == 1 and CONSTANT in parts  # as most are

    @staticmethod
    def of(value: Any) -> Polynomial:
        return value if type(value) is Polynomial else Polynomial({CONSTANT: value_of(value)})

    @classmethod
    def variable(cls, name: str) -> Polynomial:
        return cls({name: UNIT})

    def __getitem__(self, monomial: str) -> Value:
        return self.parts.get(monomial, NOUGHT)

    @property
    def monomials(self) -> list[str]:
        """Those that vary, and that it really has."""
        if self.is_constant:
            return []
        return [monomial for monomial, value in self.parts.items() if monomial and not is_nil(value.shadow)]

    @property
    def is_linear(self) -> bool:
        return not any(_TIMES in monomial for monomial in self.monomials)

    @property
    def is_variable(self) -> bool:
        """Whether it is one monomial and no more, with a factor of 1."""
        monomials = self.monomials
        return len(monomials) == 1 and is_nil(self[monomials[0]].shadow - 1) and is_nil(self[CONSTANT].shadow)

    @property
    def number(self) -> Value:
        if self.is_constant:
            return self.parts[CONSTANT]
        if monomials := self.monomials:
            raise CannotCheck(Obstacle.UNKNOWN_NAME, factors_of(monomials[0])[0])
        return self[CONSTANT]

    def __add__(self, other: Any) -> Polynomial:
        term = Polynomial.of(other)
        if self.is_constant and term.is_constant:
            return Polynomial({CONSTANT: self.parts[CONSTANT] + term.parts[CONSTANT]})
        parts = dict(self.parts)
        for monomial, value in term.parts.items():
            parts[monomial] = parts[monomial] + value if monomial in parts else value
        return Polynomial(parts)

    def __mul__(self, other: Any) -> Polynomial:
        factor = Polynomial.of(other)
        if self.is_constant and factor.is_constant:
            return Polynomial({CONSTANT: self.parts[CONSTANT] * factor.parts[CONSTANT]})
        if not ((factor_varies := factor.monomials) and self.monomials):
            varying, number = (factor, self[CONSTANT]) if factor_varies else (self, factor[CONSTANT])
            return Polynomial({monomial: value * number for monomial, value in varying.parts.items()})
        if not (self.is_linear and factor.is_linear):
            raise CannotCheck(Obstacle.TOO_HARD)
        product = Polynomial({})
        for left, first in self.parts.items():
            for right, second in factor.parts.items():
                product += Polynomial({_TIMES.join(sorted(factors_of(left) + factors_of(right))): first * second})
        return product

    def __truediv__(self, other: Any) -> Polynomial:
        divisor = Polynomial.of(other).number
        return Polynomial({monomial: value / divisor for monomial, value in self.parts.items()})

    def __neg__(self) -> Polynomial:
        return Polynomial({monomial: -value for monomial, value in self.parts.items()})

    def __sub__(self, other: Any) -> Polynomial:
        return self + -Polynomial.of(other)

    __radd__ = __add__
    __rmul__ = __mul__

    def substituted(self, values: Mapping[str, Polynomial]) -> Polynomial:
        result = Polynomial({})
        for monomial, value in self.parts.items():
            term = Polynomial.of(value)
            for name in factors_of(monomial):
                term *= values.get(name) or Polynomial.variable(name)
            result += term
        return result

    def derivative(self, name: str) -> Polynomial:
        result = Polynomial({})
        for monomial, value in self.parts.items():
            factors = factors_of(monomial)
            for index in (index for index, factor in enumerate(factors) if factor == name):
                result += Polynomial({_TIMES.join(factors[:index] + factors[index + 1 :]): value})
        return result


def positions_among(unknowns: Sequence[str], entries: Sequence[Polynomial]) -> list[int] | None:
    """Which of the unknowns each entry is. None unless every entry is a bare unknown."""
    if all(each.is_variable and each.monomials[0] in unknowns for each in entries):
        return [unknowns.index(each.monomials[0]) for each in entries]
    return None
