"""Everything that the working for a problem may hold: its quantities, and what is found on the way to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import tee

from flint import fmpq

from exactreg.algebra.matrices import augmented, identity, multiply, transpose
from exactreg.arithmetic.scalars import Scalar, dot
from exactreg.checking.ledger import Ledger
from exactreg.checking.names import conventions
from exactreg.checking.names.meanings import Defined, Piece, losses, meanings_of
from exactreg.checking.names.scope import OUR_NAMES, plain_scope
from exactreg.checking.names.student_values import student_values
from exactreg.checking.names.triangular_factors import triangular_factors
from exactreg.checking.numbers.beliefs import leading
from exactreg.checking.numbers.number_line import NumberLine
from exactreg.checking.numbers.operands import (
    Operand,
    Singular,
    cofactors_of,
    column_of,
    determinant_of,
    entries_in,
    inverse_of,
    mapped,
    operand_of,
    shape_of,
    single,
    varies,
    with_right_side_in,
)
from exactreg.checking.numbers.polynomials import CONSTANT, Polynomial
from exactreg.checking.numbers.values import ValueRows
from exactreg.checking.remarks import CannotCheck
from exactreg.maths.tree import Call, Name, Node, names_in
from exactreg.quantities.declaring import Computed, Freedom, NotDefined
from exactreg.quantities.equations import DESIGN, GRAM, MATRIX, MOMENT
from exactreg.quantities.goodness import RSS
from exactreg.quantities.inference import allows_inference
from exactreg.regression.distributions import f_critical
from exactreg.regression.statistics import Statistics
from exactreg.structs import Struct

_COLUMNS = (
    "x|y|x^2|x*y|y^2|x - xbar|y - ybar|(x - xbar)^2|(y - ybar)^2|(x - xbar)*(y - ybar)|"
    "yhat|r|-r|r^2|abs(r)|(yhat - ybar)^2|x^3|x^4|x^2*y|x*r|-x*r"
)
_FIGURES = "Sxx|Sxy|Syy|s_x|s_y|s_x^2|s_y^2"
_COMBINED = "sum(x)^2|sum(x)*sum(y)|n*sum(x*y)|n*sum(x^2)|sum(x)^2/n|sum(x)*sum(y)/n|xbar^2|xbar*ybar|RSS/Syy|n - 2"
_LARGEST_FOR_MINORS = 4


class Candidate(Struct, frozen=True, dict=True):
    """Something that figures may be: a `quantity` itself, or a value that is some of the work on a `stage`."""

    value: Operand
    stage: str | None = None
    quantity: Computed | None = None
    is_entry: bool = False  # of some vector or matrix, of which there are so many that a figure may be one by chance

    @property
    def freedom(self) -> Freedom:
        """The signs that the student may choose. A column of Q or of R has one."""
        if self.quantity:
            return self.quantity.freedom
        return Freedom.SIGN if self.stage == "qr" else Freedom.NONE

    @cached_property
    def shape(self) -> tuple[int, int] | None:
        """None if it has unknowns in it, so that no figures are this."""
        return None if varies(self.value) else shape_of(self.value)

    @cached_property
    def entries(self) -> Sequence[Polynomial]:
        """Those that one number may quote."""
        return () if self.shape in (None, (1, 1)) else entries_in(self.value)[:400]

    @cached_property
    def line(self) -> NumberLine:
        return NumberLine(entry[CONSTANT] for entry in self.entries)


def typical_columns(ledger: Ledger) -> Iterator[Operand]:
    """The columns that a table of this problem may have."""
    scope = plain_scope(ledger)
    if ledger.task.inputs == ("x",):
        for formula in _COLUMNS.split("|"):
            with suppress(CannotCheck, ZeroDivisionError):
                yield scope.value_of(Defined(Call("each", (conventions.parsed(formula),)), own=False))
    with suppress(CannotCheck):
        yield from _input_columns(ledger) if ledger.task.inputs[1:] else ()
    yield from map(column_of, (*transpose(ledger.task.rows), *filter(None, [ledger.task.weights])))
    for start in (1, 0):
        yield column_of(map(fmpq, range(start, start + ledger.task.height)))


def _input_columns(ledger: Ledger) -> Iterator[Operand]:
    """Each input by the first name that the student may have for it, which for x1 is x₁."""
    letters = {own: letter for letter, own in reversed(list(ledger.task.lettering.inputs.items()))}
    return (plain_scope(ledger).column(Name(letters.get(name, name))) for name in ledger.task.inputs)


def candidates(ledger: Ledger) -> Iterator[Candidate]:
    """Everything that this problem's working may hold, the likeliest first. Each is worked out once for a ledger."""
    ledger.memo[Candidate], found = tee(ledger.memo.get(Candidate) or _candidates(ledger))
    with suppress(CannotCheck, NotDefined, Singular, ZeroDivisionError):
        yield from found


def _shared(make: Callable[[Ledger], Iterator[Candidate]], ledger: Ledger, *grounds: object) -> Iterator[Candidate]:
    """What `make` gives, which rests on these `grounds` alone. Most lines leave them as they were."""
    memo = ledger.task.memo
    kept, found = tee(memo[make][1] if make in memo and memo[make][0] == grounds else make(ledger))
    memo[make] = grounds, kept
    try:
        yield from found
    except Exception:
        memo.pop(make, None)  # the next ledger must meet the same error
        raise


def _candidates(ledger: Ledger) -> Iterator[Candidate]:
    known, task, scope = student_values(ledger), ledger.task, plain_scope(ledger)
    yield from _shared(_quantities, ledger, known)
    yield from (Candidate(value) for value in ledger.values.values() if not varies(value))
    yield from _shared(_of_the_system, ledger, known)
    if task.fit:
        yield from (
            Candidate(scope.value_of(loss), "rss") for loss in losses(task) if not varies(column_of(known.coefficients))
        )
        with suppress(CannotCheck):
            yield Candidate(single(known.root(known[RSS])))
        yield Candidate(single(task.normal.design.ridge))
        with suppress(Singular):  # for comparison with the ridge
            yield Candidate(operand_of(multiply(inverse_of(known.rows(GRAM)), known.rows(MOMENT))))
        yield from _shared(_of_the_data, ledger, known, *_meanings_in_use(ledger))
        if len(known.system) == task.width:  # the Hessian of the sum of squares
            yield Candidate(mapped(lambda entry: entry * fmpq(2), operand_of(known.rows(MATRIX))))
    if task.rule:
        yield Candidate(single(task.rule.rate))
        beta = [each.number for each in known.coefficients]
        exact = task.rule.gradient(beta, ledger.descent.current)
        gradient = [ledger.descent.gradient.get(k, entry) for k, entry in enumerate(exact)]
        for factor in (fmpq(1), task.rule.rate, -task.rule.rate):
            yield Candidate(column_of(entry * factor for entry in gradient), "iterates")
        yield from (Candidate(column_of(each)) for each in (known.iterate(0) or (), *ledger.descent.iterates.values()))
        optimum = [each[CONSTANT] for each in known.true_system.solution(known.variables)]
        offset = [a - b for a, b in zip(beta, optimum, strict=True)]
        yield from (Candidate(each) for each in (column_of(optimum), single(known.root(dot(offset, offset)))))
    if task.fit and allows_inference(task.fit):
        yield from (Candidate(single(each)) for each in _of_the_level(task.fit.level, task.truth))
    for triangle in triangular_factors(known.system):
        yield Candidate(operand_of(triangle))
        if triangle[0][1:]:  # the diagonal of U holds the pivots
            yield Candidate(column_of(row[k] for k, row in enumerate(triangle)))
    if latest := ledger.elimination.matrix:
        pivots = [row[start] for row in latest if (start := leading(row[:-1])) is not None]
        yield from (Candidate(column_of(each)) for each in (pivots, *latest, *transpose(latest)) if each)


def _quantities(ledger: Ledger) -> Iterator[Candidate]:
    """Each of the catalogue and, if it is a matrix, its transpose and its columns."""
    for quantity, rows in student_values(ledger).each_quantity():
        yield Candidate(operand_of(rows), quantity.part, quantity)
        if 1 not in shape_of(rows):
            yield Candidate(operand_of(transpose(rows)))
            yield from (
                Candidate(column_of(each), quantity.part if quantity.part == "qr" else None) for each in transpose(rows)
            )


def _of_the_system(ledger: Ledger) -> Iterator[Candidate]:
    known, task = student_values(ledger), ledger.task
    yield from (Candidate(single(fmpq(count))) for count in (task.height, task.width))
    yield from (Candidate(column_of(row)) for rows in (task.rows, known.rows(DESIGN)) for row in rows[:60])
    yield from (Candidate(operand_of(rows)) for rows in (known.system, task.rows, identity(task.width)))
    yield from _around_the_determinant(known.system, known.rows(MATRIX))


def _of_the_level(level: fmpq, truth: Statistics) -> Iterator[Scalar]:
    """What a test or an interval quotes: the level, the share in each tail, and the critical value of F."""
    yield from (level, 1 - level, (1 - level) / 2, (1 + level) / 2)
    if truth.model_freedom > 0 and truth.freedom > 0:
        yield f_critical(level, truth.model_freedom, truth.freedom)


def _around_the_determinant(system: ValueRows, matrix: ValueRows) -> Iterator[Candidate]:
    """What Cramer's rule and the adjugate need."""
    size = len(matrix)
    if size != len(matrix[0]) or not 1 < size <= _LARGEST_FOR_MINORS:
        return
    for column in range(size):
        replaced = with_right_side_in(system, column)
        yield Candidate(operand_of(replaced))
        yield Candidate(single(determinant_of(replaced)), "inverse")
    cofactors = cofactors_of(matrix)
    minors = [[-each if (i + j) % 2 else each for j, each in enumerate(row)] for i, row in enumerate(cofactors)]
    yield from (Candidate(operand_of(each)) for each in (minors, cofactors, transpose(cofactors)))
    yield Candidate(operand_of(multiply(transpose(cofactors), [row[-1:] for row in system])))


@cache
def _typical_figures() -> list[Node]:
    formulas = [each for name in _FIGURES.split("|") for each in conventions.conventional_formulas(name)]
    return [*formulas, *map(conventions.parsed, _COMBINED.split("|"))]


@cache
def _names_in_use() -> list[str]:
    return names_in(*_typical_figures(), *map(conventions.parsed, _COLUMNS.split("|")))


def _meanings_in_use(ledger: Ledger) -> Iterator[object]:
    """What the names in `_of_the_data` mean, such as x̄ and r. A formula of the student's never matches again."""
    names = [*ledger.task.inputs, *(name for name in _names_in_use() if name not in OUR_NAMES)]
    for name in names:
        for meaning in meanings_of(ledger, name)[:1]:
            yield name, meaning
            sense = meaning.sense
            while isinstance(sense, Piece):
                sense = sense.whole
            if isinstance(sense, Defined) and sense.own:
                yield object()
            elif isinstance(sense, Defined):
                names += [each for each in names_in(sense.formula) if each not in (*names, *OUR_NAMES)]


def _of_the_data(ledger: Ledger) -> Iterator[Candidate]:
    columns, scope = list(typical_columns(ledger)), plain_scope(ledger)
    known, count = scope.known, fmpq(ledger.task.height)
    if ledger.task.inputs:
        points = augmented(
            transpose([entries_in(column) for column in _input_columns(ledger)]),
            [Polynomial.of(row[-1]) for row in ledger.task.rows],
        )
        yield from (Candidate(each) for each in (points, transpose(points), *map(column_of, points[:60])))
        yield Candidate(column_of(sum(column, Polynomial({})) / count for column in transpose(points)))  # (x̄, ȳ)
    if writing := ledger.task.curve:  # the points as they were given, before any logarithm
        given = [ledger.values.get(name) for name in (*sorted(writing.inputs)[:1], *sorted(writing.targets)[:1])]
        xs, ys = (entries_in(own) if own else [row[k] for row in points] for k, own in enumerate(given))
        yield from map(Candidate, (tuple(zip(xs, ys, strict=True)), *map(column_of, zip(xs[:60], ys, strict=False))))
    for column in columns:
        yield Candidate(column)
        if not varies(column):
            total = known.plain_total([entry.number for entry in entries_in(column)])
            yield from (Candidate(single(each), "sums") for each in (total, total / count))
    if ledger.task.inputs == ("x",):
        for formula in _typical_figures():
            with suppress(CannotCheck, ZeroDivisionError):
                yield Candidate(scope.value_of(Defined(formula, own=False)))
