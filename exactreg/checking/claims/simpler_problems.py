"""Work on a simpler problem than the one that was set: Ax = 0, or the fit without its ridge or weights.

What is right for it passes, and earns no stage, from where the student speaks of it until they return to the set one.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from exactreg.algebra.systems import System
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.numbers.operands import CANNOT_EVALUATE
from exactreg.checking.numbers.values import is_nil
from exactreg.checking.task import Task
from exactreg.checking.verdicts import TEXT
from exactreg.maths.tree import ZERO, Name, Product, names_in
from exactreg.patterns import regex
from exactreg.reading.homework.statements import Claim, Prose, Statement, formulas_in
from exactreg.regression.problem import Problem
from exactreg.structs import replace

_OF_HOMOGENEOUS = regex(r"(?i)homog[eéèê]n|omogene|nullspace$|kernel$|однородн|.*(?:(?<!非)[齐齊同]次|零空间)")
_OF_PLAIN_FIT = regex(r"(?i)ordinary|OLS$|unweighted|unregulari|unpenali")
_OF_THE_SET_PROBLEM = regex(r"(?i)answer|general|complete|final|particular|ridge|weighted|penal|regulari")


def judge_with_simpler(ledger: Ledger, statement: Statement, judge: Callable[[Ledger], Judgement]) -> Judgement:
    """`judge` gives the usual judgement on the statement, after any ledger."""
    after, verdict = judge(ledger)
    if ledger.simpler is None:
        if (problem := _spoken_of(ledger.task, statement)) is None:
            return after, verdict
        return replace(after, simpler=Ledger(replace(ledger.task, problem=problem), figures=ledger.figures)), verdict
    if _speaks_of_set_problem(statement):
        return replace(after, simpler=None), verdict
    if verdict == TEXT:
        return after, verdict
    with suppress(*CANNOT_EVALUATE):
        moved_on, own = judge(ledger.simpler)
        if own.is_right and verdict.is_right:
            return replace(after, simpler=moved_on), verdict
        if verdict.is_right:
            return replace(after, simpler=None), verdict
        if own.is_right or 0 < len(own.mistakes) < len(verdict.mistakes):
            # A plain fit that stays the only answer has left out the ridge or the weights.
            is_answer = bool(ledger.task.fit) and "answer" in dict(own.shown)
            own = replace(own, shown=(), unless_complete=verdict.mistakes if is_answer else ())
            return replace(ledger, simpler=moved_on), own
    return after, verdict


def _spoken_of(task: Task, statement: Statement) -> Problem | System | None:
    """The simpler problem, if there is one and the statement names it."""
    match statement, task.problem:
        case Prose(_, str(word), is_denied=False), Problem() as fit if fit.has_ridge or fit.weights is not None:
            is_plain = not (fit.schedule or fit.precisions or fit.observations or fit.symbols or task.curve)
            return replace(fit, ridge=ZERO, weights=None) if is_plain and _OF_PLAIN_FIT.match(word) else None
        case Prose(_, str(word), is_denied=False), System() as system if _OF_HOMOGENEOUS.match(word):
            return _homogeneous(task, system)
        case Claim((first, last)), System() as system if last.node == ZERO and isinstance(first.node, Product):
            return _homogeneous(task, system) if first.node.factors[:-1] == (Name("A"),) else None
    return None


def _speaks_of_set_problem(statement: Statement) -> bool:
    if isinstance(statement, Prose) and isinstance(statement.part, str):
        return not statement.is_denied and bool(_OF_THE_SET_PROBLEM.match(statement.part))
    return not {"W", "lambda"}.isdisjoint(names_in(*formulas_in(statement)[:1]))


def _homogeneous(task: Task, system: System) -> System | None:
    if task.case or all(is_nil(row[-1]) for row in task.rows):
        return None
    return replace(system, rows=tuple((*row[:-1], ZERO) for row in system.rows))
