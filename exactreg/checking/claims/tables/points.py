"""Judging a table with a record for each point, under headings such as x, y and xy, and perhaps their totals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from math import inf

from flint import fmpq

from exactreg.algebra.matrices import transpose
from exactreg.arithmetic.field import Formal
from exactreg.checking.claims.choosing import judge_claim
from exactreg.checking.claims.mentions import judge_mention
from exactreg.checking.claims.quantities.values import binding, quantity_named, with_total
from exactreg.checking.claims.tables.cells import Records, figures_in, judge_cells
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.names.calls import with_calls
from exactreg.checking.names.candidates import typical_columns
from exactreg.checking.names.meanings import meanings_of
from exactreg.checking.names.readings import readings
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.names.student_values import stating, student_values
from exactreg.checking.numbers.chains import Chain, judge_chain
from exactreg.checking.numbers.evaluating import literal_of
from exactreg.checking.numbers.operands import (
    CANNOT_EVALUATE,
    Operand,
    column_of,
    mapped,
    numbers_in,
    operand_of,
    shape_of,
    single,
    varies,
)
from exactreg.checking.numbers.polynomials import Polynomial
from exactreg.checking.numbers.values import Value, near, true_key
from exactreg.checking.verdicts import TEXT, Verdict, judged
from exactreg.maths.tree import Name, Power, Product, names_in
from exactreg.quantities.declaring import Computed
from exactreg.quantities.goodness import FITTED, RESIDUALS
from exactreg.reading.homework.mentions import LARGEST_COUNT
from exactreg.reading.homework.statements import Cell, Claim, Mention, Side, nodes_of
from exactreg.structs import Struct, replace


class _Column(Struct, frozen=True):
    """What a column may hold. It is `sure` if its heading says so, and `is_data` if that heading is one name."""

    values: Operand
    sure: bool
    quantity: Computed | None = None
    is_data: bool = False


def _headed(ledger: Ledger, heading: Sequence[Cell]) -> Iterator[_Column]:
    """What the heading may mean, and then every column that a table of this problem may have."""
    nodes = [node for cell in heading for node in nodes_of(cell.sides) if names_in(node)]
    words = [
        word.lower().replace("fitted", "yhat").replace("predicted", "yhat") for cell in heading for word in cell.words
    ]
    is_plain = len(words) <= 1
    nodes += [Name(word) for word in words if meanings_of(ledger, word) and not nodes]
    products = (word for word in words if is_plain and 1 < len(word) < 4 and not nodes)  # such as wx
    nodes += [Product(tuple(map(Name, word))) for word in products if all(meanings_of(ledger, each) for each in word)]
    for node in (with_calls(ledger, each) for each in nodes):
        for scope in readings(ledger, [node]):
            with suppress(*CANNOT_EVALUATE):
                values = scope.column(node)
                is_square = isinstance(node, Power) and len(names_in(node)) > 1  # which may be the same at every point
                if not varies(values) and (is_square or len({true_key(row) for row in numbers_in(values)}) > 1):
                    quantity = quantity_named(scope, node, values)
                    yield _Column(
                        values,
                        is_plain and (scope.sure or not isinstance(node, Name)),
                        quantity,
                        isinstance(node, Name),
                    )
                    if isinstance(node, Name) and quantity is RESIDUALS:
                        yield _Column(mapped(Polynomial.__neg__, values), is_plain)
    known = student_values(ledger)
    yield from (_Column(column_of(known[each]), False, each) for each in (FITTED, RESIDUALS))
    yield from (_Column(values, False) for values in typical_columns(ledger) if not varies(values))
    for quantity, rows in known.each_quantity():
        if quantity.part == "diagnostics" and shape_of(rows) == (ledger.task.height, 1):
            yield _Column(operand_of(rows), False, quantity)


def judge_points(ledger: Ledger, records: Records, points: dict[int, int]) -> Judgement:
    """`points` gives the point that each record is about.

    Some other column may have held the inputs or the targets by chance, so the problem's own order is tried too.
    """
    found = _judge_columns(ledger, records, points)
    filled = [index for index, record in enumerate(records) if figures_in(ledger, *record)]
    as_given = dict(zip(filled, range(ledger.task.height), strict=False))
    if found[1].mistakes and len(as_given) == ledger.task.height and as_given != points:
        other = _judge_columns(ledger, records, as_given)
        return other if not other[1].doubts and len(other[1].mistakes) < len(found[1].mistakes) else found
    return found


def _judge_columns(ledger: Ledger, records: Records, points: dict[int, int]) -> Judgement:
    verdict, first = Verdict(), min(points)
    # The word Total may have taken the first column's place.
    may_be_shifted = bool(figures_in(ledger, records[first][0])) and not figures_in(ledger, records[-1][0])
    for cells in transpose(records):
        stated = {points[index]: sides for index in points if (sides := figures_in(ledger, cells[index]))}
        summaries = [
            cell
            for index, cell in enumerate(cells)
            if index > first and index not in points and figures_in(ledger, cell)
        ]
        if not stated and not summaries:
            continue
        ledger, own = _judge_column(ledger, cells[:first], stated, summaries, may_be_shifted)
        verdict += own
    return ledger, verdict


def _judge_column(
    ledger: Ledger,
    heading: Sequence[Cell],
    stated: dict[int, list[Side]],
    summaries: Sequence[Cell],
    may_be_shifted: bool,
) -> Judgement:
    """`stated` holds the column's figures for each point, and `summaries` the cells under them."""
    match = _best_match(ledger, heading, stated) if stated else None
    if match is None and _counts_the_points(ledger, stated):
        return ledger, TEXT
    if match is None:
        cells = [*(Cell(tuple(sides), (), sides[0].line) for sides in stated.values()), *summaries]
        return judge_cells(ledger, [[cell] for cell in cells])
    column, chains = match
    own: list[Value] = [(chains[k].value[0] if k in chains else row)[0].number for k, row in enumerate(column.values)]
    verdict = sum((chain.verdict(None, stated[point][0].line) for point, chain in chains.items()), Verdict())
    verdict += judged(column.quantity.part if column.quantity else None, carried=verdict.carried)
    ledger = _with_column(ledger, heading, column, own)
    for cell in summaries:
        ledger, total = _judge_summary(ledger, cell, own, may_be_shifted)
        verdict += total
    return ledger, verdict


def _best_match(
    ledger: Ledger, heading: Sequence[Cell], stated: dict[int, list[Side]]
) -> tuple[_Column, dict[int, Chain]] | None:
    """What the column holds, and each point's figures judged as that. A guess needs two thirds of them right."""
    scope = plain_scope(ledger)
    tried: list[tuple[int, _Column, dict[int, Chain]]] = []
    for column in _headed(ledger, heading):
        if not column.sure and any(each.sure and 3 * count <= len(stated) for count, each, _ in tried):
            break  # y with a slip in it may happen to be y²
        stage = column.quantity.part if column.quantity else "rss" if ledger.answer.complete else "sums"
        with suppress(*CANNOT_EVALUATE):
            chains, wrong = {}, 0
            for point, sides in stated.items():
                chains[point] = judge_chain(stage, sides, (column.values[point],), scope)
                wrong += bool(chains[point].mistakes)
                if not column.sure and 3 * wrong > len(stated):
                    break
            is_other_data = wrong == len(stated) > 2 and column.is_data  # such as y before it is transformed
            is_constant = len({true_key([column.values[k][0].number]) for k in stated}) == 1  # 1, 1, −1 is no bias
            if (column.sure and not is_other_data) or 3 * wrong <= (0 if is_constant else len(stated)):
                tried.append((wrong, column, chains))
            if not wrong:
                break
    return min(tried, key=lambda each: each[0])[1:] if tried else None


def _with_column(ledger: Ledger, heading: Sequence[Cell], column: _Column, own: Sequence[Value]) -> Ledger:
    """The ledger with the student's own values for the column. A heading that was a guess now means them."""
    ledger = ledger.noting(own)
    if not all(value.is_true for value in own):
        ledger = replace(ledger, columns={**ledger.columns, true_key(own): tuple(own)})
        ledger = stating(ledger, column.quantity, tuple(zip(own))) if column.quantity else ledger
    for name in (side.node.text for cell in heading for side in cell.sides[:1] if isinstance(side.node, Name)):
        if not column.sure and name not in ("i", "n", "k"):
            ledger = binding(ledger, name.removesuffix("_i"), column_of(own), column.quantity)
    return ledger


def _counts_the_points(ledger: Ledger, stated: dict[int, list[Side]]) -> bool:
    """Whether the column only labels the points, as years do: whole numbers in equal steps, or the inputs shifted."""
    numbers = [sides[-1].node for sides in stated.values()]
    whole = [each for each in numbers if isinstance(each, fmpq) and each.q == 1]
    if len(whole) < max(len(numbers), 3):
        return False
    task = ledger.task
    inputs = task.fit.data.columns[task.inputs[0]] if task.fit and task.inputs else []
    is_shifted = bool(len(inputs)) and all(isinstance(inputs[k], fmpq) for k in stated)
    is_shifted = is_shifted and len({each - inputs[k] for each, k in zip(whole, stated, strict=True)}) == 1
    return is_shifted or len({b - a for a, b in pairwise(whole)}) == 1


def _judge_summary(ledger: Ledger, cell: Cell, column: Sequence[Value], may_be_shifted: bool) -> Judgement:
    """A cell under a column: its total, its mean, or a claim such as Σx = 9."""
    scope, total = plain_scope(ledger), student_values(ledger).plain_total(column)
    chains = [
        judge_chain("sums", figures_in(ledger, cell), single(each), scope)
        for each in (total, total / fmpq(len(column)))
    ]
    if not chains[0].mistakes:
        return with_total(ledger, column, chains[0]).noting(chains[0].numbers), chains[0].verdict("sums", cell.line)
    if not chains[1].mistakes:
        return ledger.noting(chains[1].numbers), chains[1].verdict("sums", cell.line)
    is_labelled = len(cell.sides) > len(figures_in(ledger, cell))
    if is_labelled and cell.sides[0].node is not None:  # a lone Σ cannot be read, and means the total
        return judge_claim(ledger, Claim(cell.sides))
    # A small number may equal some other result by chance, so it passes as one only if the totals may have shifted.
    last = figures_in(ledger, cell)[-1]
    is_small = isinstance(number := literal_of(last.formula), fmpq) and abs(number) <= LARGEST_COUNT
    if (
        not is_labelled
        and (may_be_shifted or not is_small)
        and (other := judge_mention(ledger, Mention(last)))[1].is_right
    ):
        return other
    nearest = min(chains, key=_size_of_slip)
    after = with_total(ledger, column, nearest) if nearest is chains[0] else ledger
    return after.noting(nearest.numbers), nearest.verdict("sums", cell.line)


def _size_of_slip(chain: Chain) -> float:
    value = chain.numbers[0]
    slip = value.shadow - value.true
    return inf if isinstance(slip, Formal) else abs(float(near(slip)))
