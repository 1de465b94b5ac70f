"""Judging a claim under one reading of its names, by the kind of thing that its first side then is."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from exactreg.checking import mistakes
from exactreg.checking.claims.certainty import is_surely_meant
from exactreg.checking.claims.figures import is_numeric, is_telling, states_figures
from exactreg.checking.claims.iterates import judge_iterate
from exactreg.checking.claims.quantities.values import judge_value
from exactreg.checking.claims.solving.answers import judge_answer, with_parameters
from exactreg.checking.claims.solving.derivatives import judge_written_out
from exactreg.checking.claims.solving.equations import judge_equation, judge_rows
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.names.calls import is_derivative
from exactreg.checking.names.meanings import Coefficient, Given, coefficient_position
from exactreg.checking.names.scope import Scope
from exactreg.checking.numbers.chains import judge_chain, typed_matrix
from exactreg.checking.numbers.operands import (
    CANNOT_EVALUATE,
    Operand,
    entries_in,
    is_single,
    numbers_in,
    truly_equal,
    varies,
)
from exactreg.checking.numbers.polynomials import Polynomial, positions_among
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import RIGHT, TEXT, Verdict, unchecked
from exactreg.maths import tree
from exactreg.maths.tree import Call, Name, Node, names_in
from exactreg.reading.homework.statements import Side, nodes_of
from exactreg.structs import Struct, replace

# Calls whose value comes from the data or the fit, so that a formula with one in it is not written out.
_OF_THE_FIT = ("sum", "mean", "model", "basis", "loss", "gradient", "derivative", "SE")


class ReadClaim(Struct, frozen=True):
    """The claim under one reading. It is `sure` if a mistake in it does not rest on a guess about a name.

    A formula such as VᵀV `is_guessed` even then, if the student has not said what its letters are.
    """

    ledger: Ledger
    verdict: Verdict
    sure: bool
    is_guessed: bool = False
    names_are_sure: bool = True

    @property
    def judgement(self) -> Judgement:
        return self.ledger, self.verdict

    @property
    def is_misshapen(self) -> bool:
        return any(isinstance(each.fault, mistakes.WrongShape) for each in self.verdict.mistakes)


def judge_as_read(scope: Scope, sides: Sequence[Side], is_update: bool) -> ReadClaim:
    ledger, subject, later = scope.ledger, sides[0].formula, nodes_of(sides[1:])
    is_arithmetic = is_numeric(subject) and not (isinstance(subject, Call) and subject.function == "model")
    if is_arithmetic and all(map(is_numeric, later)):
        raise CannotCheck(Obstacle.UNKNOWN_FIGURES)
    if _is_about_each_point(ledger, sides):
        scope = scope.but(by_points=True)
    if numbered := _as_numbered_iterate(scope, sides, is_update):
        return numbered
    is_explicit = _is_explicit(scope, subject)
    symbolic = with_parameters(scope, later) if is_explicit else scope.symbolic()
    try:
        value = symbolic.flexibly(subject)
    except CannotCheck:  # ‖b − Ax‖ is no polynomial in the unknowns, but it has a value at the answer
        value = scope.flexibly(subject)
    positions = _positions(scope, entries_in(value))
    keep_all = is_explicit and not any(map(states_figures, sides[1:]))
    stated, doubts = _usable(symbolic if positions else scope, sides, keep_all, is_answer=len(positions) > 1)
    if not stated:
        is_half_an_equation = is_explicit and varies(value) and _is_linear(value) and is_single(value)
        if is_half_an_equation and is_telling(sides[0]):
            doubts += unchecked(sides[0].lines, CannotCheck(Obstacle.UNREADABLE))
        return ReadClaim(ledger, doubts, True)
    if positions and ledger.task.rule:
        after, verdict = judge_iterate(scope, stated, positions, None, is_update)
    elif positions and len(positions) == ledger.task.width > 1:
        after, verdict = judge_answer(scope, stated, positions)
    else:
        after, verdict = _judge_formula(scope, symbolic, [sides[0], *stated], value, is_explicit)
    if verdict.mistakes and ledger.task.rule and is_explicit and _holds_at_optimum(scope, [sides[0], *stated]):
        return ReadClaim(ledger, RIGHT, True)
    if verdict.mistakes and _is_condition(sides):
        return ReadClaim(ledger, TEXT, True)
    if verdict.is_right and all(_is_general_loss(scope, subject, side.formula) for side in stated):
        return ReadClaim(ledger, replace(verdict, shown=()) + doubts, True)
    is_sure = is_surely_meant(scope, subject, value, stated[-1], verdict)
    return ReadClaim(after, verdict + doubts, is_sure, not is_single(value) and not scope.sure, scope.sure)


def _as_numbered_iterate(scope: Scope, sides: Sequence[Side], is_update: bool) -> ReadClaim | None:
    """w⁽²⁾ = …, or None if the subject is something else."""
    ledger, meaning = scope.ledger, scope.meaning_of(sides[0].formula)
    if not meaning or not isinstance(iterate := meaning.sense, Coefficient) or iterate.update is None:
        return None
    stated, doubts = _usable(scope, sides, keep_all=False)
    positions = iterate.positions(ledger.task.width)
    after, verdict = judge_iterate(scope, stated, positions, iterate.update, is_update) if stated else (ledger, TEXT)
    return ReadClaim(after, verdict + doubts, meaning.sure)


def _judge_formula(
    scope: Scope, symbolic: Scope, sides: Sequence[Side], value: Operand, is_explicit: bool
) -> Judgement:
    """As a loss or a derivative that is written out, as an equation in the unknowns, or else as a quantity.

    `value` is that of the first side in `symbolic`, where the unknowns stay unknown.
    """
    ledger, subject, stated = scope.ledger, sides[0].formula, sides[1:]
    if varies(value) and not (is_explicit and _is_linear(value)):
        if _is_explicit(scope, stated[0].formula) and varies(symbolic(stated[0].formula)):
            return judge_written_out(scope, subject, stated)
    elif is_explicit and not ledger.task.rule and (varies(value) or _has_cancelled(scope, subject, value)):
        new_parameters = {name: own for name, own in symbolic.bound.items() if name not in ledger.answer.parameters}
        at = scope.but(bound=new_parameters, open_names=symbolic.open_names)
        return (judge_equation if is_single(value) else judge_rows)(at, sides)
    return judge_value(scope, subject, stated)


def _is_about_each_point(ledger: Ledger, sides: Sequence[Side]) -> bool:
    """Whether every side is a formula in the inputs alone, as in x³ = 15 − 23x + 9x²."""
    names = [set(names_in(side.node)) if side.node is not None else set() for side in sides]
    return all(each and each <= set(ledger.task.lettering.inputs) for each in names)


def _has_cancelled(scope: Scope, subject: Node, value: Operand) -> bool:
    """Whether the unknowns drop out of an equation, as in −3(3y + 4) + 9y = 5, in a system with no solution."""
    return is_single(value) and _has_coefficient(scope, subject) and not scope.known.beliefs[0].consistent


def _is_linear(value: Operand) -> bool:
    return all(entry.is_linear for entry in entries_in(value))


def _is_condition(sides: Sequence[Side]) -> bool:
    """Whether this is only a condition on the coefficients, as ∂E/∂a = 0 is, or on an eigenvalue: det(λI − A) = 0."""
    names = {name.partition("_")[0] for name in names_in(sides[0].formula)}
    is_of_eigenvalue = names >= {"lambda", "I"} and sides[-1].node == tree.ZERO
    is_of_loss = any(map(is_derivative, tree.walk(sides[0].formula)))
    is_assumption = names in ({"E", "e"}, {"E", "epsilon"})  # E(ε) = 0
    is_homogeneous = names in ({"A", "x"}, {"A", "X"}) and sides[-1].node == tree.ZERO  # Ax = 0, a system of its own
    return not any(map(is_telling, sides)) and (is_of_loss or is_of_eigenvalue or is_assumption or is_homogeneous)


def _holds_at_optimum(scope: Scope, sides: Sequence[Side]) -> bool:
    """Whether, beside a descent, this is an equation for the point that the iterates approach."""
    at = scope.but(coefficients=scope.known.true_system.solution(scope.known.variables))
    is_equation = not isinstance(sides[0].node, Name) and varies(scope.symbolic()(sides[0].formula))
    return is_equation and not judge_chain(mistakes.UNPLACED, sides[1:], at(sides[0].formula), at).mistakes


def _is_general_loss(scope: Scope, subject: Node, formula: Node) -> bool:
    """E(β) = ‖t − Φβ‖² + 3‖β‖² has a figure to check, but works nothing out."""
    senses = (scope.chosen[name].sense for name in names_in(formula) if name in scope.chosen)
    return isinstance(subject, Call) and subject.function == "loss" and Coefficient() in senses


def _usable(scope: Scope, sides: Sequence[Side], keep_all: bool, is_answer: bool = False) -> tuple[list[Side], Verdict]:
    """The sides after the first that state figures and have a value, and the doubts about those that have none.

    With `keep_all`, general formulas are kept too.
    """
    usable, doubts = [], TEXT
    for side in sides[1:]:
        is_explicit = side.node is not None and _is_explicit(scope, side.node) and not tree.has_vector(side.node)
        if side.node is not None and (
            keep_all
            or states_figures(side)
            or (is_explicit and _has_coefficient(scope, side.node))
            or _carries_a_slip(scope, sides[0].formula, side.node)
            or (is_answer and _is_a_family(scope, side.node))
        ):
            try:
                scope(side.node)
                usable.append(side)
            except CannotCheck as why:
                doubts += unchecked(side.lines, why) if is_telling(side) else TEXT
    return usable, doubts


def _is_a_family(scope: Scope, node: Node) -> bool:
    """Whether this is like (1 − s, s), which has no large number in it and yet is no general formula."""
    return typed_matrix(node) is not None and not tree.lists_letters(node) and bool(scope.known.beliefs[0].free)


def _carries_a_slip(scope: Scope, subject: Node, formula: Node) -> bool:
    """Whether a general formula, such as Δy/Δ, is right for the subject but is fed by a wrong figure."""
    if not scope.figures.slipped or typed_matrix(formula):  # (a, b) only names the entries
        return False
    at = scope.but(coefficients=scope.known.coefficients)
    with suppress(*CANNOT_EVALUATE):
        value = numbers_in(at(formula))
        return any(each.slipped for each in entries_in(value)) and truly_equal(value, numbers_in(at(subject)))
    return False


def _has_coefficient(scope: Scope, node: Node) -> bool:
    return any(coefficient_position(scope.ledger.task, name) is not None for name in names_in(node))


def _positions(scope: Scope, entries: Sequence[Polynomial]) -> list[int]:
    """The coefficient that each entry is, if they are just that: one of them, all in some order, or some iterates."""
    unknowns = scope.ledger.task.unknowns
    positions = positions_among(unknowns, entries) or []
    is_usual = len(positions) in (1, len(unknowns)) or bool(scope.ledger.task.rule)
    return positions if is_usual and len(set(positions)) == len(positions) else []


def _is_explicit(scope: Scope, node: Node) -> bool:
    """Whether the formula is written out in numbers and unknowns, as 3a + 9b is and Σ(a + bx) is not."""
    if any(isinstance(part, Call) and part.function in _OF_THE_FIT for part in tree.walk(node)):
        return False
    return all(_is_plain_name(scope, name, node) for name in names_in(node))


def _is_plain_name(scope: Scope, name: str, node: Node) -> bool:
    """Whether the name, in this formula, is an unknown, a parameter or one number."""
    if name in scope.bound or name in scope.ledger.answer.parameters:
        return True
    if name not in scope.chosen:
        return coefficient_position(scope.ledger.task, name) is not None or not isinstance(node, Name)
    match scope.chosen[name].sense:
        case Coefficient(position):
            return (
                position is not None or scope.ledger.task.width == 1 or isinstance(node, Name) or tree.has_vector(node)
            )
        case Given(value, own):
            return is_single(value) and not (own and varies(value))
    return False
