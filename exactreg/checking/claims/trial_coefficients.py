"""Coefficients that are only tried, as in "when w = 1 and b = 0, J = 10.5" or "suppose y = 1 + x".

They are no answer. What is worked out from them is judged in a ledger of its own, and earns no stage of the solution.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product

from flint import fmpq

from exactreg.checking.claims.figures import is_numeric
from exactreg.checking.claims.iterates import at_iterate
from exactreg.checking.claims.model.functions import names_the_model, variables_in
from exactreg.checking.claims.preparing import prepared
from exactreg.checking.ledger import Judgement, Ledger, Trial
from exactreg.checking.names.basis import Basis
from exactreg.checking.names.readings import readings
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.names.student_values import with_coefficients
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, entries_in
from exactreg.checking.numbers.polynomials import Polynomial, positions_among
from exactreg.checking.numbers.values import Value, near
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.task import Task
from exactreg.checking.verdicts import TEXT, Verdict, unchecked
from exactreg.maths.tree import Call
from exactreg.reading.homework.statements import Claim, Prose, Statement
from exactreg.structs import replace

_TOWARDS_THE_FIT = frozenset({"gram", "moment", "normal", "elimination", "substitution", "inverse", "qr", "iterates"})
_OF_THE_FIT = _TOWARDS_THE_FIT | {"answer", "function"}
_INTRODUCING = frozenset("let given take initial initially guess candidate proposed".split())
_LARGEST_ROUNDING = fmpq(1, 20)  # as a share of the value
_BACK_TO_THE_FIT = tuple("best our Our optimal least regression minimum".split())
_REACH_AFTER_THE_ANSWER = 4  # in lines, from the last one that used the trial


def judge_with_trial(ledger: Ledger, statement: Statement, judge: Callable[[Ledger], Judgement]) -> Judgement:
    """`judge` gives the usual judgement on the statement, after any ledger."""
    after, verdict = judge(ledger)
    if ledger.task.fit and isinstance(statement, Claim) and (tried := _trying(ledger, statement, verdict)):
        return replace(ledger, trial=tried), _on_trying(ledger, statement, verdict)
    trial = ledger.trial
    if trial and ledger.answer.complete and isinstance(statement, Prose) and statement.part in _BACK_TO_THE_FIT:
        return replace(after, trial=None), verdict
    if trial is None or trial.ledger is None or verdict == TEXT:
        return after, verdict
    is_stale = ledger.answer.complete and statement.lines[0] > trial.line + _REACH_AFTER_THE_ANSWER
    is_of_the_fit = not _OF_THE_FIT.isdisjoint(dict(verdict.shown)) and (verdict.is_right or not ledger.task.rule)
    if is_stale or is_of_the_fit:
        return replace(after, trial=None), verdict
    if verdict.is_right and not verdict.defines:
        return after, verdict
    moved_on, own = judge(trial.ledger)
    if own == verdict or not own.checked:  # it does not rest on the coefficients
        return after, verdict
    if own.mistakes and (ledger.answer.complete or ledger.task.rule):  # it may be about either set of them
        return ledger, unchecked(statement.lines, CannotCheck(Obstacle.UNLIKE_A_SLIP))
    trial = replace(trial, ledger=moved_on, line=statement.lines[-1])
    return replace(ledger, trial=trial), replace(own, shown=(), is_at_trial=True)


def _trying(ledger: Ledger, claim: Claim, verdict: Verdict) -> Trial | None:
    """The trial that the claim starts or adds to. Values that are right for the fit start none."""
    last = ledger.trial
    so_far = last.values if last and not last.ledger and claim.lines[0] <= last.line + claim.supposed else {}
    is_start = bool(verdict.unless_answered) or (claim.is_tried and not verdict.is_right)
    may_be_another = bool(verdict.mistakes) and "function" in ledger.shown and "function" in dict(verdict.shown)
    if not (so_far or is_start or may_be_another) or not (stated := _stated(ledger, claim)):
        return None
    if not (so_far or is_start or _differs_throughout(ledger, stated)):
        return None
    values = {**so_far, **stated}
    if len(values) < ledger.task.width:
        return Trial(values, claim.lines[-1])
    own, beta = (
        replace(ledger, trial=None, is_at_trial=True).noting(values.values()),
        tuple(values[k] for k in sorted(values)),
    )
    if ledger.task.rule:
        return Trial(values, claim.lines[-1], at_iterate(own, own.descent.current, beta))
    own = with_coefficients(own, list(map(Polynomial.of, beta))).with_answer(complete=True)
    return Trial(values, claim.lines[-1], own)


def _differs_throughout(ledger: Ledger, stated: Mapping[int, Value]) -> bool:
    """Whether none of the student's own coefficients is among them, as with a line drawn by eye and not a miscopy."""
    own = plain_scope(ledger).known.coefficients
    if ledger.task.problem.symbols or len(stated) < 2 or any(each.monomials for each in own):
        return False
    pairs = product((near(value.shadow) for value in stated.values()), [near(each.number.shadow) for each in own])
    return all(abs(typed - fitted) > _LARGEST_ROUNDING * abs(fitted) for typed, fitted in pairs)


def _on_trying(ledger: Ledger, claim: Claim, usual: Verdict) -> Verdict:
    """The verdict on a claim that gives coefficients to a trial, in place of the `usual` one."""
    if claim.is_tried:
        return TEXT
    if usual.mistakes and "function" in ledger.shown:
        return unchecked(claim.lines, CannotCheck(Obstacle.UNLIKE_A_SLIP))
    return usual if usual.unless_answered else TEXT


def _stated(ledger: Ledger, claim: Claim) -> dict[int, Value]:
    """The values that a plain claim gives to coefficients, by their positions. Each is taken as exact."""
    if len(claim.sides) != 2 or any(side.node is None for side in claim.sides):
        return {}
    scope = plain_scope(ledger).but(tolerant=False)
    pairs: Sequence[tuple[int, Polynomial]] = ()
    with suppress(*CANNOT_EVALUATE):
        claim = prepared(ledger, claim)
        subject, result = (side.formula for side in claim.sides)
        if names_the_model(ledger, subject) and (variables := variables_in(ledger, subject, result)):
            pairs = list(enumerate(Basis(scope.symbolic(), variables).coefficients(result) or ()))
        elif is_numeric(result) and not isinstance(subject, Call):
            values = entries_in(scope(result))
            positions = next((each for each in _positions_named(ledger, claim) if len(each) == len(values)), ())
            pairs = list(zip(positions, values, strict=False))
        return {position: Value(value.number.shadow) for position, value in pairs}
    return {}


def _positions_named(ledger: Ledger, claim: Claim) -> Iterator[list[int]]:
    """The coefficients that the claim's subject is, under each sure reading."""
    subject, unknowns = claim.sides[0].formula, ledger.task.unknowns
    for scope in (each for each in readings(ledger, [subject]) if each.sure):
        if (positions := positions_among(unknowns, entries_in(scope.symbolic()(subject)))) is not None:
            yield positions


def with_opening_supposed(
    task: Task, judged: Sequence[tuple[Statement, Verdict]]
) -> tuple[list[Statement], bool] | None:
    """The statements, with wrong coefficients that stand before the work on the fit as only supposed.

    The flag tells whether a word such as "given" introduces them. None if there are no such coefficients.
    """
    opening: dict[int, Claim] = {}
    for position, (statement, verdict) in enumerate(judged):
        stages = dict(verdict.shown).keys()
        is_answered = "answer" in stages and verdict.is_right and not verdict.carried
        if stages & (_TOWARDS_THE_FIT | {"sums"}) or is_answered:
            break
        is_amiss = bool(opening or verdict.mistakes)
        if isinstance(statement, Claim) and is_amiss and _stated(Ledger(task), statement):
            opening[position] = replace(statement, supposed=True)
    if not opening:
        return None
    is_introduced = any(word.lower() in _INTRODUCING for word in opening[min(opening)].about[:2])
    return [opening.get(position, statement) for position, (statement, _) in enumerate(judged)], is_introduced
