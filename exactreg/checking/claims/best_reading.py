"""Trying the readings of a claim's names, and keeping the kindest. No mistake may rest on a guess about a name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from exactreg.checking import mistakes
from exactreg.checking.claims.attempts import ReadClaim, judge_as_read
from exactreg.checking.claims.figures import (
    FEW_DIGITS,
    digits_in,
    is_near_miss,
    is_numeric,
    is_small_whole,
    is_telling,
    states_figures,
)
from exactreg.checking.claims.quantities.definitions import as_defined
from exactreg.checking.claims.quantities.unplaced import judge_figures
from exactreg.checking.claims.quantities.values import binding
from exactreg.checking.claims.solving.answers import with_parameters
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.names.calls import is_derivative
from exactreg.checking.names.conventions import is_letter
from exactreg.checking.names.meanings import Coefficient, Piece, coefficient_position
from exactreg.checking.names.readings import readings
from exactreg.checking.names.scope import Scope, plain_scope
from exactreg.checking.names.student_values import student_values
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, Singular, is_single
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import TEXT, unchecked
from exactreg.maths import tree
from exactreg.maths.tree import Call, Name, Node, names_in
from exactreg.quantities.equations import MOMENT
from exactreg.reading.homework.statements import Side, nodes_of
from exactreg.structs import replace


def judge_best_reading(ledger: Ledger, sides: Sequence[Side], is_update: bool) -> Judgement:
    """The first reading that is right. Failing that, the figures may be something else, and only then a mistake."""
    subject = sides[0].node
    attempts, obstacle = _attempts(ledger, sides, is_update)
    if attempts and _is_accepted(attempts[-1]):
        if not _is_right_by_chance(ledger, sides, attempts):
            return attempts[-1].judgement
        if isinstance(subject, Name) and len(subject.text) == 1:  # a letter that the student chose for a coefficient
            return attempts[0].judgement
        return _in_doubt(ledger, sides)
    best = min(attempts, key=_badness, default=None)
    if best and not best.verdict.mistakes:
        return best.judgement
    if best and "residuals" in dict(best.verdict.shown) and not best.sure and digits_in(sides[1].node) <= FEW_DIGITS:
        return _in_doubt(ledger, sides)  # a wrong e₂ = 1 would match some other result by chance
    is_letter = (
        isinstance(subject, Name) and len(subject.text) == 1 and coefficient_position(ledger.task, subject.text) is None
    )
    # A reading is firm if its mistake would stand, were the figures nothing else.
    firm = best if best and best.sure and (not best.is_misshapen or _has_wrong_size(best, subject, is_letter)) else None
    is_letter &= not (subject == Name("x") and _is_only_answer(ledger))
    if firm and not (is_letter or firm.is_misshapen or firm.is_guessed):
        return firm.judgement
    if best and not best.is_misshapen and _is_easily_matched(sides):
        return _in_doubt(ledger, sides)
    try:
        other = _without_subject(ledger, sides, is_update, must_be_known=firm is not None)
    except CannotCheck:
        other = None
    if firm and not (other and other[1].is_right and not other[1].defines):
        return firm.judgement
    if other is None:
        names = names_in(sides[0].formula) if best else []
        raise CannotCheck(Obstacle.UNCERTAIN_NAME, names[0]) if names else obstacle
    return other


def _attempts(ledger: Ledger, sides: Sequence[Side], is_update: bool) -> tuple[list[ReadClaim], CannotCheck]:
    """The claim under each reading up to the first that is accepted, and why any other could not be judged."""
    attempts: list[ReadClaim] = []
    obstacle = CannotCheck(Obstacle.UNREADABLE)
    if sides[0].node is None:
        return attempts, obstacle
    # The names of a general formula on the way matter only if no side states figures.
    later = list(filter(states_figures, sides[1:])) or sides[1:]
    singular = None
    defined = list(as_defined(ledger, sides))
    for scope in readings(ledger, nodes_of([sides[0], *later])):
        if defined and scope.sense_of(sides[0].node) not in defined:
            continue
        if attempts and _is_far_fetched(scope, sides[0].node):
            continue
        try:
            attempts.append(judge_as_read(scope, sides, is_update))
        except ZeroDivisionError:  # as in RSS/(n − 2), read with n as the number of terms
            obstacle = CannotCheck(Obstacle.NO_VALUE)
        except Singular as why:  # the A of A⁻¹ may yet be another matrix
            singular = singular or why
        except CannotCheck as why:
            if why.obstacle is Obstacle.NO_STEP:  # it is in the unknowns, and other readings would hold by chance
                raise
            obstacle = CannotCheck(why.obstacle, why.name) if obstacle.obstacle is Obstacle.UNREADABLE else obstacle
        else:
            if _is_accepted(attempts[-1]):
                return attempts, obstacle
            if not attempts[1:] and _is_wrong_in_unknowns(scope, sides, attempts[0]):
                return [replace(attempts[0], is_guessed=False)], obstacle
    if singular:
        raise singular
    return attempts, obstacle


def _in_doubt(ledger: Ledger, sides: Sequence[Side]) -> Judgement:
    return ledger, unchecked(sides[-1].lines, CannotCheck(Obstacle.UNCERTAIN_NAME, names_in(sides[0].formula)[0]))


def _is_right_by_chance(ledger: Ledger, sides: Sequence[Side], attempts: Sequence[ReadClaim]) -> bool:
    """Whether a small whole number is wrong for what its name surely means, and right for something that it might.

    With y = mx + b, a wrong m = 2 is also the number of terms. Such things are said before the working starts.
    """
    first, last, subject = attempts[0], attempts[-1], sides[0].formula
    is_overruled = first.sure and first.verdict.mistakes and not first.is_misshapen and not last.names_are_sure
    if not (is_overruled and last.verdict.is_right and not sides[2:] and is_small_whole(sides[-1].node)):
        return False
    if isinstance(subject, Name) and coefficient_position(ledger.task, subject.text) is not None:
        return bool(ledger.shown - {"model"})
    return bool(names_in(subject)) and not (isinstance(subject, Name) and len(subject.text) == 1)


def _is_only_answer(ledger: Ledger) -> bool:
    """Whether a vector x is the answer, even if it equals some other result. Among pairs, that is often chance."""
    return not ledger.task.fit and ledger.task.width == 2 and not student_values(ledger).true_system.free


def _is_accepted(attempt: ReadClaim) -> bool:
    return attempt.verdict.is_right or attempt.verdict == TEXT


def _is_wrong_in_unknowns(scope: Scope, sides: Sequence[Side], attempt: ReadClaim) -> bool:
    """Whether this is a wrong y = 2z + 1, (x, y) = (2s, s) or d = 3, in which the unknowns can mean nothing else.

    Under some other reading it would be a general formula about vectors, or right by chance.
    """
    if not (attempt.verdict.mistakes and attempt.sure) or attempt.is_misshapen or sides[-1].node is None:
        return False
    unknowns = {name for name, each in scope.chosen.items() if each.sure and isinstance(each.sense, Coefficient)}
    subject, result = set(names_in(sides[0].formula)), set(names_in(sides[-1].formula))
    if not result:
        given = {name for name in scope.ledger.task.problem.unknowns or () if len(name) == 1}
        return isinstance(sides[0].node, Name) and subject <= given & unknowns
    return subject <= unknowns and (result <= unknowns or tree.has_vector(sides[-1].formula))


def _badness(attempt: ReadClaim) -> tuple[bool, int, bool, bool]:
    """Of two sure meanings, as MSR has, the correction is for the one that the figure is near."""
    verdict = attempt.verdict
    is_near = attempt.names_are_sure and any(map(is_near_miss, verdict.mistakes))
    return attempt.is_misshapen, len(verdict.mistakes) + len(verdict.doubts), not attempt.sure, not is_near


def _is_far_fetched(scope: Scope, subject: Node) -> bool:
    """Whether 4C + 6D, in the student's own coefficients, is read with C as the loss or D as a determinant.

    Reading b₁ as an entry of a vector b that was never given is far-fetched too. Among so many readings, one would
    make a wrong figure right by chance.
    """
    lettering, names = scope.ledger.task.lettering, names_in(subject)
    are_coefficients = all(name in lettering.coefficients and name not in lettering.likely for name in names)
    is_guessed = any(not scope.chosen[name].sure for name in names if name in scope.chosen)
    is_entry = isinstance(sense := scope.sense_of(subject), Piece) and sense.whole is not MOMENT
    is_unheard_of = is_entry and names[0].partition("_")[0] not in (*scope.ledger.values, *scope.ledger.aliases)
    return (isinstance(subject, tree.Sum) or bool(names[1:]) or is_unheard_of) and are_coefficients and is_guessed


def _has_wrong_size(attempt: ReadClaim, subject: Node | None, is_letter: bool) -> bool:
    """Whether a size that does not fit is a mistake. More often the name just means something else."""
    shapes = (each.fault for each in attempt.verdict.mistakes if isinstance(each.fault, mistakes.WrongShape))
    has_figures = subject is not None and tree.has_vector(subject)
    is_plain = subject == Name("X") or not (is_letter or isinstance(subject, Call) or has_figures)
    is_only_answer = (
        isinstance(subject, Name) and subject.text in ("beta", "betahat") and not attempt.ledger.answer.complete
    )
    return is_plain and all((shape.found != (1, 1) and shape.expected != (1, 1)) or is_only_answer for shape in shapes)


def _without_subject(ledger: Ledger, sides: Sequence[Side], is_update: bool, must_be_known: bool) -> Judgement:
    """The rest of the chain, whatever its first side means. A name there then stands for the result.

    With `must_be_known`, a single number is refused: only a vector or a matrix is told by its value alone.
    """
    subject = sides[0].node
    name = subject.text if isinstance(subject, Name) else None
    rest = [side for side in (sides if is_numeric(subject) else sides[1:]) if side.node is not None]
    doubts = TEXT
    if subject is not None and not is_numeric(subject) and is_telling(sides[0]):
        doubts = unchecked(sides[0].lines, CannotCheck(Obstacle.UNKNOWN_NAME, names_in(subject)[0]))
    elif _is_derivative_somewhere(ledger, sides):
        doubts = unchecked(sides[0].lines, CannotCheck(Obstacle.UNKNOWN_POINT))
    if not rest:
        raise CannotCheck(Obstacle.UNREADABLE)
    if name is None and subject is not None and names_in(subject) and all(is_small_whole(side.node) for side in rest):
        # That some result is 0 or 2 says nothing about (x − y)q = 0 or x + y + q = 2.
        has_unknowns = any(coefficient_position(ledger.task, each) is not None for each in names_in(subject))
        if not any(map(is_telling, rest)):
            return ledger, doubts
        if has_unknowns:
            return _in_doubt(ledger, sides)
    while rest[2:] and not states_figures(rest[0]) and not _has_value(ledger, rest[0].formula):
        del rest[0]  # a general formula that is mistyped, before figures that can still be checked
    is_family = tree.has_vector(rest[0].formula) and bool(with_parameters(plain_scope(ledger), [rest[0].formula]).bound)
    if names_in(rest[0].formula) and rest[1:] and not is_family:
        ledger, verdict = judge_best_reading(ledger, rest, is_update)
        with suppress(CannotCheck):
            ledger = binding(ledger, name, next(readings(ledger, ()))(rest[-1].formula), None) if name else ledger
        return ledger, verdict + doubts
    for scope in readings(ledger, [side.formula for side in rest]):
        with suppress(CannotCheck):
            usable = [side for side in rest if states_figures(side)]
            if not usable or (must_be_known and is_single(scope(usable[0].formula))):
                break
            ledger, verdict = judge_figures(ledger, name, usable, scope, _may_name_an_entry(subject))
            return ledger, verdict + doubts
    raise CannotCheck(Obstacle.UNKNOWN_NAME, name or "")


def _is_derivative_somewhere(ledger: Ledger, sides: Sequence[Side]) -> bool:
    """Whether this is like ∂J/∂b = 10 outside a descent. It is no more right for being equal to some result."""
    subject, last = sides[0].node, sides[-1]
    return is_derivative(subject) and not ledger.task.rule and is_numeric(last.node) and is_telling(last)


def _is_easily_matched(sides: Sequence[Side]) -> bool:
    """Whether a name such as r₁₂ is given just a digit or two, which some other result may have by chance."""
    subject, is_short = sides[0].node, not sides[2:] and digits_in(sides[-1].node) <= FEW_DIGITS
    return is_short and isinstance(subject, Name) and not _may_name_an_entry(subject)


def _may_name_an_entry(subject: Node | None) -> bool:
    """h, x₂ and x₂y₂ may. A name such as SCE, μₓ or m₃₁ says that it is something in particular."""
    if subject is None or not names_in(subject):
        return True
    if isinstance(subject, Name):
        return is_letter(subject.text) and not re.search("_(?:[xyXY]|..)", subject.text)
    if any(re.search("_[0-9]{2}", name) for name in names_in(subject)):
        return False
    return any(re.search("[0-9]", name) for name in names_in(subject)) or any(map(is_numeric, tree.walk(subject)))


def _has_value(ledger: Ledger, formula: Node) -> bool:
    with suppress(*CANNOT_EVALUATE):
        return bool(next(readings(ledger, [formula])).flexibly(formula))
    return False
