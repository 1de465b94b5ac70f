"""Work on Ax = 0 beside that on Ax = b, as when a family is found as a particular solution plus the null space."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from exactreg.algebra.systems import System
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.numbers.operands import CANNOT_EVALUATE
from exactreg.checking.numbers.values import is_nil
from exactreg.checking.verdicts import TEXT
from exactreg.maths.tree import ZERO, Name, Product
from exactreg.patterns import regex
from exactreg.reading.homework.statements import Claim, Prose, Statement
from exactreg.structs import replace

_WORDS = regex(r"(?i)homog[eéèê]n|omogene|null ?space$|kernel$|special$|однородн|.*(?:齐次|齊次|同次|零空间)")


def judge_with_homogeneous(ledger: Ledger, statement: Statement, judge: Callable[[Ledger], Judgement]) -> Judgement:
    """`judge` gives the usual judgement. Once Ax = 0 is spoken of, what is right for it passes, and earns no stage."""
    after, verdict = judge(ledger)
    if ledger.homogeneous is None:
        return replace(after, homogeneous=_opening(ledger)) if _speaks_of_it(ledger, statement) else after, verdict
    if verdict == TEXT:
        return after, verdict
    with suppress(*CANNOT_EVALUATE):
        moved_on, own = judge(ledger.homogeneous)
        if own.is_right and verdict.is_right:
            return replace(after, homogeneous=moved_on), verdict
        if own.is_right or 0 < len(own.mistakes) < len(verdict.mistakes):
            return replace(ledger, homogeneous=moved_on), replace(own, shown=())
    return after, verdict


def _speaks_of_it(ledger: Ledger, statement: Statement) -> bool:
    if ledger.task.fit or ledger.task.case:
        return False
    match statement:
        case Prose(_, str(word)):
            return bool(_WORDS.match(word))
        case Claim((first, last)) if last.node == ZERO and isinstance(first.node, Product):
            return len(first.node.factors) == 2 and first.node.factors[0] == Name("A")
    return False


def _opening(ledger: Ledger) -> Ledger | None:
    """None if the system is homogeneous already."""
    task = ledger.task
    if not isinstance(task.problem, System) or all(is_nil(row[-1]) for row in task.rows):
        return None
    problem = replace(task.problem, rows=tuple((*row[:-1], ZERO) for row in task.problem.rows))
    return Ledger(replace(task, problem=problem), figures=ledger.figures)
