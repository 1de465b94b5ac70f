"""Wrong work that a kind reading might excuse. It is never right, and is found where the fault is certain."""

import pytest
from homework import LINE

import exactreg

SLIPPED = "y = C + Dt\n4 6 | 13\n6 15 | 28\n\n4 6 | 13\n0 6 | 9.5\n\n"


@pytest.mark.parametrize("line", ["4C + 6D = 17", "beta=(7/9,1.2)"])
def test_a_further_mistake_is_not_excused_by_another_reading(line):
    assert exactreg.check(SLIPPED + line, LINE).lines[8] == "wrong"


@pytest.mark.parametrize("line", ["b0 = 1, b1 = 2", "b1 = 3", "the value of b1 = 3.3"])
def test_a_wrong_coefficient_is_not_taken_for_something_else(line):
    assert exactreg.check(f"X^T y = (13, 28)\n{line}", LINE).lines[2] == "wrong"


@pytest.mark.parametrize(
    ("points", "working"),
    [
        ("(6,5) (4,15) (5,1) (9,18)", "y = a + bx\n26a + 158b = 257"),
        ("(9,10) (4,3) (3,13) (1,10) (5,14)", "5 22 | 50\n22 135 | 221"),
    ],
)
def test_a_slip_that_barely_matters_is_not_taken_for_rounding(points, working):
    assert exactreg.check(working, exactreg.fit(points=points)).lines[2] == "wrong"


@pytest.mark.parametrize(("rounded", "correct"), [("100", True), ("102", False)])
def test_a_whole_number_may_be_rounded_after_about(rounded, correct):
    fit = exactreg.fit(points="(0,0) (-2,4) (1,-8) (2,5)")
    assert exactreg.check(f"RSS = 702/7 ≈ {rounded}", fit).correct is correct


@pytest.mark.parametrize("line", ["dJ/db = 28", r"$\frac{\partial E}{\partial w_1} = 3 + 4 + 21 = 28$"])
def test_a_derivative_is_not_right_for_being_some_other_result(line):
    report = exactreg.check(f"{line}\ny = 0.7 + 1.7x", LINE)
    assert (report.correct, list(report.unchecked)) == (None, [1])


# The regression's mean square is 14.45, and that of the residuals 3.15.
@pytest.mark.parametrize(("typed", "meant"), [("14.95", "14.45"), ("3.65", "3.15")])
def test_a_name_with_two_meanings_is_corrected_to_the_nearer(typed, meant):
    report = exactreg.check(f"y = 0.7 + 1.7x\nMSR = {typed}", LINE)
    assert [each.line for each in report.mistakes] == [2]
    assert meant in report.text()


@pytest.mark.parametrize(("second", "status"), [("[1 2; 0 4; 0 7]", "unchecked"), ("[5 2; 3 4; 0 7]", "wrong")])
def test_a_column_operation_is_no_miscopy(second, status):
    problem = exactreg.solve("5 2 | 1; 0 4 | 6; 0 7 | 3", least_squares=True)
    assert exactreg.check(f"A = [5 2; 0 4; 0 7]\nNext:\n{second}", problem).lines[3] == status


# Sxy is 8.5, and the covariance of the sample is 17/6.
@pytest.mark.parametrize(
    ("line", "correct"),
    [
        ("S_xy = 17/6", True),
        ("S_xy = sum((x - xbar)(y - ybar)) = 17/6", False),
        ("S_xy = sum((x - xbar)(y - ybar))/(n - 1) = 17/6", True),
        ("S_xy = sum((x - xbar)(y - ybar))/(n - 1) = 8.5", False),
    ],
)
def test_a_formula_settles_what_its_name_means(line, correct):
    assert exactreg.check(line, LINE).correct is correct


def test_a_miscopied_row_is_one_slip_even_if_its_unknown_is_zero():
    working = "[1 2 5 1; 0 2 6 4]\n[1 0 -1 -3; 0 1 3 2]\nx3 = 1, x4 = 0\n0x1 + x2 + 3x3 + 7x4 = 0\nx2 + 3x3 + 7x4 = 0"
    report = exactreg.check(working, exactreg.solve("1 2 5 1 | 0; 0 2 6 4 | 0"))
    assert [each.line for each in report.mistakes] == [4]


def test_a_slip_in_a_column_is_not_taken_for_another_column():
    table = "| x | y |\n|---|---|\n| 0 | 0 |\n| 4 | 4 |\n| 5 | 1 |"  # 0, 4, 1 is also y²
    report = exactreg.check(table, exactreg.fit(points="(0,0) (4,2) (5,1)"))
    assert "Line 4: the entry under y should be 2, not 4." in report.text()


@pytest.mark.parametrize(
    ("matrix", "status"),
    [
        (r"1 & 0 \\ 1 & 1 \\ \vdots & \vdots \\ 1 & 3", "text"),
        (r"1 & 0 \\ 1 & 3 \\ \vdots & \vdots \\ 1 & 3", "unchecked"),
        (r"1 & 3 & \cdots & 7", "text"),
        (r"1 & 7 & \cdots & 3", "unchecked"),
        (r"0.3 \\ \vdots \\ 1.2", "text"),
    ],
)
def test_the_entries_around_dots_must_be_in_their_places(matrix, status):
    working = rf"$M = \begin{{bmatrix}} {matrix} \end{{bmatrix}}$" + "\ny = 0.7 + 1.7x"
    assert exactreg.check(working, LINE).lines[1] == status
