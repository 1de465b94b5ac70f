"""Habits of particular courses: the homogeneous part, laboratory errors, Cramer's names, and remarks on other fits."""

import pytest
from homework import assert_marked

import exactreg

# The line is 4/3 + (41/30)x, with standard errors 0.822 and 0.175. The plane is 25/79 + (581/316)u + (109/79)v.
LINE = exactreg.fit(points="(1,2) (2,5) (4,6) (5,9) (8,12)")
PLANE = exactreg.fit(points="(1,4,7) (2,1,6) (3,5,13) (5,2,12) (6,6,20) (7,3,17)")
SQUARE = exactreg.solve("2x + y - z = 8; -3x - y + 2z = -11; -2x + y + 2z = -3")
FAMILY = exactreg.solve("x + 2y - z = 4; 2x + 5y + z = 11; 3x + 7y = 15")
CLASH = exactreg.solve("x + y + z = 2; x + 2y + 3z = 5; 2x + 3y + 4z = 11")
FITTED, SOLVED = "y = 1.3333 + 1.3667x", "x = 2, y = 3, z = -1"


@pytest.mark.parametrize(
    "part",
    [
        "The homogeneous system has x = «7|6»z, y = -3z.",
        "Solve Ax = 0.\n1 2 -1 | 0\n0 1 «3|4» | 0\n0 0 0 | 0",
    ],
)
def test_the_homogeneous_part_of_a_family_may_be_worked_out_by_itself(part):
    assert_marked(f"{part}\nx = -2 + 7t, y = 3 - 3t, z = t", FAMILY)


def test_the_homogeneous_part_is_no_answer():
    report = exactreg.check("The homogeneous system has (x, y, z) = t(7, -3, 1).", FAMILY)
    assert (report.complete, report.stages["answer"]) == (False, "missing")
    assert exactreg.check("(x, y, z) = t(7, -3, 1)", FAMILY).correct is False


def test_two_equations_may_add_up_to_the_left_side_of_a_third():
    assert_marked("(1) + (2): 2x + 3y + 4z = «7|8»\nSo there is no solution.", CLASH)


def test_the_rank_of_the_augmented_matrix_needs_no_round_brackets():
    assert_marked("rank A = 2, rank [A|b] = «3|4»\nThere is no solution.", CLASH)


@pytest.mark.parametrize(
    "working",
    [
        "rank A = 3 = number of unknowns\nx = «2|3», y = 3, z = -1",
        f"2 1 -1 | 8\n0 0.5 «0.5|1» | 1\n0 0 -1 | 1\n{SOLVED}",
        f"D = -1, Dx = «-2|-40»\n{SOLVED}",
        f"The pivots are 2, 1/2, -1.\n{SOLVED}",
    ],
)
def test_working_on_a_square_system(working):
    assert_marked(working, SQUARE)


def test_a_wrong_determinant_is_not_borne_out_by_cramers_quotients():
    assert exactreg.check(f"D = 122, Dx = -2\nx = Dx/D = 2\n{SOLVED}", SQUARE).lines[1] == "unchecked"


def test_a_wrong_figure_is_not_borne_out_by_a_test_that_ignores_it():
    assert exactreg.check(f"{FITTED}\nU = 49.3093\nQ = 2.7667\nF = U/(Q/(n-2)) = 60.76", LINE).lines[2] == "unchecked"


@pytest.mark.parametrize(
    "working",
    [
        "y = mx + c\nm = «1.37|1.27» ± 0.18\nc = 1.3 ± 0.8",
        "slope m = («1.37|1.20» ± 0.18) m/s\nintercept c = 1.3 ± 0.8 m",
        f"(φ0,φ0) = 5, (φ0,f) = «34|36»\n{FITTED}",
        f"{FITTED}\nMS_Res = «0.9222|0.9422»",
    ],
)
def test_working_on_a_line(working):
    assert_marked(working, LINE)


def test_a_margin_that_is_no_standard_error_is_left_to_a_person():
    assert exactreg.check("y = mx + c\nm = 1.37 ± 0.05\nc = 1.33", LINE).lines[2] == "unchecked"


def test_a_slope_of_a_wrong_value_is_not_passed():
    assert exactreg.check("y = mx + c\nIt has a slope of m = 1.9.\nc = 1.33", LINE).correct is not True


@pytest.mark.parametrize(
    ("problem", "working"),
    [
        ({"points": "(1,2.1) (2,3.8) (3,6.3) (4,7.9) (5,10.4)", "basis": "x"}, "y = 2.04x\nR^2 = «0.9948|0.9748»"),
        ({"points": "(0,2) (1,3) (2,7) (3,15) (4,23)", "degree": 2}, "beta = (1.771, 0.257, 1.286)\nr = «0.998|0.988»"),
        (
            {"points": "(1,2.2) (2,3.9) (3,6.4) (5,9.1)", "weights": [4, 1, 25, 4]},
            "S = 34, Sx = 101, Sxx = «333|343», Sxy = 678.6\nbeta = (0.9739, 1.7425)",
        ),
    ],
)
def test_a_name_may_have_another_courses_meaning(problem, working):
    assert_marked(working, exactreg.fit(**problem))


@pytest.mark.parametrize(
    ("problem", "working"),
    [
        (LINE, f"{FITTED}\nBy eye, I drew y = 1.5x + 1."),
        (PLANE, "beta = (0.3165, 1.8386, 1.3797)\nRestricted model: SSE = 33.464"),
        (PLANE, "beta = (0.3165, 1.8386, 1.3797)\nStandardized coefficients: β1* = 0.796"),
        (PLANE, "Deviations:\nΣx1² = 28, Σx1y = 57\nbeta = (0.3165, 1.8386, 1.3797)"),
    ],
)
def test_what_may_be_about_another_fit_is_no_mistake(problem, working):
    report = exactreg.check(working, problem)
    assert (report.correct, list(report.unchecked)) == (None, [2])


def test_a_fit_that_is_miscopied_afterwards_is_still_a_mistake():
    assert exactreg.check(f"{FITTED}\nSo the line is y = 1.3333 + 1.6367x.", LINE).lines[2] == "wrong"


def test_a_link_between_notes_is_no_matrix():
    assert exactreg.check(f"See [[Least Squares Lecture 12 01 22]]\n{FITTED}", LINE).correct is True


def test_a_family_may_be_called_an_infinite_space():
    working = "1 2 -1 | 4\n0 1 3 | 3\n0 0 0 | 0\nThere is an infinite space of solutions."
    assert exactreg.check(working, FAMILY).lines[4] == "right"
