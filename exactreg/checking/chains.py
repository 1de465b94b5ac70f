"""Judging a chain of equal things, link by link. After a wrong link, the next is judged against the student's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from exactreg.algebra.matrices import transpose
from exactreg.checking.diagnosing import Products, wrong_entry
from exactreg.checking.expressions import Cells, Evaluator, aligned, as_cells, numbers_of, shape_of, typed_part
from exactreg.checking.findings import Mistake
from exactreg.checking.linear import CONSTANT, Linear
from exactreg.checking.values import Outcome, Typed, Value, is_nil, judge, outcome_of
from exactreg.maths import tree
from exactreg.maths.tree import ZERO, Matrix, Node, ungrouped

_WORST_FIRST: tuple[Outcome, ...] = ("wrong", "chopped", "rounded", "exact")


@dataclass(frozen=True, slots=True)
class Entry:
    """One typed entry: its value, and where and how it was typed."""

    value: Linear
    node: Node | None
    line: int

    def part(self, name: str) -> Typed:
        value = self.value[name]
        if self.node is None or (name and name not in self.value.parts):
            return Typed(value, ZERO if self.node is None and is_nil(value.shadow) else None)
        return typed_part(self.node, value) if not name or tree.names_in(self.node) else Typed(value)


@dataclass(slots=True)
class Judged:
    cells: Cells
    mistakes: list[Mistake] = field(default_factory=list)
    outcomes: set[Outcome] = field(default_factory=set)

    @property
    def carried(self) -> bool:
        return any(value.slipped for row in self.cells for cell in row for value in cell.parts.values())


def typed_matrix(node: Node) -> Matrix | None:
    """The matrix or tuple as typed, if the formula is just one, perhaps transposed."""
    node = ungrouped(node)
    if isinstance(node, tree.Power) and node.exponent == tree.TRANSPOSE and (inner := typed_matrix(node.base)):
        return (
            inner
            if isinstance(ungrouped(node.base), tree.Brackets)
            else Matrix(transpose(inner.rows), lines=inner.lines[:1] * len(inner.rows[0]))
        )
    if isinstance(node, tree.Brackets):
        rows = tuple(tree.items_of(item) for item in node.items)
        return Matrix(rows) if len(set(map(len, rows))) == 1 else None
    return node if isinstance(node, Matrix) else None


def entries_of(node: Node, line: int, evaluate: Evaluator, shape: tuple[int, int]) -> tuple[tuple[Entry, ...], ...]:
    cells, matrix = as_cells(evaluate(node)), typed_matrix(node)
    lines: Sequence[int] = next(
        (part.lines for part in tree.walk(node) if isinstance(part, Matrix) and len(part.lines) == len(cells)), ()
    )
    single = node if shape_of(cells) == (1, 1) else None
    rows = tuple(
        tuple(
            Entry(cell, matrix.rows[i][j] if matrix else single, lines[i] if lines else line)
            for j, cell in enumerate(row)
        )
        for i, row in enumerate(cells)
    )
    return rows if aligned(cells, shape) is cells else transpose(rows)


def judge_entry(entry: Entry, expected: Linear) -> tuple[Outcome, Linear]:
    judged = {
        name: judge(entry.part(name), expected[name]) for name in {CONSTANT: 0, **expected.parts, **entry.value.parts}
    }
    for name, (outcome, _) in judged.items():
        # A name that is absent claims a multiple of exactly 0, which rounded figures may only come near.
        if (
            outcome == "wrong"
            and name not in entry.value.parts
            and outcome_of(Typed(Value(ZERO, range=(ZERO, ZERO))), expected[name]) != "wrong"
        ):
            judged[name] = "rounded", Value(expected[name].shadow, expected[name].true)
    outcome = min((outcome for outcome, _ in judged.values()), key=_WORST_FIRST.index)
    return outcome, Linear({name: value for name, (_, value) in judged.items()})


def entry_mistake(
    stage: str, entry: Entry, expected: Linear, place: tuple[int | None, int | None], products: Products = ()
) -> Mistake:
    if not entry.value.names and not expected.names:
        return wrong_entry(stage, entry.line, place, entry.node, entry.part(CONSTANT), expected[CONSTANT], products)
    found, wanted = (
        {name: getattr(value, track) for name, value in side.parts.items()}
        for side, track in ((entry.value, "written"), (expected, "shadow"))
    )
    return Mistake("value", stage, entry.line, *place, found, wanted, entry.node)


def judge_link(
    stage: str,
    node: Node,
    line: int,
    expected: Cells,
    evaluate: Evaluator,
    products: Callable[[int, int], Products] | None = None,
) -> Judged:
    shape = shape_of(expected)
    entries = entries_of(node, line, evaluate, shape)
    if shape_of(entries) != shape:
        return Judged(expected, [Mistake("shape", stage, line, detail=(shape_of(entries), shape))])
    if stage not in ("answer", "elimination", "substitution", "predictions", "normal"):
        numbers_of(
            tuple(tuple(entry.value for entry in row) for row in entries)
        )  # an unknown name is unreadable, not wrong
    result, rows, matrix = Judged(()), [], typed_matrix(node)
    if matrix and shape_of(matrix.rows) != shape:
        matrix = Matrix(transpose(matrix.rows))
    for i, row in enumerate(entries):
        judged = [judge_entry(entry, wanted) for entry, wanted in zip(row, expected[i], strict=True)]
        rows.append(tuple(value for _, value in judged))
        for j, (outcome, _) in enumerate(judged):
            result.outcomes.add(outcome)
            if outcome == "wrong":
                place = (i + 1, j + 1) if shape != (1, 1) else (None, None)
                mistake = entry_mistake(stage, row[j], expected[i][j], place, products(i, j) if products else ())
                result.mistakes.append(replace(mistake, matrix=matrix))
    result.cells = tuple(rows)
    if len(result.mistakes) > 1 and matrix is None:
        result.mistakes[1:] = []  # one wrong factor or operand spoils many entries of a product
    return result


def judge_chain(
    stage: str,
    sides: Sequence[Node],
    lines: Sequence[int],
    expected: Cells,
    evaluate: Evaluator,
    products: Callable[[int, int], Products] | None = None,
) -> Judged:
    result = Judged(expected)
    for side, line in zip(sides, lines, strict=True):
        link = judge_link(stage, side, line, result.cells, evaluate, None if result.mistakes else products)
        if (
            link.mistakes
            and result.mistakes
            and not (again := judge_link(stage, side, line, expected, evaluate)).mistakes
        ):
            link = again
        result = Judged(link.cells, result.mistakes + link.mistakes, result.outcomes | link.outcomes)
    return result
