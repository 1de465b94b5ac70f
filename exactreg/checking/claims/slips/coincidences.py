"""A wrong figure that is exactly some other result of the problem suggests that we have mistaken its name."""

from __future__ import annotations

from contextlib import suppress

from exactreg.checking.claims.figures import is_numeric, is_telling
from exactreg.checking.ledger import Ledger
from exactreg.checking.mistakes import UNPLACED
from exactreg.checking.names.meanings import coefficient_position, meanings_of
from exactreg.checking.names.recognising import recognised
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.numbers.chains import judge_chain
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, is_single
from exactreg.maths.tree import Call, Name, Neg, Node, Power, Sum, has_vector, names_in
from exactreg.quantities.declaring import Computed
from exactreg.reading.homework.statements import Claim, Side

_OVERLOADED_STEMS = ("a", "b", "c", "B", "alpha")


def is_another_result(ledger: Ledger, claim: Claim) -> bool:
    """Whether the claim is sound arithmetic that ends in a true figure, under a name that has other uses."""
    subject, figures = claim.sides[0].node, [side for side in claim.sides[1:] if is_numeric(side.node)]
    is_explained = len(figures) < len(claim.sides) - 1  # by a formula, as in b₁ = Sxy/Sxx = 1.6
    if subject is None or is_explained or not figures or not is_telling(figures[0]):
        return False
    if _is_sum_of_deviations(ledger, subject, figures[-1]):
        return True
    is_of_cramer = isinstance(subject, Name) and subject.text[1:2] == "_" and has_vector(figures[0].formula)  # A_x
    if not is_of_cramer and not _has_other_uses(ledger, subject):
        return False
    scope = plain_scope(ledger)
    with suppress(*CANNOT_EVALUATE):
        value = scope(figures[0].formula)
        is_sound = (is_single(value) or is_of_cramer) and not judge_chain(UNPLACED, figures[1:], value, scope).mistakes
        return is_sound and recognised(ledger, figures[0], scope) is not None
    return False


def _is_sum_of_deviations(ledger: Ledger, subject: Node, figure: Side) -> bool:
    """Whether a sum such as Σx₁y is right with its small letters as deviations from their means."""
    if not isinstance(subject, Call) or subject.function != "sum":
        return False
    scope, names = plain_scope(ledger), names_in(subject)
    with suppress(*CANNOT_EVALUATE):
        centred = {name: scope.column(Sum((Name(name), Neg(Call("mean", (Name(name),)))))) for name in names}
        total = scope.but(bound=centred)(subject)
        return figure.node != 0 and not judge_chain(UNPLACED, [figure], total, scope).mistakes
    return False


def _has_other_uses(ledger: Ledger, subject: Node) -> bool:
    """L, b₁ and u·x have. RSS, Σxy, f(4), the student's own coefficients and a sum of multiples of them have not."""
    task, names = ledger.task, names_in(subject)
    if not isinstance(subject, Name):
        is_in_unknowns = all(coefficient_position(task, name) is not None for name in names)
        return not is_in_unknowns and not isinstance(subject, Call | Power | Sum)
    if coefficient_position(task, subject.text) is not None:
        stem, _, subscript = subject.text.partition("_")
        return bool(task.inputs and subscript) and stem in _OVERLOADED_STEMS and not ledger.answer.complete
    is_catalogued = any(each.sure and isinstance(each.sense, Computed) for each in meanings_of(ledger, subject.text))
    return not is_catalogued and len(subject.text.partition("_")[0]) == 1
