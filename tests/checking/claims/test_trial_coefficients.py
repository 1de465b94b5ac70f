"""Coefficients that are only tried, and weights that stand apart from their bias."""

import pytest
from homework import LINE, assert_marked

import exactreg

# The plane is 1 + 2u + 3v.
POINTS = "(1,0,3) (0,1,4) (1,1,6) (2,1,8) (0,0,1)"
PLANE = exactreg.fit(points=POINTS)
ANSWER = "X^T X = [4 6; 6 14]\ny = 0.7 + 1.7x"


# The residuals of y = x are 1, 2, 0 and 4, and those of y = 1 + x are 0, 1, −1 and 3.
@pytest.mark.parametrize(
    "trial",
    [
        "Suppose y = 1 + x.\nRSS = «11|12»",
        "Line A: y = 1 + x\nSSE = «11|12»\nLine B: y = 2x\nSSE = «7|8»",
        "Let w = 1 and b = 0.\nJ = «10.5|10.7»",
        "J = 1/2 sum((y - w x - b)^2)\nwhen w = 1 and b = 0\ndJ/dw = «-14|14»\ndJ/db = «-7|-8»",
        "Try y = 2x.\nr = (1, 1, «-2|-3», 1)\nRSS = 7",
    ],
)
def test_work_on_tried_coefficients_is_held_to_them(trial):
    assert_marked(f"{trial}\n{ANSWER}", LINE)


def test_no_word_is_needed_if_the_right_answer_follows():
    assert exactreg.check(f"w = 1, b = 0\nJ = 10.5\n{ANSWER}", LINE).correct is True


def test_with_no_word_and_no_other_answer_they_are_the_answer():
    assert exactreg.check("w = 1, b = 0\nJ = 10.5", LINE).lines == {1: "wrong", 2: "carried"}


def test_one_wrong_coefficient_is_no_trial():
    assert exactreg.check("Let b1 = 3\nb0 = ybar - b1 xbar = -1.25", LINE).lines == {1: "wrong", 2: "carried"}


def test_a_miscopied_answer_is_no_trial():
    assert exactreg.check("beta = (0.7, 1.7)\ny = 0.7 + 1.9x\nf(10) = 19.7", LINE).lines[2] == "wrong"


def test_a_trial_earns_no_stage():
    report = exactreg.check("Given w = 1, b = 0\nRSS = 21", LINE)
    assert (report.correct, report.complete, report.stages["rss"]) == (True, False, "missing")


def test_after_the_answer_a_wrong_figure_may_be_about_either():
    working = "y = 0.7 + 1.7x\nIf y = 1 + x, then\nSSE = {}"
    assert [exactreg.check(working.format(each), LINE).lines[3] for each in (11, 6.3, 12)] == [
        "right",
        "right",
        "unchecked",
    ]


def test_weights_may_stand_apart_from_the_bias():
    assert_marked("y = w^T x + b\nw = [2, «3|4»]\nb = «1|5»", PLANE)


def test_the_gradient_may_be_split_in_the_same_way():
    loss = "J(w, b) = 1/2 sum (y_i - (w^T x_i + b))^2\nwhen w = [1, 1] and b = 0"
    assert_marked(f"{loss}\ndJ/dw = [-16, «-12|-13»]\ndJ/db = «-15|15»\ndJ/dw_1 = -16\nw = [2, 3], b = 1", PLANE)


@pytest.mark.parametrize(
    "steps",
    [
        "w = [0.3, 0], b = 0.3\nw = [0.3, {}], b = 0.67",
        "w^(1) = [0.3, 0], b^(1) = 0.3\nw^(2) = [0.3, {}], b^(2) = 0.67",
        "w_1' = [0.3, 0, 0.3]\nw_2' = [0.3, {}, 0.67]",
    ],
)
def test_a_descent_may_keep_its_bias_apart_or_last(steps):
    descent = exactreg.fit(points=POINTS, method="lms", rate="0.1", epochs=1)
    assert exactreg.check(steps.format("0.37"), descent).correct is True
    assert exactreg.check(steps.format("0.47"), descent).correct is not True
