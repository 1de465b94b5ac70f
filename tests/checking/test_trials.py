"""Working with a mistake is gone through again only under readings that could mend it."""

import pytest

import exactreg
from exactreg.checking import own_orders, setups

POINTS = "(5,200) (3,500) (1,300) (2,700)"
START = "4 11 | 1700\n11 39 | 4200\n"


def calls_of(name, working, monkeypatch, module=own_orders):
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: calls.append(arguments) or original(*arguments))
    assert len(exactreg.check(working, exactreg.fit(points=POINTS)).mistakes) == 1
    return len(calls)


@pytest.mark.parametrize("working", [f"{START}R2 <- 4R2 - 11R1\n4 11 | 1700\n0 35 | -1800", "Σx = 11\nΣxy = 4300"])
def test_no_other_order_is_tried_where_the_order_is_shown_or_plays_no_part(working, monkeypatch):
    assert calls_of("fold", working, monkeypatch) == 1


def test_another_order_of_terms_is_tried_once_unless_numbered_letters_may_follow_it_in_two_ways(monkeypatch):
    with monkeypatch.context() as first:
        plain = calls_of("fold", "X^T y = (1700, 4300)", first)
    assert calls_of("fold", "beta_0 = ybar - beta_1 xbar\nX^T y = (1700, 4300)", monkeypatch) == plain + 1


def test_no_other_notation_is_tried_on_a_line_that_is_right(monkeypatch):
    assert calls_of("statements_of", "y = [200 500 300 700]\nΣxy = 4300", monkeypatch, setups) == 1


def test_few_other_readings_are_tried_on_work_with_many_troubled_lines(monkeypatch):
    def folds(count):
        working = "3p + 9q = 7\n" + "".join(f"K_{k} = [{k + 71} 5; 8 {k + 13}]\n" for k in range(count)) + "Σx = 11"
        calls, fold = [], own_orders.fold
        with monkeypatch.context() as patch:
            patch.setattr(own_orders, "fold", lambda *arguments: calls.append(arguments) or fold(*arguments))
            patch.setattr(own_orders, "_MOST_TROUBLE_IN_TRIALS", 20)
            exactreg.check(working, exactreg.fit(points=POINTS, degree=2))
        return len(calls)

    assert folds(10) < folds(1)
