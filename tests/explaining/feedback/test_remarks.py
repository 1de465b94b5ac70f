import pytest
from homework import LINE, SYSTEM

import exactreg


@pytest.mark.parametrize(
    ("step", "remark"),
    [
        ("4 5 | 6\n1 2 | 3", "Line 4: no row operation is stated, so this step was read as R₁ ↔ R₂."),
        ("1 2 | 3\n0 -3 | -6", "Line 4: no row operation is stated, so this step was read as R₂ ← R₂ − 4R₁."),
    ],
)
def test_an_inferred_operation_is_one_that_a_person_would_write(step, remark):
    assert exactreg.check(f"1 2 | 3\n4 5 | 6\n\n{step}", SYSTEM).remarks == [remark]


def test_a_leap_is_not_spelt_out():
    system = exactreg.solve("1 1 1 | 6; 1 2 3 | 14; 2 1 3 | 13")
    report = exactreg.check("1 1 1 | 6\n1 2 3 | 14\n2 1 3 | 13\n\n1 0 0 | 1\n0 1 0 | 2\n0 0 1 | 3", system)
    assert report.remarks == ["Line 5: this matrix skips several row operations. Show each step."]


def test_an_unknown_name_is_quoted_as_it_looks():
    report = exactreg.check("beta = (0.7, 1.7)\n$\\hat{\\kappa}_2 = 123.4$", LINE)
    assert "it is not clear what “κ̂₂” stands for" in report.to_dict()["lines"][1]["reason"]


@pytest.mark.parametrize(
    ("system", "step", "remark"),
    [
        (
            "17x + y = 19; x + 5y = 11",
            "[1 0 | 1; 0 1 | 2]",
            "this matrix skips several row operations. Show each step.",
        ),
        ("x + y = 1; 0x = 0; y = 2", "[1 1 | 1; 0 1 | 2]", "this step was read as only moving rows."),
    ],
)
def test_no_operation_is_offered_that_nobody_would_write(system, step, remark):
    (found,) = exactreg.check(step, exactreg.solve(system)).remarks
    assert found.endswith(remark)


def test_the_triangular_system_of_qr_comes_by_no_row_operation():
    working = "Q = [3/5 -4/5; 4/5 3/5; 0 0]\nR = [5 10; 0 5]\n[5 10; 0 5] x = [7; -1]"
    problem = exactreg.solve("3x + 2y = 5; 4x + 11y = 5; 0x = 1", least_squares=True)
    report = exactreg.check(working, problem)
    assert (report.correct, report.remarks) == (True, [])


def test_a_wrong_vector_is_shown_in_the_students_own_signs():
    report = exactreg.check(
        "y = 0.7 + 1.7x\nyhat = (0.7, f(2), 4.1, 5.8)", exactreg.fit(points="(0,1) (1,3) (2,2) (3,7)")
    )
    assert (report.correct, "model(" in report.text()) == (False, False)
