"""Judging a table of a descent: a row for each iterate, with its coefficients and perhaps its loss or its errors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from flint import fmpq

from exactreg.checking.claims.figures import is_numeric
from exactreg.checking.claims.iterates import at_iterate, expected_iterate, judge_iterate
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.names.conventions import LOSS_NAMES
from exactreg.checking.names.meanings import coefficient_position, losses
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.numbers.chains import judge_chain
from exactreg.checking.numbers.operands import Operand, single
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import Verdict, unchecked
from exactreg.maths.tree import Name
from exactreg.reading.homework.statements import Cell


def _heading(cell: Cell) -> str:
    """Nothing for "new w", whose column is judged as something on the way."""
    if any(word.lower() in ("new", "next", "updated") for word in cell.words):
        return ""
    names = (side.node.text for side in cell.sides if isinstance(side.node, Name))
    return next(chain(names, cell.words), "")


def judge_iterate_table(ledger: Ledger, rows: Sequence[Sequence[Cell]]) -> Judgement | None:
    """None unless the first column counts the rows, and each coefficient heads a column or the loss does alone."""
    task, headings = ledger.task, list(map(_heading, rows[0]))
    positions = [coefficient_position(task, heading) for heading in headings]
    body = [row for row in rows[1:] if any(is_numeric(side.node) for cell in row for side in cell.sides)]
    counts = [side.node for row in body for side in row[0].sides if isinstance(side.node, fmpq) and side.node.q == 1]
    is_of_losses = len(headings) == 2 and headings[1] in (*LOSS_NAMES, "MSE")
    is_of_iterates = is_of_losses or set(positions[1:]) >= set(range(task.width))
    if not task.rule or not is_of_iterates or not 0 < len(counts) == len(body):
        return None
    # The count may be of updates or of epochs, and may call the start 1.
    ways = dict.fromkeys([(1, 0), (task.rule.per_epoch, 0), *([(1, -1)] if min(counts) > 0 else [])])
    numberings = [[int(count.p) * stride + shift for count in counts] for stride, shift in ways]
    # Each row is an update, beside the number of its epoch or the input of its point.
    if len(set(counts)) < len(counts) or (task.rule.sequential and headings[0] in task.lettering.inputs):
        numberings = [list(range(first, first + len(body))) for first in (1, 0)]
    tried = []
    for updates in numberings:
        after, verdict = ledger, Verdict()
        for update, row in zip(updates, body, strict=True):
            after, own = _judge_row(after, update, row, headings, positions)
            verdict += own
        tried.append((after, verdict))
        if verdict.is_right:
            break
    return min(tried, key=lambda each: len(each[1].mistakes) + len(each[1].doubts))


def _judge_row(
    ledger: Ledger, update: int, row: Sequence[Cell], headings: Sequence[str], positions: Sequence[int | None]
) -> Judgement:
    verdict = Verdict()
    columns = sorted(range(1, len(row)), key=lambda column: positions[column] is None)
    for column in columns:
        sides, position = [side for side in row[column].sides if is_numeric(side.node)], positions[column]
        if sides and position is not None:
            ledger, own = judge_iterate(plain_scope(ledger), sides, [position], update, is_update=False)
            verdict += own
        elif sides:
            is_loss = headings[column] in LOSS_NAMES
            values = _losses(ledger, update) if is_loss else chain(_on_the_way(ledger, update), _losses(ledger, update))
            chains = [judge_chain("iterates", sides, value, plain_scope(ledger)) for value in values]
            found = next((each for each in chains if not each.mistakes), chains[0] if is_loss else None)
            unknown = unchecked([row[column].line], CannotCheck(Obstacle.UNKNOWN_FIGURES))
            verdict += found.verdict(None, row[column].line) if found else unknown
    return ledger, verdict


def _neighbours(update: int) -> list[int]:
    """A row may show what led to its iterate, or what follows from it."""
    return [update, update - 1] if update else [update]


def _losses(ledger: Ledger, update: int) -> Iterator[Operand]:
    for number in _neighbours(update):
        yield from map(plain_scope(at_iterate(ledger, number)).value_of, losses(ledger.task))


def _on_the_way(ledger: Ledger, update: int) -> Iterator[Operand]:
    """The gradient and the step of an update and, if that looks at one point, the point, its prediction and error."""
    rule = ledger.task.rule
    assert rule
    yield from map(single, expected_iterate(ledger, update + 1))
    for number in _neighbours(update):
        beta = expected_iterate(ledger, number)
        for entry in rule.gradient(beta, number):
            yield from (single(entry * factor) for factor in (fmpq(1), rule.rate, -rule.rate))
        if rule.sequential:
            epoch, point = divmod(number, rule.per_epoch)
            error, data = rule.error(beta, number), rule.rows[point]
            yield from map(single, (error, -error, error + data[-1], fmpq(point + 1), fmpq(epoch + 1), *data))
