"""Checking the working with its terms or its points in the student's own order, where that fits it better."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from math import inf

from exactreg.checking.findings import Findings
from exactreg.checking.fold import fold
from exactreg.checking.remarks import Noticed
from exactreg.checking.reorderings import reorderings
from exactreg.checking.task import Task
from exactreg.maths.tree import Matrix, Node, has_vector, names_in
from exactreg.reading.homework.statements import BareMatrix, Claim, Conclusion, Mention, Prose, Statement, formulas_in
from exactreg.structs import replace

_MOST_TROUBLE_IN_TRIALS = 400


def most_trials(findings: Findings) -> int:
    """How many other readings of one kind are tried. Each costs about as much as the work has troubled lines."""
    return max(_MOST_TROUBLE_IN_TRIALS // max(findings.trouble, 1), 2)


def in_own_order(task: Task, statements: Sequence[Statement], most_trouble: float = inf) -> Findings:
    best = fold(task, statements, most_trouble)
    may_help = best.trouble and _may_rest_on_order(best)
    orders = reorderings(task, statements, _settles_terms(best)) if may_help else ()
    for other, habits in islice(orders, most_trials(best)):
        was_given_up = len(best.verdicts) < len(statements)
        found = fold(other, statements, min(best.trouble - (not was_given_up), most_trouble))
        if (
            len(found.verdicts) == len(statements)
            and (found.trouble < best.trouble or was_given_up)
            and (_has_more_right(found, best) or _has_far_fewer_mistakes(found, best))
            and _shows_order(found)
        ):
            best = replace(found, remarks=(*map(Noticed, habits), *found.remarks))
        if not best.trouble:
            break
    return best


def _may_rest_on_order(findings: Findings) -> bool:
    """Whether a troubled statement puts terms or points in an order. Lone figures do not."""
    verdicts = [(statement, verdict) for statement, verdict in findings.verdicts if verdict.mistakes or verdict.doubts]
    return any(
        not isinstance(statement, Claim | Mention | Prose | Conclusion)
        or {"normal", "elimination", "substitution"} & dict(verdict.shown).keys()
        or any(map(has_vector, formulas_in(statement)))
        or any(re.search("_[0-9]", name) for name in names_in(*formulas_in(statement)))
        for statement, verdict in verdicts
    )


def _settles_terms(findings: Findings) -> bool:
    """Whether whole matrices show the terms in the given order, so that another would spoil as much as it could mend.

    The normal equations as a bare matrix are enough alone, since an elimination goes on from them.
    """
    showing = [
        statement
        for statement, verdict in findings.verdicts
        if verdict.is_right and not verdict.carried and {"design", "gram", "normal"} & dict(verdict.shown).keys()
        if any(_is_table_of_numbers(each, findings.task.width) for each in formulas_in(statement))
    ]
    return len(showing) >= findings.trouble or any(
        isinstance(each, BareMatrix) and each.matrix.bar is not None for each in showing
    )


def _is_table_of_numbers(node: Node, least_side: int) -> bool:
    return isinstance(node, Matrix) and min(len(node.rows), len(node.rows[0])) >= least_side and not names_in(node)


def _has_more_right(findings: Findings, other: Findings) -> bool:
    """Whether more statements are right, or more are right without following from a slip."""
    ours, theirs = ([verdict.carried for _, verdict in each.verdicts if verdict.is_right] for each in (findings, other))
    return len(ours) > len(theirs) or ours.count(False) > theirs.count(False)


def _has_far_fewer_mistakes(findings: Findings, other: Findings) -> bool:
    """In the wrong order, one slip in a matrix looks like many."""
    return 2 * findings.trouble + 1 < len(other.mistakes)


def _shows_order(findings: Findings) -> bool:
    """Coefficients in another order are a wrong answer, unless the working before them has that order too.

    In a descent, that working is an earlier iterate.
    """
    shown = {stage for _, verdict in findings.verdicts for stage, _ in verdict.shown}
    updates = {update for update, _ in findings.ledger.descent.stated if update}
    return bool(shown - {"answer", "substitution", "iterates"}) or len(updates) > 1
