"""The named matrices of a fit, as the student believes them: as typed, or else as follows from what was typed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from exactreg.algebra.matrices import beside, diagonal, identity, multiply, plus_diagonal, transpose
from exactreg.arithmetic.evaluating import ball_of
from exactreg.checking.expressions import (
    Cells,
    Evaluator,
    NoInverse,
    Operand,
    as_cells,
    cells_of,
    determinant_of,
    inverse_of,
    numbers_of,
)
from exactreg.checking.linear import Linear
from exactreg.checking.task import BETA, DESIGN, IDENTITY, TARGET, WEIGHTS, Task
from exactreg.checking.values import Grid, grid_of
from exactreg.maths import tree
from exactreg.maths.building import transposed
from exactreg.maths.tree import ONE, PLUS, Name, Node, Power, Product, ungrouped, walk
from exactreg.regression.fitting import minimise
from exactreg.regression.routes import by_pseudoinverse

X, Y, COEFFICIENTS = Name(DESIGN), Name(TARGET), Name(BETA)
PINV = Power(X, PLUS)
_MINUS_ONE = tree.Neg(ONE)
_NEVER_RENAMED = (DESIGN, BETA, "x", "y", "t", "r", "yhat", "E", "RSS", "MSE", "RMSE", "rank")


def inverse_name(node: Node) -> Node:
    return Power(node, _MINUS_ONE)


class Quantities:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.stated: dict[Node, Cells] = {}
        self.defined: dict[str, Operand] = {name: Linear.of(value) for name, value in task.constants.items()}
        self.normal_name: Node | None = None
        self._aliases: dict[str, Node] = {"A": X}
        self.evaluate = Evaluator(self._known)
        weights = () if task.weights is None else (Name(WEIGHTS),)
        self.gram: Node = Product((transposed(X), *weights, X))
        self.moment: Node = Product((transposed(X), *weights, Y))
        self._aliases["default"] = self.gram if task.fit else X  # what a bare `det` is taken of

    def canonical_sides(self, sides: Sequence[Node]) -> tuple[Node, ...]:
        """The sides of a claim with one spelling for each quantity. In A = XᵀX = …, A is taken as a name for XᵀX."""
        first, second = ungrouped(sides[0]), self.canonical(sides[1])
        if isinstance(first, Name) and first.text not in _NEVER_RENAMED and first.text not in self.task.unknowns:
            is_moment = first.text == "b" and second == self.moment
            if (
                X in walk(second)
                and not any(isinstance(part, tree.Matrix) for part in walk(second))
                and (first.text != "b" or is_moment)
            ):
                self._aliases[first.text] = second
                return tuple(map(self.canonical, sides[1:]))
        found = [self.canonical(side, expand=bool(index)) for index, side in enumerate(sides)]
        if any(X in walk(side) for side in found):
            return (found[0], *(self._vector(side, False) if side != Name("x") else side for side in found[1:]))
        if not any(map(tree.has_vector, found)):
            return tuple(tree.renamed(side, self.task.nicknames) for side in found)
        return tuple(found)

    def canonical(self, node: Node, expand: bool = True) -> Node:
        """The formula with one spelling for each quantity, so that it can serve as a key."""
        node = ungrouped(node)
        if isinstance(node, Name):
            return self._aliases.get(node.text, node) if node.text not in self.task.unknowns else node
        if isinstance(node, tree.Matrix):
            named = any(isinstance(part, Name) and part.text in (DESIGN, *self._aliases) for part in walk(node))
            return replace(node, rows=tuple(tuple(map(self.canonical, row)) for row in node.rows)) if named else node
        match rebuilt := tree.with_children(node, [self.canonical(part) for part in tree.children(node)]):
            case tree.Call("inv", (inner,)):
                return inverse_name(inner)
            case tree.Call("pinv", (inner,)):
                return Power(inner, PLUS)
            case tree.Call("abs", (inner,)) if X in walk(inner):
                return tree.Call("det", (inner,))
            case tree.Brackets(items):  # among the entries of a vector, w is a parameter
                return tree.Brackets(
                    tuple(item if X in walk(item) else tree.renamed(item, {BETA: "w"}) for item in items)
                )
            case Product(factors):
                return self._product(factors, expand)
            case tree.Sum(terms) if X in walk(rebuilt):
                return tree.Sum(tuple(self._signed_vector(term) for term in terms))
        return rebuilt

    def _product(self, factors: Sequence[Node], expand: bool) -> Node:
        flat: list[Node] = []
        for factor in (part for each in factors for part in (each.factors if isinstance(each, Product) else [each])):
            before = flat[-1] if flat else ONE
            if expand and self.task.fit and isinstance(before, Name) and before.text in self.task.term_names:
                flat[-1] = self.task.fit.terms[self.task.term_names[before.text]]  # φ₁(x)
            elif (
                X in walk(before)
                or before == Name(WEIGHTS)
                or (isinstance(before, tree.Matrix) and factor in (Name("y"), Name("t")) and len(before.rows[0]) > 1)
            ):
                flat.append(self._vector(factor, after_design=before in (X, self.normal_name)))
            else:
                flat.append(factor)
        return Product(tuple(flat)) if flat[1:] else flat[0]

    def _signed_vector(self, term: Node) -> Node:
        return tree.Neg(self._vector(term.operand, False)) if isinstance(term, tree.Neg) else self._vector(term, False)

    def _vector(self, node: Node, after_design: bool) -> Node:
        """Beside a matrix, t, y and b are the targets and x is the unknowns. In Xb, b is the unknowns."""
        if not isinstance(node, Name) or node.text in self.task.constants:
            return node
        if node.text == "x" or (node.text == "b" and after_design):
            return COEFFICIENTS
        return Y if node.text in ("t", "b", "y") else node

    def grid(self, node: Node) -> Grid:
        return numbers_of(as_cells(self.evaluate(node)))

    def _known(self, node: Node) -> Operand | None:
        if isinstance(node, Name):
            if node.text in self.defined:
                return self.defined[node.text]
            if node.text in self.task.unknowns:
                return None
            if node.text in self.task.letters:
                return Linear.of(ball_of(self.task.letters[node.text]))
            return self.stated.get(node) or self._given.get(node.text)
        if not isinstance(node, Product | Power | tree.Sum | tree.Call) or X not in walk(node):
            return None
        if node in self.stated:
            return self.stated[node]
        if (
            isinstance(node, Power)
            and node.exponent == _MINUS_ONE
            and (own := self.stated.get(tree.Call("det", (node.base,))))
        ):
            grid = self.grid(node.base)  # the adjugate over the student's own determinant
            factor = Linear.of(determinant_of(grid)) / own[0][0]
            return tuple(tuple(factor * value for value in row) for row in inverse_of(grid))
        return self._pinv() if node == PINV else None

    @cached_property
    def _given(self) -> dict[str, Cells]:
        task = self.task
        matrices = {
            DESIGN: [row[:-1] for row in task.rows],
            TARGET: [row[-1:] for row in task.rows],
            IDENTITY: identity(task.width),
        }
        given = {name: cells_of(grid_of(rows)) for name, rows in matrices.items()}
        if task.weights is not None:
            given[WEIGHTS] = cells_of(grid_of(diagonal(task.weights)))
        return given | {BETA: tuple((Linear.name(name),) for name in task.unknowns)}

    @property
    def normal_matrix(self) -> Grid:
        if self.normal_name is not None:
            return self.grid(self.normal_name)
        return plus_diagonal(self.grid(self.gram), self.task.normal.penalties)

    @property
    def direct_system(self) -> Grid:
        return beside(self.grid(X), self.grid(Y))

    @property
    def system(self) -> Grid:
        """The system whose solutions are the answer."""
        return beside(self.normal_matrix, self.grid(self.moment)) if self.task.fit else self.direct_system

    @property
    def inverse_name(self) -> Node:
        return inverse_name((self.normal_name or self.gram) if self.task.fit else X)

    def _pinv(self) -> Cells:
        try:
            stated = self.stated.get(self.inverse_name)
            inverse = numbers_of(stated) if stated else inverse_of(self.normal_matrix)
        except NoInverse:
            return cells_of(grid_of(by_pseudoinverse(minimise(self.task.normal)).rows))
        counted = self.grid(X) if self.task.weights is None else self.grid(Product((Name(WEIGHTS), X)))
        return cells_of(multiply(inverse, transpose(counted)))

    def other_answers(self) -> list[Grid]:
        """The coefficients by way of each inverse that the student has stated."""
        routes = [(self.inverse_name, self.moment if self.task.fit else Y), (inverse_name(X), Y), (PINV, Y)]
        return [self.grid(Product(route)) for route in routes if route[0] in self.stated]

    def stage_of(self, name: Node) -> str:
        parts = list(walk(name))
        if COEFFICIENTS in parts:
            return "residuals"
        if name == PINV or (
            isinstance(name, Product)
            and any(isinstance(part, Power) and part.exponent == _MINUS_ONE for part in name.factors)
        ):
            return "pinv"
        if isinstance(name, tree.Call) or (isinstance(name, Power) and name.exponent == _MINUS_ONE):
            return "inverse"
        if not isinstance(name, Product | tree.Sum):
            return "design"
        return "moment" if Y in parts else "gram"
