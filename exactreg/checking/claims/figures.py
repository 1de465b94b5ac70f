"""Whether a formula states figures of the problem, or is a general one that would hold for any."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from math import inf

from flint import fmpq

from exactreg.arithmetic.field import Formal
from exactreg.checking.mistakes import Mistake
from exactreg.checking.numbers.evaluating import literal_of
from exactreg.checking.numbers.polynomials import CONSTANT
from exactreg.checking.numbers.values import near
from exactreg.maths import tree
from exactreg.maths.tree import Node, names_in
from exactreg.reading.homework.mentions import LARGEST_COUNT
from exactreg.reading.homework.statements import Claim, Side

_IN_GENERAL_FORMULAS = (0, 1, 2)
_LARGEST_NEAR_MISS = fmpq(1, 3)  # as a share of the value
FEW_DIGITS = 2  # most problems have some result that rounds to a number with no more


def _numbers(node: Node) -> Iterator[fmpq | Decimal]:
    """Those that are not exponents."""
    if isinstance(node, fmpq | Decimal):
        yield node
    for part in tree.children(node)[: 1 if isinstance(node, tree.Power) else None]:
        yield from _numbers(part)


def is_numeric(node: Node | None) -> bool:
    return node is not None and not names_in(node) and any(True for _ in _numbers(node))


def states_figures(side: Side) -> bool:
    """True for 28 and for 3a + 9b, and false for ½Σ(y − ŷ)² and for a matrix of letters."""
    if side.node is None:
        return side.has_figures
    if side.in_parameters:
        return True
    holds_numbers = any(
        isinstance(part, tree.Matrix | tree.Brackets) and _is_all_numbers(part) for part in tree.walk(side.node)
    )
    return (
        is_numeric(side.node) or holds_numbers or any(each not in _IN_GENERAL_FORMULAS for each in _numbers(side.node))
    )


def _is_all_numbers(node: Node) -> bool:
    return len(tree.children(node)) > 1 and all(map(is_numeric, tree.children(node)))


def is_small_whole(node: Node | None) -> bool:
    """Whether it is a number such as 2 or −3, of which a problem has so many that some result will equal it."""
    literal = None if node is None else literal_of(node)
    return isinstance(literal, fmpq) and literal.q == 1 and abs(literal) <= LARGEST_COUNT


def digits_in(node: Node | None) -> float:
    """The significant digits of a plain number. The fewer it has, the likelier it is to equal some result by chance."""
    literal = None if node is None else literal_of(node)
    return inf if literal is None else len(re.sub("[^0-9]", "", str(literal)).lstrip("0"))


def is_near_miss(mistake: Mistake) -> bool:
    """Whether the wrong figure comes near the right one, or the two cannot be compared."""
    if mistake.values is None:
        return True
    found, expected = (each.get(CONSTANT, fmpq(0)) for each in (mistake.values.found, mistake.values.expected))
    if isinstance(found, Formal) or isinstance(expected, Formal):
        return True
    return bool(abs(near(found) - near(expected)) <= max(_LARGEST_NEAR_MISS * abs(near(expected)), fmpq(1)))


def is_in_arithmetic(claim: Claim, mistake: Mistake) -> bool:
    """Whether the wrong figure stands just after a side that is all numbers."""
    typed = mistake.values.typed if mistake.values else None
    return any(
        is_numeric(before.node) and side.node is not None and any(part is typed for part in tree.walk(side.node))
        for before, side in pairwise(claim.sides)
    )


def is_telling(side: Side) -> bool:
    """Whether its figures must not pass unseen. A lone 0 or 1, as in ∇E = 0 or x₀ = 1, belongs to a general formula."""
    return states_figures(side) and (side.node is None or literal_of(side.node) not in (0, 1))
