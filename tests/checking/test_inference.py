"""Typed inference. In the workings here, each line starts with the first letter of the status that it must get."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import exactreg
from exactreg.classroom.evidence import Evidence

POINTS = "(1,2.1) (2,2.9) (3,4.4) (4,4.6) (5,6.8) (6,6.5) (7,8.9)"
LINE = "r b1 = 1.0714\nr b0 = 0.8857\n"
WITH_ERROR = LINE + "r SE(b1) = 0.1099\n"


def assert_statuses(marked, **options):
    lines = marked.strip("\n").split("\n")
    report = exactreg.check("\n".join(line[2:] for line in lines), exactreg.fit(**{"points": POINTS, **options}))
    found = {each["line"]: each["status"][0] for each in report.to_dict()["lines"]}
    assert [f"{found.get(number, 't')} {line[2:]}" for number, line in enumerate(lines, 1)] == lines


RIGHT = r"""
SE(b0) = 0.4916
s.e.(b1) = s/sqrt(Sxx) = 0.5816/sqrt(28) = 0.110
se_b1 = 0.1099
SE = (0.492, 0.110)
$s_{\hat\beta_1} = 0.11$ and $s\{b_0\} = .492$
$\mathrm{SE}(\hat\beta_1) \approx 0.1099$
The standard error of the slope is 0.110.
t = b1/SE(b1) = 1.0714/0.1099 = 9.749
$t^* = \frac{1.07 - 0}{0.11} = 9.73$
t(5) = 9.75, p < .001
The t-statistic for the intercept is 1.80 and the p-value is 0.131.
t* = 2.571
t_{0.025,5} = 2.57
t_0.025,5 = 2.571
t(.975; 5) = 2.571
t_crit = ±2.571
The critical value is $t_{\alpha/2, n-2} = t_{5}(0.025) = 2.571$.
p-value = 2P(T > 9.75) = 0.0002
$p = 1.9 \times 10^{-4}$
F = MSR/MSE = 32.14/0.3383 = 95.0
F(1,5) = 95.02
F_{0.05,1,5} = 6.61
adjusted R^2 = 0.94
R²adj = 94.0%
$\bar R^2 = 0.940$
Multiple R-squared:  0.95,	Adjusted R-squared:  0.94
Residual standard error: 0.5816 on 5 degrees of freedom
Var(b1) = 0.01208
Cov(b0, b1) = -0.0483
95% CI for b1: 1.0714 ± 2.571(0.1099) = 1.0714 ± 0.283 = (0.789, 1.354)
CI = 1.07 +- 2.57*0.11 = [0.79, 1.35]
b1 = 1.07 +/- 0.28
0.789 < beta1 < 1.354
$\beta_1 \in [0.79, 1.35]$
We are 90% confident that the slope is between 0.850 and 1.293.
99% confidence interval for the intercept: (-1.096, 2.868)
The 95% CI for the mean response when x = 4.5 is (5.12, 6.29)
A 95\% prediction interval at $x = 4.5$ is $5.707 \pm 1.605$.
t = 9.75 > 2.571 on 5 degrees of freedom
Since 95.02 > 6.61, F = 95.02 with 1 and 5 df is significant.
0.0001 < p < 0.001
margin of error = 0.283
ME = 2.571(0.1099) = 0.283
t(b1) = 9.75, df = 5
standardised residuals = (0.34, -0.26, 0.57, -1.06, 1.06, -1.66, 1.21)
"""
TEXT = r"""
H0: b1 = 0 vs H1: b1 != 0
We test $H_0: \beta_1 = 0$ against $H_a: \beta_1 \neq 0$ at $\alpha = 0.05$.
We cannot reject $\beta_0 = 0$.
There is no relationship where $\beta_1 = 0$.
α = 0.05, so α/2 = 0.025
Reject H0 if p < 0.05.
A $100(1-\alpha)\%$ confidence interval for $\beta_1$ is $b_1 \pm t_{n-2, \alpha/2}\operatorname{se}(b_1)$.
The 95% CI does not contain 0.
"""
WRONG = """
SE(b0) = 0.1099
t = 7.749
t = 1.0714/0.4916 = 2.179
t = 1.0714/0.1099 = 8.749
t_{0.025,6} = 2.447
p-value = 0.02
F-statistic = 19.0
adjusted R^2 = 0.9500
95% CI for b1: 1.0714 ± 1.96(0.1099) = (0.856, 1.287)
95% CI for b1: (0.850, 1.293)
95% PI at x = 4.5: (5.12, 6.29)
"""
# Each may answer another question than ours, or come of rounding that is not shown.
UNCHECKED = """
p-value = 0.000097
t* = 2.015
t_stat = 9.81
CI for b1: (0.850, 1.293)
95% CI for b1: 1.0714 ± 2(0.1099)
b1 = 1.07 ± 0.15
95% CI for sigma^2: (0.132, 2.035)
F(2,4) = 11.3
SE = 7
SE = 28
Cov = 7
t = 7
F = 33.83
ME = 30.0
df = 7
b1 = 15/14 ± 55
t = 9.75 > 3.571
Since 7.95 > 2.571 we reject H0.
t = 9.75 on 4 degrees of freedom
t_{0.025,7} = 2.571
F(1,7) = 95.02
0.01 < p < 0.05
"""


@pytest.mark.parametrize(
    "line",
    [
        f"{status} {line}"
        for status, lines in zip("rtwu", (RIGHT, TEXT, WRONG, UNCHECKED), strict=True)
        for line in lines.strip().split("\n")
    ],
)
def test_one_line_after_a_standard_error(line):
    assert_statuses(WITH_ERROR + line)


@pytest.mark.parametrize(
    "marked",
    [
        LINE + "w SE(b1) = 0.1649\nc t = 6.497\nc p = 0.0013\nc 95% CI for b1: (0.647, 1.495)",
        "r b0 = 0.8857\nw b1 = 1.7014\nr SE(b1) = 0.1099\nc t = 15.48\nc 95% CI for b1: (1.419, 1.984)",
        WITH_ERROR + "w t_{0.025,6} = 2.447\nc 95% CI for the slope = (0.802, 1.340)",
        "r SST = 33.83\nw SSE = 2.691\nc SSR = 31.14\nc MSE = 2.691/5 = 0.5382\nc F = 57.86\nc SE(b1) = 0.1386",
    ],
)
def test_a_slip_is_carried(marked):
    assert_statuses(marked)


def test_a_heading_says_what_a_later_pair_is():
    heading = "t 90% confidence interval for the slope\nt b1 ± t* SE(b1)\n"
    assert_statuses(WITH_ERROR + heading + "r t* = 2.015\nr 1.0714 ± 2.015 × 0.1099\nr (0.850, 1.293)")
    assert_statuses(WITH_ERROR + heading + "w (0.789, 1.354)")


def test_a_test_against_another_value_is_no_mistake():
    assert_statuses(WITH_ERROR + "t H0: b1 = 1\nu t_stat = 0.650\nu p-value = 0.544")


def test_a_bound_of_zero_does_not_hold():
    assert_statuses(WITH_ERROR + "u p-value for b0 < 0.000")


def test_a_figure_of_zero_is_not_taken_for_a_near_miss():
    """The slope's t is exactly 1 here."""
    assert_statuses("w t(b1) = 0.00", points="(0,5) (0,5) (1,5) (1,7)")


def test_the_point_of_an_interval_may_be_zero():
    """The interval is 0.8857 ± 2.571·0.5816·√(1 + 1/7 + 16/28)."""
    assert_statuses(WITH_ERROR + "r x_h = 0\nr 95% prediction interval = (-1.07, 2.84)", predict="5")


def test_a_partial_f_is_no_mistake():
    assert_statuses("r F = 40.71\nt H0: b2 = 0\nu F-statistic = 0.27", degree=2)


def test_alpha_may_be_the_level_and_the_intercept():
    assert_statuses("t y = alpha + beta x\nt alpha = 0.05\nr beta = 1.071\nr alpha = 0.886\nr SE(beta) = 0.110")


def test_a_table_may_be_read_at_the_nearest_row():
    working = "r n = 38\nr t* = 2.028\nr t* = 2.042\nr t* = 2.021\nr t* = 1.96\nw t_crit = 2.571"
    assert_statuses(working, frequencies="5,5,5,5,6,6,6")


def test_a_ridge_has_no_inference_to_check():
    assert_statuses("r n = 7\nu SE(b1) = 0.5\nu 95% CI for b1: (0.1, 0.5)", ridge=1)


PLAIN = """
Source      df    SS      MS      F      p
Regression   1   32.14   32.14   95.02  <0.001
Residual     5    1.691   0.338
Total        6   33.83
"""
MARKDOWN = """
| Source | SS | df | MS | F |
|---|---|---|---|---|
| Model | 32.14 | 1 | 32.14 | 95.02 |
| Error | 1.691 | 5 | 0.338 | |
| Total | 33.83 | 6 | | |
"""
LATEX = r"""
\begin{tabular}{lrrrr}
Source & df & SS & MS & F \\ \hline
Regression & 1 & 32.14 & 32.14 & 95.02 \\
Error & 5 & 1.691 & 0.338 & \\
Total & 6 & 33.83 & &
\end{tabular}
"""
FROM_R = """
          Df Sum Sq Mean Sq F value    Pr(>F)
x          1  32.14   32.14   95.02 0.0001932 ***
Residuals  5  1.691   0.338

            Estimate Std. Error t value Pr(>|t|)
(Intercept)   0.8857     0.4916   1.802 0.131451
x             1.0714     0.1099   9.748 0.000193 ***
"""


@pytest.mark.parametrize("table", [PLAIN, MARKDOWN, LATEX, FROM_R])
def test_tables(table):
    fit = exactreg.fit(points=POINTS)
    right = exactreg.check(table, fit).to_dict()
    assert right["correct"] is True and right["stages"]["anova"] == "partial"  # no adjusted R²
    slipped = table.replace("0.338", "0.282").replace("95.02", "114.0").replace("0.0001932", "0.000125")
    (mistake,) = exactreg.check(slipped, fit).to_dict()["mistakes"]
    assert "0.282" in slipped.split("\n")[mistake["line"] - 1]


def test_an_end_typed_as_zero_keeps_its_places():
    """The intercept's interval starts at −0.378, which 0.000 is not, though a bare 0 might be."""
    heading = "r Estimate  Std. Error  t value  p  lower  upper\n"
    assert_statuses(heading + "r (Intercept)  0.8857  0.4916  1.802  0.1315  -0.378  2.149")
    assert_statuses(heading + "u (Intercept)  0.8857  0.4916  1.802  0.1315  0.000  2.149")


def test_one_figure_is_not_the_whole_of_its_part():
    fit = exactreg.fit(points=POINTS)
    report = exactreg.check(LINE.replace("r ", "") + "t(b1) = 9.75", fit, require="tests")
    assert report.stages["tests"] == "partial"
    assert report.mistakes[0].message == "Missing work: the working must show all of the t-tests."


@pytest.mark.parametrize(("working", "share"), [("t(b1) = 2.14", "1/4"), ("t(b1) = 2\nt(b0) = 0", "1/2")])
def test_a_figure_earns_marks_for_one_thing_only(working, share):
    """The intercept, 0.7, is also its own p-value rounded, and 0 is the slope's."""
    report = exactreg.check(f"beta = (0.7, 1.7)\n{working}", exactreg.fit(points="(0,1) (1,3) (2,2) (3,7)"))
    assert str(Evidence(report._work[0].findings()).share("tests")) == share


def test_degrees_of_freedom_of_a_family_are_no_statistic():
    assert exactreg.check("x = 1 - y - z, with 2 degrees of freedom", exactreg.solve("x + y + z = 1")).correct


def test_a_bayesian_fit():
    working = """
t alpha = 2, beta = 4
r S_N^{-1} = [18 24; 24 58]
r posterior covariance = [29/234 -2/39; -2/39 1/26]
r m_N = (82/117, 64/39)
r sigma_N^2(4) = 1/4 + 77/234 = 0.579
w predictive variance at 4 = 0.8
"""
    assert_statuses(working, points="(0,1) (1,3) (2,2) (3,7)", prior_precision=2, noise_precision=4)


@pytest.mark.parametrize(
    ("part", "keys"),
    [
        ("anova", "ss_total ss_regression f_value f_p_value adjusted_r_squared"),
        ("covariance", "covariance"),
        ("tests", "standard_errors.0 t_values.0 p_values.0 standard_errors.1 t_values.1 p_values.1"),
        ("intervals", "confidence_intervals.0 confidence_intervals.1 mean_intervals.0 prediction_intervals.0"),
        ("diagnostics", "leverages standardized_residuals cooks_distances"),
        ("posterior", "beta posterior_covariance predictive_variances.0"),
    ],
)
def test_a_filled_form_is_right(part, keys):
    options = {"prior_precision": 2, "noise_precision": 4} if part == "posterior" else {}
    fit = exactreg.fit(points=POINTS, predict=[4.5], **options)

    def typed(key):
        name, _, row = key.partition(".")
        value = getattr(fit, name)
        rows = value.tolist() if hasattr(value, "tolist") else [[value]]
        rows = [", ".join(f"{float(each):.5g}" for each in own) for own in (rows[int(row) :][:1] if row else rows)]
        return f"[{'; '.join(rows)}]" if rows[1:] else f"({rows[0]})"

    values = iter(map(typed, keys.split()))
    filled = re.sub(r"(?m)^([^#\n]*=)$", lambda found: f"{found[1]} {next(values)}", fit.form(part))
    report = exactreg.check(filled, fit, require=part).to_dict()
    assert (report["correct"], next(values, None)) == (True, None)


@given(st.integers(0, 10**6), st.integers(3, 5))
def test_work_that_rounds_at_every_step_is_never_a_mistake(seed, digits):
    chance = np.random.default_rng(seed)
    count = int(chance.integers(5, 12))
    xs = chance.choice(np.arange(1, 30), count, replace=False)
    ys = np.round(2 + chance.normal() * xs + chance.normal(0, 4, count), 1)
    line, freedom = stats.linregress(xs, ys), count - 2

    def kept(value):
        return float(f"{value:.{digits}g}")

    slope, error = kept(line.slope), kept(line.stderr)
    t, critical = kept(slope / error), round(stats.t.ppf(0.975, freedom), digits - 1)
    low, high = (kept(slope + sign * critical * error) for sign in (-1, 1))
    working = (
        f"b1 = {slope}\nSE(b1) = {error}\nt = {t}\np-value = {2 * stats.t.sf(abs(t), freedom):.2g}\n"
        f"95% CI for b1: {slope} ± {critical}*{error} = ({low}, {high})"
    )
    assert exactreg.check(working, exactreg.fit(xs, ys)).to_dict()["correct"] is True, working


@pytest.mark.parametrize(
    "marked",
    [
        "r b1 = 1.07 (0.11)\nr b0 = 0.886 (0.492)\nr y(3) = 0.886 + 1.071(3)",
        "r ŷ = 0.886 (0.49) + 1.071 (0.11) x",
        r"r $\hat y = 0.886\,(0.49) + 1.071x\ (0.11)$",
        "r ŷ = 0.886 + 1.071x\nr     (0.49)  (0.11)",
        "r ŷ = 0.886 (1.80) + 1.071 (9.75) x",
        "r The slope is 1.07 (0.11).",
        "r b1 = 0.5357 (2.0)",
        "w b1 = 1.07 (0.25)",
        "w b1 = 1.27 (0.11)",
        "w ŷ = 0.886 (0.11) + 1.071 (0.49) x",
    ],
)
def test_standard_errors_in_brackets(marked):
    assert_statuses(marked)


def test_a_slip_in_brackets_is_blamed_on_the_standard_error():
    (mistake,) = exactreg.check("b1 = 1.07 (0.25)", exactreg.fit(points=POINTS)).mistakes
    assert "standard error" in mistake.message and "0.25" in mistake.message
