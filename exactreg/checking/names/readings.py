"""The ways to read all the names of one claim together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product

from exactreg.checking.ledger import Ledger
from exactreg.checking.names.meanings import (
    Defined,
    Given,
    Meaning,
    Piece,
    losses,
    meanings_of,
)
from exactreg.checking.names.scope import Scope, plain_scope
from exactreg.maths import tree
from exactreg.maths.tree import Call, Name, Node, names_in, ungrouped
from exactreg.quantities.declaring import Computed
from exactreg.quantities.equations import DESIGN, TARGETS

_MOST_READINGS = 24


def readings(ledger: Ledger, nodes: Iterable[Node]) -> Iterator[Scope]:
    """A scope for each way to read the names in the formulas, the likeliest first."""
    nodes = list(nodes)
    options = {name: meanings for name in _with_definitions(ledger, nodes) if (meanings := meanings_of(ledger, name))}
    for name in _differentiated(nodes) if ledger.task.fit else ():
        own = [
            each
            for each in options.get(name, ())
            if isinstance(each.sense, Defined) or (isinstance(each.sense, Given) and each.sense.own)
        ]
        options[name] = own + [Meaning(loss, True) for loss in losses(ledger.task)]
    for name, quantity in _in_normal_equations(nodes) if ledger.task.fit else ():
        if name not in ledger.values and name not in ledger.aliases:
            others = [each for each in options.get(name, ()) if each.sense is not quantity]
            is_new = len(others) == len(options.get(name, ()))
            options[name] = [*others, Meaning(quantity, False)] if is_new else options[name]
    options |= dict(_narrowed(ledger, nodes, options))
    base = plain_scope(ledger)
    groups = list(_read_alike(options))
    ranks = islice(product(*(range(len(each)) for each in groups)), 50 * _MOST_READINGS)
    for choice in sorted(ranks, key=sum)[:_MOST_READINGS]:
        yield base.but(
            chosen={
                name: meaning
                for group, rank in zip(groups, choice, strict=True)
                for name, meaning in group[rank].items()
            }
        )


def _narrowed(
    ledger: Ledger, nodes: Sequence[Node], options: Mapping[str, list[Meaning]]
) -> Iterator[tuple[str, list[Meaning]]]:
    """Beside Σ, n counts the points and not the features. Beside y, a coefficient b is not the b of Ax = b."""
    lettering = ledger.task.lettering
    if "n" in options and any(isinstance(part, Call) and part.function == "sum" for part in _parts(nodes)):
        yield "n", [each for each in options["n"] if each.sure] or options["n"]
    if "b" in options and "b" in lettering.coefficients and not lettering.targets.isdisjoint(options):
        yield "b", [each for each in options["b"] if each.sense is not TARGETS]


def _parts(nodes: Sequence[Node]) -> Iterator[Node]:
    return (part for node in nodes for part in tree.walk(node))


def _read_alike(options: Mapping[str, Sequence[Meaning]]) -> Iterator[list[dict[str, Meaning]]]:
    """For each name, or each family such as x₁, x₂ and x₃, the ways to read it. A family is read alike if it can be."""
    families: dict[str, list[str]] = {}
    for name in options:
        stem, _, subscript = name.partition("_")
        families.setdefault(f"{stem}_" if subscript.isdecimal() else name, []).append(name)

    def way(name: str, meaning: Meaning) -> object:
        sense = meaning.sense
        return (
            (id(sense.whole), sense.positions[0] - int(name.partition("_")[2]))
            if isinstance(sense, Piece)
            else type(sense)
        )

    for names in families.values():
        ways = [{way(name, each): each for each in reversed(options[name])} for name in names] if names[1:] else []
        shared = [key for key in reversed(ways[0]) if all(key in each for each in ways)] if ways else []
        if shared:
            yield [{name: own[key] for name, own in zip(names, ways, strict=True)} for key in shared]
        else:
            yield from ([{name: each} for each in options[name]] for name in names)


def _with_definitions(ledger: Ledger, nodes: Sequence[Node]) -> list[str]:
    names = names_in(*nodes)
    for name in names:
        names += (
            [each for each in names_in(ledger.formulas[name]) if each not in names] if name in ledger.formulas else []
        )
    return names


def _in_normal_equations(nodes: Sequence[Node]) -> Iterator[tuple[str, Computed]]:
    """In VᵀV and Vᵀf, any capital may be the design matrix, and any small letter the targets."""
    for part in _parts(nodes):
        match part:
            case tree.Product((tree.Power(Name(left), tree.TRANSPOSE), Name(right))) if left.isupper():
                yield left, DESIGN
                yield from [(right, TARGETS)] if right.islower() and len(right) == 1 else []


def _differentiated(nodes: Sequence[Node]) -> Iterator[str]:
    """The names whose derivatives are taken. Whatever else they may mean, there they are the loss."""
    for part in _parts(nodes):
        if isinstance(part, Call) and part.function in ("gradient", "derivative", "loss"):
            inner = ungrouped(part.arguments[0])
            inner = inner.arguments[0] if isinstance(inner, Call) and inner.function == "loss" else inner
            if isinstance(inner, Name):
                yield inner.text
