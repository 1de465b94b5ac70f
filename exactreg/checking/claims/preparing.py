"""Putting a claim into the form that its judges expect, with its subject first."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from flint import fmpq

from exactreg.checking.claims.abridged import only_restates
from exactreg.checking.claims.figures import is_numeric, states_figures
from exactreg.checking.claims.model.functions import names_the_model
from exactreg.checking.claims.model.implicit_fits import solved_for_target
from exactreg.checking.ledger import Ledger
from exactreg.checking.names import conventions
from exactreg.checking.names.calls import BASIS, MODEL, with_calls
from exactreg.checking.names.meanings import coefficient_position
from exactreg.checking.names.student_values import student_values
from exactreg.checking.numbers.chains import typed_matrix
from exactreg.checking.numbers.evaluating import literal_of
from exactreg.checking.numbers.operands import is_single
from exactreg.maths import tree
from exactreg.maths.tree import Name, Node, names_in, ungrouped
from exactreg.reading.homework.statements import Claim, Side, nodes_of
from exactreg.structs import replace


def prepared(ledger: Ledger, claim: Claim) -> Claim:
    """With calls recognised, no unit after its result, and its named side first: 10 = 3a + 9b as 3a + 9b = 10."""
    sides = [
        replace(side, has_figures=side.has_figures and not only_restates(ledger, side))
        if side.node is None
        else replace(side, node=ungrouped(with_calls(ledger, side.node)))
        for side in claim.sides
    ]
    if claim.signs[-1:] == ("∈",) and sides[2:] and sides[-1].node == Name("R"):  # z = t ∈ R
        del sides[-1]
    if ledger.task.problem.symbols and not ledger.task.fit:
        sides[1:] = [replace(side, in_parameters=_is_in_parameters(ledger, side)) for side in sides[1:]]
    if _is_condition_at_a_point(ledger, sides):
        sides = sorted(sides[1:], key=lambda side: is_numeric(side.node))
    if sides[0].node == tree.ZERO and is_numeric(sides[-1].node) and typed_matrix(sides[-1].formula):  # 0 = (0, 0)
        sides.reverse()
    sides[-1] = _without_unit(ledger, sides[0], sides[-1])
    match sides[0].node:
        case tree.Power(Name(text) as vector, tree.TRANSPOSE) if text[0].islower() or text == "Y":
            sides[0] = replace(sides[0], node=vector)
        case tree.Brackets((Name(left), Name(right)) as pair) if _is_inner_product(ledger, (left, right), sides[-1]):
            is_of_terms = left.startswith("phi_") or right.startswith("phi_")  # beside which f is the targets
            pair = tuple(Name("y") if is_of_terms and each == Name("f") else each for each in pair)
            sides[0] = replace(sides[0], node=tree.Call("inner", pair))
        case tree.Call(function, (Name(),) as inputs) if function == BASIS and _is_a_whole_function(ledger, sides[-1]):
            sides[0] = replace(sides[0], node=tree.Call(MODEL, inputs))
    if len(sides) > 2 and claim.signs[-1:] == ("≈",) and _is_rough_size(*sides[-2:]):
        del sides[-1]
    claim = replace(claim, sides=tuple(sides[::-1] if _is_backwards(ledger, sides[0], sides[-1]) else sides))
    return solved_for_target(ledger, claim) if claim.sides[1:] else claim


def _is_in_parameters(ledger: Ledger, side: Side) -> bool:
    return side.node is not None and set() < set(names_in(side.node)) <= set(ledger.task.parameters)


def _is_condition_at_a_point(ledger: Ledger, sides: Sequence[Side]) -> bool:
    """Whether this is like f(3) = 5 = a + 3b before the fit, which is the equation a + 3b = 5."""
    subject, names = sides[0].node, names_in(*nodes_of(sides[1:]))
    is_at_a_point = isinstance(subject, tree.Call) and subject.function == MODEL and not names_in(subject)
    is_in_unknowns = bool(names) and all(coefficient_position(ledger.task, name) is not None for name in names)
    has_target = sum(is_numeric(side.node) for side in sides[1:]) == 1
    return is_at_a_point and is_in_unknowns and has_target and not ledger.answer.complete and not ledger.task.rule


def _is_backwards(ledger: Ledger, first: Side, last: Side) -> bool:
    """Whether the subject comes last, as in 10 = 3a + 9b or 1 + 2x = y."""
    if is_numeric(first.node) and last.node is not None and names_in(last.node):
        return True
    return names_the_model(ledger, last.node) and states_figures(first) and not names_the_model(ledger, first.node)


def _is_rough_size(result: Side, last: Side) -> bool:
    """In b ≈ 0.82 ≈ 1 the result is 0.82, and the whole number only says about how large that is."""
    fine, rough = (None if side.node is None else literal_of(side.node) for side in (result, last))
    return isinstance(fine, Decimal) and isinstance(rough, fmpq) and rough == round(fine)


def _without_unit(ledger: Ledger, subject: Side, result: Side) -> Side:
    """The 2 of I = 2 A, or the 3 of v = 3 m/s. A letter that means something here, or may be a parameter, stays."""
    units = [] if result.node is None else names_in(result.node)
    if not units or not set(units) <= conventions.UNIT_LETTERS or not isinstance(subject.node, Name):
        return result
    task = ledger.task
    own = (
        *task.lettering.inputs,
        *task.parameters,
        *(name for name, value in ledger.values.items() if is_single(value)),
    )
    if any(name in own or coefficient_position(task, name) is not None for name in units):
        return result
    if student_values(ledger).true_system.free and "s" in units:
        return result
    number = _before_unit(result.formula)
    return result if number is None else replace(result, node=number)


def _before_unit(node: Node) -> Node | None:
    match node:
        case tree.Neg(inner):
            return None if (number := _before_unit(inner)) is None else tree.Neg(number)
        case tree.Quotient(top, tree.Name() | tree.Power(tree.Name())):
            return _before_unit(top)
        case tree.Product((number, *units)) if is_numeric(number) and not tree.has_vector(number):
            return number if all(isinstance(each, Name) for each in units) else None
    return None


def _is_inner_product(ledger: Ledger, names: Sequence[str], result: Side) -> bool:
    """Whether this is like (u, v) = 0, for two vectors of the student's own, or like (φ₀, f) = 34."""
    are_vectors = all(name in ledger.values and not is_single(ledger.values[name]) for name in names)
    are_vectors |= bool(ledger.task.inputs) and any(name.startswith("phi_") for name in names)
    return are_vectors and is_numeric(result.node) and not tree.has_vector(result.formula)


def _is_a_whole_function(ledger: Ledger, result: Side) -> bool:
    """Whether φ(x) is given as the fit, 1.5 + 2.7x, and not as its terms."""
    is_sum = isinstance(result.node, tree.Sum) and not tree.has_vector(result.node)
    return is_sum and ledger.task.width > 1 and states_figures(result)
