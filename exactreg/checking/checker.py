"""Going through a student's statements in order, and sending each to the judge for its kind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from flint import fmpq

from exactreg import limits
from exactreg.algebra.matrices import transpose
from exactreg.arithmetic.evaluating import ball_of
from exactreg.checking.answers import Answers
from exactreg.checking.chains import Judged, entries_of, judge_chain, judge_link, typed_matrix
from exactreg.checking.diagnosing import Products
from exactreg.checking.eliminating import Eliminations
from exactreg.checking.expressions import Cells, Evaluator, NoInverse, Operand, as_cells, shape_of
from exactreg.checking.findings import Findings, Mistake
from exactreg.checking.functions import Basis
from exactreg.checking.linear import Linear
from exactreg.checking.measures import MEASURES, advanced, measure
from exactreg.checking.quantities import COEFFICIENTS, PINV, Quantities, X, Y
from exactreg.checking.task import BETA, Task
from exactreg.checking.values import is_nil
from exactreg.errors import InputError
from exactreg.maths import tree
from exactreg.maths.building import transposed
from exactreg.maths.tree import Brackets, Matrix, Name, Node, Power, Product, items_of, names_in, walk
from exactreg.reading.working import EXAMPLES, Block, Claim, Conclusion, Statement
from exactreg.regression.descent import Rule


class Checker:
    """`faults` collects the lines that parse but say nothing that can be checked."""

    def __init__(self, task: Task) -> None:
        self.task, self.findings = task, Findings()
        self.quantities = Quantities(task)
        self.answers = Answers(self.quantities, self.findings)
        self.eliminations = Eliminations(self.quantities, self.answers, self.findings)
        self.faults: dict[int, str] = {}
        self._unused: dict[str, int] = {}
        self._iterates: dict[int, list[Linear]] = {}

    def run(self, statements: Sequence[Statement]) -> Findings:
        for statement in statements:
            self.findings.last_line = statement.line
            try:
                self._statement(statement)
            except NoInverse:
                self.findings.record("inverse", [Mistake("no-inverse", "inverse", statement.line)])
            except ZeroDivisionError:
                self.faults[statement.line] = "This divides by zero."
            except InputError as error:
                form = (
                    "claim" if isinstance(statement, Claim) else "row" if isinstance(statement, Block) else "operation"
                )
                self.faults.setdefault(statement.line, f"{error}\n    {EXAMPLES[form]}")
        self.eliminations.flush()
        for name, line in self._unused.items():
            self.faults[line] = (
                f"'{name}' is no quantity of this problem, and no later line uses it.\n    {EXAMPLES['claim']}"
            )
        self.findings.mistakes.sort(key=lambda mistake: mistake.line or 0)
        return self.findings

    def _statement(self, statement: Statement) -> None:
        used = (
            statement.sides
            if isinstance(statement, Claim)
            else [getattr(statement, "matrix", getattr(statement, "formula", tree.ZERO))]
        )
        for name in names_in(*used) if self._unused else ():
            self._unused.pop(name, None)
        if isinstance(statement, Block):
            self.eliminations.matrix(statement.matrix)
        elif isinstance(statement, Claim):
            self.eliminations.flush()
            self._claim(replace(statement, sides=tuple(map(self.quantities.canonical, statement.sides))))
        elif isinstance(statement, Conclusion):
            self.answers.conclusion(statement)
        else:
            self.eliminations.operation(statement)

    def _claim(self, claim: Claim) -> None:
        first, last = claim.sides[0], claim.sides[-1]
        names = names_in(first)
        is_vector = not isinstance(last, fmpq) and any(
            isinstance(part, Matrix) or (isinstance(part, Brackets) and part.items[1:]) for part in walk(last)
        )
        if (update := self._update_number(first, is_vector)) is not None:
            self._iterate(claim, update)
        elif self._is_coefficients(first, last, is_vector):
            self._answer(claim)
        elif (system := self._as_system(claim)) is not None:
            self.eliminations.matrix(system)
        elif (arguments := self._arguments(first, "phi")) is not None:
            self._basis(claim, arguments)
        elif (arguments := self._function_arguments(first, is_vector)) is not None:
            self._function(claim) if set(names_in(*arguments)) & set(self.task.inputs) else self._prediction(
                claim, arguments
            )
        elif first in MEASURES and self.task.fit and not set(names) & {*self.task.unknowns, *self.task.problem.symbols}:
            stage, expected = measure(first, self.quantities, self.answers.coefficients())
            self.quantities.stated[Name("r") if first == tree.E else first] = self._chain(stage, claim, expected).cells
        elif first in (Name("t"), Name("b"), Name("y")) and names[0] not in self.task.unknowns:
            self._quantity(replace(claim, sides=(Y, *claim.sides[1:])))
        elif names[:1] == ["rank"]:
            self._chain(
                "elimination", claim, ((Linear.of(fmpq(self.task.width - len(self.answers.beliefs[0].free))),),)
            )
        elif X.text in names or "W" in names:
            self._quantity(claim)
        elif (
            isinstance(first, Name)
            and first.text not in self.task.unknowns
            and not set(names_in(last)) & {*self.task.unknowns, *self.answers.parameters}
        ):
            self._definition(claim, first.text)
        elif is_vector:
            self._chain("substitution", claim, as_cells(self._evaluator()(first)))
        else:
            self.answers.equation(claim)

    def _evaluator(self) -> Evaluator:
        values = self.answers.coefficients()
        return self.quantities.evaluate.with_names(
            {**dict(zip(self.task.unknowns, values, strict=True)), BETA: tuple(zip(values))}
        )

    def _chain(
        self,
        stage: str,
        claim: Claim,
        expected: Cells,
        evaluate: Evaluator | None = None,
        products: Callable[[int, int], Products] | None = None,
    ) -> Judged:
        judged = judge_chain(stage, claim.sides[1:], claim.lines[1:], expected, evaluate or self._evaluator(), products)
        self._record(stage, judged, claim.line)
        return judged

    def _record(self, stage: str, judged: Judged, line: int) -> None:
        self.findings.record(stage, judged.mistakes, judged.carried)
        if "chopped" in judged.outcomes:
            self.findings.remark("chopped", line)

    def _definition(self, claim: Claim, name: str) -> None:
        """A letter of the student's own, such as q = e⁻⁴."""
        evaluate = self.quantities.evaluate
        if name in self.quantities.defined:
            self._chain("model", claim, as_cells(self.quantities.defined[name]))
            return
        value: Operand = evaluate(claim.sides[1])
        for cell in (cell for row in as_cells(value) for cell in row):
            cell.number  # noqa: B018 - raises for an unknown name
        judged = judge_chain("model", claim.sides[2:], claim.lines[2:], as_cells(value), evaluate)
        if judged.mistakes:
            self._record("model", judged, claim.line)
        self.quantities.defined[name] = judged.cells[0][0] if isinstance(value, Linear) else judged.cells
        if not set(names_in(claim.sides[1])) & {X.text}:
            self._unused[name] = claim.line

    def _quantity(self, claim: Claim) -> None:
        quantities, name = self.quantities, claim.sides[0]
        stage, about_answer = quantities.stage_of(name), BETA in names_in(*claim.sides)
        if about_answer and all(not isinstance(part, Matrix | Brackets) for side in claim.sides for part in walk(side)):
            stage = "normal"
        evaluate = self._evaluator() if about_answer else quantities.evaluate
        expected = as_cells(evaluate(name))
        judged = judge_chain(stage, claim.sides[1:], claim.lines[1:], expected, evaluate, self._products(name))
        if len(judged.mistakes) > 1 or any(each.kind == "shape" for each in judged.mistakes):
            judged = self._recognised(claim, stage, judged, expected)
        self._record(stage, judged, claim.line)
        if stage == "pinv" and Y in walk(name):
            self.answers.latest = [row[0] for row in judged.cells]
        elif not about_answer:
            quantities.stated[
                PINV
                if stage == "pinv" and name != PINV and shape_of(expected) == shape_of(transpose(quantities.grid(X)))
                else name
            ] = judged.cells
            if isinstance(name, tree.Sum) and quantities.gram in name.terms:
                quantities.normal_name = name
            if stage != "inverse" or not isinstance(name, tree.Call):
                self.answers.restart()

    def _recognised(self, claim: Claim, stage: str, judged: Judged, expected: Cells) -> Judged:
        """One mistake for a whole matrix that is a known wrong one, or for a slip that symmetry shows twice."""
        name, evaluate = claim.sides[0], self.quantities.evaluate
        rivals = {
            X: ("transposed", transposed(X)),
            self.quantities.gram: ("outer-product", Product((X, transposed(X)))),
        }
        if name in rivals:
            kind, rival = rivals[name]
            other = judge_link(stage, claim.sides[-1], claim.lines[-1], as_cells(evaluate(rival)), evaluate)
            if not other.mistakes:
                carried = judged.cells if kind == "outer-product" else expected
                return Judged(carried, [replace(judged.mistakes[0], kind=kind, products=())])
        if stage in ("gram", "inverse"):
            places = {(each.row, each.column): each for each in judged.mistakes}
            judged.mistakes = [
                each
                for each in judged.mistakes
                if not (
                    each.row
                    and each.column
                    and each.row > each.column
                    and (twin := places.get((each.column, each.row)))
                    and twin.typed == each.typed
                )
            ]
        return judged

    def _products(self, name: Node) -> Callable[[int, int], Products] | None:
        if not isinstance(name, Product) or len(name.factors) != 2 or BETA in names_in(name):
            return None

        def products(i: int, j: int) -> Products:
            left, right = map(self.quantities.grid, name.factors)
            return tuple((a.written, row[j].written) for a, row in zip(left[i], right, strict=False))

        return products

    def _is_coefficients(self, first: Node, last: Node, is_vector: bool) -> bool:
        unknowns = self.task.unknowns
        matrix = typed_matrix(first)
        if first == COEFFICIENTS or (matrix and list(tree.children(matrix)) == list(map(Name, unknowns))):
            return True
        if first == Name("x") and "x" not in unknowns:
            return not self.task.inputs or is_vector
        if first == Name("b") and "b" not in unknowns and self.task.inputs:  # the targets, unless it is not
            cells = self.quantities.evaluate(last)
            return shape_of(as_cells(cells)) != (len(self.task.rows), 1) or bool(
                judge_link("", last, 0, as_cells(self.quantities.evaluate(Y)), self.quantities.evaluate).mistakes
                and self.task.width == len(self.task.rows)
            )
        return False

    def _as_system(self, claim: Claim) -> Matrix | None:
        """[3 9; 9 35] β = (10, 28) is an augmented matrix."""
        first = claim.sides[0]
        if not isinstance(first, Product) or len(first.factors) != 2 or len(claim.sides) != 2:
            return None
        matrix, vector = first.factors
        right = typed_matrix(claim.sides[1])
        if (
            not isinstance(matrix, Matrix)
            or right is None
            or not (vector == Name("b") or self._is_coefficients(vector, vector, True))
        ):
            return None
        if len(tree.children(right)) != len(matrix.rows):
            raise InputError("The right-hand side needs one entry for each row.")
        rows = tuple((*row, side) for row, side in zip(matrix.rows, tree.children(right), strict=True))
        return Matrix(rows, len(matrix.rows[0]), lines=matrix.lines)

    def _answer(self, claim: Claim) -> None:
        fit, shape = self.task.fit, (self.task.width, 1)
        evaluate = self.quantities.evaluate
        if fit and fit.schedule:
            optimum = tuple(zip(self.answers.truth.solution(self.answers.names)))
            if judge_link("answer", claim.sides[-1], claim.line, optimum, evaluate).mistakes:
                return self._iterate(claim, self._last_update)
        typed = [
            (side, line)
            for side, line in zip(claim.sides[1:], claim.lines[1:], strict=True)
            if not self._is_coefficients(side, side, True)
        ]
        if not typed:
            raise InputError("This states no value.")
        (side, line), *rest = typed
        entries = [entry for row in entries_of(side, line, evaluate, shape) for entry in row]
        matrix = typed_matrix(side)
        formula_only = X.text in names_in(side)
        complete, stages = self.findings.complete, dict(self.findings.stages)
        values = self.answers.vector(entries, "answer", matrix and Matrix(tuple(zip(tree.children(matrix)))))
        if formula_only and not rest:  # β = (XᵀX)⁻¹Xᵀy says how, but gives no answer
            self.findings.complete = complete
            self.findings.stages.update(
                {} if self.findings.stages["answer"] == "wrong" else {"answer": stages.get("answer", "missing")}
            )
        elif rest and any(value.names for value in values):
            for side, line in rest:
                self.answers.vector(
                    [entry for row in entries_of(side, line, evaluate, shape) for entry in row], "answer"
                )
        elif rest and len(entries) == len(values):
            sides, lines = zip(*rest, strict=True)
            judged = judge_chain("answer", sides, lines, tuple(zip(values)), evaluate)
            self._record("answer", judged, line)
            self.answers.latest = [row[0] for row in judged.cells]
        return None

    def _arguments(self, node: Node, function: str) -> tuple[Node, ...] | None:
        if isinstance(node, Power) and node.exponent == tree.TRANSPOSE:
            node = node.base
        if not self.task.inputs or not isinstance(node, Product) or node.factors[0] != Name(function):
            return None
        inside = (
            node.factors[1].base
            if isinstance(node.factors[1], Power) and node.factors[1].exponent == tree.TRANSPOSE
            else node.factors[1]
        )
        return items_of(inside if len(node.factors) == 2 else Product(node.factors[1:]))

    def _function_arguments(self, first: Node, is_vector: bool) -> tuple[Node, ...] | None:
        for name in ("f", "y", "t", "yhat"):
            if first == Name(name) and self.task.inputs and not is_vector:
                return tuple(map(Name, self.task.inputs))
            if (arguments := self._arguments(first, name)) is not None:
                return arguments
        return None

    @cached_property
    def _sampled(self) -> Basis:
        return Basis(self.task, self.quantities.evaluate)

    def _point(self, arguments: Sequence[Node]) -> dict[str, Linear]:
        if len(arguments) != len(self.task.inputs):
            raise InputError(f"Give one value for each input ({', '.join(self.task.inputs)}).")
        return {
            name: Linear.of(self._sampled.evaluate.scalar(node).number)
            for name, node in zip(self.task.inputs, arguments, strict=True)
        }

    def _basis(self, claim: Claim, arguments: Sequence[Node]) -> None:
        if not set(names_in(*arguments)) & set(self.task.inputs):
            self._chain(
                "design", claim, tuple((Linear.of(value),) for value in self._sampled.terms_at(self._point(arguments)))
            )
            return
        matrix = typed_matrix(claim.sides[-1])
        terms = tree.children(matrix) if matrix else claim.sides[-1:]
        mistakes = []
        if len(terms) != self.task.width:
            mistakes.append(Mistake("shape", "model", claim.line, detail=((len(terms), 1), (self.task.width, 1))))
        else:
            mistakes += [
                Mistake("term", "model", claim.line, k + 1, 1, typed=term, detail=k)
                for k, term in enumerate(terms)
                if k not in self.terms_equal_to(term)
            ]
        self.findings.record("model", mistakes)

    def terms_equal_to(self, node: Node) -> list[int]:
        samples = [
            (self._sampled.evaluate.with_names(point).scalar(node).number, terms)
            for point, terms in self._sampled.samples
        ]
        return [k for k in range(self.task.width) if all(is_nil(value.shadow - terms[k]) for value, terms in samples)]

    def _function(self, claim: Claim) -> None:
        for side, line in zip(claim.sides[1:], claim.lines[1:], strict=True):
            if {"phi", BETA} & set(names_in(side)):
                self.findings.note("model", "right")  # f(x) = φ(x)ᵀβ
                continue
            entries = self._sampled.entries(side, line)
            if entries is None:
                self.findings.record("function", [Mistake("not-in-model", "function", line, typed=side)])
            elif all(entry.value.names == [name] for entry, name in zip(entries, self.task.unknowns, strict=True)):
                self.findings.note("model", "right")
            else:
                self.answers.vector(entries, "function")

    def _prediction(self, claim: Claim, arguments: Sequence[Node]) -> None:
        terms = self._sampled.terms_at(self._point(arguments))
        expected = sum(
            (value * term for value, term in zip(self.answers.coefficients(), terms, strict=True)), Linear({})
        )
        self._chain("predictions", claim, ((expected,),))

    def _update_number(self, first: Node, is_vector: bool) -> int | None:
        """k, if the left side is the iterate w^(k)."""
        descends = bool(self.task.fit and self.task.fit.schedule)
        if isinstance(first, Power) and first.base == COEFFICIENTS and isinstance(first.exponent, fmpq):
            if not descends:
                raise InputError("An iterate can be checked only with --method lms or gradient, and --rate.")
            return int(first.exponent.p)
        if descends and is_vector and isinstance(first, Name) and first.text.startswith("beta_"):
            return int(first.text[5:])
        return None

    @cached_property
    def _rule(self) -> Rule:
        assert self.task.fit and self.task.fit.schedule
        return Rule(self.task.normal, ball_of(self.task.fit.schedule.rate))

    @property
    def _last_update(self) -> int:
        assert self.task.fit and self.task.fit.schedule
        return self.task.fit.schedule.epochs * self._rule.per_epoch

    def _iterate(self, claim: Claim, update: int) -> None:
        assert self.task.fit and self.task.fit.schedule
        known = self._iterates
        known.setdefault(0, [Linear.of(ball_of(value)) for value in self.task.fit.schedule.start])
        done = max(number for number in known if number <= update)
        limits.CHECKED_UPDATES.check(update - done)
        expected = advanced(self._rule, [each.number for each in known[done]], done, update)
        earlier = self.quantities.evaluate

        def named(node: Node) -> Operand | None:
            if (
                isinstance(node, Power)
                and node.base == COEFFICIENTS
                and isinstance(node.exponent, fmpq)
                and int(node.exponent.p) in known
            ):
                return tuple(zip(known[int(node.exponent.p)]))
            return earlier.known(node)

        judged = self._chain("iterates", claim, tuple((Linear.of(value),) for value in expected), Evaluator(named))
        known[update] = self.answers.latest = [row[0] for row in judged.cells]
        if update == self._last_update:
            self.findings.complete = True
            self.findings.note("answer", "wrong" if judged.mistakes else "carried" if judged.carried else "right")
