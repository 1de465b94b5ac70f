"""Comparing row operations with the equations around them, where the working has equations in place of matrices.

Such working seldom says which equation is which row, and may show only the one that changed. So an operation is right
if its result is written nearby, or if it does what elimination aims at, such as removing an unknown.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice, permutations

from exactreg.checking.claims.row_reduction.operations import stated_operation
from exactreg.checking.claims.row_reduction.written import Step, Written, all_written, has_purpose, shows
from exactreg.checking.claims.solving.equations import is_multiple
from exactreg.checking.elimination.inferred import infer
from exactreg.checking.elimination.rows import Term, TypedMatrix, combined
from exactreg.checking.elimination.stated import Stated
from exactreg.checking.mistakes import MislabelledOperation, Mistake
from exactreg.checking.names.student_values import student_values
from exactreg.checking.numbers.beliefs import rank_of
from exactreg.checking.numbers.values import Typed, ValueRow, track
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import RIGHT, TEXT, Verdict, judged, unchecked
from exactreg.maths.tree import ONE, Matrix, walk
from exactreg.reading.homework.statements import TypedCombination, TypedSwap, formulas_in
from exactreg.structs import Struct

_MOST_CHOICES_OF_ROWS = 400


class _Row(Struct, frozen=True):
    """A row as the operations leave it, with the positions of those that went into it and whose result is unshown."""

    values: ValueRow
    unshown: frozenset[int] = frozenset()


class _Way(Struct, frozen=True):
    """The rows after some operations, and the positions of those that lead to a `shown` or a `purposeful` result."""

    rows: list[_Row]
    shown: set[int]
    purposeful: set[int]


class _Surroundings(Struct, frozen=True):
    """What is written shortly `before` and `after` some operations on a system of this `height`."""

    before: Sequence[Written]
    after: Sequence[Written]
    height: int

    @property
    def nearby(self) -> list[Written]:
        """Where their results may stand. An operation may also explain the line before it."""
        return [*self.after, *self.before[-self.height :]]

    def system(self, tracked: Sequence[ValueRow], first: Stated) -> Sequence[ValueRow] | None:
        """The rows that they start from: the last equations, if those say as much as the `tracked` rows do.

        Operations in a margin stand in the middle of a system, so there the last equations give no order.
        """
        rows = [each.row for each in self.before[-self.height :]]
        if not rows or self.after[0].line == first.line:
            is_known = all(any(is_multiple(row, each) for each in tracked) for row in rows)
            return tracked if is_known else None
        is_whole = len(rows) == self.height and rank_of(track(rows, "shadow")) >= rank_of(track(tracked, "shadow"))
        return rows if is_whole else None


def with_operations_compared(steps: Sequence[Step]) -> list[Verdict]:
    """The verdict on each step. An operation that leads to a matrix has been compared with it already."""
    verdicts = [step.verdict for step in steps]
    if not steps or not steps[-1].after.typed_equations or not (operations := dict(_operations(steps))):
        return verdicts
    written = all_written(steps)
    tracked = [_Row(row) for row in student_values(steps[min(operations)].before).system]
    doubted: dict[int, Verdict] = {}
    confirmed: set[int] = set()
    for count, group in groupby(operations, lambda at: sum(each.position < at for each in written)):
        own = {position: operations[position] for position in group}
        before, after = written[:count], written[count:]
        if before and before[-1].in_matrix:
            tracked = [_Row(each.row) for each in before if each.position == before[-1].position]
        if not after or after[0].in_matrix or any(map(_shows_a_matrix, steps[max(own) : after[0].position])):
            continue
        around = _Surroundings(before[-3 * len(tracked) :], after[: 2 * len(tracked)], len(tracked))
        block = around.system([each.values for each in tracked], next(iter(own.values())))
        starts = [tracked, *([[_Row(row) for row in block]] if block else [])]
        nearby = [each.row for each in around.nearby]
        ways = [_applied(start, own, nearby, at_once) for start in starts for at_once in (False, True)]
        tracked = max(ways, key=lambda way: (len(way.shown), len(way.purposeful))).rows
        shown = set[int]().union(*(way.shown for way in ways))
        purposeful = set[int]().union(*(way.purposeful for way in ways))
        confirmed |= shown | (purposeful - own.keys())
        for position in own.keys() - shown:
            operation = own[position]
            is_alone = sum(not set(each.targets).isdisjoint(operation.targets) for each in own.values()) == 1
            doubted[position], result = _unshown(operation, block if is_alone else None, around, position in purposeful)
            if result:
                tracked[operation.targets[0]] = _Row(result.row)
    return [doubted[k] if k in doubted and k not in confirmed else each for k, each in enumerate(verdicts)]


def _operations(steps: Sequence[Step]) -> Iterator[tuple[int, Stated]]:
    for position, step in enumerate(steps):
        if isinstance(step.statement, TypedSwap | TypedCombination) and step.verdict == RIGHT:
            with suppress(CannotCheck, ZeroDivisionError):
                yield position, stated_operation(step.before, step.statement)


def _shows_a_matrix(step: Step) -> bool:
    """Operations may lead to a matrix that is not the system's, such as [A | I]."""
    return any(
        isinstance(part, Matrix) and part.rows[1:] for each in formulas_in(step.statement) for part in walk(each)
    )


def _applied(start: Sequence[_Row], operations: dict[int, Stated], nearby: Sequence[ValueRow], at_once: bool) -> _Way:
    way = _Way(list(start), set(), set())
    rows = way.rows
    for position, operation in operations.items():
        if highest_row(operation) >= len(rows):
            continue
        if operation.factors is None:
            i, j = operation.targets
            rows[i], rows[j] = rows[j], rows[i]
            if len(nearby) >= len(rows) and all(is_multiple(nearby[k], rows[k].values) for k in (i, j)):
                way.shown.add(position)
            continue
        sources = [(start if at_once else rows)[index] for index in operation.factors]
        result = result_of(operation, [each.values for each in sources])
        behind = frozenset({position}).union(*(each.unshown for each in sources))
        if shown := next((row for row in nearby if shows(row, result, _is_sum(operation))), None):
            way.shown.update(behind)
        elif has_purpose(result, [each.values for each in sources]):
            way.purposeful.update(behind)
        rows[operation.targets[0]] = _Row(shown or result, behind - way.shown)
    return way


def _is_sum(operation: Stated) -> bool:
    return len(operation.factors or ()) > 1


def highest_row(operation: Stated) -> int:
    return max((*operation.targets, *(operation.factors or ())))


def result_of(operation: Stated, sources: Sequence[ValueRow]) -> ValueRow:
    factors = (operation.factors or {}).items()
    return combined([Term(factor, row, index) for (index, factor), row in zip(factors, sources, strict=True)])


def _unshown(
    operation: Stated, block: Sequence[ValueRow] | None, around: _Surroundings, is_purposeful: bool
) -> tuple[Verdict, Written | None]:
    """The verdict on an operation whose result is not written, and the equation that stands in its place."""
    following = around.after[: around.height]
    if any(each.is_wrong for each in following):  # that slip may be why
        return RIGHT if is_purposeful else TEXT, None
    block = block if block and highest_row(operation) < len(block) else None
    if operation.factors is None:
        return _another_swap(operation, block, following) if block else TEXT, None
    is_plausible = is_purposeful or _fits_other_rows(operation, around)
    result = _in_its_place(operation, block, following, is_plausible) if block else None
    if block and result and (mistake := mislabelled(operation, block, result.row, result.line)):
        return judged("elimination", [mistake]), result
    return RIGHT if is_plausible else unchecked([operation.line], CannotCheck(Obstacle.RESULT_NOT_SHOWN)), None


def _fits_other_rows(operation: Stated, around: _Surroundings) -> bool:
    """Whether it gives a new equation nearby if the student counts the equations in another way."""
    is_beside = around.after[0].line == operation.line  # a margin may say what is done next to the rows around it
    pool = [*around.before[::-1], *around.after[: around.height * is_beside]]
    for chosen in islice(permutations(pool, len(operation.factors or ())), _MOST_CHOICES_OF_ROWS):
        result = result_of(operation, sources := [each.row for each in chosen])
        is_new = not sources[1:] or not any(is_multiple(result, each) for each in sources)
        later = (each.row for each in around.nearby if each.position >= chosen[0].position or sources[1:])
        if is_new and any(shows(row, result, _is_sum(operation)) for row in later):
            return True
    return False


def _places(block: Sequence[ValueRow], following: Sequence[Written]) -> list[int | None]:
    """The row of the block that each equation repeats, if any."""
    return [next((k for k, row in enumerate(block) if is_multiple(each.row, row)), None) for each in following]


def _another_swap(operation: Stated, block: Sequence[ValueRow], following: Sequence[Written]) -> Verdict:
    places = _places(block, following)
    moved = [k for k, place in enumerate(places) if place != k]
    if len(places) < len(block) or None in places or len(moved) != 2 or set(moved) == set(operation.targets):
        return TEXT
    fault = MislabelledOperation(operation.line, ((ONE, moved[1]),))
    return judged("elimination", [Mistake(fault, "elimination", following[moved[0]].line, moved[0] + 1)])


def _in_its_place(
    operation: Stated, block: Sequence[ValueRow], following: Sequence[Written], is_plausible: bool
) -> Written | None:
    """The operation's own row, if the system is written again. Else the next equation, unless it may be a leap."""
    target, places = operation.targets[0], _places(block, following)
    is_beside = following[0].line == operation.line
    if not is_beside and len(places) == len(block) and any(place == k != target for k, place in enumerate(places)):
        return following[target]
    return None if is_plausible else following[0]


def mislabelled(operation: Stated, block: Sequence[ValueRow], result: ValueRow, line: int) -> Mistake | None:
    """The mistake, if one operation of the same kind gives the result."""
    target = operation.targets[0]
    cells = tuple(tuple(map(Typed, result if k == target else row)) for k, row in enumerate(block))
    done = infer(tuple(block), TypedMatrix(Matrix((), lines=(line,) * len(cells)), cells)).rows[target]
    if done.wrong or done.copied or len(done.terms) != len(operation.factors or ()) or done.terms[0].index != target:
        return None
    return Mistake(MislabelledOperation(operation.line, done.combination), "elimination", line, target + 1)
