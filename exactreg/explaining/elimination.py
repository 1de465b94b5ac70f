"""The words and matrices of an elimination."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache

from flint import fmpq

from exactreg.algebra.elimination import Elimination, Stage
from exactreg.algebra.operations import Operation, Scale, Swap
from exactreg.arithmetic.scalars import Rows, has_parameters
from exactreg.document import Block, Equations, Paragraph, Step, say
from exactreg.explaining.figures import LARGEST_MATRIX, Figures, shown_indices
from exactreg.explaining.words import agreeing, joined, numbered
from exactreg.maths.building import equals_integer, related, scaled, without_minus
from exactreg.maths.printing import as_operand
from exactreg.maths.tree import ONE, ZERO, Glyph, Matrix, Name, Node, Product, Quotient, Rounded, Row, Sum
from exactreg.options import Detail

_OVER = Glyph("/")


@cache
def row_name(index: int) -> Name:
    return Name(f"R_{index + 1}")


def operation_formula(operation: Operation, figures: Figures) -> Node:
    target = row_name(operation.target)
    if isinstance(operation, Swap):
        return related(target, "↔", row_name(operation.source))
    if not isinstance(operation, Scale):
        return related(target, "←", Sum((target, scaled(figures(operation.factor), row_name(operation.source)))))
    pivot = figures(ONE / operation.factor)
    if (isinstance(pivot, Decimal | Rounded) or (isinstance(pivot, fmpq) and pivot.q == 1)) and not equals_integer(
        pivot, -1
    ):
        return related(target, "←", Row((target, _OVER, as_operand(pivot))))
    return related(target, "←", scaled(figures(operation.factor), target))


def figures_for(elimination: Elimination, figures: Figures) -> Figures:
    rows = {id(row): row for rows in (elimination.start, *(stage.rows for stage in elimination.stages)) for row in rows}
    return (figures.for_pivots() if figures.rounding else figures).for_all(rows.values())


class _Matrices:
    """Shows the matrices of one elimination. A row that a step leaves alone is converted only once."""

    def __init__(self, elimination: Elimination, figures: Figures) -> None:
        self.figures, self.bar = figures, elimination.width
        self._rows: dict[int, tuple[object, tuple[Node, ...]]] = {}

    def __call__(self, rows: Rows, marks: tuple[tuple[int, int], ...] = ()) -> Matrix:
        if len(rows) > LARGEST_MATRIX or len(rows[0]) > 2 * LARGEST_MATRIX:
            return self.figures.matrix(rows, self.bar, marks)
        for row in rows:
            if id(row) not in self._rows:
                self._rows[id(row)] = row, self.figures.row(row)
        return Matrix(tuple([self._rows[id(row)][1] for row in rows]), self.bar, marks)

    def step(self, operations: Sequence[Operation], rows: Rows, marks: tuple[tuple[int, int], ...] = ()) -> Step:
        matrix = self(rows, marks)
        shown = shown_indices(len(operations), LARGEST_MATRIX + 2 if len(rows) <= LARGEST_MATRIX else 8)
        formulas = [Glyph("⋮") if k is None else operation_formula(operations[k], self.figures) for k in shown]
        return Step(tuple(formulas), matrix, self.figures.any_rounded(matrix))


def explain_elimination(
    elimination: Elimination, figures: Figures, detail: Detail, opening: Paragraph | None = None
) -> Iterator[Block]:
    """The augmented matrix, and each step from it."""
    shown = figures_for(elimination, figures)
    matrices = _Matrices(elimination, shown)
    where = "the rest of its column" if elimination.reduced else "the entries below it"
    plan = f"Take the pivots from left to right: divide the pivot's row by the pivot, then clear {where}."
    if not elimination.operations:
        plan = "It needs no row operation."
    if shown.in_decimals and not figures.in_decimals:
        plan += " The exact entries are too long to read, so they are shown rounded; the arithmetic itself is not."
    yield Paragraph((*(opening.parts if opening else ("Write the augmented matrix.",)), " " + plan))
    yield matrices.step((), elimination.start)
    rows, last_column = elimination.start, -1
    for index in shown_indices(elimination.rank, LARGEST_MATRIX if len(rows) <= LARGEST_MATRIX else 6):
        if index is None:
            yield say("The work goes on in the same way. These are its last steps.")
            last_column = elimination.stages[-3].column
            rows = elimination.stages[-3].rows
            continue
        stage = elimination.stages[index]
        yield from _remarks(stage, rows, last_column)
        marks = tuple(enumerate(elimination.pivots[: index + 1]))
        if detail == "full" and len(rows) <= LARGEST_MATRIX:
            yield from _each_operation(stage, rows, matrices, marks)
        elif stage.operations:
            yield matrices.step(stage.operations, stage.rows, marks)
        rows, last_column = stage.rows, stage.column


def _remarks(stage: Stage, before: Rows, last_column: int) -> Iterator[Paragraph]:
    sentences = []
    if skipped := list(range(last_column + 2, stage.column + 1)):
        has = agreeing(len(skipped), "has", "have")
        sentences.append(
            f"{numbered('Column', skipped)} {has} only zeros from row {stage.row + 1} down, and so no pivot."
        )
    if stage.operations and isinstance(swap := stage.operations[0], Swap):
        state = "may be 0" if has_parameters(before[stage.row][stage.column]) else "is 0"
        sentences.append(
            f"The entry in row {stage.row + 1}, column {stage.column + 1} {state}, so first swap rows "
            f"{stage.row + 1} and {swap.source + 1}."
        )
    if sentences:
        yield Paragraph((" ".join(sentences),))


def _each_operation(
    stage: Stage, rows: Rows, matrices: _Matrices, marks: tuple[tuple[int, int], ...]
) -> Iterator[Block]:
    figures = matrices.figures
    for operation in stage.operations:
        before, rows = rows, operation.apply(rows)
        target = operation.target
        if not isinstance(operation, Swap):
            old, factor = figures.row(before[target]), figures(operation.factor)
            if isinstance(operation, Scale):
                yield say(f"Divide row {target + 1} by its pivot, {{}}.", old[operation.column])
                sums: list[Node] = [
                    Quotient(entry, old[operation.column]) if figures.in_decimals else Product((factor, entry))
                    for entry in old
                ]
            else:
                size = without_minus(factor)
                verb = (
                    f"Add {{}} times row {operation.source + 1} to"
                    if size is None
                    else f"Subtract {{}} times row {operation.source + 1} from"
                )
                yield say(f"{verb} row {target + 1}.", factor if size is None else size)
                sums = [
                    Sum((a, scaled(factor, b, keep_one=True)))
                    for a, b in zip(old, figures.row(before[operation.source]), strict=True)
                ]
            results = figures.row(rows[target])
            yield Equations(
                tuple(figures.equation(*pair) for pair in list(zip(sums, results, strict=True))[operation.column :])
            )
        yield matrices.step((operation,), rows, marks)


def explain_last_rows(
    elimination: Elimination, clash: int | None, free: Sequence[Node], figures: Figures
) -> Iterator[Block]:
    """What the zero rows, a contradiction and the columns without a pivot mean."""
    rows, rank = elimination.echelon, elimination.rank
    if clash is not None:
        claim = related(ZERO, "=", figures(rows[clash][-1]))
        yield say(
            f"Row {clash + 1} reads {{}}, which is false whatever the unknowns are. "
            "The equations contradict each other.",
            claim,
        )
        return
    if zero_rows := list(range(rank + 1, len(rows) + 1)):
        one = len(zero_rows) == 1
        yield say(
            f"{numbered('Row', zero_rows)} {'reads' if one else 'read'} {{}}, which always holds, so "
            f"{'it says' if one else 'they say'} nothing about the unknowns.",
            related(ZERO, "=", ZERO),
        )
    if free:
        one = len(free) == 1
        ending = (
            " has no pivot in its column, so it is free"
            if one
            else " have no pivots in their columns, so they are free"
        )
        opening = f"The rank is {rank}. The unknown{'' if one else 's'} "
        yield Paragraph((opening, *joined(free), f"{ending}: {'it' if one else 'each'} may take any real value."))
    else:
        yield say(f"Every unknown has a pivot in its column, so the rank is {rank} and the solution is unique.")
