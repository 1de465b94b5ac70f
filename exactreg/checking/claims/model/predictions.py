"""Judging a prediction whose input is not written beside it, as in "at x = 10, y = 16"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal

from flint import fmpq

from exactreg.arithmetic.evaluating import tree_of
from exactreg.checking.claims.figures import is_numeric, states_figures
from exactreg.checking.claims.model.functions import names_the_model
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.names import conventions
from exactreg.checking.names.calls import MODEL
from exactreg.checking.names.meanings import coefficient_position
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.numbers.chains import Entry, judge_chain, judge_entry, typed_matrix
from exactreg.checking.numbers.evaluating import literal_of
from exactreg.checking.numbers.operands import single
from exactreg.checking.numbers.polynomials import Polynomial
from exactreg.checking.numbers.values import Value, same
from exactreg.checking.remarks import CannotCheck
from exactreg.maths import tree
from exactreg.maths.tree import Call, Name, Node, children, names_in
from exactreg.reading.homework.statements import Claim, Side
from exactreg.structs import replace


def choosing_input(ledger: Ledger, claim: Claim) -> Ledger | None:
    """x = 4 picks a point at which to predict. None if the claim is something else."""
    subject, value = claim.sides[0].node, claim.sides[-1].node
    stem = subject.text.removesuffix("_0").removesuffix("_new").removesuffix("hat") if isinstance(subject, Name) else ""
    stem = "x" if stem == "X" and ledger.answer.complete and is_numeric(value) else stem
    inputs, point = ledger.task.inputs, typed_matrix(value) if stem == "x" and value is not None else None
    is_plain = ledger.answer.complete and not claim.sides[2:]
    if point and is_plain and subject == Name("x_new") and (entries := _after_leading_one(ledger, point)):
        return _at_inputs(ledger, entries)
    if point and is_plain and 1 < len(children(point)) == len(inputs) != ledger.task.width and not names_in(point):
        return _at_inputs(ledger, children(point))
    if (
        stem not in ledger.task.lettering.inputs
        or value is None
        or names_in(value)
        or tree.has_vector(value)
        or claim.sides[2:]
    ):
        return None
    if (
        isinstance(subject, Name)
        and subject.text != stem
        and coefficient_position(ledger.task, subject.text) is not None
        and subject.text not in ledger.task.lettering.likely
    ):
        return None
    return replace(
        ledger,
        at_is_used=False,
        at={**ledger.at, ledger.task.lettering.inputs[stem]: plain_scope(ledger).but(tolerant=False).scalar(value)},
    )


def _after_leading_one(ledger: Ledger, row: tree.Matrix) -> Sequence[Node]:
    """The inputs in x_new = (1, 5), which is a row of the design matrix. There are none if it is something else."""
    task, (first, *rest) = ledger.task, children(row)
    is_plain = task.fit is not None and task.fit.terms == (tree.ONE, *map(Name, task.inputs))
    return rest if is_plain and first == 1 and len(rest) == len(task.inputs) and not names_in(row) else ()


def _at_inputs(ledger: Ledger, values: Sequence[Node]) -> Ledger:
    at = map(plain_scope(ledger).but(tolerant=False).scalar, values)
    return replace(ledger, at_is_used=False, at=dict(zip(ledger.task.inputs, at, strict=True)))


def _points_meant(ledger: Ledger, sides: Sequence[Side]) -> Iterator[tuple[Sequence[Polynomial], bool]]:
    """The inputs at which y = … may be a prediction, each with whether that is sure."""
    task, scope = ledger.task, plain_scope(ledger).but(tolerant=False)
    assert task.fit
    if set(ledger.at) == set(task.inputs):
        yield [ledger.at[name] for name in task.inputs], not ledger.at_is_used
    for point in task.fit.predict:
        yield [scope.scalar(tree_of(value)) for value in point], False
    worked = [side.formula for side in sides[:-1] or sides if literal_of(side.formula) is None]
    numbers = [part for formula in worked for part in tree.walk(formula)]
    for number in (
        dict.fromkeys(each for each in numbers if isinstance(each, fmpq | Decimal)) if len(task.inputs) == 1 else ()
    ):
        yield from (([scope.scalar(number) * sign], False) for sign in (1, -1))
    if (substituted := _input_put_in(ledger, sides[0].formula)) is not None:
        yield [scope.scalar(substituted)], True


def _input_put_in(ledger: Ledger, formula: Node) -> Node | None:
    """The 68 of 0.53 + 0.33·68, once a line is fitted and this has its intercept or its slope."""
    task, terms = ledger.task, formula.terms if isinstance(formula, tree.Sum) else ()
    if not task.fit or set(task.fit.terms) != {tree.ONE, Name("x")} or not ledger.answer.complete or len(terms) != 2:
        return None
    scope = plain_scope(ledger)
    intercept, slope = (scope.known.coefficients[task.fit.terms.index(each)] for each in (tree.ONE, Name("x")))
    for constant, multiple in (terms, terms[::-1]):
        is_negated = isinstance(multiple, tree.Neg)
        match tree.ungrouped(children(multiple)[0] if is_negated else multiple):
            case tree.Product((factor, point)) if literal_of(constant) is not None and literal_of(point) is not None:
                typed = ((constant, intercept), (tree.Neg(factor) if is_negated else factor, slope))
                if any(judge_entry(Entry(scope.scalar(node), node, 0), own)[0] != "wrong" for node, own in typed):
                    return point
    return None


def _is_no_observation(ledger: Ledger, point: Sequence[Polynomial], typed: Value) -> bool:
    """Whether the fit is known and the y is not one that was observed, so that it can only be a prediction."""
    task = ledger.task
    if not task.fit or not ledger.answer.complete or len(point) != 1 or point[0].monomials:
        return False
    is_new_point = point[0].number.shadow not in list(task.fit.data.columns[task.inputs[0]])
    return is_new_point or not any(same(typed.written, row[-1]) for row in task.rows)


def judge_prediction(ledger: Ledger, claim: Claim) -> Judgement | None:
    """y = 1 + 1.5·10 = 16, where the input is not written beside the y. None if it is no prediction."""
    subject = claim.sides[0].node
    sides = [side for side in claim.sides[1:] if states_figures(side) and side.node is not None]
    if (
        not isinstance(subject, Name)
        or not names_the_model(ledger, subject)
        or not sides
        or any(tree.has_vector(side.formula) for side in sides)
    ):
        return None
    wrong = None
    for point, sure in _points_meant(ledger, sides):
        inputs = dict(zip(ledger.task.inputs, map(single, point), strict=True))
        letters = {letter: inputs[name] for letter, name in ledger.task.lettering.inputs.items()}
        scope = plain_scope(ledger).but(bound=inputs | letters)
        try:
            predicted = scope(Call(MODEL, tuple(map(Name, ledger.task.inputs))))
        except (CannotCheck, ZeroDivisionError):  # a guessed input, such as −1, may lie outside the domain of ln(x)
            if sure:
                raise
            continue
        chain = judge_chain("predictions", sides, predicted, scope)
        if not chain.mistakes:
            inside = tuple(each.number.shadow for each in point if isinstance(each.number.shadow, fmpq))
            after = ledger.with_inference(point=inside) if len(inside) == len(point) else ledger
            return replace(after, at_is_used=True).noting(chain.numbers), chain.verdict("predictions", sides[0].line)
        is_hatted = subject.text != conventions.unhatted(subject.text)
        wrong = wrong or (
            sure
            and (is_hatted or len(sides) > 1 or _is_no_observation(ledger, point, chain.numbers[0]))
            and (ledger.noting(chain.numbers), chain.verdict("predictions", sides[0].line))
        )
    return wrong or None
