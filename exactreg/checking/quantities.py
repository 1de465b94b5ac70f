"""The named matrices of a fit, as the student believes them: as typed, or else as follows from what was typed."""

from __future__ import annotations

from functools import cached_property

from exactreg.algebra.matrices import beside, diagonal, identity, multiply, transpose
from exactreg.arithmetic.evaluating import ball_of
from exactreg.checking.expressions import (
    Cells,
    Evaluator,
    NoInverse,
    Operand,
    as_cells,
    cells_of,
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


def inverse_name(node: Node) -> Node:
    return Power(node, _MINUS_ONE)


class Quantities:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.stated: dict[Node, Cells] = {}
        self.defined: dict[str, Operand] = {name: Linear.of(value) for name, value in task.constants.items()}
        self.normal_name: Node | None = None
        self.evaluate = Evaluator(self._known)
        weights = () if task.weights is None else (Name(WEIGHTS),)
        self.gram: Node = Product((transposed(X), *weights, X))
        self.moment: Node = Product((transposed(X), *weights, Y))

    def canonical(self, node: Node) -> Node:
        """The formula with one spelling for each quantity, so that it can serve as a key."""
        node = ungrouped(node)
        if isinstance(node, tree.Matrix):
            return node
        rebuilt = tree.with_children(node, [self.canonical(part) for part in tree.children(node)])
        if isinstance(rebuilt, Product):
            flat = [
                part
                for factor in rebuilt.factors
                for part in (factor.factors if isinstance(factor, Product) else [factor])
            ]
            for index in range(1, len(flat)):
                if isinstance(flat[index], Name) and any(part == X for part in walk(flat[index - 1])):
                    flat[index] = self._vector(
                        flat[index], after_design=flat[index - 1] == X or flat[index - 1] == self.normal_name
                    )
                elif flat[index - 1] == Name(WEIGHTS):
                    flat[index] = self._vector(flat[index], after_design=False)
            return Product(tuple(flat))
        if isinstance(rebuilt, tree.Sum) and any(part == X for part in walk(rebuilt)):
            return tree.Sum(
                tuple(self._vector(term, False) if isinstance(term, Name) else term for term in rebuilt.terms)
            )
        return rebuilt

    def _vector(self, node: Node, after_design: bool) -> Node:
        """t, y and b are targets, and x the unknowns, where a matrix multiplies them. In Xb, b is the unknowns."""
        if not isinstance(node, Name) or node.text in self.task.unknowns or node.text in self.task.constants:
            return node
        if node.text == "x" or (node.text == "b" and after_design):
            return COEFFICIENTS
        return Y if node.text in ("t", "b") else node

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
        if (
            isinstance(node, tree.Matrix)
            or not isinstance(node, Product | Power | tree.Sum)
            or not any(part == X for part in walk(node))
        ):
            return None
        if node in self.stated:
            return self.stated[node]
        if node == PINV:
            return self._pinv()
        if isinstance(node, Product):
            return self._with_stated_factor(node.factors)
        return None

    def _with_stated_factor(self, factors: tuple[Node, ...]) -> Operand | None:
        """A product, using the student's own value for the longest part of it that they have stated."""
        for length in range(len(factors) - 1, 1, -1):
            for start in range(len(factors) - length + 1):
                if (part := Product(factors[start : start + length])) in self.stated:
                    return self.evaluate(
                        Product((*factors[:start], tree.Brackets((part,)), *factors[start + length :]))
                    )
        return None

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
        gram = self.grid(self.gram)
        penalties = self.task.normal.penalties
        return tuple((*row[:k], row[k] + penalties[k], *row[k + 1 :]) for k, row in enumerate(gram))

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
