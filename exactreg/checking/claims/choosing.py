"""Finding what kind of claim a chain of equals signs is, and handing it to the judge of that kind."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from exactreg.checking import mistakes
from exactreg.checking.claims.abridged import why_unread
from exactreg.checking.claims.best_reading import judge_best_reading
from exactreg.checking.claims.figures import is_numeric, is_telling, states_figures
from exactreg.checking.claims.identities import judge_identity
from exactreg.checking.claims.iterates import at_any_near_iterate
from exactreg.checking.claims.model import functions, predictions
from exactreg.checking.claims.model.implicit_fits import judge_by_coefficients, judge_either_line, judge_residual
from exactreg.checking.claims.model.inverse_predictions import judge_input_found, judge_target_sought
from exactreg.checking.claims.preparing import prepared
from exactreg.checking.claims.row_reduction.matrices import judge_matrix
from exactreg.checking.claims.row_reduction.matrix_forms import as_step, with_right_side_placed
from exactreg.checking.claims.slips.coincidences import is_another_result
from exactreg.checking.claims.slips.loose_slips import excusing_loose_slips
from exactreg.checking.claims.slips.pinpointing import pinpointed
from exactreg.checking.claims.solving.auxiliary_systems import judge_auxiliary_system, with_factors_named
from exactreg.checking.claims.solving.equations import judge_contradiction
from exactreg.checking.claims.solving.families import judge_column_space, judge_named_family
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.mistakes import Mistake
from exactreg.checking.names import conventions
from exactreg.checking.names.calls import with_loss_declared
from exactreg.checking.names.meanings import coefficient_position
from exactreg.checking.names.student_values import student_values
from exactreg.checking.numbers.chains import typed_matrix
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, Singular
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import TEXT, Verdict, judged, unchecked
from exactreg.maths import tree
from exactreg.maths.tree import Call, Matrix, Name, names_in
from exactreg.reading.homework.statements import BareMatrix, Claim, nodes_of
from exactreg.structs import replace

_LAST_RESORTS = (
    judge_target_sought,
    judge_by_coefficients,
    judge_either_line,
    judge_residual,
    judge_identity,
    judge_column_space,
)
_LABEL_WORDS = frozenset("course term year semester problem exercise question task page chapter section seed".split())


def judge_claim(ledger: Ledger, claim: Claim) -> Judgement:
    if functions.names_a_term(ledger, claim):
        return ledger, judged("model")
    if tableau := _tableau_in(claim):
        ledger, verdict = judge_matrix(ledger, BareMatrix(tableau))
        rest = tuple(side for side in claim.sides if side.node is not tableau)
        ledger, own = judge_claim(ledger, replace(claim, sides=rest, signs=claim.signs[1:]))
        return ledger, verdict + own
    if _is_row_of_zeros(ledger, claim):
        return judge_contradiction(ledger) or (ledger, unchecked(claim.lines, CannotCheck(Obstacle.UNKNOWN_FIGURES)))
    if _sets_several_unknowns(ledger, claim):
        verdict = TEXT
        for side in claim.sides[:-1]:
            ledger, own = judge_claim(ledger, replace(claim, sides=(side, claim.sides[-1])))
            verdict += own
        return ledger, verdict
    claim = prepared(ledger, replace(claim, conditional=True) if _sets_several_inputs(ledger, claim) else claim)
    ledger = with_loss_declared(ledger, claim.sides[0].node)
    after, verdict = at_any_near_iterate(ledger, lambda at: _judged(at, claim))
    if (claim.supposed or claim.conditional) and verdict.mistakes and not _starts_as_prediction(ledger, claim):
        is_trial = _is_trial_value(claim) and (bool(ledger.task.fit) or not ledger.answer.solved)
        return ledger, TEXT if is_trial else unchecked(claim.lines, CannotCheck(Obstacle.SUPPOSED))
    if verdict.defines and claim.supposed:
        after, verdict = judge_target_sought(ledger, claim) or (after, verdict)
    if verdict.doubts and not verdict.mistakes:
        after, verdict = next(filter(None, (each(ledger, claim) for each in _LAST_RESORTS)), (after, verdict))

    def judge(variant: Claim) -> Verdict:
        return _judged(ledger, variant)[1]

    verdict = excusing_loose_slips(ledger, claim, pinpointed(ledger, claim, verdict, judge), judge)
    if verdict.mistakes and is_another_result(ledger, claim):
        verdict = replace(verdict, is_unlikely=True)
    if verdict.doubts and ledger.figures.slipped and not ledger.answer.complete:  # the slip may go on through this line
        after = replace(after, lost_track=True)
    after = with_factors_named(after, claim) if verdict.is_right else after
    return after, verdict


def _tableau_in(claim: Claim) -> Matrix | None:
    """The [A | I] of A⁻¹ = [A | I] = […], which is a step towards the inverse and is not equal to it."""
    match [side.node for side in claim.sides]:
        case [tree.Power(), Matrix(bar=int()) as tableau, *_, Matrix(bar=None)]:
            return tableau
    return None


def _starts_as_prediction(ledger: Ledger, claim: Claim) -> bool:
    """Whether this is like "if x = 6 then y = 2.7·6 − 1.5 = 14.8", where only the arithmetic can be at fault."""
    start = _judged(ledger, replace(claim, sides=claim.sides[:2]))[1] if claim.sides[2:] else TEXT
    return start.is_right and "predictions" in dict(start.shown)


def _is_row_of_zeros(ledger: Ledger, claim: Claim) -> bool:
    """Whether this is like 0 = k² + 1, where k is a parameter."""
    first, *rest = (side.node for side in claim.sides)
    if first != tree.ZERO or len(rest) != 1 or rest[0] is None:
        return False
    return set() < set(names_in(rest[0])) <= set(ledger.task.parameters)


def _is_trial_value(claim: Claim) -> bool:
    """Whether this is like "suppose b = 2". A quantity with a name of its own, such as RSS, is never just tried."""
    subject = claim.sides[0].node
    if not claim.is_tried or claim.sides[2:] or not isinstance(subject, Name):
        return False
    return subject.text in conventions.VECTOR_NAMES or subject.text not in conventions.known_words()


def _sets_several_unknowns(ledger: Ledger, claim: Claim) -> bool:
    """Whether this is like x = y = 0, which says the same of each."""
    *firsts, last = (side.node for side in claim.sides)
    positions = {coefficient_position(ledger.task, each.text) if isinstance(each, Name) else None for each in firsts}
    is_value = last is not None and set(names_in(last)) <= set(ledger.task.parameters) and not tree.has_vector(last)
    return len(positions) == len(firsts) > 1 and None not in positions and is_value


def _sets_several_inputs(ledger: Ledger, claim: Claim) -> bool:
    """Whether this is like x = y = 0 in a fit, where it picks a point."""
    *firsts, last = (side.node for side in claim.sides)
    are_letters = all(isinstance(each, Name) and each.text in "xyzuvt" for each in firsts)
    return are_letters and len(firsts) == len(ledger.task.inputs) > 1 and isinstance(last, fmpq)


def _judged(ledger: Ledger, claim: Claim) -> Judgement:
    unreadable = [side for side in claim.sides if side.node is None and side.has_figures]
    doubts = sum((unchecked(side.lines, why_unread(side)) for side in unreadable), TEXT)
    try:
        ledger, verdict = _by_kind(ledger, claim)
    except Singular:
        verdict = judged("inverse", [Mistake(mistakes.NoSuchInverse(), "inverse", claim.lines[0])])
        later = {line for side in claim.sides if is_telling(side) for line in side.lines} - {claim.lines[0]}
        verdict += unchecked(sorted(later), CannotCheck(Obstacle.NO_VALUE))
    except (CannotCheck, ZeroDivisionError) as why:
        telling = (line for side in claim.sides if is_telling(side) for line in side.lines)
        verdict = unchecked(telling, why if isinstance(why, CannotCheck) else CannotCheck(Obstacle.NO_VALUE))
    if verdict == TEXT and (family := judge_named_family(ledger, claim)):
        ledger, verdict = family
    return ledger, verdict + doubts


def _by_kind(ledger: Ledger, claim: Claim) -> Judgement:
    subject = claim.sides[0].node
    if _defines_coded_letter(ledger, claim):
        return ledger, TEXT
    if found := judge_input_found(ledger, claim):
        return found
    if ledger.task.inputs and (chosen := predictions.choosing_input(ledger, claim)):
        return chosen, TEXT
    judges: tuple[Callable[[Ledger, Claim], Judgement | None], ...] = (
        functions.judge_basis,
        functions.judge_function,
        predictions.judge_prediction,
        _as_elimination,
    )
    for judge in judges if ledger.task.inputs else (judge_auxiliary_system, _as_elimination):
        if judgement := judge(ledger, claim):
            return judgement
    if "∈" in claim.signs[:-1] and not any(map(is_telling, claim.sides)):  # a set, such as {x ∈ ℝ² | Ax = 0}
        return ledger, TEXT
    if claim.signs == ("∈",) and _is_range_of_input(ledger, claim):
        return ledger, TEXT
    if subject == tree.PI and not claim.sides[2:]:  # π = 22/7 is a convention
        return ledger, TEXT
    if isinstance(subject, Name) and _is_aside(ledger, subject.text, claim):
        return ledger, TEXT
    if not any(map(states_figures, claim.sides)) and not _is_in_unknowns(ledger, claim):
        return _defining(ledger, claim), TEXT
    return judge_best_reading(ledger, claim.sides, claim.update)


def _is_range_of_input(ledger: Ledger, claim: Claim) -> bool:
    """Whether this is like x ∈ [0, 4]."""
    subject, ends = (side.node for side in claim.sides)
    is_input = isinstance(subject, Name) and subject.text in ledger.task.lettering.inputs
    return is_input and isinstance(ends, Matrix) and len(tree.children(ends)) == 2


def _defines_coded_letter(ledger: Ledger, claim: Claim) -> bool:
    """Whether this is like u = x − 120, which the lettering has taken in already."""
    subject, last = claim.sides[0].node, claim.sides[-1].node
    is_coded = isinstance(subject, Name) and subject.text.removesuffix("_i") in ledger.task.lettering.coded
    if not is_coded or last is None or tree.has_vector(last):
        return False
    return bool(set(names_in(last)) - set(ledger.task.lettering.coded))


def _is_aside(ledger: Ledger, name: str, claim: Claim) -> bool:
    """year = 2025 is a label, i = 1, 2, 3 counts the points, and s = 1 picks a member of a family given whole."""
    last = claim.sides[-1].node
    if name.lower() in _LABEL_WORDS:
        return True
    if coefficient_position(ledger.task, name) is not None or claim.sides[2:]:
        return False
    is_whole = last is None or all(isinstance(part, fmpq) for part in tree.items_of(last))
    return (name in conventions.INDEX_NAMES and is_whole) or (name in ledger.answer.free_names and is_numeric(last))


def _is_in_unknowns(ledger: Ledger, claim: Claim) -> bool:
    """Whether a claim with no large number in it is still an equation of this problem, as x + y = z or z = t is."""
    nodes = nodes_of(claim.sides)
    if len(nodes) < len(claim.sides) or ledger.task.rule:
        return False
    has_family = bool(student_values(ledger).beliefs[0].free)
    if has_family and any(map(tree.has_vector, nodes[1:])):
        return not tree.lists_letters(typed_matrix(nodes[-1]) or nodes[-1])
    names = [name for name in names_in(*nodes) if name not in ledger.task.parameters]
    others = [name for name in names if coefficient_position(ledger.task, name) is None]
    if others == names or any(map(tree.has_vector, nodes)):
        return False
    are_parameters = len(others) < 3 and all(len(name) == 1 or name in ("lambda", "mu") for name in others)
    return not others or (has_family and are_parameters and isinstance(nodes[0], Name))


def _defining(ledger: Ledger, claim: Claim) -> Ledger:
    """A general formula earns nothing, but it says what its name stands for."""
    subject = claim.sides[0].node
    subject = subject.arguments[0] if isinstance(subject, Call) and subject.function == "loss" else subject
    if not isinstance(subject, Name) or coefficient_position(ledger.task, subject.text) is not None:
        return ledger
    name, lettering = subject.text.removesuffix("_i"), ledger.task.lettering
    formulas = [side.node for side in claim.sides[1:] if side.node is not None and name not in names_in(side.node)]
    if not formulas or name in (*lettering.inputs, *lettering.targets, *conventions.VECTOR_NAMES, *ledger.aliases):
        return ledger
    return replace(ledger, formulas={**ledger.formulas, name: formulas[0]})


def _as_elimination(ledger: Ledger, claim: Claim) -> Judgement | None:
    """[A | b] = […], or a system in matrix form, is a step of an elimination."""
    matrices = as_step(ledger, claim)
    if not matrices:
        return _by_elementary_matrices(ledger, claim)
    after, verdict = ledger, Verdict()
    for matrix in matrices:
        after, own = judge_matrix(after, BareMatrix(matrix))
        verdict += own
    is_named = isinstance(claim.sides[0].node, Name)  # such as W, which may only happen to have the size of a step
    if not verdict.is_right or (verdict.unless_answered and is_named):
        with suppress(*CANNOT_EVALUATE):
            other = judge_best_reading(ledger, claim.sides, claim.update)
            if other[1].is_right and (is_named or other[1].shown or len(verdict.mistakes) != 1):
                return other
            if verdict.is_right and "elimination" in dict(verdict.shown) and len(other[1].mistakes) == 1:
                return other
    return after, with_right_side_placed(claim, verdict)


def _by_elementary_matrices(ledger: Ledger, claim: Claim) -> Judgement | None:
    """E[A | b] = […], with E written out, is a product and also a step."""
    match [side.node for side in claim.sides]:
        case [tree.Product(factors) as product, Matrix(bar=int()) as result] if all(map(typed_matrix, factors)):
            if is_numeric(product) and (worked := judge_best_reading(ledger, claim.sides, False))[1].is_right:
                after, verdict = judge_matrix(ledger, BareMatrix(result))
                return (after, replace(verdict, remarks=())) if verdict.is_right else worked
    return None
