"""Figures under a name that we cannot place, or under none. Their arithmetic is checked, and their value looked up."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from flint import fmpq

from exactreg.algebra.matrices import identity, transpose
from exactreg.checking.claims.figures import FEW_DIGITS, digits_in, is_small_whole
from exactreg.checking.claims.quantities.values import binding, recording
from exactreg.checking.claims.solving.answers import judge_answer
from exactreg.checking.claims.solving.equations import judge_contradiction
from exactreg.checking.claims.solving.families import judge_family
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.mistakes import UNPLACED, DesignTransposed, Mistake
from exactreg.checking.names.conventions import SOLUTION_SET_NAMES, unhatted
from exactreg.checking.names.recognising import recognised
from exactreg.checking.names.scope import Scope, plain_scope
from exactreg.checking.numbers.chains import Chain, judge_chain, judge_link
from exactreg.checking.numbers.evaluating import literal_of
from exactreg.checking.numbers.operands import (
    CANNOT_EVALUATE,
    Operand,
    entries_in,
    entrywise,
    is_single,
    numbers_in,
    shape_of,
    truly_equal,
    varies,
)
from exactreg.checking.numbers.polynomials import CONSTANT, Polynomial
from exactreg.checking.numbers.values import Value, is_nil, value_rows
from exactreg.checking.remarks import CannotCheck, Doubt, Obstacle
from exactreg.checking.verdicts import RIGHT, TEXT, Verdict, judged
from exactreg.maths import tree
from exactreg.maths.spelling import GREEK
from exactreg.patterns import regex
from exactreg.quantities.equations import DESIGN, SOLUTION, TARGETS
from exactreg.reading.homework.mentions import LARGEST_COUNT
from exactreg.reading.homework.statements import Side
from exactreg.structs import replace

# A named vector with fewer entries may resemble some row or column by chance, and so is not faulted for differing.
_FEWEST_TO_BE_SURE = 5
# What "unknowns = 3" and its like count, in several languages.
_COUNTED = regex("(?i)unknown|variab|vari[aá]ve|[eé][qc]ua[tcçz]|gnit[ae]|inconnu|unbekannt|gleichung|points|observ")


def judge_figures(
    ledger: Ledger, name: str | None, sides: Sequence[Side], scope: Scope | None = None, may_be_entry: bool = True
) -> Judgement:
    """The sides all state figures. Raises `CannotCheck` if there is nothing to check them against.

    Unless it `may_be_entry`, a lone number is not right just for standing in some vector or matrix of the problem,
    and a short one is not right just because some result rounds to it.
    """
    scope = scope or plain_scope(ledger)
    first = sides[0].node
    assert first is not None
    if family := judge_family(scope, name, sides):
        return family
    if name is None and len(sides) == 2 and all(literal_of(side.formula) is not None for side in sides):
        return _two_numbers(scope, sides)
    is_zero_row = (
        name is None and len(sides) == 2 and literal_of(first) == 0 and is_single(last := scope(sides[1].formula))
    )
    if is_zero_row and not is_nil(last[0][0][CONSTANT].shadow) and (contradiction := judge_contradiction(ledger)):
        return contradiction  # 0 = −1/2
    typed = scope(first)
    is_count = is_single(typed) and isinstance(literal := literal_of(first), fmpq) and abs(literal) <= LARGEST_COUNT
    is_word = name is not None and len(stem := name.partition("_")[0]) > 3 and stem not in GREEK
    is_unit = (
        name is not None
        and name[0] != "I"
        and not is_single(typed)
        and not varies(typed)
        and truly_equal(numbers_in(typed), value_rows(identity(len(typed))))
    )
    is_size = is_count and literal in (ledger.task.width, ledger.task.height)
    if is_size and not sides[1:] and _COUNTED.search(name or ""):
        return ledger, TEXT
    if name and unhatted(name) in ledger.task.lettering.targets:  # at no point, y = 2 would be the fitted line
        is_word |= not _is_observed(scope, typed) if ledger.at else bool({"gram", "normal"} & ledger.shown)
    may_have_slip = name is not None or not _is_product_of_matrices(first)  # which is not meant as anything else
    is_short = not may_be_entry and not sides[1:] and digits_in(first) <= FEW_DIGITS
    match = None if (is_count and is_word) or is_unit else recognised(ledger, sides[0], scope, may_have_slip, is_short)
    match = None if match and match[0].is_entry and not (may_be_entry or sides[1:]) else match
    if (match and match[0].quantity is SOLUTION and not ledger.task.rule) or _names_the_solution(scope, name, typed):
        return _named(judge_answer(scope, sides, range(ledger.task.width)), name, Chain(typed))
    match = None if match and not match[0].quantity and _is_likely_the_answer(ledger, name, first) else match
    is_derived = name is not None and not is_single(typed) and len(entries_in(typed)) < _FEWEST_TO_BE_SURE
    match = None if match and match[1].mistakes and is_derived and match[0].stage is None else match
    traced = Chain(_with_slips_traced(scope, first, typed))
    is_chance = match and traced.carried and not match[1].carried and literal_of(first) is None and sides[1:]
    match = None if is_chance and is_single(typed) else match
    start = match[1] if match else traced
    links = judge_chain(UNPLACED, sides[1:], start.value, scope)
    if (
        links.mistakes
        and not is_single(typed)
        and scope.figures.has_slip_in(first)
        and recognised(ledger, sides[-1], scope)
    ):
        return judge_figures(ledger, name, sides[-1:], scope)  # going back to the true value is no second mistake
    # A lone number may equal some quantity by chance, so only a vector or a matrix is taken to be that quantity.
    candidate = match[0] if match and (not is_single(typed) or _is_telling(start)) else None
    stage = candidate.stage if candidate else None
    chain = Chain(
        links.value,
        start.mistakes + tuple(replace(each, stage=stage or UNPLACED) for each in links.mistakes),
        links.outcomes,
    )
    quantity = candidate.quantity if candidate else None
    verdict = chain.verdict(stage, sides[0].line) + _if_transposed(scope, name, chain, sides[0])
    is_quoted = _is_quoted(ledger, first)
    if not match and not sides[1:] and not is_quoted:
        if name is None:
            raise CannotCheck(Obstacle.UNKNOWN_FIGURES)
        verdict = Verdict(defines=tuple(Doubt(line, Obstacle.UNKNOWN_NAME, name) for line in sides[0].lines))
    ledger = binding(ledger, name, chain.value, quantity if not is_single(typed) else None) if name else ledger
    return recording(ledger, quantity, chain), verdict


def _is_product_of_matrices(node: tree.Node) -> bool:
    return isinstance(node, tree.Product) and sum(map(tree.has_vector, node.factors)) > 1


def _names_the_solution(scope: Scope, name: str | None, typed: Operand) -> bool:
    """Whether this is the S = {(1, 2)} or X = (1, 2) of a system with one solution, whatever else it may equal."""
    task, system = scope.ledger.task, scope.known.true_system
    is_unique = not task.fit and system.consistent and not system.free
    return name in SOLUTION_SET_NAMES and is_unique and shape_of(typed) == (task.width, 1) != (1, 1)


def _is_likely_the_answer(ledger: Ledger, name: str | None, node: tree.Node) -> bool:
    """Whether this is like c = (2, 0) after the normal equations, which equals some row or point only by chance."""
    entries = tree.items_of(node)
    is_due = not ledger.answer.complete and not ledger.task.rule and bool({"gram", "normal"} & ledger.shown)
    is_small = len(entries) == ledger.task.width == 2 and all(map(is_small_whole, entries))
    return is_due and is_small and bool(ledger.task.fit) and name in ("x", "c", "a", "w", "X", "W")


def _is_quoted(ledger: Ledger, node: tree.Node) -> bool:
    """Whether it is a figure that was checked before, with too many digits to be that by chance."""
    literal = literal_of(node)
    return isinstance(literal, Decimal) and len(literal.as_tuple().digits) > 2 and ledger.figures.holds(literal)


def _is_observed(scope: Scope, typed: Operand) -> bool:
    """Whether the number is one of the targets."""
    return any(truly_equal(numbers_in(typed), ((each,),)) for each in scope.known[TARGETS])


def _with_slips_traced(scope: Scope, node: tree.Node, typed: Operand) -> Operand:
    """The value, knowing what it would be had the wrong figures in it been right."""
    if not scope.figures.has_slip_in(node) or varies(typed):
        return typed

    def traced(own: Polynomial, mended: Polynomial) -> Polynomial:
        return Polynomial.of(Value(own.number.shadow, mended.number.true, own.number.written, own.number.range))

    with suppress(*CANNOT_EVALUATE):
        return entrywise(traced, typed, scope.but(without_slips=True)(node))
    return typed


def _is_telling(chain: Chain) -> bool:
    value = chain.numbers[0].true
    return not isinstance(value, fmpq) or value.q != 1


def _named(judgement: Judgement, name: str | None, chain: Chain) -> Judgement:
    ledger, verdict = judgement
    return (binding(ledger, name, chain.value, None) if name else ledger), verdict


def _two_numbers(scope: Scope, sides: Sequence[Side]) -> Judgement:
    """0 = 0 is right, and 0 = 1 is how one shows that there is no solution."""
    if not judge_link(UNPLACED, sides[1], scope(sides[0].formula), scope).mistakes:
        return scope.ledger, RIGHT
    gap = scope.scalar(sides[0].formula).number - scope.scalar(sides[1].formula).number
    if contradiction := judge_contradiction(scope.ledger, gap, sides[1].lines):
        return contradiction
    raise CannotCheck(Obstacle.UNKNOWN_FIGURES)


def _if_transposed(scope: Scope, name: str | None, chain: Chain, side: Side) -> Verdict:
    """Some courses put the points in the columns of X, so that is a mistake only if it leads nowhere."""
    design = scope.known.rows(DESIGN)
    if name not in ("X", "Phi") or varies(chain.value) or 1 in shape_of(design):
        return Verdict()
    rows = numbers_in(chain.value)
    if truly_equal(design, rows) or not truly_equal(transpose(design), rows):
        return Verdict()
    return Verdict(unless_answered=(Mistake(DesignTransposed(), "design", side.line),)) + judged("design")
