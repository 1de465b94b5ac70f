"""Checking a piece of working, allowing that the student may have set the problem up in their own way.

Their own letters, and terms or points in another order, are right. A missing bias column or the other Gaussian width
is one mistake, after which the work is judged as a solution of the problem that the student did solve.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, groupby, islice

from exactreg.checking.claims.trial_coefficients import with_opening_supposed
from exactreg.checking.findings import Findings, LineStatus, gathered
from exactreg.checking.fold import fold
from exactreg.checking.misreadings import misreadings
from exactreg.checking.mistakes import Fault, MissingBias, WrongShape
from exactreg.checking.names.conventions import known_words, unhatted
from exactreg.checking.names.guessed_letters import guessed_letterings
from exactreg.checking.names.lettering import other_model_letterings, stated_lettering
from exactreg.checking.own_designs import own_designs
from exactreg.checking.own_orders import in_own_order, most_trials
from exactreg.checking.remarks import Noticed
from exactreg.checking.task import Lettering, Task
from exactreg.checking.verdicts import TEXT, Verdict
from exactreg.errors import InputError
from exactreg.maths.tree import Node, Sum, names_in
from exactreg.reading.homework.handins import HandIn
from exactreg.reading.homework.logarithms import with_plain_logarithms
from exactreg.reading.homework.scanning.context import Context, Notation, Notations
from exactreg.reading.homework.scanning.numerals import likely_notations
from exactreg.reading.homework.scanning.plain_matrices import Shapes
from exactreg.reading.homework.split_systems import with_halves_joined
from exactreg.reading.homework.statements import Statement, formulas_in
from exactreg.reading.homework.whole_numbers import with_whole_numbers_rounded
from exactreg.reading.homework.working import read_statements
from exactreg.structs import replace

_SLACK_IN_TROUBLE = 2  # lines, which other letters might yet put right


def statements_of(
    hand_in: HandIn, task: Task, notations: Notations
) -> tuple[list[Statement], dict[Notation, set[int]]]:
    """The statements, and the lines that each other notation would read differently."""
    own = (*task.inputs, *(task.problem.unknowns or ()), *task.problem.symbols, *task.roles)
    heights = (task.width, task.height) if task.fit else (task.height,)
    words = known_words() | {name for name in own if name.isalpha() and len(name) > 1}
    if task.fit and task.fit.curve:
        from exactreg.checking.curves.lines import SUMS_OF_LOGARITHMS

        hand_in, words = with_plain_logarithms(hand_in), words | SUMS_OF_LOGARITHMS
        words |= {name for name in task.fit.data.headings.values() if name.isalpha() and len(name) > 1}
    context = Context(words, hand_in.latex, notations, frozenset(task.parameters if task.case else ()))
    statements = read_statements(hand_in, context, Shapes(heights, (task.width + 1, 2 * task.width)))
    statements = statements if task.fit else with_halves_joined(statements)
    if task.rounded_from is not None:
        statements = [with_whole_numbers_rounded(each, task.rounded_from) for each in statements]
    return statements, context.in_question


def check_working(hand_in: HandIn, task: Task) -> Findings:
    chosen = likely_notations("\n".join(line.text for line in hand_in.lines))
    statements, in_question = statements_of(hand_in, task, chosen)
    if task.case:
        from exactreg.checking.cases.folding import needs_cases

        if not needs_cases(task, statements):
            return check_working(hand_in, replace(task, case=None))
    findings = _in_own_logarithms(task, statements)
    for notation in Notation:
        is_contrary = notation is Notation.DECIMAL_COMMAS and Notation.THOUSANDS in chosen
        if is_contrary or (notation is Notation.TIMES and _has_numbered_xs(task)):
            continue
        is_open = findings.trouble and notation in in_question and not in_question[notation] <= _confirmed(findings)
        if is_open and (others := statements_of(hand_in, task, chosen ^ {notation})[0]) != statements:
            if _is_far_worse(findings, statements, others):
                continue
            other = _in_own_logarithms(task, others)
            hides_mistakes = len(other.unchecked) > len(findings.unchecked)  # by making their lines unreadable
            hides_mistakes &= notation is not Notation.HUNDREDTHS  # which leaves every line as readable as it was
            if notation is Notation.ERRORS:  # b = 1.7 (0.55) is seldom a product, even if the 0.55 cannot be judged
                hides_mistakes = not set(other.unchecked) <= {*findings.unchecked, *in_question[notation]}
            hides_mistakes |= notation in chosen and bool(other.mistakes)  # a likely notation yields only to right work
            hides_mistakes |= _wrong_sizes(other) > _wrong_sizes(findings)  # one such mistake would stand for several
            # Where x as a name left a line unread, x as a times sign wins a tie.
            readings = (other, findings) if notation in (Notation.TIMES, Notation.ERRORS) else (findings, other)
            if not hides_mistakes and min(readings, key=_rank) is other:
                findings, statements, chosen = other, others, chosen ^ {notation}
    typed: dict[int, LineStatus] = {line.number: "text" for line in hand_in.lines if line.typed.strip()}
    source = {
        number: " ".join(part.text for part in parts)
        for number, parts in groupby(hand_in.lines, lambda each: each.number)
    }
    return replace(findings, lines={number: findings.lines.get(number, "text") for number in typed}, source=source)


def _is_far_worse(findings: Findings, statements: Sequence[Statement], others: Sequence[Statement]) -> bool:
    """Whether another reading of the text spoils work that reaches its answer. No other letters are then tried."""
    is_as_read = [statement for statement, _ in findings.verdicts] == statements  # a curve's, for one, are reworded
    if not findings.complete or not is_as_read or findings.task.case:
        return False
    return len(fold(findings.task, others, findings.trouble + _SLACK_IN_TROUBLE).verdicts) < len(others)


def _wrong_sizes(findings: Findings) -> int:
    return sum(isinstance(each.fault, WrongShape) for each in findings.mistakes)


def _has_numbered_xs(task: Task) -> bool:
    """Whether the x2 of 3x2 is an unknown or an input. A system that is given as a matrix has x₁, x₂ and so on."""
    names = (*task.inputs, *(task.problem.unknowns or (() if task.fit else ("x1",))))
    return any(re.fullmatch("x_?[0-9]", name) for name in names)


def _confirmed(findings: Findings) -> set[int]:
    """The lines on which every formula is right as some part of the solution, and so was read as it was meant."""
    right: set[int] = set()
    others: set[int] = set()
    for statement, verdict in findings.verdicts:
        if formulas_in(statement) or verdict != TEXT:
            is_right = verdict.is_right and verdict.shown and not verdict.carried and not verdict.defines
            (right if is_right else others).update(statement.lines)
    return right - others


def _in_own_logarithms(task: Task, statements: Sequence[Statement]) -> Findings:
    """A curve is checked as a line, in natural logarithms or in common ones."""
    if not (task.fit and task.fit.curve):
        return _in_own_letters(task, statements)
    from exactreg.checking.curves.lines import as_lines

    found = []
    for line, reworded in as_lines(task, statements):
        found.append(_in_own_letters(line, reworded))
        if not found[-1].trouble:
            break
    return min(found, key=_rank)


def _in_own_letters(task: Task, statements: Sequence[Statement]) -> Findings:
    if task.case:
        from exactreg.checking.cases.folding import fold_by_cases

        return fold_by_cases(task, statements)
    task = task.lettered(stated_lettering(task, statements).including(task.lettering))
    findings = in_own_order(task, statements)
    if not findings.trouble and findings.complete:
        return findings
    restated = other_model_letterings(task, statements) if findings.trouble else []
    for lettering in islice(chain(restated, guessed_letterings(task, statements)), most_trials(findings)):
        if not findings.trouble and findings.complete:
            break
        new = _new_letters(lettering, task.lettering)
        if task.curve and task.curve.is_declared and task.curve.multiplier in new:
            continue
        if findings.complete and new.isdisjoint(map(unhatted, names_in(*_troubled_formulas(findings)))):
            continue
        is_stray = len(new) < task.width and lettering not in restated  # too few letters to name the whole answer
        if is_stray and findings.complete and _has_letter_for_each(findings):
            continue
        must_do_better = findings.complete and len(_troubled(findings)) <= findings.trouble
        guess = in_own_order(task.lettered(lettering), statements, findings.trouble - must_do_better)
        # Where the work already has letters that lead to the answer, a new one is not to be faulted.
        is_sound = findings.complete and not findings.mistakes
        has_letters = is_sound and _supports(findings, set(task.lettering.coefficients) - task.lettering.likely)
        is_wanted = not has_letters or _faulted(guess, new) <= _faulted(findings, new)
        is_wanted &= not is_stray or set(guess.unchecked) <= set(findings.unchecked)  # or it would only hide a mistake
        is_borne_out = lettering in restated or _supports(guess, new) or not guess.trouble
        if is_wanted and is_borne_out and _rank(guess) < _rank(findings):
            findings = guess
    findings = _with_coefficients_tried(findings) if findings.mistakes and task.fit else findings
    for own in own_designs(findings, statements) if findings.trouble and task.inputs else ():
        if findings.trouble and _rank(found := in_own_order(own.task, own.statements)) < _rank(findings):
            findings, statements = replace(found, remarks=(*map(Noticed, own.habits), *found.remarks)), own.statements
    return _with_misreading(findings, statements) if findings.mistakes and task.inputs else findings


def _with_coefficients_tried(findings: Findings) -> Findings:
    """Wrong coefficients at the start were only tried if they are used, and a word or the right answer says so."""
    if not (opening := with_opening_supposed(findings.task, findings.verdicts)):
        return findings
    statements, is_introduced = opening
    found = fold(findings.task, statements)
    is_used = any(verdict.is_at_trial for _, verdict in found.verdicts)
    is_meant = is_used and (is_introduced or found.stages["answer"] == "right")
    return found if is_meant and found.trouble <= findings.trouble else findings


def _rank(findings: Findings) -> tuple[int, bool, int]:
    """The reading under which most of the work is right comes first. One line may hold several statements."""
    return findings.trouble, not findings.complete, len(_troubled(findings))


def _troubled(findings: Findings) -> list[Statement]:
    return [statement for statement, verdict in findings.verdicts if verdict.mistakes or verdict.doubts]


def _troubled_formulas(findings: Findings) -> list[Node]:
    return [formula for statement in _troubled(findings) for formula in formulas_in(statement)]


def _new_letters(guess: Lettering, stated: Lettering) -> set[str]:
    return {
        name
        for name, position in guess.coefficients.items()
        if stated.coefficients.get(name) != position or name in stated.likely - guess.likely
    }


def _has_letter_for_each(findings: Findings) -> bool:
    """Whether every coefficient has a letter, such as m or β₁, that stands in some right part of the solution."""
    letters = findings.task.lettering.coefficients
    right = (statement for statement, verdict in findings.verdicts if verdict.is_right and verdict.shown)
    used = {unhatted(name) for statement in right for name in names_in(*formulas_in(statement))}
    return len({letters[name] for name in used & letters.keys()}) == findings.task.width


def _faulted(findings: Findings, letters: set[str]) -> int:
    """How many statements with one of the letters in them are wrong."""
    wrong = (formulas_in(statement) for statement, verdict in findings.verdicts if verdict.mistakes)
    return sum(not letters.isdisjoint(map(unhatted, names_in(*formulas))) for formulas in wrong)


def _supports(findings: Findings, new: set[str]) -> bool:
    """Whether some line in the guessed letters is right. Without that, a mistake would rest on the guess alone."""
    right = (
        statement
        for statement, verdict in findings.verdicts
        if verdict.is_right and (verdict.shown or _has_sum_in_letters(statement)) and not verdict.carried
    )
    partly = (
        statement
        for statement, verdict in findings.verdicts
        if len(verdict.mistakes) == 1 and verdict.mistakes[0].matrix
    )
    return any(unhatted(name) in new for statement in (*right, *partly) for name in names_in(*formulas_in(statement)))


def _has_sum_in_letters(statement: Statement) -> bool:
    """The loss written out, or the equation of one point, is no stage of the work but shows what its letters are."""
    return any(isinstance(each, Sum) and len(names_in(each)) > 1 for each in formulas_in(statement))


def _with_misreading(findings: Findings, statements: Sequence[Statement]) -> Findings:
    """If the work is a sounder solution of a slightly different problem, that is its one mistake."""
    task, first = findings.task, findings.mistakes[0]
    assert task.fit
    for fault, problem in misreadings(task.fit, findings):
        with suppress(InputError):
            other = replace(task, problem=problem)
            other = (
                other if other.width == task.width else replace(other, lettering=stated_lettering(other, statements))
            )
            found = fold(other, statements, findings.trouble)
            is_later = all((each.line or 0) > (first.line or 0) for each in found.mistakes)
            if (
                is_later
                and len(found.mistakes) < len(findings.mistakes)
                and len(found.unchecked) <= len(findings.unchecked)
            ):
                return _blaming(found, findings, fault)
    return findings


def _blaming(found: Findings, original: Findings, fault: Fault) -> Findings:
    """The findings on the other problem, with the misreading as their first mistake and all after it as carried."""
    first = original.mistakes[0]
    mistake = replace(first, fault=fault, values=first.values and replace(first.values, products=()))
    if isinstance(fault, MissingBias):  # it shows first where the design matrix is stated
        stated = (statement for statement, verdict in found.verdicts if "design" in dict(verdict.shown))
        mistake = next((replace(mistake, stage="design", line=each.lines[0]) for each in stated), mistake)
    verdicts, is_after = [], False
    for statement, verdict in found.verdicts:
        if not is_after and mistake.line in statement.lines and verdict.checked:
            verdict, is_after = verdict + Verdict(mistakes=(mistake,)), True
        if is_after:
            verdict = replace(
                verdict, carried=verdict.checked, shown=tuple((stage, True) for stage, _ in verdict.shown)
            )
        verdicts.append((statement, replace(verdict, unless_answered=(), defines=())))
    return replace(gathered(found.ledger, verdicts), task=original.task) if is_after else original
