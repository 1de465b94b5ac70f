"""A coefficient with its standard error, as a laboratory report gives it: m = 1.37 ± 0.18."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from exactreg.checking.claims.choosing import judge_claim
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.names.meanings import Coefficient, meanings_of
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.numbers.chains import judge_link
from exactreg.checking.numbers.evaluating import literal_of
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import TEXT, unchecked
from exactreg.maths.tree import Name
from exactreg.quantities.goodness import STANDARD_ERRORS
from exactreg.reading.homework.margins import centre_and_margin
from exactreg.reading.homework.statements import Claim, Side


def judge_estimate_with_error(ledger: Ledger, sides: Sequence[Side]) -> Judgement | None:
    """None if the claim is something else. Any other margin is unchecked, since it may come from the instruments."""
    subject, result = sides[0].node, sides[-1]
    if len(sides) != 2 or not isinstance(subject, Name) or not (parts := centre_and_margin(result.node)):
        return None
    senses = (each.sense for each in meanings_of(ledger, subject.text) if each.sure)
    position = next((each.position for each in senses if isinstance(each, Coefficient)), None)
    if position is None:
        return None
    centre, margin = (Side(each, result.lines) for each in parts)
    after, verdict = judge_claim(ledger, Claim((sides[0], centre), signs=("=",)))
    may_be_rounded = bool(verdict.mistakes) and isinstance(literal_of(centre.formula), fmpq)  # as far as its margin is
    if may_be_rounded or "answer" not in dict(verdict.shown):
        return None
    scope = plain_scope(ledger)
    is_error = not judge_link("", margin, (scope.value_of(STANDARD_ERRORS)[position],), scope).mistakes
    return after, verdict + (TEXT if is_error else unchecked(result.lines, CannotCheck(Obstacle.OTHER_INFERENCE)))
