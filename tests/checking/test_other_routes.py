"""Routes and habits of other courses: orthogonal polynomials, counted years, assumed means and the like."""

import pytest
from homework import assert_marked, cases

import exactreg

LINE = exactreg.fit(points="(1,2) (2,3) (3,7) (4,8) (5,13)")
TREND = exactreg.fit(points="(2015,12) (2016,15) (2017,19) (2018,22) (2019,27)")
FEATURES = exactreg.fit(points="(1,2,3) (2,1,4) (3,5,9) (4,3,8)", basis="1, x1*x2, x1^2")
TALL = exactreg.solve("1 1 | 2; 1 2 | 3; 1 3 | 7; 1 4 | 8", least_squares=True)
SQUARE = exactreg.solve("x + 2y - z = 2; 2x - y + 3z = 14; 3x + y + z = 13")
FAMILY = exactreg.solve("x + 2y - z = 2; 2x + 4y + 3z = 14; 3x + 6y + 2z = 16")
FITTED = "y = 2.7x - 1.5\n"

ONE_SLIP = [
    *cases(
        LINE,
        "%\n" + FITTED,
        """
        p0 = 1, p1 = x - 3¶<p1, p1> = «10|11»¶c0 = 33/5
        φ0(x) = 1¶φ1(x) = x - 3¶c0 = «6.6|6.37»
        dx = x - 3, dy = y - 7¶Σdx = 0, Σdy = -2, Σdxdy = «27|28», Σdx² = 10
        X = [1 1; 2 1; 3 1; 4 1; «5|6» 1]
        33 = 5a + 15b¶«126|127» = 15a + 55b
        5a + 15b = 33 —— ①¶15a + 55b = «126|127» —— ②
        y = a + bx¶$S'_a = 10a + 30b - «66|67» = 0$
        slope = 135/50 => «2.7|2.8»
        """,
    ),
    *cases(
        LINE,
        "%",
        r"""
        y = «2.7|2.8»x - 1.5 (approx.)
        $\hat{Y}_i = -1.5 + «2.7|2.8» X_i + e_i$
        beta = array([-1.5, «2.7|2.8»])
        y = a + bx¶{a → -1.5, b → «2.7|2.8»}
        | Term | Value |¶|---|---|¶| Intercept | -1.5 |¶| Slope | «2.7|2.8» |
        """,
    ),
    *cases(
        TREND,
        "%",
        """
        Let X = year − 2017¶ΣX = 0, ΣX² = 10, ΣXY = «37|38»¶Y = 19 + 3.7X
        Take 2017 as the origin.¶Σx = 0, Σx² = 10, Σxy = «37|38»¶y = 19 + 3.7x
        t = x - 2014¶Σt = 15¶y = 7.9 + «3.7|3.8»t
        """,
    ),
    *cases(
        FEATURES,
        "%\nΦ = [1 2 1; 1 2 4; 1 15 9; 1 12 «16|17»]",
        "X = [1 1 2; 1 2 1; 1 3 5; 1 4 3]\nX = [1 2; 2 1; 3 5; 4 3]",
    ),
    *cases(
        TALL,
        "A = [1 1; 1 2; 1 3; 1 4]\nb = (2, 3, 7, 8)\n%",
        r"""
        rref([4 10 20; 10 30 61]) = [1 0 -0.5; 0 1 «2.2|2.3»]
        x = (-0.5, 2.2)¶$\operatorname{proj}_{\operatorname{Col} A} b = (1.7, 3.9, 6.1, «8.3|8.4»)$
        """,
    ),
    *cases(
        FAMILY,
        "A = [1 2 -1; 2 4 3; 3 6 2]\n%",
        r"""
        nullity(A) = «1|2»
        dim N(A) = «1|2»
        dim(Null(A)) = «1|0»
        $\dim\ker A = «1|2»$
        dim Col A = «2|3»
        $\dim \operatorname{Im} A = «2|3»$
        """,
    ),
    *cases(
        SQUARE,
        "%\nx = 3, y = 1, z = 3",
        """
        -5y + 5z = 10 / :5¶-y + z = «2|3»
        -5y + 5z = 10 (÷5)¶-y + z = «2|3»
        -5y + 5z = 10 /·2¶-10y + 10z = «20|21»
        """,
    ),
]
DOUBTED = [
    *cases(
        SQUARE,
        "%\nx = 3, y = 1, z = 3",
        """
        C_21 = «-3|3»
        M_12 = «-7|5»
        A_12 = «7|5»
        Ly = b gives y = (2, 10, «-3|-4»)
        """,
    ),
    *cases(
        LINE,
        FITTED + "%",
        """
        If y = 20 then x = «7.96|7.69»
        12 = 2.7x - 1.5, so x = «5|6»
        About «94.4|95.4»% of the variation is explained.
        | a | b |¶|---|---|¶| -1.5 | «2.7|2.8» |
        Hence «2.7|2.43» is the slope.
        slope = approx. «2.7|2.8»
        1·2 + 2·3 + 3·7 + 4·8 + 5·13 → «126|127»
        0 < det(X^T X) = «50|51»
        RSS = 4.3 ≤ «295|296» = Σy²
        """,
    ),
    *cases(
        TALL,
        "u1 = (1, 1, 1, 1), u2 = (1, 2, 3, 4)\n%",
        r"""
        <u1, u2> = «10|11»
        $\langle u_1 | u_2 \rangle = «10|11»$
        u1.u2 = «10|11»
        """,
    ),
    *cases(
        exactreg.fit(points="(10,150000) (15,200000) (20,280000)"),
        "n = 3\n%",
        "ȳ = «210|220»k\nΣy = «0.63|0.64» million",
    ),
]


@pytest.mark.parametrize(("problem", "right", "wrong"), ONE_SLIP)
def test_one_slip_is_one_mistake(problem, right, wrong):
    assert exactreg.check(right, problem).correct is True
    assert len(exactreg.check(wrong, problem).mistakes) == 1


@pytest.mark.parametrize(("problem", "right", "wrong"), DOUBTED)
def test_a_wrong_figure_is_not_passed(problem, right, wrong):
    assert exactreg.check(right, problem).correct is True
    assert exactreg.check(wrong, problem).correct is not True


def test_only_years_may_be_counted_from_an_origin_that_is_not_given():
    assert "say which year" in exactreg.check("y = 19 + 3.7x", TREND).text()
    assert exactreg.check("y = 6.6 + 2.7x", LINE).correct is False


def test_the_inputs_are_no_design_matrix_unless_that_follows():
    assert exactreg.check("X = [1 1 2; 1 2 1; 1 3 5; 1 4 3]", FEATURES).correct is False


def test_another_basis_must_be_orthogonal():
    assert exactreg.check("φ0(x) = 1\nφ1(x) = x - 4", LINE).correct is False


@pytest.mark.parametrize(
    "line", ["RMSE = sqrt(((15 - 14.7)^2 + (18 - 17.4)^2)/2) = 0.474", "cond(X^T X) = 69.99", "det H = 200"]
)
def test_figures_about_something_else_are_left_to_a_person(line):
    assert exactreg.check(FITTED + line, LINE).correct is None


def test_the_error_of_a_ridge_may_leave_out_the_penalty():
    ridge = exactreg.fit(points="(1,1) (1,3)", basis="x", ridge=2)  # β = 1, so the residuals are 0 and 2
    assert exactreg.check("w = 1\nE = (0^2 + 2^2)/2 = 2", ridge).correct


def test_options_that_are_not_ticked_claim_nothing():
    options = "- [ ] y = 2x + 1\n- [{}] y = 2.7x - 1.5\n- [{}] y = 3x - 2"
    assert exactreg.check(options.format("x", " "), LINE).correct is True
    assert exactreg.check(options.format(" ", "x"), LINE).correct is False


def test_other_systems_in_the_question_are_no_mistakes():
    question = "(a) x + y = 3, x - y = 1\n(b) 2x + 5y = 1, 7x - 3y = 22\n\n"
    report = exactreg.check(question + "1 1 | 3\n0 -2 | -2\n\nx = 2, y = 1", exactreg.solve("x + y = 3; x - y = 1"))
    assert (report.correct, report.unchecked) == (None, [2])


def test_a_wrong_summary_after_the_right_answer_is_a_mistake():
    problem = exactreg.solve("x + y + z = 6; y + z = 5; z = 3")
    assert exactreg.check("x = 1, y = 2, z = 3\n\nSo x = 4, y = 7, z = 9", problem).correct is False


def test_a_wrong_total_is_not_charged_again_beside_rounded_figures():
    problem = exactreg.fit(points="(1,2) (2,3) (4,9)")
    working = "y = 2.43x - 1\nSST = 7.1 + 2.8 + 18.8 = 28.7\nΣ(ŷ - ȳ)² = 26.52\nR² = 26.52/28.7 = 0.924"
    assert [each.line for each in exactreg.check(working, problem).mistakes] == [3]


def test_a_correction_among_decimals_is_no_long_fraction():
    problem = exactreg.fit(points="(1.13,2.71) (2.29,3.14) (4.57,9.81) (5.03,9.97)")
    (mistake,) = exactreg.check("R² = 0.85", problem).mistakes
    assert "about 0.9" in mistake.message and "/" not in mistake.message


@pytest.mark.parametrize("again", ["q = 12.9", "q = 10", "q = 55 - 45 = 10"])
def test_setting_a_letter_again_does_not_bear_out_its_first_value(again):
    assert 1 in exactreg.check(f"q = 12.9\n{again}\n{FITTED}", LINE).unchecked


def test_the_equations_of_points_that_the_fit_passes_through_are_no_miscopies_of_each_other():
    problem = exactreg.fit(points="(-2,4) (-1,1) (0,0) (1,1)", degree=2)
    working = "b0 + b1 + b2 = 1\nb0 - b1 + b2 = 1\nb0 = 0\nb0 - 2b1 + 4b2 = 4\ny = x^2"
    assert exactreg.check(working, problem).correct is True
    assert exactreg.check(working.replace("b2 = 4", "b2 = 5"), problem).correct is False


def test_two_wrong_entries_are_not_read_as_one_decimal():
    problem = exactreg.fit(points="(-2,4) (-1,1) (0,0) (1,1)", degree=2)
    assert [each.row for each in exactreg.check("X^T y = (6,7,14)", problem).mistakes] == [2, 3]


def test_a_family_may_be_given_for_its_leading_unknowns_alone():
    assert_marked("(x1, x3) = («-1|1», 2) - (x2, x4)", exactreg.solve("x1 + x2 = -1; x3 + x4 = 2"))


def test_sums_of_powers_may_be_numbered():
    report = exactreg.check("S_1 = 15, S_2 = 55, T_0 = 33, T_1 = 126\nT_2 = 537", LINE)
    assert report.lines == {1: "right", 2: "unchecked"}


def test_the_inputs_may_be_listed_before_the_ones_are_added():
    working = "X = [1 2; 2 3; 4 1; 5 5]\nA = [1 1 2; 1 2 3; 1 4 1; 1 5 5]"
    assert exactreg.check(working, exactreg.fit(points="(1,2,3) (2,3,2) (4,1,7) (5,5,1)")).correct is True


def test_a_supposition_in_chinese_is_no_mistake():
    assert not exactreg.check("如果 $b \\perp C(A)$，则 $Pb = 0$。\ny = -1.5 + 2.7x", LINE).mistakes


@pytest.mark.parametrize(
    "step",
    [
        "A^(1) = [1 2 -1; 0 «-5|-6» 5; 0 -5 4]\nb^(1) = (2, «10|11», 7)",
        r"$A^{(1)} = \begin{pmatrix} 1&2&-1 \\ 0&-5&«5|6» \\ 0&-5&4 \end{pmatrix}$ and $b^{(1)} = (2, 10, 7)^T$",
        "E21 = [1 0 0; -2 1 0; 0 0 1]\nE31 = [1 0 0; 0 1 0; -3 0 1]\nE31 E21 A = [1 2 -1; 0 -5 5; 0 -5 «4|3»]",
    ],
)
def test_a_step_may_be_written_with_numbered_matrices(step):
    assert_marked(f"{step}\nx = 3, y = 1, z = 3", SQUARE)


@pytest.mark.parametrize("line", ["R^2 = 72.9/77.2 * 100 = «94.4|92.4»%", "R^2 = 100 * 0.944 = «94.4|92.4»%"])
def test_a_factor_of_100_makes_a_percentage(line):
    assert_marked(f"y = -1.5 + 2.7x\n{line}", LINE)


@pytest.mark.parametrize(
    "line",
    [
        "The roots are 9 ± sqrt(61) = 16.81 and 1.19.",
        "The angle is arctan(2.7) = 69.7°",
        "log L = -6.584",
        "Removing point 1 gives y = -3.4 + 3.2x.",
    ],
)
def test_what_is_not_about_the_fit_is_left_to_a_person(line):
    assert exactreg.check(f"y = -1.5 + 2.7x\n{line}", LINE).lines[2] == "unchecked"


def test_a_new_point_may_be_a_row_of_the_design():
    assert_marked("y = -1.5 + 2.7x\nx_new = [1, 10]\nyhat = «25.5|26.5»", LINE)


def test_a_prediction_may_repeat_its_point():
    plane = exactreg.fit(points="(1,0,3) (0,1,4) (1,1,6) (0,0,1)")
    working = "beta = (1, 2, 3)\nf(1.5, 2.5) = 11.5\nThe predicted value of (1.5, 2.5) is 11.5."
    assert exactreg.check(working, plane).correct is True


def test_a_story_may_list_its_data_as_one_sequence():
    lagged = exactreg.fit(points="(1,1,2) (2,1,3) (3,2,5) (5,3,8)", basis="x1, x2")
    assert exactreg.check("Take the sequence $\\{1, 1, 2, 3, 5, 8\\}$.\nbeta = (1, 1)", lagged).correct is True


def test_wrong_arithmetic_is_found_when_only_the_sums_are_given():
    formula = r"\frac{\sum x_i y_i - n \bar x \bar y}{\sum x_i^2 - n \bar x^2}"
    line = r"$\hat b = " + formula + r" = \frac{126 - 99}{55 - 45} = «2.7|7.2»$"
    assert_marked(f"{line}\ny = 2.7x - 1.5", exactreg.fit(sums="n=5, x=15, y=33, xx=55, xy=126"))


def test_a_program_in_verbatim_is_not_working_and_a_boxed_number_is():
    program = "\\begin{verbatim}\n>>> xx = np.linspace(0.5, 2.5)\n\\end{verbatim}"
    box = "Slope: \\begin{tcolorbox}[height=1cm] «2.70|2.90»\n\\end{tcolorbox}"
    assert_marked(f"\\section{{One}}\n{program}\n{box}\n\n$y = -1.5 + 2.7x$", LINE)
