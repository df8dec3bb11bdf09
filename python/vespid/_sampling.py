"""Neighbour samples and random walks, for graph learning."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from . import _checks, _columns, _inputs, _native
from ._arrays import Array
from ._inputs import ArrayInput
from ._view import GraphView, reading


@dataclass(frozen=True)
class Hop:
    """The edges of one hop. Their ends are places in ``Sample.vertices``."""

    centers: Array
    """The ends that were sampled from, ascending."""
    neighbors: Array
    """The ends that were drawn."""
    weights: Array | None
    columns: dict[str, Array]


@dataclass(frozen=True)
class Sample:
    """What `sample_neighbors` draws."""

    vertices: Array
    """The seeds as given, and then the vertices that each hop reaches first."""
    vertices_within: list[int]
    """How many of those lie within 0, 1, 2 and more hops."""
    seed_of: Array | None
    """If the samples are disjoint, the place of the seed that each vertex belongs to."""
    hops: list[Hop]


def sample_neighbors(
    graph: GraphView,
    seeds: ArrayInput,
    fanouts: Iterable[int | None],
    *,
    choice: Literal["uniform", "weighted", "latest"] = "uniform",
    with_replacement: bool = False,
    incoming: bool = False,
    disjoint: bool = False,
    before: ArrayInput | None = None,
    time_column: str = "time",
    columns: Iterable[str] = (),
    seed: int = 0,
) -> Sample:
    """A few neighbours of each seed, a few of each of those, and so on.

    Args:
        fanouts: For each hop, how many neighbours a vertex gets at most. None takes all.
        choice: Draw them alike, in proportion to the weights, or take those with the latest times.
        with_replacement: If True, a vertex that has any neighbour gets the whole fanout.
        incoming: Follows arcs backwards. A directed graph must keep its in-edges.
        disjoint: Gives each seed a sample of its own. `before` implies it.
        before: A time for each seed. Its sample has only edges that are strictly earlier.
        columns: The graph's columns whose values are wanted.
        seed: One seed draws the same sample on every device.
    """
    counts = [
        _checks.UINT32_MAX if fanout is None else _checks.whole("a fanout", fanout)
        for fanout in _inputs.as_list("fanouts", fanouts)
    ]
    wanted = _checks.names("columns", columns)
    with reading(graph) as native:
        specs = [_columns.find(native, name, categories=True) for name in wanted]
        bounds = None
        if before is not None:
            bounds = _columns.encode_bounds(_columns.find(native, time_column), "before", before)
        vertices, within, seed_of, hops = _native.sample_neighbors(
            native,
            graph._positions("seeds", seeds),
            counts,
            _checks.choice("choice", choice, _native.NeighborChoice),
            _checks.flag("with_replacement", with_replacement),
            _checks.flag("incoming", incoming),
            _checks.flag("disjoint", disjoint),
            bounds,
            _checks.instance("time_column", time_column, str),
            wanted,
            _checks.seed(seed),
        )
        weighted = graph.weight_type is not None
    return Sample(
        Array(vertices, graph._ids),
        within,
        Array(seed_of) if disjoint or before is not None else None,
        [
            Hop(
                Array(centers),
                Array(neighbors),
                Array(weights) if weighted else None,
                {
                    spec.name: _columns.decode(spec, values)
                    for spec, values in zip(specs, bits, strict=True)
                },
            )
            for centers, neighbors, weights, bits in hops
        ],
    )


def random_walks(
    graph: GraphView,
    starts: ArrayInput,
    steps: int = 10,
    *,
    use_weights: bool = False,
    p: float = 1.0,
    q: float = 1.0,
    seed: int = 0,
) -> Array:
    """A row of ``steps + 1`` vertices for each start. A walk with no arc to take ends early.

    Args:
        use_weights: If True, an arc is taken in proportion to its weight.
        p, q: As in node2vec: they divide the odds of a step back, and of a step away.
        seed: One seed draws the same walks on every device.
    """
    with reading(graph) as native:
        walks = _native.random_walks(
            native,
            graph._positions("starts", starts),
            _checks.whole("steps", steps),
            _checks.flag("use_weights", use_weights),
            _checks.real("p", p),
            _checks.real("q", q),
            _checks.seed(seed),
        )
        return Array(walks, graph._ids)
