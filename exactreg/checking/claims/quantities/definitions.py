"""Names that the student defines, by a formula or by a value that later claims must bear out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from exactreg.checking.claims.figures import states_figures
from exactreg.checking.claims.preparing import prepared
from exactreg.checking.ledger import Ledger
from exactreg.checking.mistakes import UNPLACED
from exactreg.checking.names.meanings import Given, Sense, coefficient_position, meanings_of
from exactreg.checking.names.readings import readings
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.numbers.chains import judge_link
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, is_single, numbers_in, truly_equal
from exactreg.checking.verdicts import Verdict
from exactreg.maths.tree import Call, Name, Node, has_vector, names_in, walk
from exactreg.reading.homework.statements import Claim, Side, nodes_of
from exactreg.structs import replace

_CENTRING = frozenset({"xbar", "ybar", "yhat", "n"})
_OF_THE_DATA = _CENTRING | {"x", "y"}


def as_defined(ledger: Ledger, sides: Sequence[Side]) -> Iterator[Sense]:
    """The meanings of the first side's name that agree with the sum that it is set equal to.

    Sxy may be a covariance, but not in Sxy = Σ(x − x̄)(y − ȳ) = 3. A bare Σxy settles nothing, as its letters may be
    deviations.
    """
    subject, formula = sides[0].node, sides[1].node if sides[2:] else None
    if not isinstance(subject, Name) or formula is None or states_figures(sides[1]):
        return
    names, scope = {name.removesuffix("_i") for name in names_in(formula)}, plain_scope(ledger)
    has_sum = any(isinstance(part, Call) and part.function == "sum" for part in walk(formula))
    if not has_sum or not names <= _OF_THE_DATA or names.isdisjoint(_CENTRING):
        return
    for meaning in meanings_of(ledger, subject.text):
        with suppress(*CANNOT_EVALUATE):
            if truly_equal(numbers_in(scope.value_of(meaning.sense)), numbers_in(scope.flexibly(formula))):
                yield meaning.sense


def with_unconfirmed(ledger: Ledger, typed: Claim, verdict: Verdict) -> Verdict:
    """The verdict, with the student's own letters that the claim names but does not bear out.

    In m = S·b = (1, 2) the general formula is not needed to judge m, so it vouches for S only if it gives (1, 2).
    """
    claim = prepared(ledger, typed)
    general = [side for side in claim.sides[:-1] if side.node is not None and not states_figures(side)]
    general = general[1:] if general and general[0] is claim.sides[0] and isinstance(general[0].node, Name) else general
    # The D of Dx is only a part of another name.
    unconfirmed = set(names_in(*nodes_of(typed.sides))) - set(names_in(*nodes_of(claim.sides)))
    unconfirmed |= _used_otherwise(ledger, claim)
    for side in general if verdict.is_right else ():
        own = {name for name in names_in(side.formula) if name in ledger.values}
        if own and not _gives(ledger, side.formula, claim.sides[-1], own):
            unconfirmed |= own
    return replace(verdict, unconfirmed=frozenset(unconfirmed)) if unconfirmed else verdict


def _used_otherwise(ledger: Ledger, claim: Claim) -> set[str]:
    """The letters that the claim only sets again, or that it takes for an unknown although they name a vector."""
    nodes, subject = nodes_of(claim.sides), claim.sides[0].node
    own = {name for name in names_in(*nodes) if name in ledger.values}
    unknowns = {name for name in own if coefficient_position(ledger.task, name) is not None}
    found = {name for name in unknowns if not is_single(ledger.values[name]) and not any(map(has_vector, nodes))}
    if isinstance(subject, Name) and subject.text in own - set(names_in(*nodes[1:])):
        is_worked_out = claim.sides[2:] and _gives(ledger, subject, claim.sides[-1], {subject.text})
        found |= set() if is_worked_out else {subject.text}
    return found


def _gives(ledger: Ledger, formula: Node, result: Side, own: set[str]) -> bool:
    """With the student's values for their `own` letters, and not with what those usually mean."""
    for scope in readings(ledger, [formula]) if result.node is not None else ():
        senses = (scope.sense_of(Name(name)) for name in own)
        is_theirs = all(isinstance(sense, Given) and sense.own for sense in senses)
        with suppress(*CANNOT_EVALUATE):
            if is_theirs and not judge_link(UNPLACED, result, scope.flexibly(formula), scope).mistakes:
                return True
    return False
