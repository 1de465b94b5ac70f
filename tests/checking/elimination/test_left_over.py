"""Row operations that lead to no later matrix."""

import pytest
from homework import SYSTEM, assert_marked

import exactreg

STEP = "[1 2 | 3; 4 5 | 6]\n[1 2 | 3; 0 -3 | -6]"


@pytest.mark.parametrize(
    "rest",
    [
        " using R2 <- R2 - «4|3»R1\n-3y = -6\ny = 2, x = -1",
        "\nHere I did R2 <- R2 - «4|3»R1\nR2 <- R2/(-3)\n[1 2 | 3; 0 1 | 2]\ny = 2, x = -1",
    ],
)
def test_an_operation_that_explains_the_last_step_must_give_it(rest):
    assert_marked(STEP + rest, SYSTEM)


@pytest.mark.parametrize(("operation", "status"), [("R2 - 4R1", "right"), ("R2/(-3)", "right"), ("R2 - 3R1", "wrong")])
def test_the_last_line_may_be_an_operation(operation, status):
    assert exactreg.check(f"{STEP}\nR2 <- {operation}", SYSTEM).lines[3] == status


def test_a_step_that_is_explained_afterwards_is_not_called_unstated():
    assert exactreg.check(f"{STEP}\nR2 <- R2 - 4R1", SYSTEM).remarks == []


def test_a_change_of_sign_may_be_explained_afterwards():
    assert exactreg.check("[1 2 | 3; 4 5 | 6]\n[-1 -2 | -3; 4 5 | 6] using R1 <- (-1)R1", SYSTEM).correct is True


def test_an_operation_with_no_purpose_is_not_passed():
    working = "[1 2 | 3; 4 5 | 6]\nR2 <- R2 - 4R1\n[1 2 | 3; 0 -3 | -6]\nR1 <- R1 + 5R2"
    assert exactreg.check(working, SYSTEM).lines[4] == "unchecked"


def test_an_equals_sign_may_lead_from_an_operation_to_its_matrix():
    working = "[1 2 | 3; 4 5 | 6]\n=> R2 - {}R1\n= [1 2 | 3; 0 -3 | -6]"
    right, wrong = (exactreg.check(working.format(each), SYSTEM) for each in (4, 3))
    assert (right.correct, right.remarks, wrong.correct) == (True, [], False)
