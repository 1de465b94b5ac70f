"""Judging what a student says of the model: its basis, and the fitted function."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from flint import fmpq

from exactreg.arithmetic.scalars import dot
from exactreg.checking import mistakes
from exactreg.checking.claims.figures import is_numeric, is_telling, states_figures
from exactreg.checking.claims.iterates import judge_iterate
from exactreg.checking.claims.solving.answers import judge_entries, judge_rounding, with_parameters
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.mistakes import Mistake
from exactreg.checking.names import conventions
from exactreg.checking.names.basis import Basis
from exactreg.checking.names.calls import BASIS, MODEL
from exactreg.checking.names.meanings import Given, Meaning, coefficient_position, meanings_of
from exactreg.checking.names.scope import Scope, plain_scope
from exactreg.checking.names.student_values import student_values
from exactreg.checking.numbers.chains import Entry, typed_matrix
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, entries_in, single
from exactreg.checking.numbers.polynomials import CONSTANT
from exactreg.checking.numbers.values import is_nil, near, same
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import RIGHT, TEXT, Verdict, judged, unchecked
from exactreg.maths import tree
from exactreg.maths.tree import Call, Name, Node, children, names_in
from exactreg.reading.homework.statements import Claim, Side
from exactreg.structs import replace

# Letters for the input that are understood with no model line to introduce them.
_USUAL_VARIABLES = ("x", "t", "X", "s", "u", "z", "T")
_SLACK_IN_A_TABLE = fmpq(1, 100)  # as a share of the largest target


def names_the_model(ledger: Ledger, node: Node | None) -> bool:
    """Whether this is y, ŷ, f(x) or the like."""
    if isinstance(node, Call):
        return node.function == MODEL
    if not isinstance(node, Name) or not ledger.task.inputs or coefficient_position(ledger.task, node.text) is not None:
        return False
    name = ledger.task.roles.get(node.text, node.text).removesuffix("_i")
    return (
        name.partition("_")[0] in conventions.MODEL_NAMES or conventions.unhatted(name) in ledger.task.lettering.targets
    )


def variables_in(ledger: Ledger, subject: Node | None, node: Node) -> dict[str, str]:
    """The letters of a function that stand for inputs, and the input that each is."""
    task = ledger.task
    own = set(names_in(subject)) if isinstance(subject, Name) else set()
    names = [name for name in names_in(node) if coefficient_position(task, name) is None and name not in own]
    found = {
        name: task.lettering.inputs[stem]
        for name in names
        if (stem := name.removesuffix("_i")) in task.lettering.inputs
    }
    declared = [each.text for each in children(subject) if isinstance(each, Name)] if isinstance(subject, Call) else []
    if not found and len(task.inputs) == 1:
        usual = [name for name in names if name.removesuffix("_i") in _USUAL_VARIABLES and name not in ledger.formulas]
        letters = (name for name in names if name in declared or name in usual)
        found = dict.fromkeys(list(letters)[:1], task.inputs[0])
    if not found and len(names) == len(task.inputs) and isinstance(node, tree.Sum):
        # Words of the story, as in sales = 1.5 + 1.7·advertising, stand for the inputs in their order.
        is_new = not any(meanings_of(ledger, name) for name in names) and not student_values(ledger).true_system.free
        return dict(zip(names, task.inputs, strict=True)) if is_new else {}
    return found


def _is_function(ledger: Ledger, subject: Node | None, side: Side) -> bool:
    if side.node is None or tree.has_vector(side.node) or any(_is_total(part) for part in tree.walk(side.node)):
        return False
    has_terms = any(isinstance(part, Call) and part.function == BASIS for part in tree.walk(side.node))
    uses_own_input = any(
        name in ledger.formulas and variables_in(ledger, subject, ledger.formulas[name]) for name in names_in(side.node)
    )
    is_at_any_input = (
        isinstance(subject, Call) and subject.function == MODEL and any(len(name) == 1 for name in names_in(subject))
    )
    is_constant = is_at_any_input and not names_in(side.node)
    return has_terms or uses_own_input or is_constant or bool(variables_in(ledger, subject, side.node))


def _is_total(node: Node) -> bool:
    return isinstance(node, Call) and node.function in ("sum", "mean", "norm")


def judge_function(ledger: Ledger, claim: Claim) -> Judgement | None:
    """f(x) = …, or None if the claim is something else."""
    subject = claim.sides[0].node
    sides = [side for side in claim.sides[1:] if _is_function(ledger, subject, side)]
    is_model = names_the_model(ledger, subject)
    if not ledger.task.inputs or not sides or not (is_model or _may_name_target(ledger, subject, sides)):
        return None
    rest = [side for side in claim.sides[1:] if side not in sides and states_figures(side)]
    if rest and (ledger.at or not isinstance(subject, Call) or not names_in(subject)):
        return None  # y = 1 + 1.5x = 16 is a prediction, and ŷ = 1 + 1.5x = (1, 2.5) the fitted values
    verdict = unchecked((side.line for side in rest), CannotCheck(Obstacle.TOO_HARD))
    for side in sides:
        try:
            after, own = _judge_side(ledger, subject, side)
        except CannotCheck as why:
            after, own = ledger, unchecked(side.lines, why) if is_telling(side) else TEXT
        if own.mistakes and not is_model and not _is_nearly_the_fit(ledger, own):
            return None
        ledger, verdict = after, verdict + own
    return ledger, verdict


def _is_nearly_the_fit(ledger: Ledger, verdict: Verdict) -> bool:
    """Whether a function under some other name is the student's own fit but for one coefficient."""
    is_one_slip = len(verdict.mistakes) == 1 and isinstance(verdict.mistakes[0].fault, mistakes.WrongCoefficient)
    return is_one_slip and ledger.task.width > 1 and ledger.answer.complete


def _may_name_target(ledger: Ledger, subject: Node | None, sides: Sequence[Side]) -> bool:
    """Any other name, as in `price = 3 + 2x`, does if the function is right."""
    is_free = isinstance(subject, Name) and coefficient_position(ledger.task, subject.text) is None
    if isinstance(subject, tree.Product):  # Yc, E(Y)
        is_free = not any(map(is_numeric, subject.factors)) and not any(
            coefficient_position(ledger.task, name) is not None for name in names_in(subject)
        )
    is_fitted = ledger.answer.complete and all(len(names_in(side.formula)) == 1 for side in sides)  # as b = 2 − t is
    return (is_free or isinstance(subject, Call)) and (is_fitted or all(map(states_figures, sides)))


def _judge_side(ledger: Ledger, subject: Node | None, side: Side) -> Judgement:
    assert side.node is not None
    task = ledger.task
    variables = variables_in(ledger, subject, side.node)
    variables |= {
        name: own
        for name, own in task.lettering.inputs.items()
        if (name not in variables and not isinstance(subject, Name)) or name == own
    }
    scope = with_parameters(plain_scope(ledger), [side.node])
    scope = scope.but(bound={name: value for name, value in scope.bound.items() if name not in variables})
    # An error term, as in y = a + bx + ε, is no part of the function.
    scope = scope.but(bound={**scope.bound, **{name: single(fmpq(0)) for name in ("epsilon", "epsilon_i", "e_i")}})
    entries = Basis(scope, variables).entries(side.node, side.line)
    has_letters = any(coefficient_position(task, name) is not None for name in names_in(side.node))
    if entries is not None and _is_the_model(ledger, entries, has_letters and not states_figures(side)):
        return ledger, Verdict(shown=(("model", False),))
    if has_letters and not any(belief.free for belief in scope.known.beliefs):
        if not is_telling(side):
            return ledger, TEXT
        entries = Basis(scope.but(coefficients=scope.known.coefficients), variables).entries(side.node, side.line)
        if entries is not None and not judge_entries(ledger, entries, "function", scope)[1].mistakes:
            return ledger, RIGHT  # y = 1.5x + b, on the way to the answer
        raise CannotCheck(Obstacle.TOO_HARD)
    if entries is None:
        assert task.fit
        if not (ledger.answer.complete or task.problem.symbols) and _gives_the_targets(ledger, side.node):
            return ledger, RIGHT
        if task.fit.data.target != Name("y") or has_letters:  # the fit may be of log y, and this the curve itself
            raise CannotCheck(Obstacle.TOO_HARD)
        return ledger, judged("function", [Mistake(mistakes.NotInModel(), "function", side.line)])
    if task.rule:
        return _judge_current_model(scope, entries)
    after, verdict = judge_entries(ledger, entries, "function", scope)
    if verdict.mistakes and ledger.shown <= {"model", "data"} and _may_be_for_comparison(ledger, side, entries):
        return ledger, Verdict(checked=True, unless_answered=verdict.mistakes)
    if verdict.mistakes:
        return after, verdict
    after, rounding = judge_rounding(after, entries, after.answer.latest or (), "function")
    return after, verdict + rounding


def _may_be_for_comparison(ledger: Ledger, side: Side, entries: Sequence[Entry]) -> bool:
    """Whether it is as plain as y = x, or is the curve through just enough of the points."""
    beta = [entry.value[CONSTANT].shadow for entry in entries]
    is_rational = all(isinstance(each, fmpq) for each in beta)
    hits = sum(same(dot(beta, row[:-1]), row[-1]) for row in ledger.task.rows) if is_rational else 0
    return not states_figures(side) or hits >= max(ledger.task.width, 2)


def _gives_the_targets(ledger: Ledger, function: Node) -> bool:
    """Whether the data are a table of this function, to two digits or so."""
    with suppress(*CANNOT_EVALUATE):
        values = [near(each.number.shadow) for each in entries_in(plain_scope(ledger).column(function))]
        targets = [near(row[-1]) for row in ledger.task.rows]
        slack = _SLACK_IN_A_TABLE * max(map(abs, targets))
        return all(abs(value - target) <= slack for value, target in zip(values, targets, strict=True))
    return False


def _is_the_model(ledger: Ledger, entries: Sequence[Entry], is_in_letters: bool) -> bool:
    """Whether the function still has an unknown for each coefficient, as φ(x)ᵀβ has, and so claims no answer."""
    if any(len(entry.value.monomials) != 1 for entry in entries):
        return False
    return is_in_letters or all(
        entry.value.monomials[0] == unknown and is_nil(entry.value[CONSTANT].shadow)
        for entry, unknown in zip(entries, ledger.task.unknowns, strict=True)
    )


def _judge_current_model(scope: Scope, entries: Sequence[Entry]) -> Judgement:
    names = [f"coefficient {position}" for position in range(len(entries))]
    vector = tree.Matrix(
        tuple((Name(name) if entry.node is None else entry.node,) for name, entry in zip(names, entries, strict=True))
    )
    at = scope.but(
        chosen={name: Meaning(Given(single(entry.value)), True) for name, entry in zip(names, entries, strict=True)}
    )
    ledger, verdict = judge_iterate(at, [Side(vector, (entries[0].line,))], range(len(entries)), None, is_update=False)
    return ledger, replace(verdict, mistakes=tuple(replace(each, matrix=None) for each in verdict.mistakes)) + judged(
        "function", carried=verdict.carried
    )


def judge_basis(ledger: Ledger, claim: Claim) -> Judgement | None:
    """φ(x) = (1, x) or φ₁(x) = x, or None if the claim is something else."""
    subject, last = claim.sides[0].node, claim.sides[-1]
    subject = subject.base if isinstance(subject, tree.Power) and subject.exponent == tree.TRANSPOSE else subject
    if not isinstance(subject, Call) or subject.function != BASIS or not names_in(subject) or last.node is None:
        return None
    only = subject.arguments[-1]
    positions = [int(only.text)] if isinstance(only, tree.Words) else list(range(ledger.task.width))
    matrix = typed_matrix(last.node)
    terms = children(matrix) if matrix else (last.node,)
    basis = Basis(plain_scope(ledger), variables_in(ledger, subject, tree.Brackets((subject, last.node))))
    try:
        equal = [basis.positions_of(term) for term in terms]
    except CannotCheck:
        if is_telling(last):
            raise
        return ledger, TEXT
    if len(terms) < len(positions) and all(equal):  # some of the terms, such as all but the constant
        own = [position for (position, *_) in equal]
        return replace(ledger, basis=tuple(own)), judged("model")
    if len(terms) != len(positions) and not matrix:
        raise CannotCheck(Obstacle.SIZES)
    if len(terms) != len(positions):
        fault = mistakes.WrongShape((len(terms), 1), (len(positions), 1))
        return ledger, judged("model", [Mistake(fault, "model", last.line)])
    assert ledger.task.fit
    wrong = [(k, term) for k, term, own in zip(positions, terms, equal, strict=True) if k not in own]
    return ledger, judged(
        "model",
        [
            Mistake(mistakes.WrongTerm(k, term, ledger.task.fit.terms[k]), "model", last.line, k + 1, 1)
            for k, term in wrong
        ],
    )


def names_a_term(ledger: Ledger, claim: Claim) -> bool:
    """Whether this is like f₂(x) = x, where a numbered function is one of the model's terms."""
    last = claim.sides[-1]
    match claim.sides[0].node:
        case tree.Product((Name(name), tree.Brackets((Name(letter),)))) if name.partition("_")[2].isdecimal():
            if len(ledger.task.inputs) == 1 and last.node is not None and not is_telling(last):
                with suppress(CannotCheck):
                    positions = Basis(plain_scope(ledger), {letter: ledger.task.inputs[0]}).positions_of(last.node)
                    # φ has our own numbering, which `judge_basis` holds it to, unless the student counts from 1.
                    return int(name.partition("_")[2]) - 1 in positions if name.startswith("phi") else bool(positions)
    return False
