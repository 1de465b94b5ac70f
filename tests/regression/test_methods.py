import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from support import GAUSSIANS, POINTS, course, point_lists, small, value, values, vandermonde, words

import exactreg

degrees = st.integers(0, 3)
R = sp.Rational


@pytest.mark.parametrize(("degree", "beta"), [(1, [R(49, 12), R(-1, 4)]), (2, [R(1, 8), R(7, 2), R(-5, 8)])])
def test_the_course_polynomials(degree, beta):
    assert list(course(degree=degree).beta) == beta


@given(point_lists, degrees)
def test_residuals_are_orthogonal_and_a_family_is_complete(points, degree):
    fit, (design, target) = exactreg.fit(points=points, degree=degree), vandermonde(points, degree)
    assert (design.T * (target - design * fit.beta)).expand().is_zero_matrix
    assert fit.residuals == (target - design * fit.beta).expand()
    assert len(fit.free) == len(design.nullspace())
    assert fit.rss == fit.residuals.dot(fit.residuals)


@given(
    point_lists,
    degrees,
    st.sampled_from(["gauss-jordan", "inverse", "pinv", "qr"]),
    st.sampled_from([0, 0, R(1, 2)]),
    st.booleans(),
    st.sampled_from(["steps", "full"]),
)
def test_direct_methods_solve_the_same_weighted_ridge_problem(points, degree, method, ridge, weighted, detail):
    weights = [1 + index % 3 if weighted else 1 for index in range(len(points))]
    options = {"points": points, "degree": degree, "ridge": ridge, "weights": weights if weighted else None}
    usual, (design, target) = exactreg.fit(**options), vandermonde(points, degree)
    counted = design.T * sp.diag(*weights)
    assert (counted * (design * usual.beta - target) + ridge * usual.beta).expand().is_zero_matrix
    if method == "inverse" and usual.free:
        with pytest.raises(exactreg.Error, match="--method pinv"):
            exactreg.fit(**options, method=method)
    else:
        other = exactreg.fit(**options, method=method)
        assert other.beta == usual.beta
        assert other.text(detail=detail, derive=True, statistics=True)


@given(point_lists, degrees)
def test_the_four_penrose_conditions(points, degree):
    fit = exactreg.fit(points=points, degree=degree, method="pinv")
    a, p = fit.design, fit.pinv
    assert (a * p * a, p * a * p, (a * p).T, (p * a).T) == (a, p, a * p, p * a)
    assert (fit.min_norm if fit.free else fit.beta) == p * vandermonde(points, degree)[1]


@given(point_lists, degrees)
def test_the_q_and_r_that_are_shown_multiply_back(points, degree):
    from exactreg.arithmetic.evaluating import exact
    from exactreg.arithmetic.symbolic import to_sympy
    from exactreg.document import Equations
    from exactreg.maths import tree

    fit = exactreg.fit(points=[(sp.floor(x), y) for x, y in points], degree=degree, method="qr")
    (section,) = fit._document(fit._style({"only": "qr"})).blocks
    relations = [
        part
        for block in section.blocks
        if isinstance(block, Equations)
        for part in tree.walk(block.lines[0])
        if isinstance(part, tree.Relation)
    ]
    shown = {each.sides[0]: each for each in relations if isinstance(each.sides[0], tree.Name)}
    q, r = (
        sp.Matrix(
            [
                [
                    sp.Rational(str(cell.digits)) if isinstance(cell, tree.Rounded) else to_sympy(exact(cell))
                    for cell in row
                ]
                for row in shown[tree.Name(name)].sides[1].rows
            ]
        )
        for name in "QR"
    )
    if shown[tree.Name("Q")].signs == shown[tree.Name("R")].signs == ("=",):
        assert (q * r, q.T * q) == (fit.design, sp.eye(fit.rank))
    else:
        assert (q * r - fit.design).norm() < 1e-4 * fit.design.norm()


@pytest.mark.parametrize("method", ["gauss-jordan", "inverse", "pinv", "qr"])
@pytest.mark.parametrize("basis", [GAUSSIANS, "1, sigmoid([2.13], s=0.7)", "1, sqrt(x)"])
def test_every_method_works_with_every_kind_of_basis(method, basis):
    fit = course(basis=basis, method=method)
    assert fit.to_dict()["solution"] == course(basis=basis).to_dict()["solution"]
    assert "The answer" in fit.text()


def test_the_five_steps_are_numbered():
    text = words(course(method="pinv"))
    assert all(f"Step {number}." in text for number in range(1, 6)) and "det(ΦᵀΦ) = 3·35 − 9·9 = 24" in text


def test_the_shortest_member_is_placed_in_the_family():
    assert "member of the family below with β₃ = −337/3344" in words(course(degree=3, method="pinv"))


def test_ridge_and_weights():
    assert list(course(ridge=2, free_intercept=True).beta) == [R(59, 15), R(-1, 5)]
    assert list(exactreg.fit(points="(-2,0) (-1,0) (0,2) (1,4) (2,4)", row_weights="1,2,2,2,1").beta) == [2, R(3, 2)]
    assert course(weights="1/x^2").beta == course(weights=[R(1, 25), R(1, 9), 1]).beta
    lam = sp.Symbol("lambda")
    assert value(
        exactreg.fit(points="(1,2) (2,3)", basis="x", ridge="lambda", symbols="lambda").to_dict()["solution"][0]
    ) == 8 / (lam + 5)
    assert "E(β) = (1/2)(‖t − Φβ‖² + 2‖β‖²)" in words(course(ridge=2))


@given(st.lists(st.tuples(small, small), min_size=5, max_size=8, unique_by=lambda point: point[0]), st.integers(0, 2))
def test_statistics_agree_with_numpy(points, degree):
    record = exactreg.fit(points=points, degree=degree).to_dict()
    x, y = np.array(points, float).T
    design = np.vander(x, degree + 1, increasing=True)
    rss = np.sum((y - design @ np.linalg.lstsq(design, y)[0]) ** 2)
    variance = rss / (len(x) - degree - 1)
    assert float(record["rmse"]) == pytest.approx(np.sqrt(rss / len(x)), abs=1e-9)
    assert list(map(float, record["standard_errors"])) == pytest.approx(
        np.sqrt(variance * np.diag(np.linalg.inv(design.T @ design))), abs=1e-9
    )
    assert (
        record["r_squared"] is None
        if len(set(y)) == 1
        else float(value(record["r_squared"])) == pytest.approx(1 - rss / np.sum((y - y.mean()) ** 2), abs=1e-9)
    )


def test_nist_certified_values():
    """NoInt1 and Wampler1 of the NIST Statistical Reference Datasets, whose data follow from a formula."""
    record = exactreg.fit(range(60, 71), range(130, 141), basis="x").to_dict()
    found = [
        float(value(each))
        for each in (record["solution"][0], record["r_squared"], record["residual_sd"], record["standard_errors"][0])
    ]
    assert found == pytest.approx(
        [2.07438016528926, 0.999365492298663, 3.56753034006338, 0.0165289256198347], rel=1e-14
    )
    assert list(exactreg.fit(range(21), [sum(x**k for k in range(6)) for x in range(21)], degree=5).beta) == [1] * 6


def test_r_squared_is_centred_when_the_basis_only_spans_a_constant():
    assert course(basis="x, 1 - x").r_squared == course().r_squared == R(3, 28)


def test_undefined_statistics_and_predictions_across_a_family():
    fit = course(degree=3, predict=[4, 3], statistics=True)
    assert (fit.residual_sd, fit.standard_errors, fit.predict(3)) == (None, None, 5)
    assert fit.predict(4) == R(33, 8) - 3 * sp.Symbol("beta_3")
    assert "Standard errors: undefined" in words(fit) and "f(4) = 33/8 − 3β₃" in words(fit)


@pytest.mark.parametrize(
    ("degree", "sentences"),
    [
        (1, ["overdetermined", "not exact", "the minimiser is unique"]),
        (3, ["underdetermined", "fit is exact", "not unique"]),
    ],
)
def test_the_derivation_says_what_this_data_does(degree, sentences):
    text = words(course(degree=degree, only="derivation"))
    assert all(sentence in text for sentence in sentences) and "∂E/∂β₀ = 3β₀ + 9β₁" in text


@given(point_lists, st.integers(0, 2), st.sampled_from([0, 1]))
def test_leave_one_out_equals_refitting(points, degree, ridge):
    (model,) = exactreg.compare(points=points, degrees=[degree], ridge=ridge).models
    errors = [
        y - exactreg.fit(points=rest, degree=degree, ridge=ridge).predict(x)
        if (rest := points[:k] + points[k + 1 :])
        else y
        if ridge
        else sp.Dummy()
        for k, (x, y) in enumerate(points)
    ]
    determined = not any(sp.S(error).free_symbols for error in errors)
    assert model.leave_one_out_error == (
        sum(sp.S(error) ** 2 for error in errors) / len(points) if determined else None
    )


def test_compare_with_test_points():
    comparison = exactreg.compare(points=POINTS, degrees="1-3", basis=[GAUSSIANS], test="(4,4) (2,4)")
    assert [model.test_error for model in comparison.models][:3] == [R(73, 144), R(13, 64), None]
    assert "The test error is least for degree 2." in words(comparison)


@pytest.mark.parametrize("scale", [1, 10**9])
@pytest.mark.parametrize("weighted", [False, True])
def test_bulk_sums_equal_plain_ones(scale, weighted):
    random = np.random.default_rng(scale)
    x, y = (random.integers(-(10**6), 10**6, 17_000) * scale for _ in range(2))
    weights = [int(each) ** 2 + 1 if weighted else 1 for each in x]
    record = exactreg.fit(x, y, basis="1, x/3, (x-1)^3", weights="x^2+1" if weighted else None).to_dict()
    cubes = [(int(each) - 1) ** 3 for each in x]
    assert int(record["gram"][2][2]) == sum(w * c * c for w, c in zip(weights, cubes, strict=True))
    assert values(record["moment"])[1] * 3 == sum(w * int(a) * int(b) for w, a, b in zip(weights, x, y, strict=True))
    assert record["design"] is None
