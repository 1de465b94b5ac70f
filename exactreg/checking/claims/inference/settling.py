"""Settling which of the figures that a label of inference allows is the one that was typed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from flint import fmpq

from exactreg.checking.claims.figures import is_numeric, states_figures
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.names.calls import with_calls
from exactreg.checking.names.inference.intervals import (
    asked_points,
)
from exactreg.checking.names.inference.possibilities import (
    Figure,
    Possibilities,
)
from exactreg.checking.names.readings import readings
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.numbers.chains import Chain, judge_chain, judge_link
from exactreg.checking.numbers.operands import (
    CANNOT_EVALUATE,
    aligned,
    entries_in,
    numbers_in,
    operand_of,
    shape_of,
)
from exactreg.checking.numbers.values import ValueRows, near
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import RIGHT, TEXT, Verdict, unchecked
from exactreg.maths import tree
from exactreg.maths.tree import ONE
from exactreg.reading.homework.margins import centre_and_margin
from exactreg.reading.homework.statements import Side
from exactreg.structs import replace

# A figure this near, as a share of the right one, may come of rounding that the student did not write down.
NEAR, NEAR_FOR_A_TAIL = fmpq(1, 100), fmpq(1, 8)


def settled(ledger: Ledger, sides: Sequence[Side], possible: Possibilities, near_enough: fmpq = NEAR) -> Judgement:
    """The verdict on the sides of one chain, which is one of the possible figures, a mistake, or else unchecked."""
    numeric, scope = [side for side in sides if is_numeric(side.node)], plain_scope(ledger)
    mixed = [side for side in sides if states_figures(side) and side not in numeric and not _is_general(ledger, side)]
    doubt = unchecked((line for side in numeric or mixed for line in side.lines), CannotCheck(Obstacle.OTHER_INFERENCE))
    if not numeric:
        is_right = any(all(_agrees(ledger, side, each.rows) for side in mixed) for each in possible.right)
        return ledger, RIGHT if is_right else doubt
    typed = numbers_in(scope(numeric[0].formula))

    def sized(figures: Sequence[Figure]) -> list[Figure]:
        return [each for each in figures if shape_of(aligned(typed, shape_of(each.rows))) == shape_of(each.rows)]

    def chain_of(figure: Figure, sides: Sequence[Side]) -> Chain:
        return judge_chain(figure.part, sides, operand_of(figure.rows), scope)

    def matching(figures: Sequence[Figure], side: Side) -> Figure | None:
        return next((each for each in sized(figures) if not chain_of(each, [side]).mistakes), None)

    figure = matching(possible.right, numeric[0])
    if figure is None and (other := matching(possible.doubtful, numeric[0])):
        return other.keeping(ledger, numbers_in(chain_of(other, numeric).value)) if other.looked_up else ledger, doubt
    if figure is None:
        figure = min(sized(possible.likeliest), key=lambda each: _distance(typed, each.rows), default=None)
        is_near = any(_distance(typed, each.rows) <= near_enough for each in sized(possible.right))
        if figure is None or is_near or not possible.certain or matching(possible.right, numeric[-1]):
            return ledger, doubt
    chain = chain_of(figure, numeric)
    if any(centre_and_margin(side.node) for side in numeric):  # one slip in a ± b spoils both ends
        chain = replace(chain, mistakes=chain.mistakes[:1])
    own = numbers_in(chain.value)
    verdict = chain.verdict(None if figure.looked_up else figure.part, numeric[0].line)
    for side in mixed if not chain.mistakes else ():
        verdict += TEXT if _agrees(ledger, side, own) else unchecked(side.lines, CannotCheck(Obstacle.OTHER_INFERENCE))
    return figure.keeping(ledger.noting(entries_in(own)), own), verdict


def judge_bound(ledger: Ledger, side: Side, possible: Possibilities, is_below: bool) -> Verdict:
    """p < 0.001. One that does not hold may be a rule for deciding, so it is no mistake."""
    if not is_numeric(side.node) or not possible.likeliest:
        return unchecked(side.lines, CannotCheck(Obstacle.UNREADABLE))
    bound = plain_scope(ledger).scalar(side.formula).number.written
    values = [each.rows[0][0] for each in possible.likeliest]
    if holding := [each for each in values if (near(each.shadow) <= near(bound)) == is_below]:
        return replace(RIGHT, carried=holding[0].slipped)
    return unchecked(side.lines, CannotCheck(Obstacle.OTHER_INFERENCE))


def _is_general(ledger: Ledger, side: Side) -> bool:
    """Whether its only figure is a point of prediction, as in f(5) ± t·s."""
    if side.node is None:
        return False
    asked = (value for point in asked_points(ledger) for value in point if isinstance(value, fmpq))
    general = [0, 1, 2, *asked]
    numbers = (part for part in tree.walk(side.formula) if isinstance(part, fmpq | Decimal))
    return all(isinstance(part, fmpq) and part in general for part in numbers)


def _agrees(ledger: Ledger, side: Side, rows: ValueRows) -> bool:
    """Whether a side with both names and figures, such as SSE/6, has this value under some reading of its names."""
    if side.node is None:
        return False
    called = replace(side, node=(node := with_calls(ledger, side.node)))
    for scope in readings(ledger, [node]):
        with suppress(*CANNOT_EVALUATE):
            if not judge_link("", called, operand_of(rows), scope).mistakes:
                return True
    return False


def _distance(typed: ValueRows, expected: ValueRows) -> fmpq:
    """The largest error as a share of the right value or, for a pair, of the gap between its ends."""
    found, right = ([near(each.shadow) for each in entries_in(rows)] for rows in (typed, expected))
    size = abs(right[1] - right[0]) if len(right) == 2 else max(map(abs, right))
    return max(abs(a - b) for a, b in zip(found, right, strict=True)) / (size or ONE)
