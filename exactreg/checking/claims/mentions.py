"""Judging figures that prose mentions, as in "the slope is 1.5" or "through the points (1, 2) and (3, 5)"."""

from __future__ import annotations

from contextlib import suppress

from flint import fmpq

from exactreg.checking.claims.abridged import only_restates, why_unread
from exactreg.checking.claims.choosing import judge_claim
from exactreg.checking.claims.figures import FEW_DIGITS, digits_in, is_numeric, is_telling
from exactreg.checking.claims.quantities.unplaced import judge_figures
from exactreg.checking.claims.solving.answers import with_parameters
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.names.conventions import known_words
from exactreg.checking.names.meanings import meanings_of
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.numbers.evaluating import literal_of, rational_in
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, entries_in, is_single
from exactreg.checking.numbers.polynomials import CONSTANT
from exactreg.checking.numbers.values import as_rational, key_of
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import RIGHT, TEXT, unchecked
from exactreg.maths import tree
from exactreg.maths.tree import Name, names_in
from exactreg.reading.homework.mentions import LARGEST_COUNT, is_changed_by
from exactreg.reading.homework.statements import Claim, Mention, Side
from exactreg.structs import replace

_SMALLEST_SERIAL = 100_000
_BEFORE_A_SUBJECT = frozenset("so thus hence therefore then and that finally".split())


def judge_mention(ledger: Ledger, mention: Mention) -> Judgement:
    side = mention.side
    if side.node is None:
        is_lost = side.has_figures and not only_restates(ledger, side)
        return ledger, unchecked(side.lines, why_unread(side)) if is_lost else TEXT
    if mention.about[:1] == ("level",) and ledger.task.fit and rational_in(side.node) == 1 - ledger.task.fit.level:
        return ledger, TEXT
    names = [word if meanings_of(ledger, word) else word.lower() for word in mention.about]
    names = [name for name in names if meanings_of(ledger, name) and (name in known_words() or name == names[0])]
    names = [] if [word.lower() for word in mention.about[1:2]] == ["squared"] and tree.has_vector(side.node) else names
    is_function = bool(ledger.task.inputs and set(names_in(side.node)) & set(ledger.task.lettering.inputs))
    is_prediction = mention.linked and bool(ledger.at) and not ledger.at_is_used and is_numeric(side.node)
    is_prediction &= any(word.lower().startswith("predict") for word in mention.about)
    wrong = None
    for name in ["yhat"] if is_function or is_prediction else names[:2]:
        after, verdict = judge_claim(ledger, Claim((Side(Name(name), side.lines[:1], False), side)))
        if verdict.is_right and not verdict.defines:
            # The name is only near the figures, as x̄ is in "x − x̄: 2, 0, −2", so it keeps a meaning that is sure.
            is_sure = any(each.sure for each in meanings_of(ledger, name))
            return replace(after, values=ledger.values, aliases=ledger.aliases) if is_sure else after, verdict
        is_named = mention.linked and not is_function and name.lower() == mention.about[0].lower()
        is_named &= len(name) > 1 or _gives_an_unknown(ledger, mention)
        if is_named and verdict.mistakes and is_changed_by(mention.about[1:]):
            return ledger, unchecked(side.lines, CannotCheck(Obstacle.UNKNOWN_FIGURES))
        wrong = wrong or ((is_named or is_prediction) and verdict.mistakes and (after, verdict))
    if wrong:
        return wrong
    with suppress(*CANNOT_EVALUATE):
        if is_numeric(side.node) and is_single(value := plain_scope(ledger)(side.node)):
            figures, key = ledger.figures, key_of(value[0][0][CONSTANT].shadow)
            if key in figures.exact or key in figures.rounded:
                return ledger, RIGHT if mention.linked else TEXT
        is_easily_matched = bool(mention.about) and digits_in(side.node) <= FEW_DIGITS
        after, verdict = judge_figures(ledger, None, [side], may_be_entry=not is_easily_matched)
        if tree.has_vector(side.node) and (
            verdict.is_right or side.lines[1:] or (not ledger.task.fit and "answer" in dict(verdict.shown))
        ):
            return after, verdict
        if verdict.is_right and (side.has_figures or not names_in(side.node)):  # a bare X^-1 states nothing
            return ledger, replace(verdict, shown=())
    is_serial = isinstance(side.node, fmpq) and side.node >= _SMALLEST_SERIAL  # as a student's number is
    is_in_the_story = (
        ledger.shown <= {"model", "design"} and (is_serial or not mention.linked) and not tree.has_vector(side.node)
    )
    if (
        _states_a_result(ledger, mention, is_function)
        and not is_in_the_story
        and not _only_lists_figures(ledger, mention)
    ):
        return ledger, unchecked(side.lines, CannotCheck(Obstacle.UNKNOWN_FIGURES))
    return ledger, TEXT


def _gives_an_unknown(ledger: Ledger, mention: Mention) -> bool:
    """Whether this is like "so z is 4" or "the value of z is 4", and unlike "the coefficient of z is 4"."""
    name, *before = mention.about
    words = [word.lower() for word in before[:2] if word != "is"]
    is_subject = not words or words == ["of", "value"] or words[0] in _BEFORE_A_SUBJECT or len(words[0]) == 1
    return is_subject and name in (ledger.task.problem.unknowns or ()) and not tree.has_vector(mention.side.formula)


def _only_lists_figures(ledger: Ledger, mention: Mention) -> bool:
    """As in "we clear the 4, 1, 3 of the first column", which quotes numbers that were seen before.

    A story may list its data as one sequence, and a prediction may repeat its point.
    """
    numbers, task = list(map(literal_of, tree.items_of(mention.side.formula))), ledger.task
    is_sequence = not ledger.shown and bool(task.fit) and len(numbers) > max(task.height, task.width)
    is_point = bool(numbers[1:]) and [each and as_rational(each) for each in numbers] == list(ledger.inference.point)
    is_known = all(each is not None and ledger.figures.holds(each) for each in numbers)
    return is_point or ((mention.is_list or is_sequence) and is_known)


def _states_a_result(ledger: Ledger, mention: Mention, is_function: bool) -> bool:
    """A small whole number counts things, and an expression such as 3x + 2y or 4·5 claims nothing."""
    node = mention.side.node
    assert node is not None
    if any(
        isinstance(part, tree.Matrix) and part.rows[1:] and part.rows[0][1:] and is_numeric(part)
        for part in tree.walk(node)
    ):
        return True
    if is_function and mention.linked and isinstance(node, tree.Sum) and len(names_in(node)) == 1:  # the line is 1 − x
        return True
    if tree.has_vector(node) or (is_function and mention.linked):
        return is_telling(mention.side) and (is_function or not names_in(node) or _is_like_a_family(ledger, node))
    if isinstance(node, tree.Call) and node.function == "sqrt":
        return is_numeric(node)
    literal = literal_of(node.top if isinstance(node, tree.Quotient) else node)
    is_count = isinstance(literal, fmpq) and abs(literal) <= LARGEST_COUNT and not isinstance(node, tree.Quotient)
    is_year = isinstance(literal, fmpq) and 1900 <= literal <= 2100
    return literal is not None and not is_count and not is_year and not names_in(node)


def _is_like_a_family(ledger: Ledger, node: tree.Node) -> bool:
    """Whether it is an entry for each unknown, with parameters in it, as the set {(1 + 7t, t)} has."""
    free = with_parameters(plain_scope(ledger), [node])
    with suppress(*CANNOT_EVALUATE):
        return free.open_names and len(entries_in(free(node))) == ledger.task.width
    return False
