"""Whether a reading of a claim is so surely what the student meant that a mistake in it may be reported."""

from __future__ import annotations

from decimal import Decimal

from exactreg.checking.names.calls import is_derivative
from exactreg.checking.names.meanings import Coefficient, Given, Loss, Piece, Sense
from exactreg.checking.names.scope import Scope
from exactreg.checking.numbers.evaluating import literal_of
from exactreg.checking.numbers.operands import Operand, entries_in, is_single, varies
from exactreg.checking.verdicts import Verdict
from exactreg.maths import tree
from exactreg.maths.tree import Call, Name, Node, names_in
from exactreg.quantities.declaring import Computed
from exactreg.quantities.equations import DESIGN, TARGETS
from exactreg.reading.homework.statements import Side


def is_surely_meant(scope: Scope, subject: Node, value: Operand, result: Side, verdict: Verdict) -> bool:
    """`value` is the subject's under this reading, and `verdict` is that on the claim, which ends in `result`."""
    is_data = scope.sense_of(subject) in (DESIGN, TARGETS) and _is_mostly_right(value, verdict)
    is_written_out = bool(names_in(result.formula)) or literal_of(result.formula) == 0
    if isinstance(subject, Name) and len(subject.text) == 1 and result.node == tree.ZERO and not is_single(value):
        return False  # b = 0 is more likely about one number than about the vector b
    return is_data or (_has_sure_names(scope, subject, value, is_written_out) and not _is_odd(subject, result))


def _is_mostly_right(value: Operand, verdict: Verdict) -> bool:
    """Whether it is a typed vector or matrix with at most half of its entries wrong."""
    wrong = verdict.mistakes
    return not is_single(value) and 2 * len(wrong) <= len(entries_in(value)) and all(each.matrix for each in wrong)


def _has_sure_names(scope: Scope, subject: Node, value: Operand, is_written_out: bool) -> bool:
    """A lone name must be sure. In a formula such as AᵀA the sizes leave no doubt, except about single numbers."""
    if isinstance(subject, Name):
        meaning = scope.meaning_of(subject)
        if meaning is None or not meaning.sure or _is_own_figure(meaning.sense):
            return False
    function, rule = subject.function if isinstance(subject, Call) else "", scope.ledger.task.rule
    # It may be of one point's loss or of them all. Outside a descent, only a trial says where it is taken.
    if is_derivative(subject) and (rule.sequential if rule else not (is_written_out or scope.ledger.is_at_trial)):
        return False
    others = (each for name, each in scope.chosen.items() if Name(name) != subject and name != "I")
    unsure = [each.sense for each in others if not each.sure]
    if function in ("det", "tr", "trace") and Name("H") in tree.children(subject) and unsure:
        return False  # the Hessian, as likely as the hat matrix
    is_list = tree.has_vector(subject) and any(isinstance(sense, Piece | Loss) for sense in unsure)
    is_loose_number = is_single(value) and bool(unsure) and not _is_usual_form(subject)
    is_loose_number |= any(isinstance(sense, Piece) and sense.positions[1:] for sense in unsure)  # a₂₁ of which matrix?
    is_loose_number |= isinstance(subject, tree.Product) and any(isinstance(sense, Loss) for sense in unsure)
    is_loose_number |= function in ("sum", "mean") and any(isinstance(each, Coefficient | Loss) for each in unsure)
    return (
        not is_list
        and not is_loose_number
        and all(isinstance(sense, Computed | Coefficient | Piece | Loss) for sense in unsure)
    )


def _is_own_figure(sense: Sense) -> bool:
    """A letter that the student has given a value, they may give another."""
    return isinstance(sense, Given) and sense.own and not varies(sense.value)


def _is_usual_form(subject: Node) -> bool:
    """Whether a formula for one number shows what its letters are, as ‖e‖², eᵀe, Σe² and det A do, and Ety does not."""
    base = subject.base if isinstance(subject, tree.Power) else subject
    is_dot_product = isinstance(base, tree.Product) and len(base.factors) == 2
    return isinstance(base, Call) or is_dot_product


def _is_odd(subject: Node, result: Side) -> bool:
    """Whether nobody would write what we have read: n = 4.7 for a count, s·(9.23) for s and a label, or f(ȳ)."""
    if any(name.startswith("\\") for name in names_in(subject)):  # a macro that we do not have
        return True
    match subject:
        case Name("n" | "N"):
            return any(isinstance(part, Decimal) for part in tree.walk(result.formula))
        case tree.Product((Name(), tree.Brackets((Name(),)))):  # a function that we do not know, such as w(x)
            return True
        case tree.Product((Name(), *_, last)):
            return literal_of(last) is not None
        case Call("model", arguments):
            return any(name.startswith(("y", "Y")) for name in names_in(*arguments))
    return False
