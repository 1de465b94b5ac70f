from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import GAUSSIANS, course, small, value, words

import exactreg

SCALES = {
    "half-sum": lambda n: 1,
    "sum": lambda n: 2,
    "mean": lambda n: Fraction(2, n),
    "half-mean": lambda n: Fraction(1, n),
}


@given(
    st.lists(st.tuples(small, small), min_size=1, max_size=4),
    st.sampled_from(["lms", "gradient"]),
    st.sampled_from(list(SCALES)),
    st.integers(1, 30),
    st.sampled_from([0, 2]),
)
def test_iterates_follow_the_rule(points, method, loss, epochs, ridge):
    rate, beta, expected = Fraction(1, 70), [Fraction(1), Fraction(-1, 3)], []
    fit = exactreg.fit(points=points, method=method, loss=loss, epochs=epochs, rate=rate, start=beta, ridge=ridge)
    batches = [[point] for point in points] if method == "lms" else [points]
    shrink = Fraction(ridge * (1 if "half" in loss else 2), len(batches))
    for batch in batches * epochs:
        slopes = [
            SCALES[loss](len(points)) * sum((beta[0] + beta[1] * x - y) * x**k for x, y in batch) + shrink * beta[k]
            for k in (0, 1)
        ]
        expected.append(beta := [b - rate * slope for b, slope in zip(beta, slopes, strict=True)])
    record = fit.to_dict()
    for found, wanted in zip(record["iterates"], expected, strict=True):
        assert all(
            abs(value(a) - b) <= (0 if record["exact"] else abs(b) / 10**19) for a, b in zip(found, wanted, strict=True)
        )
    assert "update" in fit.text()


def test_a_long_run_has_every_digit_right():
    with mpmath.workdps(100):
        beta = [mpmath.mpf(0)] * 2
        for x, y in [(5, 2), (3, 5), (1, 3)] * 3000:
            error = beta[0] + beta[1] * x - y
            beta = [beta[0] - error / 100, beta[1] - error * x / 100]
        expected = [Decimal(mpmath.nstr(each, 20)) for each in beta]
    fit = course(method="lms", rate=0.01, epochs=3000)
    assert list(map(Decimal, fit.to_dict()["solution"])) == expected
    assert [round(each, 3) for each in expected] == [Decimal("4.111"), Decimal("-0.246")]
    assert "settle into a cycle" in words(fit) and len(fit.text().splitlines()) < 200


@pytest.mark.parametrize(
    ("method", "rate", "stability"),
    [
        ("gradient", "0.053", "stable"),
        ("gradient", "0.054", "diverges"),
        ("lms", "0.07", "stable"),
        ("lms", "0.1", "overshoots"),
        ("lms", "0.5", "diverges"),
    ],
)
def test_stability(method, rate, stability):
    assert course(method=method, rate=rate).to_dict()["stability"] == stability


@pytest.mark.parametrize("method", ["lms", "gradient"])
def test_the_rate_offered_is_stable(method):
    rate = words(course(method=method, rate=3)).partition("The rate η = ")[2].split()[0]
    assert course(method=method, rate=rate).to_dict()["stability"] == "stable"


def test_descent_with_an_irrational_basis_and_towards_a_family():
    assert float(course(basis=GAUSSIANS, method="gradient", rate=0.5, epochs=80).beta[1]) == pytest.approx(
        4.911717210617
    )
    assert "The minimisers form a family" in words(course(degree=3, method="lms", rate=0.00001))
