"""Names that courses use beside those of the catalogue, each with the things that it may mean."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from exactreg.maths.spelling import GREEK
from exactreg.maths.tree import Node
from exactreg.quantities.catalogue import everything_computed
from exactreg.reading.homework.formulas import formula_of
from exactreg.reading.homework.scanning.context import Context
from exactreg.reading.homework.scanning.scanner import scan

_SPREADS = {
    "xx": ("sum((x - xbar)^2)", "sum(x^2)"),
    "yy": ("sum((y - ybar)^2)", "sum(y^2)"),
    "xy": ("sum((x - xbar)*(y - ybar))", "sum(x*y)"),
}


def _averaged(total: str, root: bool = False) -> tuple[str, ...]:
    """A sum of products as a variance or a covariance, which courses divide by n or by n − 1."""
    return tuple(f"{'sqrt' * root}({total}/{count})" for count in ("n", "(n - 1)"))


# What Var(x), Cov(x, y) and Var(y) are called. The last may also be the variance of the noise.
_MOMENTS = {"Var_x": "xx", "Cov_xy": "xy", "Var_y": "yy"}
MOMENTS = ("Var_x", "Cov_xy")
# Each name, without underscores, and formulas for what it may mean. Only the `MOMENTS` are certain.
_FORMULAS: dict[str, tuple[str, ...]] = {
    **{
        f"{stem}{pair}": (*sums, *_averaged(sums[0]), f"n*{sums[0]}")
        for pair, sums in _SPREADS.items()
        for stem in ("S", "s", "SS", "SP", "SC", "sigma", "l", "L")
    },
    **{
        f"{stem}{axis}": (f"sum({axis})", *_averaged(_SPREADS[axis * 2][0], root=True))
        for axis in "xy"
        for stem in ("S", "s", "sigma")
    },
    **{
        f"{stem}{axis}^2": (*_averaged(_SPREADS[axis * 2][0]), *_SPREADS[axis * 2])
        for axis in "xy"
        for stem in ("S", "s", "sigma")
    },
    **{f"{stem}{axis}": _SPREADS[axis * 2] for axis in "xy" for stem in ("SS", "SC")},
    **{f"T{power}": (f"sum(x^{power}*y)",) for power in range(5)},  # the right sides of a polynomial's normal equations
    "SP": _SPREADS["xy"],
    "cov": _averaged(_SPREADS["xy"][0]),
    **{name.replace("_", ""): (*_averaged(_SPREADS[pair][0]), _SPREADS[pair][0]) for name, pair in _MOMENTS.items()},
    "Sr": ("RSS",),
    "St": ("Syy",),
    "RMSE": ("sqrt(MSE)",),
    "MAE": ("mean(abs(r))",),
    "Σr": ("sum(r)",),
    "rbar": ("mean(r)",),
    "x-intercept": ("-intercept/slope",),
    "dx": ("x - xbar",),
    "dy": ("y - ybar",),
    "byx": ("Sxy/Sxx",),
    "bxy": ("Sxy/Syy",),
    "df": ("n - rank",),
}
COEFFICIENT_STEMS = ("beta", "theta", "w", "b", "a", "c", "alpha", "B", "x")
VECTOR_NAMES = ("beta", "theta", "w", "xhat", "solution", "answer", "coefficients")
WEIGHT_NAMES = ("w", "W", "theta", "beta", "weights")  # for the vector that stands beside a bias b
LIKELY_VECTOR_NAMES = ("x", "b", "c", "a", "X", "B", "W", "alpha", "u", "v", "p", "z", "Theta", "weights")
SOLUTION_SET_NAMES = ("X", "S", "L", "Sol")
MODEL_NAMES = ("f", "h", "g", "p", "y", "yhat", "fhat", "Yhat", "Y", "P", "F", "that", "l", "model", "ypred", "phihat")
LOSS_NAMES = ("E", "J", "L", "loss", "cost", "Loss", "Cost")
LIKELY_LOSS_NAMES = tuple("S Q F C D R e epsilon error Error f g l M chi^2 Phi phi RSS SSE SSR MSE".split())
CRAMER_STEMS = ("D", "Delta", "delta", "A")
COUNT_NAMES = ("n", "N", "m", "M")
RATE_NAMES = ("eta", "alpha", "lr", "gamma", "rate", "mu", "lambda", "epsilon", "rho")
RARE_RATE_LETTERS = ("L", "h", "r", "s", "tau", "nu", "delta")
RIDGE_NAMES = ("lambda", "alpha", "gamma", "k")
# The units of one letter, as in I = 2 A or v = 3 m/s.
UNIT_LETTERS = frozenset([*"AVNmsgJWKLhCF", "Omega"])
SLOPE_WORDS = ("slope", "gradient", "pendiente", "pente", "pendenza", "steigung")
INTERCEPT_WORDS = ("intercept", "bias", "intercepto", "intercetta", "achsenabschnitt")
LABELS_OF_THE_FIT = ("ls", "lsq", "ols")  # as in x_LS
# The letters that count points or steps, which state no figure of the working.
INDEX_NAMES = ("i", "j", "k")


def is_letter(name: str) -> bool:
    """Whether the name is one Latin or Greek letter, with at most a prime and a short subscript."""
    stem = name.partition("_")[0]
    return (len(stem.removesuffix("'")) == 1 or stem in GREEK) and len(name) <= len(stem) + 3


def spelling_of(name: str) -> str:
    """A name as the catalogue spells it: S_xx is Sxx."""
    return name.replace("_", "")


def unhatted(name: str) -> str:
    """betahat_1 as beta_1."""
    return re.sub(r"(?<=.)hat(?=$|[_^])", "", name, count=1)


@cache
def known_words() -> frozenset[str]:
    """The names of several letters, which a reader must not take for products."""
    catalogued = (name for each in everything_computed() for name in (*each.spellings, *each.letters))
    others = (
        *_FORMULAS,
        *VECTOR_NAMES,
        *MODEL_NAMES,
        *LOSS_NAMES,
        *RATE_NAMES,
        *SLOPE_WORDS,
        *INTERCEPT_WORDS,
        "REF",
        "RREF",
        "Aug",
        "xp",  # a particular solution, and below a homogeneous one
        "xh",
        "xn",
        "SE",
        "nullity",
        "gl",  # degrees of freedom, in Spanish, French and Italian
        "ddl",
        "gdl",
    )
    stems = (name.removesuffix("^2") for name in (*catalogued, *others))
    return frozenset(name for name in stems if len(name) > 1 and name not in ("that", "cov", "det", "dx", "dy"))


@cache
def parsed(formula: str) -> Node:
    node = formula_of(scan(formula, [0], Context(known_words() | {"rank"}), in_maths=True))
    assert node is not None
    return node


def conventional_formulas(name: str) -> Iterator[Node]:
    return map(parsed, _FORMULAS.get(spelling_of(name), ()))
