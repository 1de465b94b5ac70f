"""Exact least squares, step by step.

>>> import exactreg
>>> list(exactreg.fit([5, 3, 1], [2, 5, 3], degree=2).beta)
[1/8, 7/2, -5/8]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from exactreg.errors import Error, InputError, LimitError, OutputError, UndecidedError

if TYPE_CHECKING:
    from exactreg.algebra.operations import AddMultiple, Scale, Swap
    from exactreg.api.checking import check
    from exactreg.api.comparing import Comparison, compare
    from exactreg.api.generating import Problems, generate
    from exactreg.api.reports import ClassReport, Report
    from exactreg.api.sheets import Sheet, sheet
    from exactreg.api.solutions import Fit, Solution, fit, read_data, solve

__all__ = [
    "AddMultiple",
    "ClassReport",
    "Comparison",
    "Error",
    "Fit",
    "InputError",
    "LimitError",
    "OutputError",
    "Problems",
    "Report",
    "Scale",
    "Sheet",
    "Solution",
    "Swap",
    "UndecidedError",
    "check",
    "compare",
    "fit",
    "generate",
    "read_data",
    "sheet",
    "solve",
]

# Each name is imported on first use, so that `exactreg --help` starts at once.
_HOMES = {
    "algebra.operations": ("AddMultiple", "Scale", "Swap"),
    "api.checking": ("check",),
    "api.reports": ("ClassReport", "Report"),
    "api.comparing": ("Comparison", "compare"),
    "api.generating": ("Problems", "generate"),
    "api.sheets": ("Sheet", "sheet"),
    "api.solutions": ("Fit", "Solution", "fit", "read_data", "solve"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(f"exactreg.{module}"), name)
                return value
        raise AttributeError(f"module 'exactreg' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
