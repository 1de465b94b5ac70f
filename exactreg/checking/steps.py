"""One step of an elimination, judged row by row against what some combination of earlier rows gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from flint import fmpq

from exactreg.checking.diagnosing import wrong_entry
from exactreg.checking.findings import Mistake, Remark
from exactreg.checking.linear import rank_of
from exactreg.checking.values import NOUGHT, UNIT, Grid, Typed, Value, half_unit, is_nil, judge, track
from exactreg.maths.tree import Matrix

Row = tuple[Value, ...]
_UNDIAGNOSED = ("arithmetic", "miscopied", "value")


@dataclass(frozen=True, slots=True)
class Term:
    """A multiple of a row, which has the number `index` in the student's matrix."""

    factor: Value
    row: Row
    index: int


@dataclass(frozen=True, slots=True)
class TypedMatrix:
    matrix: Matrix
    cells: tuple[tuple[Typed, ...], ...]

    def half_unit(self, row: int) -> fmpq | None:
        """How far the student rounds in this row, if at all."""
        literals = [cell.literal for cell in self.cells[row] if isinstance(cell.literal, Decimal)]
        return min(map(half_unit, literals), default=None)


@dataclass(slots=True)
class JudgedRow:
    """`expected` is what `terms` give, and `values` what to go on with."""

    index: int
    terms: Sequence[Term]
    expected: Row
    values: Row
    wrong: list[int]
    inexact: int
    chopped: bool

    @property
    def copied(self) -> bool:
        return len(self.terms) == 1 and self.terms[0].factor is UNIT

    @property
    def changed(self) -> bool:
        """Whether it is anything but the row that stood in its place."""
        return not self.copied or self.terms[0].index != self.index


def combined(terms: Sequence[Term]) -> Row:
    if len(terms) == 1 and terms[0].factor is UNIT:
        return terms[0].row
    scaled = [term.row if term.factor is UNIT else [term.factor * value for value in term.row] for term in terms]
    return tuple(sum(column[1:], column[0]) if column else NOUGHT for column in zip(*scaled, strict=True))


def judge_row(typed: TypedMatrix, index: int, terms: Sequence[Term], expected: Row | None = None) -> JudgedRow:
    expected = expected or combined(terms)
    outcomes, values = zip(*map(judge, typed.cells[index], expected), strict=True)
    wrong = [column for column, outcome in enumerate(outcomes) if outcome == "wrong"]
    return JudgedRow(
        index, terms, expected, values, wrong, len(outcomes) - outcomes.count("exact"), "chopped" in outcomes
    )


@dataclass(slots=True)
class Attempt:
    """One reading of a step.

    `faults` are mistakes other than wrong entries, and `omitted` the unchanged rows not typed again.
    """

    typed: TypedMatrix
    previous: Grid
    rows: list[JudgedRow]
    faults: list[Mistake] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    omitted: dict[int, Row] = field(default_factory=dict)

    @property
    def cost(self) -> tuple[int, int]:
        return len(self.faults) + sum(len(row.wrong) for row in self.rows), sum(row.inexact for row in self.rows)

    @property
    def values(self) -> Grid:
        return tuple(row.values for row in self.rows)

    @property
    def whole(self) -> Grid:
        typed = iter(self.values)
        return tuple(self.omitted.get(k) or next(typed) for k in range(len(self.rows) + len(self.omitted)))

    def mistakes(self) -> list[Mistake]:
        return self.faults + [
            replace(each, matrix=self.typed.matrix) for row in self.rows for each in self._of_row(row)
        ]

    def _of_row(self, row: JudgedRow) -> list[Mistake]:
        matrix, found = self.typed.matrix, []
        cells, line = self.typed.cells[row.index], matrix.lines[row.index]
        if len(row.wrong) > 1 and all(is_nil(cell.point) for cell in cells):
            return [Mistake("lost-equation", "elimination", line, row.index + 1)]
        used = {term.index for term in row.terms}
        for column in row.wrong:
            products = tuple((term.factor.written, term.row[column].written) for term in row.terms)
            others = [(k, other[column].written) for k, other in enumerate(self.previous) if k not in used]
            place, operation = (row.index + 1, column + 1), (others, column == len(cells) - 1)
            found.append(
                wrong_entry(
                    "elimination",
                    line,
                    place,
                    matrix.rows[row.index][column],
                    cells[column],
                    row.expected[column],
                    products,
                    operation,
                )
            )
        one_cause = len({(each.kind, each.detail) for each in found}) == 1 and found[0].kind not in (
            *_UNDIAGNOSED,
            "transposed-digits",
        )
        return found[:1] if one_cause else found

    def check_nothing_lost(self) -> None:
        """Each row may be sound while two of them say the same thing."""
        if self.cost[0] or not self.rows:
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
                    "lost-equation", "elimination", line, None if row is None else row + 1, matrix=self.typed.matrix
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
            detail = "rank" if any(exact[:width]) != any(written[:width]) else "consistency"
            node, line = matrix.rows[row.index][column], matrix.lines[row.index]
            found.append(
                Mistake(
                    "rounding",
                    "elimination",
                    line,
                    row.index + 1,
                    column + 1,
                    {"": value.written},
                    {"": value.shadow},
                    node,
                    (),
                    detail,
                    matrix,
                )
            )
            row.values = tuple(
                Value(each.written, each.true) if e != w else each
                for each, e, w in zip(row.values, exact, written, strict=True)
            )
    return found
