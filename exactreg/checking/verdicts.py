"""The verdict on one statement."""

from __future__ import annotations

from collections.abc import Iterable

from exactreg.checking.mistakes import Mistake
from exactreg.checking.remarks import CannotCheck, Doubt, Remark
from exactreg.structs import Struct


class Verdict(Struct, frozen=True):
    """With nothing set, the statement is text. Two verdicts add up to one that says all that they do.

    `checked` says that figures were judged, and `carried` that they follow from an earlier slip. `shown` holds each
    stage of which this is some of the work, and whether that is carried. `unless_answered` holds what is a mistake only
    if the working never reaches the right answer. `defines` holds the student's own letters, which are unchecked
    unless a later line uses them. `unconfirmed` holds those that this statement names without showing them right.
    """

    checked: bool = False
    carried: bool = False
    shown: tuple[tuple[str, bool], ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    remarks: tuple[Remark, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    unless_answered: tuple[Mistake, ...] = ()
    defines: tuple[Doubt, ...] = ()
    unconfirmed: frozenset[str] = frozenset()
    is_unlikely: bool = False  # as a slip, such as a wrong figure that is exactly some other result
    ends_well: bool = False  # it completes the answer, with no slip on the way
    unless_complete: tuple[Mistake, ...] = ()  # what is a mistake only if no other answer is given
    is_at_trial: bool = False  # it was judged with coefficients that are only tried

    def __add__(self, other: Verdict) -> Verdict:
        if self is TEXT or other is TEXT:
            return other if self is TEXT else self
        return Verdict(
            self.checked or other.checked,
            self.carried or other.carried,
            self.shown + other.shown,
            self.mistakes + other.mistakes,
            self.remarks + other.remarks,
            self.doubts + other.doubts,
            self.unless_answered + other.unless_answered,
            self.defines + other.defines,
            self.unconfirmed | other.unconfirmed,
            self.is_unlikely or other.is_unlikely,
            self.ends_well or other.ends_well,
            self.unless_complete + other.unless_complete,
            self.is_at_trial or other.is_at_trial,
        )

    @property
    def is_right(self) -> bool:
        return self.checked and not self.mistakes and not self.doubts


TEXT, RIGHT = Verdict(), Verdict(checked=True)


def judged(stage: str | None, mistakes: Iterable[Mistake] = (), carried: bool = False) -> Verdict:
    """The verdict on figures that were checked, as work on this stage if there is one."""
    return Verdict(True, carried, ((stage, carried),) if stage else (), tuple(mistakes))


def remarked(*remarks: Remark) -> Verdict:
    return Verdict(remarks=remarks) if remarks else TEXT


def unchecked(lines: Iterable[int], why: CannotCheck) -> Verdict:
    return Verdict(doubts=tuple(Doubt(line, why.obstacle, why.name) for line in lines))
