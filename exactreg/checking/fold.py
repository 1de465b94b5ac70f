"""Going through a student's statements in order. Each gets its verdict from the ledger of those before it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import inf

from exactreg.arithmetic.evaluating import ball_of, parameters_of
from exactreg.checking.claims.choosing import judge_claim
from exactreg.checking.claims.inference.judging import judge_inference
from exactreg.checking.claims.iterates import at_any_near_iterate
from exactreg.checking.claims.mentions import judge_mention
from exactreg.checking.claims.quantities.definitions import with_unconfirmed
from exactreg.checking.claims.quantities.described import held_to_its_words
from exactreg.checking.claims.row_reduction.left_over import with_left_over_compared
from exactreg.checking.claims.row_reduction.on_equations import with_operations_compared
from exactreg.checking.claims.row_reduction.operations import judge_operation
from exactreg.checking.claims.row_reduction.recipes import with_recipes_compared
from exactreg.checking.claims.row_reduction.written import Step
from exactreg.checking.claims.simpler_problems import judge_with_simpler
from exactreg.checking.claims.slips.slipped_predictions import with_residuals_of_slips
from exactreg.checking.claims.solving.conclusions import judge_conclusion
from exactreg.checking.claims.tables.kinds import judge_matrix_or_table, judge_table
from exactreg.checking.claims.tables.summaries import judge_summary_table
from exactreg.checking.claims.trial_coefficients import judge_with_trial
from exactreg.checking.findings import Findings, gathered
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.memory import IN_USE
from exactreg.checking.names.lettering import after_model_line
from exactreg.checking.names.student_values import forget_all_but
from exactreg.checking.numbers.operands import Singular, entries_in
from exactreg.checking.numbers.values import Value
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.stand_ins import rests_on_stand_ins
from exactreg.checking.task import Task
from exactreg.checking.verdicts import TEXT, unchecked
from exactreg.errors import InputError
from exactreg.quantities.declaring import NotDefined
from exactreg.reading.homework.statements import (
    BareMatrix,
    CaseConclusion,
    Claim,
    Conclusion,
    Condition,
    Mention,
    Prose,
    Recipe,
    Statement,
    TypedTable,
)
from exactreg.structs import replace


def _judged(ledger: Ledger, statement: Statement) -> Judgement:
    match statement:
        case Prose() | Recipe() | Condition() | CaseConclusion():  # the last three are judged once all else has been
            return ledger, TEXT
        case Claim():
            after, verdict = held_to_its_words(ledger, statement, judge_claim(ledger, statement))
            # Operations that lead to equations, and not to a matrix, have been used up.
            is_used = after.equations is not ledger.equations and after.elimination.matrix is ledger.elimination.matrix
            return after.with_elimination(pending=()) if is_used else after, verdict
        case BareMatrix():
            return judge_matrix_or_table(ledger, statement)
        case TypedTable():
            summary = judge_summary_table(ledger, statement)
            return summary or at_any_near_iterate(ledger, lambda at: judge_table(at, statement))
        case Mention():
            return held_to_its_words(ledger, statement, judge_mention(ledger, statement))
        case Conclusion():
            return judge_conclusion(ledger, statement)
    return judge_operation(ledger, statement)


def _judged_with_inference(ledger: Ledger, statement: Statement) -> Judgement:
    return judge_inference(ledger, statement, partial(_judged, ledger, statement))


def _judged_with_curve(ledger: Ledger, statement: Statement) -> Judgement:
    if not ledger.task.curve:
        return _judged_with_inference(ledger, statement)
    from exactreg.checking.curves.judging import judge_with_curve

    return judge_with_curve(ledger, statement, _judged_with_inference)


def _judged_with_simpler(ledger: Ledger, statement: Statement) -> Judgement:
    return judge_with_simpler(ledger, statement, lambda at: _judged_with_curve(at, statement))


def step(ledger: Ledger, statement: Statement) -> Judgement:
    """The next ledger, and the verdict on this statement. One that cannot be checked leaves the ledger as it was."""
    ledger = after_model_line(ledger, statement)
    try:
        after, verdict = judge_with_trial(ledger, statement, lambda at: _judged_with_simpler(at, statement))
        if isinstance(statement, Claim) and ledger.values and verdict.checked:
            verdict = with_unconfirmed(ledger, statement, verdict)
    except CannotCheck as why:
        return ledger, unchecked(statement.lines, why)
    except (Singular, NotDefined, ZeroDivisionError):
        return ledger, unchecked(statement.lines, CannotCheck(Obstacle.NO_VALUE))
    except InputError:  # beyond a limit, or outside a function's domain
        return ledger, unchecked(statement.lines, CannotCheck(Obstacle.TOO_HARD))
    if rests_on_stand_ins(ledger.task, statement, verdict):
        return ledger, unchecked(statement.lines, CannotCheck(Obstacle.NEEDS_POINTS))
    after = with_residuals_of_slips(ledger, after) if verdict.mistakes else after
    if after.answer.complete and not ledger.answer.complete and verdict.is_right and not after.figures.slipped:
        verdict = replace(verdict, ends_well=True)
    shown = {stage for stage, _ in verdict.shown}
    return (after if shown <= after.shown else replace(after, shown=after.shown | shown)), verdict


def opening_ledger(task: Task) -> Ledger:
    """Before any working, the problem's own numbers are known, and are exact."""
    given = list(entries_in(task.rows)[:400])
    if task.fit:
        data = [value for column in task.fit.data.columns.values() for value in list(column)[:200]]
        given += [ball_of(value) for value in (*data, task.fit.ridge) if not parameters_of(value)]
    if task.rule:
        given.append(task.rule.rate)
    ledger = Ledger(task).noting(map(Value, given))
    if not task.curve:
        return ledger
    from exactreg.checking.curves.values import with_observations

    return with_observations(ledger)


def fold(task: Task, statements: Sequence[Statement], most_trouble: float = inf) -> Findings:
    """A trial reading is given up once more lines than `most_trouble` are wrong or unchecked, since it has lost."""
    memory = IN_USE.get()
    ledger = memory.opening(task, opening_ledger) if memory else opening_ledger(task)
    steps: list[Step] = []
    troubled: set[int | None] = set()
    for read in statements:
        statement, after, verdict = memory.judged(ledger, read, step) if memory else (read, *step(ledger, read))
        steps.append(Step(statement, verdict, ledger, after))
        ledger = after
        forget_all_but(ledger)
        if verdict.mistakes or verdict.doubts:
            troubled.update([each.line for each in verdict.mistakes], [each.line for each in verdict.doubts])
        if len(troubled) > most_trouble:
            break
    verdicts = with_recipes_compared(steps, with_left_over_compared(steps, with_operations_compared(steps)))
    return gathered(ledger, list(zip((each.statement for each in steps), verdicts, strict=True)))
