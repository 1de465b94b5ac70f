"""The parts that set a fit up: the data, the model, Φ, the products and the normal equations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flint import fmpq

from exactreg.algebra.orthogonal import weighted
from exactreg.arithmetic.scalars import Scalar
from exactreg.document import Block, Equations, Inline, Line, Paragraph, Table, display, line, say
from exactreg.explaining.conditions import explain_parameters
from exactreg.explaining.figures import LARGEST_MATRIX, elided, shown_indices
from exactreg.explaining.notation import ERROR, WEIGHTS, Notation, target_column
from exactreg.explaining.systems import CERTIFIED, explain_equations
from exactreg.explaining.words import agreeing, counted, numbered
from exactreg.maths.building import applied, related, times, total, transposed
from exactreg.maths.tree import DOTS, VERTICAL_DOTS, Brackets, Glyph, Indexed, Name, Node, Product, Row, Words
from exactreg.regression.problem import TARGET, Data

_OMISSIONS = {
    "above": ("stands above the table, and is not data", "stand above the table, and are not data"),
    "header": ("is a comment that was read as the header", ""),
    "units": ("was read as the units", "were read as the units"),
    "comment": ("is a comment, so its numbers are not used", "are comments, so their numbers are not used"),
    "remark": ("has a remark after its last column", "have remarks after their last columns"),
    "incomplete": ("is incomplete, and was left out", "are incomplete, and were left out"),
}
_LARGEST_PRODUCT_SHOWN = 6


def omission_sentences(data: Data) -> list[str]:
    noun = "Row" if data.source in (None, "the table") else "Line"
    return [
        f"{numbered(noun, each.lines)} {agreeing(len(each.lines), *_OMISSIONS[each.kind])}." for each in data.omissions
    ]


def explain_source(data: Data, inputs: Sequence[Node], target: Node, formula: Node) -> Line:
    """How many points there are, and which columns of the file they came from."""
    parts: Line = (f"There {agreeing(len(data), 'is', 'are')} {counted(len(data), 'point')}",)
    if data.source:
        names = [*inputs, target if formula == target else Name(TARGET)]
        headings = [data.headings[name] for name in (*data.inputs, TARGET)]
        parts += (f", from {data.source}: ",)
        for position, (name, heading) in enumerate(zip(names, headings, strict=True)):
            opening = "" if not position else " and " if position == len(names) - 1 else ", "
            parts += (
                opening,
                name,
                f" is {heading}" if heading.startswith("column ") else f" is the column “{heading}”",
            )
    parts += (".",)
    if formula != target:
        parts += line(" The target is {}.", related(target, "=", formula))
    return (*parts, *(f" {sentence}" for sentence in omission_sentences(data)))


def data_table(notation: Notation) -> Table:
    """The points: across the page while they are few, as a textbook sets them."""
    problem = notation.problem
    columns: list[tuple[Inline, Node]] = [
        *zip(notation.inputs, map(Name, problem.data.inputs), strict=True),
        (notation.target, problem.data.target),
    ]
    if problem.weights is not None:
        columns.append(("weight", problem.weights))
    rows = [
        (VERTICAL_DOTS,) * (len(columns) + 1)
        if index is None
        else (fmpq(index + 1), *(notation.as_given(node, index) for _, node in columns))
        for index in notation.points
    ]
    header = (Name("n"), *(name for name, _ in columns))
    if len(problem.data) <= 8:
        first, *rest = zip(header, *rows, strict=True)
        return Table(first, tuple(rest))
    return Table(header, tuple(rows))


def explain_data(notation: Notation) -> Iterator[Block]:
    problem = notation.problem
    if problem.unknowns:
        yield say(
            f"Find the least-squares solution of {counted(len(problem.data), 'equation')} in "
            f"{counted(len(problem.unknowns), 'unknown')}."
        )
        columns = [problem.data.columns[name] for name in (*problem.data.inputs, TARGET)]
        yield explain_equations(list(zip(*columns, strict=True)), notation.unknowns, notation.figures)
    else:
        yield Paragraph(explain_source(problem.data, notation.inputs, notation.target, target_column(notation)))
        yield data_table(notation)
    yield from explain_parameters(problem.symbols, notation.normal.conditions)


def model_formula(notation: Notation) -> Node:
    terms = [times(*pair) for pair in zip(notation.unknowns, notation.terms, strict=True)]
    return related(
        notation.function,
        "=",
        total([DOTS if k is None else terms[k] for k in shown_indices(len(terms), LARGEST_MATRIX)]),
    )


def explain_model(notation: Notation) -> Iterator[Block]:
    basis = notation.basis_at(*notation.inputs)
    terms = Brackets(
        tuple(DOTS if k is None else notation.terms[k] for k in shown_indices(len(notation.terms), LARGEST_MATRIX))
    )
    yield say(
        "The model is linear in its coefficients, {}, where {} lists the basis functions.",
        related(notation.function, "=", times(transposed(basis), notation.beta)),
        basis,
    )
    yield display(model_formula(notation), related(basis, "=", transposed(terms)))


def explain_design(notation: Notation) -> Iterator[Block]:
    problem, design, figures = notation.problem, notation.normal.design, notation.figures
    if problem.unknowns:
        yield say(
            "In matrix form the equations are {}.", related(times(notation.design, Name("x")), "=", notation.target)
        )
    else:
        point = Name(f"{notation.letters.input}_n")
        yield say(
            "Row {} of {} is {}, the basis functions at point {}. The vector {} holds the targets.",
            Name("n"),
            notation.design,
            transposed(notation.basis_at(point)),
            Name("n"),
            notation.target,
        )
    count, width = len(design), len(problem.terms)
    targets = elided(count, 1, lambda i, _: notation.given_target(i), most_rows=notation.most_points)
    given = elided(count, width, lambda i, j: notation.as_given(problem.terms[j], i), most_rows=notation.most_points)
    sides: list[Node] = [given]
    if figures.letters or figures.in_decimals:
        sides.append(notation.by_points(design.columns))
    yield from figures.definitions()
    matrix, vector = figures.equation(notation.design, *sides), figures.equation(notation.target, targets)
    yield display(side_by_side(matrix, vector))
    if design.weights is not None:
        scaled = (
            " Scaling a row by a factor weights its squared residual by that factor's square."
            if problem.row_scaled
            else ""
        )
        weights = Brackets(
            tuple(DOTS if index is None else figures(design.weights[index]) for index in notation.points)
        )
        yield say(f"The weights form the diagonal matrix {{}}.{scaled}", WEIGHTS)
        yield display(figures.equation(WEIGHTS, Row((Words("diag"), weights))))
        if notation.that_count:
            yield say(
                "A point of weight 0 takes no part in the fit. "
                "What follows about {}, its rank included, is about its other rows.",
                notation.design,
            )
    if not design.exact:
        yield say(CERTIFIED)
    elif not figures.in_decimals and figures.for_all(notation.normal.start).in_decimals:
        yield say(
            "From here on, exact values that are too long to read are shown rounded. The arithmetic itself stays exact."
        )


def side_by_side(*formulas: Node) -> Node:
    return Row(tuple(part for formula in formulas for part in (formula, Glyph(",  ")))[:-1])


def _written_sum(notation: Notation, left: Sequence[Scalar], right: Sequence[Scalar]) -> Node:
    figures, design = notation.figures, notation.normal.design

    def term(index: int) -> Node:
        weight = [] if design.weights is None else [figures(design.weights[index])]
        return Product((*weight, figures(left[index]), figures(right[index])))

    return total([DOTS if index is None else term(index) for index in shown_indices(len(design), 10)])


def _factors(notation: Notation, right: Sequence[Sequence[Scalar]]) -> list[Node]:
    """The product written out, if it is small enough to take in."""
    design = notation.normal.design
    if max(len(design), len(design.columns)) > _LARGEST_PRODUCT_SHOWN or not design.exact:
        return []
    counted_columns = [weighted(column, design.weights) for column in right]
    return [times(notation.by_points(design.columns, across=True), notation.by_points(counted_columns))]


def _subscripted(node: Node, *indices: int) -> Node:
    return Indexed(Brackets((node,)), ",".join(str(index + 1) for index in indices))


def explain_gram(notation: Notation) -> Iterator[Block]:
    normal, figures = notation.normal, notation.figures
    columns = normal.design.columns
    kind = "dot product" if normal.design.weights is None else "weighted dot product"
    yield say(
        f"Each entry of {{}} is the {kind} of two columns of {{}}, so it is symmetric.", notation.gram, notation.design
    )
    if notation.style.detail == "full" and len(columns) <= LARGEST_MATRIX:
        pairs = [(i, j) for i in range(len(columns)) for j in range(i, len(columns))]
        yield Equations(
            tuple(
                figures.equation(
                    _subscripted(notation.gram, i, j),
                    _written_sum(notation, columns[i], columns[j]),
                    figures(normal.gram[i][j]),
                )
                for i, j in pairs
            )
        )
    yield display(figures.equation(notation.gram, *_factors(notation, columns), notation.square(normal.gram)))


def explain_moment(notation: Notation) -> Iterator[Block]:
    normal, figures = notation.normal, notation.figures
    design = normal.design
    kind = "dot product" if design.weights is None else "weighted dot product"
    yield say(
        f"Each entry of {{}} is the {kind} of a column of {{}} with {{}}.",
        notation.moment,
        notation.design,
        notation.target,
    )
    if notation.style.detail == "full" and len(design.columns) <= LARGEST_MATRIX:
        sums = (_written_sum(notation, column, design.target) for column in design.columns)
        yield Equations(
            tuple(
                figures.equation(_subscripted(notation.moment, i), each, figures(normal.moment[i]))
                for i, each in enumerate(sums)
            )
        )
    yield display(
        figures.equation(notation.moment, *_factors(notation, [design.target]), notation.vector(normal.moment))
    )


def explain_objective(
    notation: Notation, opening: str = "We look for the coefficients that minimise"
) -> Iterator[Block]:
    problem = notation.problem
    yield say(opening)
    yield display(related(applied(ERROR, notation.beta), "=", notation.objective))
    if problem.has_ridge and problem.ridge_multiple > 1:
        yield say(
            f"The penalty stands outside the mean, so it weighs {problem.ridge_multiple} times as much as the "
            "same ridge does in a direct method."
        )
    if problem.free_intercept and problem.has_ridge:
        assert problem.intercept is not None
        yield say(
            "Here {} is the identity with a 0 in the place of {}, so the constant term is not penalised.",
            Name("D"),
            notation.unknowns[problem.intercept],
        )


def explain_ridge(notation: Notation) -> Iterator[Block]:
    yield say("First add the ridge to the diagonal.")
    yield display(notation.figures.equation(notation.matrix, notation.square(notation.normal.matrix)))


def normal_formula(notation: Notation) -> Node:
    return related(times(notation.matrix, notation.beta), "=", notation.moment)


def explain_normal(notation: Notation) -> Iterator[Block]:
    normal = notation.normal
    if not notation.style.derive:
        yield from explain_objective(notation)
    yield say(
        ("The minimisers" if notation.style.derive else "They") + " are the solutions of the normal equations, {}:",
        normal_formula(notation),
    )
    unknowns = elided(len(notation.unknowns), 1, lambda i, _: notation.unknowns[i])
    yield display(
        notation.figures.equation(times(notation.square(normal.matrix), unknowns), notation.vector(normal.moment))
    )
