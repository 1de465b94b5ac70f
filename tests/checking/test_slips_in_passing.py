"""Slips that happen to equal some other result, or that stand in a sentence which could be read more kindly."""

import pytest
from homework import assert_marked, right_version, wrong_versions

import exactreg

# The lines are −1/2 + 2x, 5 − 3x and (3107 + 352x)/73.
STEEP = exactreg.fit(points="(1,2) (2,3) (3,5) (4,8)")
FALLING = exactreg.fit(points="(0,6) (1,0) (2,0)")
MARKS = exactreg.fit(points="(2,51) (4,63) (5,66) (7,79) (9,84)")
RIDGE = exactreg.fit(points="(1,2) (2,3) (3,5)", ridge=1)
SQUARE = exactreg.solve("x + y + z = 6; 2x + 3y + z = 11; 3x + y + 2z = 11")
FAMILY = exactreg.solve("x + 2y - z = 4; 2x + 5y + z = 11; 3x + 7y = 15")
CLASH = exactreg.solve("x + y + z = 2; x + 2y + 3z = 5; 2x + 3y + 4z = 11")
SQUARES = "| x | y | (y - ŷ)^2 |\n|---|---|---|\n"
SQUARES += "| 1 | 2 | 0.25 |\n| 2 | 3 | «0.25|-0.25» |\n| 3 | 5 | 0.25 |\n| 4 | 8 | 0.25 |"


@pytest.mark.parametrize(
    ("problem", "working"),
    [
        (STEEP, "b = «2|3», a = «-0.5|0.5»\nŷ = -0.5 + 2x"),
        (STEEP, "y = -0.5 + 2x\nWhen x = 0, y = «-0.5|0.5»."),
        (STEEP, f"y = -0.5 + 2x\n\n{SQUARES}"),
        (STEEP, "4c + 10m = 18\nc = 4.5 - 2.5m\n30m + 10(4.5 - 2.5m) = «55|57»\nm = 2, c = -0.5"),
        (STEEP, "4 10 | 18\n10 30 | 55\nNew row 2: [0 5 10]\ny = -0.5 + 2x"),
        (MARKS, "y = 42.56 + 4.82x\nWhen x = 5, y = 66.\nWhen x = 5, y = «66.67|61.85»."),
        (
            MARKS,
            "y = 42.56 + 4.82x\nerrors: -1.21, 1.15, -0.67, 2.68, -1.96\nsquared errors: 1.45, 1.32, 0.45, 7.21, 3.84",
        ),
        (FALLING, "y = 5 - 3x\nThe sum of the squares of the residuals is «6|7»."),
        (FALLING, "y = 5 - 3x\nx = 0: ŷ = 5, r = 1\nx = 1: ŷ = 2, r = «-2|-2.7»"),
        (FAMILY, "Set z = 0: x = -2, y = 3\nIn general\nx = -2 + «7|8»t\ny = 3 - 3t\nz = t"),
        (FAMILY, "The system is not homogeneous.\nx = «-2 + |»7z\n(x, y, z) = (-2, 3, 0) + z(7, -3, 1)"),
    ],
)
def test_the_slip_is_found(problem, working):
    assert_marked(working, problem)


@pytest.mark.parametrize(
    ("problem", "working"),
    [
        (SQUARE, "z = 3\nIf z = «3|-3» then y = 2.\nx = 1"),
        (FAMILY, "x = 7t - 2, y = 3 - 3t, z = t\nIf z = 2, for instance, x = «12|-12» and y = -3."),
        (CLASH, "2(z - 1) + 3(3 - 2z) + 4z = 11\n2z - 2 + «9|6» - 6z + 4z = 11\nNo solution."),
        (CLASH, "1 1 1 | 2\n0 1 2 | 3\n0 0 0 | 4\nThe last row reads 0 = «4|6».\nNo solution."),
        (
            SQUARE,
            "Subtract 2 times row 1 from row 2 and «3|5» times row 1 from row 3:\n[1 1 1 6; 0 1 -1 -1; 0 -2 -1 -7]",
        ),
    ],
)
def test_the_slip_is_not_passed(problem, working):
    ((wrong, _),) = wrong_versions(working)
    assert exactreg.check(right_version(working), problem).correct is True
    assert exactreg.check(wrong, problem).correct is not True


def test_the_plain_fit_may_stand_beside_a_ridge_but_is_no_answer():
    plain = "y = a + bx\nThe ordinary normal equations are\n3a + 6b = 10\n6a + 14b = 23"
    assert_marked(f"{plain}\n4a + 6b = 10\n6a + «15|16»b = 23\na = 0.5, b = 1.333", RIDGE)
    assert "Line 5: these numbers leave out the ridge" in exactreg.check(f"{plain}\na = 1/3, b = 3/2", RIDGE).text()


def test_a_table_of_updates_may_start_with_its_inputs():
    descent = exactreg.fit(points="(1,3) (2,4) (4,7)", method="lms", rate="0.1", start="1,1")
    rows = "| 1 | 1.1 | 1.1 |\n| 2 | 1.17 | «1.24|1.34» |\n| 4 | 1.257 | 1.588 |"
    assert_marked(f"| x | w0 | w1 |\n|---|---|---|\n{rows}", descent)


@pytest.mark.parametrize(
    ("problem", "working"),
    [
        (FAMILY, "The homogeneous part is t(7, -3, 1).\nSo the answer is (x, y, z) = t(7, -3, 1)"),
        (FAMILY, "Later we solve the homogeneous system.\nx + 2y - z = 4\ny + 3z = 0"),
        (RIDGE, "Unlike ordinary least squares, this has a penalty.\nbeta = (1/3, 3/2)"),
        (RIDGE, "Start as in ordinary least squares.\nX^T X + I = [4 6; 6 15]\nbeta = (1/3, 3/2)"),
        (FALLING, "y = 5 - 3x\nSuppose y = 6 - 4x.\nRSS = 8\nFor the best line, RSS = 8"),
        (FALLING, "Given the points, the least squares line is y = 6 - 4x\nRSS = 8"),
        (FALLING, "y = 5 - 3x\nThe final answer is y = -3 + 5x"),
    ],
)
def test_side_work_excuses_no_mistake_in_the_set_problem(problem, working):
    assert exactreg.check(working, problem).correct is False


@pytest.mark.parametrize(
    ("problem", "working"),
    [
        (FAMILY, "Let z = 1.\ny = 3 - 3z\ny = 0\nx = 4 - 2y + z\nx = 5"),
        (STEEP, "A = Σx = 10\nB = 2\ny = -0.5 + 2x"),
        (exactreg.solve("x + y = 3; x - y = 1"), "[1 1 | 3; 0 -2 | -2]\nR2 <- R2 + R1\nx - y = 1\ny = 1, x = 2"),
        (
            exactreg.solve("x + y + z = 3; x + 2y + 2z = 5; x + 2y + 3z = 5"),
            "[1 1 1 | 3; 0 1 1 | 2; 0 0 1 | 0]\ny + 2z = 2\nz = 0",
        ),
    ],
)
def test_right_work_that_resembles_a_slip_passes(problem, working):
    assert exactreg.check(working, problem).correct is True


def test_a_whole_number_with_a_margin_may_be_rounded_to_it():
    line = exactreg.fit(points="(0,1) (1,3) (2,2) (3,7)")
    assert exactreg.check("y = mx + c\nc = 0.7\nm = 2 ± 0.8", line).lines[3] == "unchecked"


def test_a_list_may_be_parted_by_semicolons():
    assert_marked("y = 51; 63; «66|68»; 79; 84\ny = 42,56 + 4,82x\nr = -1,21; 1,15; «-0,67|-0,97»; 2,68; -1,96", MARKS)


def test_a_wrong_total_may_be_in_a_parameter():
    table = "| x | y |\n|---|---|\n| 1 | 2 |\n| 2 | k |\n| 3 | 5 |\n| 6 | {} |"
    problem = exactreg.fit(points="(1,2) (2,k) (3,5)", symbols="k")
    assert [exactreg.check(table.format(each), problem).lines[6] for each in ("7 + k", "7 + 2k")] == ["right", "wrong"]
