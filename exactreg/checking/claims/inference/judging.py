"""Judging inference: standard errors, t and F, critical values, p-values and intervals.

A letter such as t or p is taken for one of these only where its value or the work before it says so.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from decimal import Decimal

from flint import fmpq

from exactreg.checking.claims.figures import states_figures
from exactreg.checking.claims.inference.estimates import judge_estimate_with_error
from exactreg.checking.claims.inference.settling import NEAR, NEAR_FOR_A_TAIL, judge_bound, settled
from exactreg.checking.ledger import InferenceSoFar, Judgement, Ledger
from exactreg.checking.names.calls import MODEL, with_calls
from exactreg.checking.names.inference.critical_values import (
    USUAL_LEVELS,
    has_our_freedom,
)
from exactreg.checking.names.inference.intervals import (
    possible_intervals,
)
from exactreg.checking.names.inference.labels import POSSIBILITIES
from exactreg.checking.names.inference.possibilities import (
    Figure,
    Possibilities,
    has_tests,
    level_of,
    position_named,
    positions_named,
    scaled,
)
from exactreg.checking.names.meanings import coefficient_position, meanings_of
from exactreg.checking.names.readings import readings
from exactreg.checking.numbers.chains import judge_link
from exactreg.checking.numbers.evaluating import literal_of
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, Singular
from exactreg.checking.numbers.values import as_rational, near
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import RIGHT, TEXT, Verdict, unchecked
from exactreg.maths import tree
from exactreg.maths.tree import ONE, ZERO, Name, Node, names_in, ungrouped
from exactreg.quantities.declaring import NotDefined
from exactreg.quantities.inference import allows_inference
from exactreg.reading.homework.margins import centre_and_margin
from exactreg.reading.homework.statements import BareMatrix, Claim, Mention, Prose, Side, Statement, nodes_of
from exactreg.reading.homework.statistics import ABOVE, BELOW, HYPOTHESIS
from exactreg.reading.homework.statistics_labels import COMPARED, FREEDOM, Kind, Label, label_of
from exactreg.structs import replace

# A heading such as "95% CI for the slope" is about an interval that follows within so many lines.
_REACH_OF_A_HEADING = 8
_PRECISION_NAMES = ("alpha", "beta", "tau", "lambda", "A", "B")
_NEW_INPUTS = ("x_0", "x_h", "x_p", "x_new", "xhat", "X_h")
Otherwise = Callable[[], Judgement]


def judge_inference(ledger: Ledger, statement: Statement, otherwise: Otherwise) -> Judgement:
    """`otherwise` judges the statement as any other, which is done unless it is one of inference."""
    sides = _sides_of(statement)
    if sides and _name_of(sides[0]) in (COMPARED, FREEDOM) and not has_tests(ledger):
        return ledger, TEXT  # such as a family "with 2 degrees of freedom"
    if not ledger.task.fit:
        return otherwise()
    if ledger.task.fit.symbols:  # only what needs no distribution
        return _judge_labelled(ledger, statement, (Kind.QUANTITY,), otherwise) or otherwise()
    if isinstance(statement, Prose):
        return _noting_heading(ledger, statement), TEXT
    if not sides or _name_of(sides[0]) in ledger.task.lettering.targets:  # s may be a distance
        return otherwise()
    found = _judge_given(ledger, sides) or _judge_labelled(ledger, statement, POSSIBILITIES, otherwise)
    with suppress(NotDefined):
        found = found or _judge_interval(ledger, sides, otherwise)
    after, verdict = found or otherwise()
    if verdict.mistakes and _is_null_hypothesis(ledger, sides):
        return ledger, TEXT
    point = _point_in(ledger, sides)
    return after.with_inference(point=point) if point else after, verdict


def _is_null_hypothesis(ledger: Ledger, sides: Sequence[Side]) -> bool:
    """Once inference has begun, β₁ = 0 is what is tested, and no estimate."""
    has_begun = ledger.inference != InferenceSoFar() or "anova" in ledger.shown
    are_coefficients = all(_name_of(side) in ledger.task.lettering.coefficients for side in sides[:-1])
    return has_begun and are_coefficients and bool(sides[1:]) and sides[-1].node == ZERO


def _point_in(ledger: Ledger, sides: Sequence[Side]) -> tuple[fmpq, ...]:
    """The inputs in ŷ(4.5) = …, in x₀ = 4.5 or in "CI at x = 4.5", which a later interval need not repeat."""
    label, values = label_of(_name_of(sides[0])), []
    match None if sides[0].node is None else with_calls(ledger, sides[0].node):
        case tree.Call(function, arguments) if function == MODEL:
            values = list(map(literal_of, arguments))
        case Name(text) if text in _NEW_INPUTS and sides[1:]:
            values = [_literal(sides[-1])]
        case _ if label and label.kind is Kind.INTERVAL:
            values = list(label.numbers)
    point = tuple(as_rational(each) for each in values if each is not None)
    return point if len(point) == len(ledger.task.inputs) else ()


def _literal(side: Side) -> Decimal | fmpq | None:
    return None if side.node is None else literal_of(side.node)


def _sides_of(statement: Statement) -> Sequence[Side]:
    match statement:
        case Claim(sides):
            return sides
        case Mention(side):
            return [side]
        case BareMatrix(matrix) if matrix.bar is None and _is_pair(matrix):
            return [Side(matrix, matrix.lines)]
    return []


def _name_of(side: Side) -> str:
    node = ungrouped(side.node) if side.node is not None else None
    match node:
        case tree.Product((fmpq() as factor, Name("P"))) if factor == 2:  # twice a tail
            return "P"
        case tree.Call("abs", (Name(text),)):
            return text
    return node.text if isinstance(node, Name) else ""


def _noting_heading(ledger: Ledger, prose: Prose) -> Ledger:
    """A hypothesis, or the label of an interval, says what the lines after it are about."""
    name = prose.part.text if isinstance(prose.part, Name) else ""
    if name.startswith(HYPOTHESIS):
        named = {position_named(ledger, word, by_term=False) for word in re.findall(r"[A-Za-z]\w*", name)}
        (focus,) = named - {None} if len(named - {None}) == 1 else (None,)
        is_other = not re.search(r"[=≠<>s] ?0(\.0*)?$", name)
        return ledger.with_inference(focus=focus, last_test=None, tests_another_value=is_other)
    label = label_of(name)
    return _with_topic(ledger, label, prose.line) if label and label.kind is Kind.INTERVAL else ledger


def _with_topic(ledger: Ledger, label: Label, line: int) -> Ledger:
    level, is_stated = level_of(ledger, label)
    return ledger.with_inference(topic=label, topic_line=line, awaits_interval=True, level=level if is_stated else None)


def _judge_given(ledger: Ledger, sides: Sequence[Side]) -> Judgement | None:
    """α = 0.05, or the precisions of a Bayesian fit, which only repeat the question."""
    fit, name = ledger.task.fit, _name_of(sides[0])
    assert fit
    value = _literal(sides[1]) if len(sides) == 2 else None
    if value is None:
        return None
    if fit.precisions:
        is_given = name in _PRECISION_NAMES and as_rational(value) in (fit.precisions.prior, fit.precisions.noise)
        return (ledger, TEXT) if is_given else None
    if names_in(*nodes_of(sides[:1])) != ["alpha"] or not allows_inference(fit):
        return None
    if not name:  # α/2 = 0.025
        is_tail = ledger.inference.level is not None and "alpha" not in ledger.task.lettering.coefficients
        return (ledger, TEXT) if is_tail else None
    level, position = 1 - as_rational(value), ledger.task.lettering.coefficients.get(name)
    estimate = None if position is None else near(ledger.task.truth.values[0][position])
    if level not in USUAL_LEVELS or (estimate is not None and abs(1 - level - estimate) < abs(estimate) / 2):
        return None
    return ledger.with_inference(level=level), TEXT


def _label_in(ledger: Ledger, sides: Sequence[Side]) -> Label | None:
    """That of the first side or, in t* = t_{0.025,6} = 2.447, that of a later one which says more."""
    name = _name_of(sides[0])
    labels = [label_of(name.removesuffix(BELOW).removesuffix(ABOVE)), *(label_of(_name_of(each)) for each in sides[1:])]
    match sides[0].node:
        # t(m), in the student's own letter
        case tree.Product((Name("t" | "p" as letter), tree.Brackets((Name(own),)))):
            if coefficient_position(ledger.task, own) is not None:
                return Label(Kind.T if letter == "t" else Kind.P, True, (letter, own))
    if labels[0] is None:
        return None
    lettering, kind = ledger.task.lettering, labels[0].kind
    critical = [each for each in labels if each and each.kind in (Kind.CRITICAL_T, Kind.CRITICAL_F)]
    if critical and kind is not Kind.INTERVAL:
        return critical[-1]
    is_taken = name in (*lettering.inputs, *lettering.coefficients, *ledger.answer.free_names)
    is_early = _is_count(sides) and not _is_past_the_answer(ledger) and len(name) == 1
    return None if not labels[0].firm and (is_taken or is_early) else labels[0]


def _is_count(sides: Sequence[Side]) -> bool:
    """Whether this is like p = 2, which more often counts something than it is a p-value."""
    return len(sides) == 2 and isinstance(_literal(sides[-1]), fmpq)


def _is_past_the_answer(ledger: Ledger) -> bool:
    return ledger.answer.complete or ledger.inference != InferenceSoFar()


def _is_by_chance(ledger: Ledger, sides: Sequence[Side]) -> bool:
    """Whether a lone figure could pass only by being equal to some other quantity, as the 4 of SE = 4 is to n."""
    name, last = _name_of(sides[0]), sides[-1].node
    if sides[2:] or last is None or literal_of(last) is None or (len(name) == 1 and not _is_past_the_answer(ledger)):
        return False
    scopes = readings(ledger, [Name(name)]) if meanings_of(ledger, name) else ()
    for scope in scopes:
        with suppress(*CANNOT_EVALUATE):
            if not judge_link("", sides[-1], scope(Name(name)), scope).mistakes:
                return False
    return True


def _judge_labelled(
    ledger: Ledger, statement: Statement, kinds: Collection[Kind], otherwise: Otherwise
) -> Judgement | None:
    sides = _sides_of(statement)
    label = _label_in(ledger, sides) if isinstance(statement, Claim) else None
    if label is None or label.kind not in kinds:
        return None
    assert isinstance(statement, Claim)
    before, ledger = ledger, _with_focus(ledger, sides)
    ledger = _with_topic(ledger, label, sides[0].line) if label.kind is Kind.INTERVAL else ledger
    if not any(map(states_figures, sides[1:])):
        return (ledger, TEXT) if label.firm or ledger is not before else None
    try:
        possible = POSSIBILITIES[label.kind](ledger, label)
    except NotDefined:
        if label.firm:
            raise
        return None
    if isinstance(sides[0].node, tree.Call):  # |t|
        possible = replace(possible, right=_sizes(possible.right), likeliest=_sizes(possible.likeliest))
    if (name := _name_of(sides[0])).endswith((BELOW, ABOVE)):
        return ledger, TEXT if statement.supposed else judge_bound(ledger, sides[1], possible, name.endswith(BELOW))
    if statement.supposed or _tests_another_value(label, sides):
        possible = replace(possible, certain=False)
    if _is_count(sides) and not label.firm:  # t = 4 is hardly a critical value of 4.3
        possible = Possibilities([each for each in possible.right if isinstance(each.rows[0][0].shadow, fmpq)], False)
    after, verdict = settled(ledger, sides[1:], possible, NEAR_FOR_A_TAIL if label.kind is Kind.P else NEAR)
    if label.kind is Kind.COMPARED and verdict.doubts and ledger.figures.holds(literal_of(sides[1].formula) or ZERO):
        return ledger, RIGHT  # it only repeats a figure
    if verdict.is_right and not has_our_freedom(ledger, label):
        return ledger, unchecked(sides[0].lines, CannotCheck(Obstacle.OTHER_INFERENCE))
    if verdict.is_right or label.firm:
        return _after(after, label, verdict), verdict
    with suppress(CannotCheck, NotDefined, Singular, ZeroDivisionError):
        other = otherwise()
        is_arithmetic = bool(sides[2:]) and not dict(other[1].shown)
        is_lucky = other[1].is_right and not other[1].defines and _is_by_chance(ledger, sides)
        is_something_else = other[1].is_right and not (other[1].defines or is_arithmetic or is_lucky)
        is_ours = (
            possible.certain or is_lucky or (other[1].mistakes and not any(map(tree.has_vector, nodes_of(sides[-1:]))))
        )
        if is_something_else or not (verdict.checked or is_ours):
            return other
    return _after(after, label, verdict), verdict


def _sizes(figures: Sequence[Figure]) -> list[Figure]:
    return [scaled(each, -ONE) if near(each.rows[0][0].shadow) < 0 else each for each in figures]


def _with_focus(ledger: Ledger, sides: Sequence[Side]) -> Ledger:
    """In t = b1/SE(b1), the formula says which coefficient is tested."""
    labels = (label_of(name) for side in sides[1:] if side.node is not None for name in names_in(side.node))
    named = {k for each in labels if each and each.firm for k in positions_named(ledger, each)}
    return ledger.with_inference(focus=named.pop()) if len(named) == 1 else ledger


def _tests_another_value(label: Label, sides: Sequence[Side]) -> bool:
    """As t = (0.82 − 1)/0.12 does."""
    parts = (part for side in sides if side.node is not None for part in tree.walk(side.node))
    tops = (ungrouped(part.top) for part in parts if isinstance(part, tree.Quotient))
    is_shifted = any(isinstance(top, tree.Sum) and literal_of(top.terms[-1]) not in (0, None) for top in tops)
    return label.kind is Kind.T and is_shifted


def _after(ledger: Ledger, label: Label, verdict: Verdict) -> Ledger:
    if label.kind is Kind.INTERVAL and verdict.checked:
        return ledger.with_inference(awaits_interval=False)
    return ledger.with_inference(last_test=label.kind) if label.kind in (Kind.T, Kind.F) and verdict.shown else ledger


def _is_pair(node: Node | None) -> bool:
    return node is not None and len(items := tree.items_of(node)) == 2 and not any(map(tree.has_vector, items))


def _judge_interval(ledger: Ledger, sides: Sequence[Side], otherwise: Otherwise) -> Judgement | None:
    """A pair with no label of its own: under a heading, with ± in it, or for a coefficient, as in β₁ ∈ (0.5, 1.1)."""
    so_far, name = ledger.inference, _name_of(sides[0])
    pairs = sides[1:] if name or not _is_pair(sides[0].node) else sides
    if not pairs or not all(_is_pair(side.node) for side in pairs):
        return None
    topic = so_far.topic if sides[0].line - so_far.topic_line <= _REACH_OF_A_HEADING else None
    first = ungrouped(tree.items_of(pairs[0].formula)[0])
    has_margin = any(centre_and_margin(side.node) for side in pairs)
    words = [name, *(names_in(first.terms[0]) if has_margin and isinstance(first, tree.Sum) else ())]
    named = [k for word in words if (k := position_named(ledger, word, by_term=False)) is not None]
    if not (topic or has_margin or named):
        return None
    if not any(map(states_figures, pairs)):
        return ledger, TEXT
    possible = possible_intervals(ledger, topic, named[:1])
    after, verdict = settled(ledger, pairs, possible if so_far.awaits_interval else replace(possible, certain=False))
    if not verdict.is_right and not topic and (estimate := judge_estimate_with_error(ledger, sides)):
        return estimate
    if verdict.is_right or has_margin or named:
        return after.with_inference(awaits_interval=False) if verdict.checked else after, verdict
    other = otherwise()  # the pair may be the coefficients, or a point
    return other if other[1].is_right or not verdict.checked else (after.with_inference(awaits_interval=False), verdict)
