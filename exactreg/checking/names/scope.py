"""Evaluating a student's formula, with one meaning chosen for each of its names."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from flint import fmpq

from exactreg.algebra.matrices import transpose
from exactreg.arithmetic.scalars import dot
from exactreg.checking.ledger import Ledger
from exactreg.checking.names.calls import BASIS, MODEL, is_derivative
from exactreg.checking.names.meanings import (
    Coefficient,
    Defined,
    Given,
    Loss,
    Meaning,
    Piece,
    Sense,
    meanings_of,
)
from exactreg.checking.names.student_values import StudentValues, student_values
from exactreg.checking.numbers import operands
from exactreg.checking.numbers.evaluating import Evaluator
from exactreg.checking.numbers.operands import Operand, column_of, entries_in, is_single, numbers_in, operand_of, single
from exactreg.checking.numbers.polynomials import CONSTANT, Polynomial
from exactreg.checking.numbers.values import true_key
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.maths import tree
from exactreg.maths.tree import Call, Name, Node, Power, names_in, ungrouped
from exactreg.quantities.declaring import Computed, NotDefined
from exactreg.quantities.equations import DESIGN, DETERMINANT, PSEUDOINVERSE, SOLUTION, TARGETS
from exactreg.quantities.goodness import RESIDUALS, RSS, STANDARD_ERRORS
from exactreg.quantities.sums import INPUTS
from exactreg.structs import field

OUR_NAMES = ("x", "y", "n")  # in our own formulas, whatever the student means by them
_DEEPEST_DEFINITION = 6


class Scope(Evaluator, frozen=True, kw_only=True, dict=True):
    """`chosen` gives the meaning of each name, and `bound` the value of any that has one only here.

    The unknowns have the values `coefficients` or, if that is None, stay unknown. With `open_names`, a name that means
    nothing is a parameter, as in the family (1 − 2s, s).
    """

    ledger: Ledger
    chosen: Mapping[str, Meaning] = field(default_factory=dict)
    bound: Mapping[str, Operand] = field(default_factory=dict)
    coefficients: Sequence[Polynomial] | None = None
    open_names: bool = False
    depth: int = 0

    @property
    def known(self) -> StudentValues:
        return student_values(self.ledger)

    @property
    def sure(self) -> bool:
        return all(meaning.sure for meaning in self.chosen.values())

    def meaning_of(self, node: Node) -> Meaning | None:
        """The meaning chosen for a formula that is just a name."""
        return self.chosen.get(node.text) if isinstance(node, Name) else None

    def sense_of(self, node: Node) -> Sense | None:
        return meaning.sense if (meaning := self.meaning_of(node)) else None

    def symbolic(self) -> Scope:
        return self.but(coefficients=None)

    def flexibly(self, node: Node) -> Operand:
        """The value by the rules of matrices or, if the sizes forbid that, point by point, as with x − x̄."""
        try:
            return self(node)
        except CannotCheck as why:
            if why.obstacle is not Obstacle.SIZES or self.by_points or tree.has_vector(node):
                raise
            return self.but(by_points=True)(node)

    def named(self, node: Node) -> Operand | None:
        if isinstance(node, Name):
            return self._name(node.text)
        if isinstance(node, Call) and node.function in _FUNCTIONS:
            return _FUNCTIONS[node.function](self, node.arguments)
        is_pseudoinverse = isinstance(node, Power) and node.exponent == tree.PLUS
        if is_pseudoinverse or (isinstance(node, Call) and node.function == "pinv"):
            is_of_design = operands.truly_equal(numbers_in(self(tree.children(node)[0])), self.known.rows(DESIGN))
            return self.value_of(PSEUDOINVERSE) if is_of_design else None
        return None

    def _name(self, name: str) -> Operand:
        if name in self.bound:
            return self.bound[name]
        meaning = self.chosen.get(name) or next(iter(meanings_of(self.ledger, name)), None)
        if meaning is not None:
            return self.value_of(meaning.sense)
        if self.open_names and re.fullmatch(r"\w(_\w+)?|lambda|mu|alpha|gamma|tau", name):
            return single(Polynomial.variable(name))
        raise CannotCheck(Obstacle.UNKNOWN_NAME, name)

    def value_of(self, sense: Sense) -> Operand:
        match sense:
            case Given(value):
                return self._substituted(value)
            case Defined(formula, own):
                if self.depth > _DEEPEST_DEFINITION:
                    raise CannotCheck(Obstacle.TOO_HARD)
                inner = self.but(depth=self.depth + 1, open_names=False)
                return inner.flexibly(formula) if own else inner.but(by_points=False)._in_our_names(formula)
            case Coefficient(_, update):
                values = self.coefficients or self.known.variables if update is None else self.known.iterate(update)
                if values is None:
                    raise CannotCheck(Obstacle.NO_VALUE)
                return column_of(values[k] for k in sense.positions(len(values)))
            case Loss(scale):
                return single(self._loss() * scale)
            case Piece(whole, positions):
                return _piece(self.but(by_points=False).value_of(whole), positions)
        try:
            return operand_of(self.known.rows(sense))
        except NotDefined:
            raise CannotCheck(Obstacle.NO_VALUE) from None

    @cached_property
    def _in_our_names(self) -> Scope:
        senses: tuple[Sense, ...] = INPUTS, TARGETS, Given(single(fmpq(self.ledger.task.height)))
        return self.but(chosen={name: Meaning(sense, True) for name, sense in zip(OUR_NAMES, senses, strict=True)})

    def _substituted(self, value: Operand) -> Operand:
        if self.coefficients is None or not operands.varies(value):
            return value
        values = dict(zip(self.ledger.task.unknowns, self.coefficients, strict=True))
        return operands.mapped(lambda entry: entry.substituted(values), value)

    def _loss(self) -> Polynomial:
        task, known = self.ledger.task, self.known
        beta = self.coefficients or known.variables
        if beta is known.coefficients:  # from the residuals, which the student may have stated
            squares = self.value_of(RSS)[0][0]
            beta = [Polynomial.of(each[CONSTANT]) for each in beta]
        else:
            squares = known.squared_error if beta is known.variables else known.squared_error_of(beta)
        return squares + dot([each * each for each in beta], task.normal.penalties)

    def own_version(self, node: Node, value: Operand) -> Operand:
        ledger = self.ledger
        if (
            not (ledger.quantities or ledger.columns or ledger.totals)
            or operands.varies(value)
            or tree.has_vector(node)
        ):
            return value
        rows = numbers_in(value)
        if self.by_points:
            own = None if is_single(value) else ledger.columns.get(true_key(entries_in(rows)))
            return value if own is None else column_of(own)
        is_squared_length = isinstance(node, Power) and isinstance(node.base, Call) and node.exponent == 2
        is_stated = RSS in ledger.quantities or RESIDUALS in ledger.quantities
        if is_squared_length and is_stated and operands.truly_equal(self.known.rows(RSS), rows):
            return operand_of(self.known.rows(RSS))
        is_determinant = isinstance(node, Call) and node.function in ("det", "abs")
        quantity = self.known.identified(rows, after_solving=False) if is_determinant or not is_single(rows) else None
        if quantity is None or quantity is SOLUTION or (is_determinant and quantity is not DETERMINANT):
            return value
        stated = self.known.rows(quantity)
        is_plain = all(each.is_true for each in entries_in(stated))
        return value if is_plain else operands.aligned(operand_of(stated), operands.shape_of(value))

    def rests_on_answer(self, node: Node) -> bool:
        """Whether the formula uses the coefficients, or something that is found from them."""
        if any(isinstance(part, Call) and part.function in (MODEL, "loss") for part in tree.walk(node)):
            return True
        for name in names_in(node):
            sense = self.sense_of(Name(name))
            sense = sense.whole if isinstance(sense, Piece) else sense
            if isinstance(sense, Coefficient | Loss) or (isinstance(sense, Computed) and SOLUTION in sense.rests_on):
                return True
            formula = sense.formula if isinstance(sense, Defined) and self.depth < _DEEPEST_DEFINITION else None
            if formula is not None and self.but(depth=self.depth + 1).rests_on_answer(formula):
                return True
        return False

    def column(self, node: Node) -> Operand:
        """The formula at each point."""
        value = self.but(by_points=True)(node)
        height = self.ledger.task.height
        value = value * height if is_single(value) else operands.aligned(value, (height, 1))
        if operands.shape_of(value) != (height, 1):
            raise CannotCheck(Obstacle.SIZES)
        return value

    def terms_at(self, arguments: Sequence[Node]) -> list[Operand]:
        """Each basis function at these inputs, which may be columns."""
        task = self.ledger.task
        assert task.fit
        values = list(map(self.but(tolerant=False, by_points=False).flexibly, arguments))
        if len(values) != len(task.inputs):
            raise CannotCheck(Obstacle.SIZES)
        at = self.but(
            bound=dict(zip(task.inputs, values, strict=True)),
            chosen={},
            tolerant=False,
            by_points=True,
            without_slips=False,
        )
        return [operands.entrywise(lambda term, _: term, at(term), values[0]) for term in task.fit.terms]


def _piece(whole: Operand, positions: tuple[int, ...]) -> Operand:
    entries = entries_in(whole) if 1 in operands.shape_of(whole) else None
    with suppress(IndexError):
        if min(positions) >= 0 and not is_single(whole) and not (entries and positions[1:]):
            if positions[1:]:
                return single(whole[positions[0]][positions[1]])
            return single(entries[positions[0]]) if entries else column_of(transpose(whole)[positions[0]])
    raise CannotCheck(Obstacle.SIZES)


def _total(scope: Scope, arguments: tuple[Node, ...]) -> Operand:
    value = scope.but(by_points=True)(tree.Brackets(arguments))
    if (is_single(value) and names_in(*arguments)) or 1 not in operands.shape_of(value):
        raise CannotCheck(Obstacle.SIZES)
    entries = entries_in(scope.column(arguments[0]) if is_single(value) else value)
    if operands.varies((tuple(entries),)):
        return single(sum(entries, Polynomial({})))
    return single(scope.known.plain_total([entry.number for entry in entries]))


def _mean(scope: Scope, arguments: tuple[Node, ...]) -> Operand:
    count = len(entries_in(scope.but(by_points=True)(tree.Brackets(arguments))))
    return single(_total(scope, arguments)[0][0] / fmpq(count))


def _model(scope: Scope, arguments: tuple[Node, ...]) -> Operand:
    beta = scope.coefficients or scope.known.variables
    terms = (
        operands.entrywise(Polynomial.__mul__, single(each), term)
        for each, term in zip(beta, scope.terms_at(arguments), strict=True)
    )
    total = next(terms)
    for term in terms:
        total = operands.matrix_sum(total, term)
    return total


def _basis(scope: Scope, arguments: tuple[Node, ...]) -> Operand:
    """φ at a point or, if the last argument gives its position, one of its terms."""
    *inputs, last = arguments
    if isinstance(last, tree.Words):
        return scope.terms_at(inputs)[int(last.text)]
    terms = scope.terms_at(arguments)
    return column_of(operands.only_entry(terms[k]) for k in scope.ledger.basis or range(len(terms)))


def _loss_at(scope: Scope, arguments: tuple[Node, ...]) -> Operand:
    """E(w), or E(1, 2) for the loss at those coefficients."""
    name, *inside = arguments
    values = entries_in(scope(tree.Brackets(tuple(inside))))
    is_own = scope.coefficients is None or all(_is_plain_coefficient(scope, each) for each in inside)
    if is_own or len(values) != scope.ledger.task.width:
        return scope(name)
    return scope.but(coefficients=values)(name)


def _is_plain_coefficient(scope: Scope, node: Node) -> bool:
    return isinstance(sense := scope.sense_of(node), Coefficient) and sense.update is None


def _gradient(scope: Scope, arguments: tuple[Node, ...]) -> Operand:
    """∇E or, with a second argument that names a coefficient, that partial derivative."""
    task, function = scope.ledger.task, ungrouped(arguments[0])
    at = scope
    if isinstance(function, Call) and function.function == "loss":  # ∇E(w⁽¹⁾)
        values = entries_in(scope(tree.Brackets(function.arguments[1:])))
        at = scope.but(coefficients=values) if scope.coefficients and len(values) == task.width else scope
        function = function.arguments[0]
    loss = _in_unknowns(scope, function)
    is_second = is_derivative(function)
    if loss.is_linear and not is_second:
        raise CannotCheck(Obstacle.NO_VALUE)
    names = list(task.unknowns)
    if arguments[1:]:
        variable = scope.symbolic()(arguments[1])
        names = [name for entry in entries_in(variable) for name in entry.monomials]
        if len(names) != len(entries_in(variable)):
            raise CannotCheck(Obstacle.UNKNOWN_NAME, names_in(arguments[1])[0])
    return at.value_of(Given(column_of(loss.derivative(name) for name in names)))


def _in_unknowns(scope: Scope, loss: Node) -> Polynomial:
    """The loss as a polynomial in the unknowns. It is kept, since judging one derivative asks for it many times."""
    symbolic = scope.symbolic().but(by_points=False)
    if scope.bound or not isinstance(loss, Name):
        return symbolic.scalar(loss)
    key = _in_unknowns, loss, *scope.chosen.items(), scope.tolerant, scope.without_slips, scope.open_names
    if key not in scope.ledger.memo:
        scope.ledger.memo[key] = symbolic.scalar(loss)
    found: Polynomial = scope.ledger.memo[key]
    return found


def _standard_error(scope: Scope, arguments: tuple[Node, ...]) -> Operand:
    """The last argument gives the position of the coefficient."""
    position = arguments[-1]
    assert isinstance(position, tree.Words)
    return (scope.value_of(STANDARD_ERRORS)[int(position.text)],)


_FUNCTIONS: dict[str, Callable[[Scope, tuple[Node, ...]], Operand]] = {
    "each": lambda scope, arguments: scope.column(arguments[0]),
    "SE": _standard_error,
    "sum": _total,
    "mean": _mean,
    MODEL: _model,
    BASIS: _basis,
    "loss": _loss_at,
    "gradient": _gradient,
    "derivative": _gradient,
}


def plain_scope(ledger: Ledger) -> Scope:
    """With the likeliest meaning of each name, and the student's own coefficients."""
    if Scope not in ledger.memo:
        ledger.memo[Scope] = Scope(ledger.figures, ledger=ledger, coefficients=student_values(ledger).coefficients)
    scope: Scope = ledger.memo[Scope]
    return scope
