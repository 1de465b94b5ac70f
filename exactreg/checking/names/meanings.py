"""The things that one name may stand for at this point of the working, the likeliest first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TypeAlias

from flint import fmpq

from exactreg.algebra.matrices import diagonal, identity, transpose
from exactreg.arithmetic.evaluating import ball_of, parameters_of
from exactreg.checking.ledger import Ledger
from exactreg.checking.names import conventions
from exactreg.checking.names.conventions import spelling_of, unhatted
from exactreg.checking.names.inference.labels import values_in_formulas
from exactreg.checking.names.student_values import student_values
from exactreg.checking.names.triangular_factors import triangular_factors
from exactreg.checking.numbers.beliefs import rank_of
from exactreg.checking.numbers.evaluating import scalar_function
from exactreg.checking.numbers.operands import (
    CANNOT_EVALUATE,
    Operand,
    column_of,
    determinant_of,
    minor_of,
    operand_of,
    single,
    with_right_side_in,
)
from exactreg.checking.numbers.values import Value, is_nil, key_of, track
from exactreg.checking.task import Task
from exactreg.maths.tree import ONE, Call, Name, Node
from exactreg.patterns import regex
from exactreg.quantities.catalogue import everything_computed
from exactreg.quantities.declaring import Computed, NotDefined
from exactreg.quantities.equations import DESIGN, GRAM, MOMENT, TARGETS
from exactreg.quantities.goodness import FITTED, RESIDUALS
from exactreg.structs import Struct, replace


class Given(Struct, frozen=True):
    """A value that the problem gives, or that the student has given to a letter of their `own`."""

    value: Operand
    own: bool = False


class Defined(Struct, frozen=True):
    """A formula in other names. One that is not the student's `own` is in ours, such as x, y and n."""

    formula: Node
    own: bool = True


class Coefficient(Struct, frozen=True):
    """One coefficient or, without a `position`, all of them. With `update`, as they are after so many of a descent.

    `without` is the position of one that is left out, as the bias is from the w of wᵀx + b.
    """

    position: int | None = None
    update: int | None = None
    without: int | None = None

    def positions(self, width: int) -> list[int]:
        return [k for k in range(width) if k != self.without] if self.position is None else [self.position]


class Loss(Struct, frozen=True):
    """The sum of the squared residuals, and any penalty, times a `scale` such as ½."""

    scale: fmpq


class Piece(Struct, frozen=True):
    """An entry of a vector, a column of a matrix, or with two `positions` an entry of a matrix. They count from 0."""

    whole: Sense
    positions: tuple[int, ...]


Sense: TypeAlias = Computed | Given | Defined | Coefficient | Loss | Piece


class Meaning(Struct, frozen=True):
    """Only under a meaning that is `sure` can a wrong value be the student's mistake."""

    sense: Sense
    sure: bool


_LONGEST_UNIT_VECTOR = 12
# Physicists' names for the entries of a weighted line's normal equations.
_WEIGHTED_SUMS = {
    **{name: Piece(GRAM, place) for name, place in (("S", (0, 0)), ("Sx", (0, 1)), ("Sxx", (1, 1)))},
    **{name: Piece(MOMENT, (row,)) for row, name in enumerate(("Sy", "Sxy"))},
}
_SPREAD = regex(r"(S[SPC]_?(?=\w)|sigma_|[Ss]_?)([A-Za-z]{1,2})((?:\^2)?)")
_PER_POINT = regex(r"(.+)_[ijkn]")
_NUMBERED = regex(r"([^_]+)_([0-9]{1,3}|[0-9],[0-9])")
_ITERATE = regex(r"(.+)\^\(([0-9]+)\)")
_LABELLED = regex(r"([^_]+)_[A-Za-z]{2,}")


def meanings_of(ledger: Ledger, name: str) -> list[Meaning]:
    found: dict[str, list[Meaning]] = ledger.memo.setdefault(Meaning, {})
    if name not in found:
        found[name] = list(_meanings(ledger, name))
    return found[name]


def _meanings(ledger: Ledger, name: str) -> Iterator[Meaning]:
    task = ledger.task
    if name in task.parameters:
        yield Meaning(Given(single(task.parameters[name])), True)
        return
    if name in task.lettering.coded:
        yield Meaning(Defined(task.lettering.coded[name]), True)
        return
    stem, _, count = name.partition("_")
    if (
        task.rule and count.isdecimal() and len(count) < 4 and stem in task.lettering.coefficients
    ):  # a₂, after two steps
        yield Meaning(Coefficient(task.lettering.coefficients[stem], int(count)), True)
    position = coefficient_position(task, name)
    is_coefficient = position is not None and name not in task.lettering.likely
    if name in ledger.values and (not is_coefficient or len(ledger.values[name]) * len(ledger.values[name][0]) > 1):
        yield Meaning(Given(ledger.values[name], own=True), True)
    if name in ledger.aliases:
        yield Meaning(ledger.aliases[name], True)
    if is_coefficient:
        yield Meaning(Coefficient(position), True)
    if name in ledger.formulas:
        yield Meaning(Defined(ledger.formulas[name]), True)
    if name in ledger.answer.parameters:
        yield Meaning(Given(single(ledger.answer.parameters[name])), True)
    yield from _variables(task, name)
    yield from _of_cramers_rule(ledger, name)
    if name == "rank" and (latest := ledger.elimination.matrix):  # with its last column or without, slips and all
        start = task.start if ledger.elimination.kind == "system" else track(latest, "true")
        for end in (task.width, None):
            own, true = (fmpq(rank_of(tuple(row[:end] for row in rows))) for rows in (track(latest, "shadow"), start))
            yield Meaning(Given(single(Value(own, true))), True)
    if name != "t" or name not in task.lettering.inputs:  # a time is not also the targets
        yield from _standard(task, _in_usual_letters(task, task.roles.get(name, name)))
    if name == "r" and len(ledger.at) == len(task.inputs) == 1 and task.fit:  # the residual at the chosen point
        (chosen,), column = ledger.at.values(), task.fit.data.columns[task.inputs[0]]
        points = (k for k in range(task.height) if not chosen.monomials and column[k] == chosen.number.shadow)
        yield from (Meaning(Piece(RESIDUALS, (k,)), True) for k in points)
    if position is not None and not is_coefficient:
        yield Meaning(Coefficient(position), False)
    yield from _derived(ledger, name)
    yield from (Meaning(Given(operand_of(rows)), False) for rows in values_in_formulas(ledger, name))


def coefficient_position(task: Task, name: str) -> int | None:
    letters = task.lettering.coefficients
    barless = name.replace("bar_", "_") if len(task.inputs) < 2 else name  # with several inputs, x̄₁ is a mean
    return letters.get(name, letters.get(unhatted(barless)))


def _in_usual_letters(task: Task, name: str) -> str:
    """S_th as S_xy, for a student whose input is t and whose target is h."""
    found, lettering = _SPREAD.fullmatch(name), task.lettering
    if not found or len(task.inputs) != 1:
        return name
    usual = {"X": "x", "Y": "y", **dict.fromkeys(lettering.targets, "y"), **dict.fromkeys(lettering.inputs, "x")}
    if any(letter not in usual for letter in found[2]):
        return name
    return f"{found[1]}{''.join(sorted(usual[letter] for letter in found[2]))}{found[3]}"


def _variables(task: Task, name: str) -> Iterator[Meaning]:
    """The inputs and the target, as columns with an entry for each point."""
    fit, lettering = task.fit, task.lettering
    if fit and (own := lettering.inputs.get(name)):
        if (key := (_variables, own)) not in task.memo:
            column = fit.data.columns[own]
            task.memo[key] = None if any(map(parameters_of, column)) else Given(column_of(map(ball_of, column)))
        if task.memo[key]:
            yield Meaning(task.memo[key], name != "X")
    if name in lettering.targets:
        yield Meaning(TARGETS, True)
    if name != unhatted(name) and unhatted(name) in lettering.targets:
        yield Meaning(FITTED, True)
    barred = re.sub(r"bar(?=$|_)", "", name)
    if name not in (barred, "xbar", "ybar") and barred in (*lettering.inputs, *lettering.targets, *lettering.coded):
        yield Meaning(Defined(Call("mean", (Name(barred),))), True)


def _of_cramers_rule(ledger: Ledger, name: str) -> Iterator[Meaning]:
    """D_x or D_1 is the determinant with the right-hand side in the column of x, or that matrix itself."""
    stem, _, letter = name.partition("_")
    column = coefficient_position(ledger.task, letter) if stem in conventions.CRAMER_STEMS else None
    is_numbered = column is None and stem in conventions.CRAMER_STEMS and letter in ("1", "2", "3", "4")
    column = int(letter) - 1 if is_numbered and int(letter) <= ledger.task.width else column
    system = student_values(ledger).system if column is not None else ()
    if column is not None and len(system) == ledger.task.width:
        replaced = with_right_side_in(system, column)
        values = (single(determinant_of(replaced)), operand_of(replaced))
        yield from (Meaning(Given(each), not is_numbered) for each in values[is_numbered and stem == "A" :])


@lru_cache(maxsize=1024)
def _spelt_as(spelling: str) -> list[Computed]:
    return [each for each in everything_computed() if spelling in (*each.spellings, *each.letters)]


def _standard(task: Task, name: str) -> Iterator[Meaning]:
    """What the name means in the catalogue and by convention."""
    fit, spelling = task.fit, spelling_of(name)
    catalogue = [each for each in _spelt_as(spelling) if each.applies(task.problem)]
    if (bias := _bias_beside(task, name)) is not None:
        yield Meaning(Coefficient(without=bias), True)
    if name in conventions.VECTOR_NAMES or unhatted(name) in conventions.VECTOR_NAMES:
        yield Meaning(Coefficient(), True)
    if name == "x" and not task.inputs:
        yield Meaning(Coefficient(), True)
    yield from (Meaning(each, True) for each in catalogue if spelling in each.spellings)
    if fit and name in (*conventions.LOSS_NAMES, *conventions.LIKELY_LOSS_NAMES) and len(name) != 3:
        yield from (Meaning(loss, name in conventions.LOSS_NAMES) for loss in losses(task))
    if fit and fit.has_ridge and name == "E":  # the error may be meant without the penalty
        yield from (Meaning(Defined(conventions.parsed(each), own=False), False) for each in ("RSS", "RSS/2", "RSS/n"))
    yield from (Meaning(each, False) for each in catalogue if spelling in each.letters)
    if unhatted(name) in conventions.LIKELY_VECTOR_NAMES:
        yield Meaning(Coefficient(), False)
    if name == "X" and fit and task.inputs[1:] and not fit.symbols:  # the inputs, before any column of ones is added
        columns = [tuple(map(ball_of, fit.data.columns[each])) for each in task.inputs]
        yield Meaning(Given(operand_of(transpose(columns))), False)
    if task.inputs == ("x",):
        is_sure = name in conventions.MOMENTS and task.weights is None
        yield from (Meaning(Defined(each, own=False), is_sure) for each in conventions.conventional_formulas(name))
    yield from (Meaning(each, False) for each in _in_other_courses(task, spelling))
    yield from _given(task, name)


def _in_other_courses(task: Task, spelling: str) -> Iterator[Sense]:
    """Meanings that differ from ours only for some models."""
    fit = task.fit
    if not fit or not task.inputs:
        return
    if spelling in ("R^2", "r^2") and fit.intercept is None:  # about the mean, though the model has no constant
        yield Defined(conventions.parsed("1 - RSS/sum((y - ybar)^2)"), own=False)
    if spelling in ("r", "R", "correlation") and task.width > 2:
        yield Defined(conventions.parsed("sqrt(1 - RSS/SST)"), own=False)
    if task.weights is not None and fit.terms == (ONE, Name("x")) and spelling in _WEIGHTED_SUMS:
        yield _WEIGHTED_SUMS[spelling]


def _bias_beside(task: Task, name: str) -> int | None:
    """The position of the intercept, if the student calls it b and this name may be the vector of the other weights."""
    position = task.lettering.coefficients.get("b") if unhatted(name) in conventions.WEIGHT_NAMES else None
    return position if task.fit and task.width > 2 and position == task.fit.intercept else None


def losses(task: Task) -> list[Loss]:
    """The four that courses use, the problem's own first."""
    assert task.fit
    count = task.truth.points
    return list(map(Loss, dict.fromkeys((task.fit.loss_scale, ONE, fmpq(1, 2), fmpq(1, count), fmpq(1, 2 * count)))))


def _given(task: Task, name: str) -> Iterator[Meaning]:
    fit = task.fit
    if name in task.abbreviations:
        yield Meaning(Given(single(ball_of(task.abbreviations[name]))), False)
    if name in conventions.COUNT_NAMES:
        count = task.truth.points if fit else task.height
        yield Meaning(Given(single(fmpq(count))), bool(task.inputs) and name in ("n", "N"))
    if name in (*conventions.COUNT_NAMES, "p", "d", "k"):
        yield from (Meaning(Given(single(fmpq(count))), False) for count in (task.width, task.width - 1))
    if name == "ones":
        yield Meaning(Given(column_of([ONE] * task.height)), False)
    if name == "Abar" and not fit:  # the augmented matrix
        yield Meaning(Given(operand_of(task.rows)), False)
    if name == "rank":
        yield Meaning(Given(single(fmpq(task.width - len(student_values(Ledger(task)).true_system.free)))), True)
        if fit and fit.has_ridge:  # that of Φ itself, which the ridge hides
            yield Meaning(Given(single(fmpq(rank_of(tuple(row[:-1] for row in task.rows))))), True)
    if name == "nullity":
        yield Meaning(Given(single(fmpq(len(student_values(Ledger(task)).true_system.free)))), True)
    if name == "I" or re.fullmatch("I_[0-9np]", name):
        yield from (Meaning(Given(operand_of(identity(size))), False) for size in (task.width, min(task.height, 40)))
    if task.rule and (name in conventions.RATE_NAMES or name in conventions.RARE_RATE_LETTERS):
        yield Meaning(Given(single(task.rule.rate)), name in ("eta", "lr"))
    if fit and name in conventions.RIDGE_NAMES and (fit.has_ridge or name == "lambda"):
        yield Meaning(Given(single(task.normal.design.ridge)), name == "lambda" and fit.has_ridge)
    if fit and name == "D" and fit.has_ridge:
        yield Meaning(Given(operand_of(diagonal([ONE * (k != fit.intercept) for k in range(task.width)]))), False)
    if task.weights is not None and name in ("W", "w"):
        yield Meaning(
            Given(operand_of(diagonal(task.weights)) if name == "W" else column_of(task.weights)), name == "W"
        )
    if task.weights is not None and name == "W" and not task.problem.symbols:  # each row is scaled by the root
        yield Meaning(Given(operand_of(diagonal([scalar_function("sqrt", each) for each in task.weights]))), True)
    position = position_of_word(task, name)
    if position is not None and task.width <= 2 and not (task.rule and name == "gradient"):
        yield Meaning(Coefficient(position), True)


def position_of_word(task: Task, word: str) -> int | None:
    """The position of the coefficient that a word such as "slope" or "intercept" names, if the fit has that term."""
    for words, term in ((conventions.SLOPE_WORDS, Name("x")), (conventions.INTERCEPT_WORDS, ONE)):
        if task.fit and word in words and term in task.fit.terms:
            return task.fit.terms.index(term)
    return None


def _derived(ledger: Ledger, name: str) -> Iterator[Meaning]:
    """What a name with a subscript or a superscript means, from what its stem does."""
    task = ledger.task
    if found := _ITERATE.fullmatch(name):
        for meaning in meanings_of(ledger, found[1]):
            if isinstance(meaning.sense, Coefficient) and task.rule:
                yield Meaning(replace(meaning.sense, update=int(found[2])), True)
        yield from () if "_" in found[1] else _derived(ledger, f"{found[1]}_{found[2]}")
    elif task.rule and name.endswith("'") and name[0] == "w":  # the weights with the bias among them
        senses = (each.sense for each in meanings_of(ledger, name[:-1]))
        yield from (Meaning(each, False) for each in senses if isinstance(each, Coefficient) and each.without is None)
    elif found := _PER_POINT.fullmatch(name):
        yield from (each for each in meanings_of(ledger, found[1]) if not isinstance(each.sense, Coefficient | Loss))
    elif found := _NUMBERED.fullmatch(name):
        yield from _pieces(ledger, found[1], found[2])
    elif found := _LABELLED.fullmatch(name):
        is_of_the_fit = name.partition("_")[2].lower() in conventions.LABELS_OF_THE_FIT
        for each in meanings_of(ledger, found[1]):
            yield Meaning(each.sense, is_of_the_fit and each.sure and each.sense == Coefficient())
    elif name != (bare := unhatted(name)) or name != (bare := re.sub("(?<=.)bar$", "", name)):
        yield from (Meaning(each.sense, False) for each in meanings_of(ledger, bare))  # some put a bar over a vector


def _pieces(ledger: Ledger, stem: str, subscript: str) -> Iterator[Meaning]:
    """e₂ is an entry of e or a unit vector, q₂ a column of Q, and r₁₂ an entry of R."""
    digits = subscript.replace(",", "")
    if ledger.task.rule and (bias := _bias_beside(ledger.task, stem)) is not None:
        yield Meaning(Coefficient(None, int(digits), bias), False)
    if ledger.task.rule and unhatted(stem) in (*conventions.VECTOR_NAMES, "x"):
        yield Meaning(Coefficient(None, int(digits)), False)
    if ledger.task.fit and stem in ("b", "c", "d") and len(digits) == 1:  # the right side of a normal equation
        yield from (Meaning(Piece(MOMENT, (int(digits) - first,)), False) for first in (1, 0))
    is_term = ledger.task.roles.get(stem, stem) == "phi" or stem in ("g", "f", "phi")
    if ledger.task.inputs and is_term and len(digits) == 1:  # as its column of the design
        yield from (Meaning(Piece(DESIGN, (int(digits) - first,)), False) for first in (1, 0))
    if stem == "e" and len(digits) == 1 and 0 < int(digits) <= ledger.task.height <= _LONGEST_UNIT_VECTOR:
        yield Meaning(Given(column_of(identity(ledger.task.height)[int(digits) - 1])), False)
    if stem in ("l", "m", "u") and len(digits) == 2 and stem.upper() not in ledger.values:
        yield from _of_triangular_factors(ledger, int(digits[0]) - 1, int(digits[1]) - 1)
    if stem == "a" and len(digits) == 2 and (latest := ledger.elimination.matrix):
        yield Meaning(Piece(Given(operand_of(latest)), (int(digits[0]) - 1, int(digits[1]) - 1)), False)
    if stem in ("A", "C", "M") and len(digits) == 2:
        yield from _cofactor(ledger, int(digits[0]) - 1, int(digits[1]) - 1, is_signed=stem != "M")
    for whole in dict.fromkeys((stem, stem.upper())):
        for meaning in meanings_of(ledger, whole):
            if isinstance(meaning.sense, Coefficient | Loss):
                continue
            if len(digits) == 2:
                yield Meaning(Piece(meaning.sense, (int(digits[0]) - 1, int(digits[1]) - 1)), False)
            yield Meaning(Piece(meaning.sense, (int(digits) - 1,)), meaning.sure and whole == stem and len(stem) > 1)
            if whole == stem and (digits == "0" or f"{stem}_0" in ledger.values or stem not in ("e", "r")):
                yield Meaning(Piece(meaning.sense, (int(digits),)), False)  # counted from 0


def _of_triangular_factors(ledger: Ledger, row: int, column: int) -> Iterator[Meaning]:
    """l₂₁ and u₂₃ are entries of some L or U. The multiplier m₂₁ is one too, with either sign."""
    with suppress(*CANNOT_EVALUATE, NotDefined):
        factors = triangular_factors(student_values(ledger).system)
        entries = [each[row][column] for each in factors if 0 <= row < len(each) and 0 <= column < len(each[0])]
        values = {key_of(each.shadow): each for entry in entries for each in (entry, -entry)[: 1 + (row > column)]}
        yield from (Meaning(Given(single(each)), False) for each in values.values() if not is_nil(each.shadow))


def _cofactor(ledger: Ledger, row: int, column: int, is_signed: bool) -> Iterator[Meaning]:
    """C₂₁ or A₂₁ is a cofactor of the square system, and M₂₁ is the minor, without the sign."""
    with suppress(*CANNOT_EVALUATE, NotDefined):
        matrix = tuple(each[:-1] for each in student_values(ledger).system)
        if 1 < len(matrix) == ledger.task.width and 0 <= row < len(matrix) and 0 <= column < len(matrix):
            minor = determinant_of(minor_of(matrix, row, column))
            yield Meaning(Given(single(-minor if is_signed and (row + column) % 2 else minor)), False)
