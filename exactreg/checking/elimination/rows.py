"""One step of an elimination, judged row by row against what some combination of earlier rows gives."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from decimal import Decimal
from functools import reduce
from operator import add

from flint import fmpq

from exactreg.arithmetic.scalars import Scalar
from exactreg.checking import mistakes
from exactreg.checking.mistakes import Discrepancy, Mistake
from exactreg.checking.numbers.beliefs import leading, rank_of
from exactreg.checking.numbers.diagnosing import diagnosed
from exactreg.checking.numbers.polynomials import CONSTANT
from exactreg.checking.numbers.values import (
    UNIT,
    Outcome,
    Typed,
    Value,
    ValueRow,
    ValueRows,
    half_unit,
    is_nil,
    judge,
    track,
)
from exactreg.checking.remarks import Remark
from exactreg.maths.tree import Matrix
from exactreg.structs import Struct, field, replace

_ABOUT_ONE_ENTRY = (mistakes.WrongArithmetic, mistakes.Miscopied, mistakes.WrongValue, mistakes.DigitsSwapped)


class Term(Struct, frozen=True):
    """A multiple of a row, which has the number `index` in the student's matrix."""

    factor: Value
    row: ValueRow
    index: int


class TypedMatrix(Struct, frozen=True):
    """`tried` keeps each reading of it by stated operations, with the rows and the operations that were used."""

    matrix: Matrix
    cells: tuple[tuple[Typed, ...], ...]
    tried: dict[Hashable, tuple[Attempt | None, object]] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: ValueRows, like: Matrix) -> TypedMatrix:
        """Rows that were accepted earlier, as if they were typed again."""
        return cls(like, tuple(tuple(Typed(Value(value.shadow)) for value in row) for row in rows))

    def half_unit(self, row: int) -> fmpq | None:
        """How far the student rounds in this row, if at all."""
        literals = [cell.literal for cell in self.cells[row] if isinstance(cell.literal, Decimal)]
        return min(map(half_unit, literals), default=None)


class JudgedRow(Struct):
    """A typed row beside the combination `terms`, which gives `expected`. `values` are what later steps go on with.

    `wrong` holds the columns of the wrong entries, and `inexact` counts those that are wrong or rounded.
    """

    index: int
    terms: Sequence[Term]
    expected: ValueRow
    values: ValueRow
    wrong: list[int]
    inexact: int
    chopped: bool

    @property
    def copied(self) -> bool:
        return len(self.terms) == 1 and self.terms[0].factor is UNIT

    @property
    def combination(self) -> tuple[tuple[Scalar, int], ...]:
        """Each multiplier with the position of its row. A row that is used twice is listed twice."""
        return tuple((term.factor.shadow, term.index) for term in self.terms)

    @property
    def changed(self) -> bool:
        """Whether it is anything but the row that stood in its place."""
        return not self.copied or self.terms[0].index != self.index


def combined(terms: Sequence[Term]) -> ValueRow:
    if len(terms) == 1 and terms[0].factor is UNIT:
        return terms[0].row
    scaled = [term.row if term.factor is UNIT else [term.factor * value for value in term.row] for term in terms]
    return tuple([reduce(add, column) for column in zip(*scaled, strict=True)])


def judge_row(typed: TypedMatrix, index: int, terms: Sequence[Term], expected: ValueRow | None = None) -> JudgedRow:
    expected = expected or combined(terms)
    outcomes, values = zip(*map(judge, typed.cells[index], expected), strict=True)
    inexact = len(outcomes) - outcomes.count("exact")
    if "rounded" in outcomes and (slack := typed.half_unit(index)):
        cells = zip(typed.cells[index], expected, outcomes, values, strict=True)
        judged = (_beside_decimals(*each, slack) for each in cells)
        outcomes, values = zip(*judged, strict=True)
    wrong = [column for column, outcome in enumerate(outcomes) if outcome == "wrong"] if inexact else []
    return JudgedRow(index, terms, expected, values, wrong, inexact, "chopped" in outcomes)


def _beside_decimals(
    cell: Typed, expected: Value, outcome: Outcome, value: Value, slack: fmpq
) -> tuple[Outcome, Value]:
    """In a row with decimals, a small whole number is rounded as finely as they are: 1 is no rounding of 0.5."""
    if outcome != "rounded" or not isinstance(cell.literal, fmpq) or not 0 < abs(cell.literal) < 10 or expected.slipped:
        return outcome, value
    low, high = expected.ends
    if low - slack <= cell.literal <= high + slack:
        return outcome, value
    return "wrong", Value(cell.literal, expected.true)


class Attempt(Struct):
    """One reading of a step.

    `faults` are mistakes other than wrong entries, and `omitted` the unchanged rows not typed again.
    """

    typed: TypedMatrix
    previous: ValueRows
    rows: list[JudgedRow]
    faults: list[Mistake] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    omitted: dict[int, ValueRow] = field(default_factory=dict)

    @property
    def cost(self) -> tuple[int, int]:
        """How badly this reading fits: the number of mistakes, and then that of rounded entries."""
        wrong, inexact = len(self.faults), 0
        for row in self.rows:
            wrong, inexact = wrong + len(row.wrong), inexact + row.inexact
        return wrong, inexact

    @property
    def values(self) -> ValueRows:
        return tuple([row.values for row in self.rows])

    @property
    def whole(self) -> ValueRows:
        if not self.omitted:
            return self.values
        typed = iter(self.values)
        return tuple(self.omitted.get(k) or next(typed) for k in range(len(self.rows) + len(self.omitted)))

    def all_mistakes(self) -> list[Mistake]:
        return self.faults + [
            replace(each, matrix=self.typed.matrix) for row in self.rows if row.wrong for each in self._of_row(row)
        ]

    def _of_row(self, row: JudgedRow) -> list[Mistake]:
        matrix, found = self.typed.matrix, []
        cells, line = self.typed.cells[row.index], matrix.lines[row.index]
        if len(row.wrong) > 1 and all(is_nil(cell.point) for cell in cells):
            return [Mistake(mistakes.LostEquation(), "elimination", line, row.index + 1)]
        used = {term.index for term in row.terms}
        for column in row.wrong:
            products = tuple((term.factor.written, term.row[column].written) for term in row.terms)
            others = [(k, other[column].written) for k, other in enumerate(self.previous) if k not in used]
            place, operation = (row.index + 1, column + 1), (others, column == len(cells) - 1)
            fault, values = diagnosed(
                matrix.rows[row.index][column], cells[column], row.expected[column], products, operation
            )
            found.append(Mistake(fault, "elimination", line, *place, values))
        has_one_cause = len({each.fault for each in found}) == 1 and not isinstance(found[0].fault, _ABOUT_ONE_ENTRY)
        return found[:1] if has_one_cause else found

    def check_nothing_lost(self) -> None:
        """Each row may be sound while two of them say the same thing."""
        is_struck_out = any(not row.wrong and leading(row.values) is None for row in self.rows)
        if self.faults or (self.cost[0] and not is_struck_out) or not self.rows:
            return
        shadows = track(self.whole, "shadow")
        rank = rank_of(shadows)
        if (
            rank < len(self.previous)
            and rank < rank_of(track(self.previous, "shadow"))
            and rank < rank_of(track(self.previous, "true"))
        ):
            row = next((k for k in range(len(shadows)) if rank_of(shadows[: k + 1]) <= k), None)
            line = self.typed.matrix.lines[-1 if row is None or self.omitted else row]
            self.faults.append(
                Mistake(
                    mistakes.LostEquation(),
                    "elimination",
                    line,
                    None if row is None else row + 1,
                    matrix=self.typed.matrix,
                )
            )


def rounding_mistakes(attempt: Attempt, width: int) -> list[Mistake]:
    """Rows in which rounding has changed the rank or the consistency. The student's own numbers then carry on."""
    found = []
    for row in attempt.rows:
        if row.wrong or not row.inexact:
            continue
        exact, written = ([not is_nil(getattr(value, name)) for value in row.values] for name in ("shadow", "written"))
        if (any(exact[:width]), any(exact)) != (any(written[:width]), any(written)):
            column = next(k for k, pair in enumerate(zip(exact, written, strict=True)) if pair[0] != pair[1])
            matrix, value = attempt.typed.matrix, row.values[column]
            fault = mistakes.RoundingChangedSystem(changes_rank=any(exact[:width]) != any(written[:width]))
            values = Discrepancy({CONSTANT: value.written}, {CONSTANT: value.shadow}, matrix.rows[row.index][column])
            found.append(
                Mistake(fault, "elimination", matrix.lines[row.index], row.index + 1, column + 1, values, matrix)
            )
            row.values = tuple(
                Value(each.written, each.true) if e != w else each
                for each, e, w in zip(row.values, exact, written, strict=True)
            )
    return found
