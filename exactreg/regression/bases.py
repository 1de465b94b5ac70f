"""The families of basis functions, each as a list of formulas."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement

from flint import fmpq

from exactreg import limits
from exactreg.maths.building import equals_integer, negated, raised, times, total
from exactreg.maths.tree import PI, Call, Name, Neg, Node, Quotient, Sum


def monomial_powers(inputs: int, degree: int) -> list[tuple[int, ...]]:
    """The exponents of every monomial up to the total degree, lowest first."""
    limits.TERMS.check(degree + 1)
    limits.TERMS.check(math.comb(inputs + degree, degree))
    chosen = (Counter(each) for k in range(degree + 1) for each in combinations_with_replacement(range(inputs), k))
    return [tuple(counts[index] for index in range(inputs)) for counts in chosen]


def polynomial(inputs: Sequence[str], degree: int) -> list[Node]:
    variables = [Name(name) for name in inputs]
    return [times(*map(raised, variables, powers)) for powers in monomial_powers(len(inputs), degree)]


def _shifted(name: str, centre: Node) -> Node:
    return Name(name) if equals_integer(centre, 0) else Sum((Name(name), negated(centre)))


def _over(top: Node, bottom: Node) -> Node:
    return top if equals_integer(bottom, 1) else Quotient(top, bottom)


def squared_distance(inputs: Sequence[str], centre: Sequence[Node]) -> Node:
    return total(raised(_shifted(name, at), 2) for name, at in zip(inputs, centre, strict=True))


def gaussian_by_gamma(distance: Node, gamma: Node) -> Node:
    return Call("exp", (Neg(times(gamma, distance)),))


def gaussian_by_width(distance: Node, width: Node) -> Node:
    twice_square = fmpq(2) if equals_integer(width, 1) else times(fmpq(2), raised(width, 2))
    return Call("exp", (Neg(Quotient(distance, twice_square)),))


def sigmoid(name: str, centre: Node, width: Node) -> Node:
    return Call("sigma", (_over(_shifted(name, centre), width),))


def fourier(inputs: Sequence[str], order: int, period: Node | None) -> list[Node]:
    """cos x, sin x, cos 2x, …; with several inputs, each harmonic of each input in turn."""
    limits.TERMS.check(2 * order * len(inputs))
    angles = (
        times(fmpq(k), Name(name)) if period is None else _over(times(fmpq(2 * k), PI, Name(name)), period)
        for k in range(1, order + 1)
        for name in inputs
    )
    return [Call(function, (angle,)) for angle in angles for function in ("cos", "sin")]
