"""Neighbour samples and random walks, for graph learning."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from . import _checks, _columns, _inputs, _native
from ._arrays import Array
from ._checks import Direction
from ._history import EventView
from ._inputs import ArrayInput
from ._native import defaults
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
    events: Array | None = None
    """In a sample of events, their numbers."""
    times: Array | None = None
    """In a sample of events, their times."""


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
    since: ArrayInput | None = None,
    inclusive: bool = False,
    direction: Direction | None = None,
    later_hops: Literal["seed", "event"] = "seed",
    time_column: str = "time",
    columns: Iterable[str] = (),
    seed: int = 0,
) -> Sample:
    """A few neighbours of each seed, a few of each of those, and so on.

    From an `EventGraph` or a window it draws events, so a pair may be drawn several times, and a
    seed that the graph lacks has none.

    Args:
        fanouts: For each hop, how many neighbours a vertex gets at most. None takes all.
        choice: Draw them alike, in proportion to the weights, or take those with the latest times.
        with_replacement: If True, a vertex that has any neighbour gets the whole fanout.
        incoming: Follows arcs backwards. A directed `Graph` must keep its in-edges.
        disjoint: Gives each seed a sample of its own. `before` implies it.
        before: A time for each seed. Its sample has only edges that are strictly earlier.
        since: For events, the earliest time for each seed.
        inclusive: If True, events at `before` count too.
        direction: The events that go ``"out"``, come ``"in"``, or ``"both"``.
        later_hops: Hops after the first look back from the ``"seed"``'s time, or from that of the
            ``"event"`` that led there.
        columns: The graph's columns whose values are wanted.
        seed: One seed draws the same sample on every device.
    """
    counts = [
        _checks.UINT32_MAX if fanout is None else _checks.whole("a fanout", fanout)
        for fanout in _inputs.as_list("fanouts", fanouts)
    ]
    wanted = _checks.names("columns", columns)
    how = _native.SamplingOptions(
        counts,
        _checks.choice("choice", choice, _native.NeighborChoice),
        _checks.flag("with_replacement", with_replacement),
        _checks.flag("disjoint", disjoint),
        wanted,
        _checks.seed(seed),
    )
    backwards = _checks.flag("incoming", incoming)
    with reading(graph) as native:
        specs = [_columns.find(native, name, categories=True) for name in wanted]
        has_events = isinstance(graph, EventView) and time_column == _columns.TIME
        if isinstance(graph, EventView) and has_events:
            vertices, within, seed_of, hops = _native.sample_events(
                graph._events,
                graph._any_positions("seeds", seeds),
                how,
                _checks.direction(direction or ("in" if backwards else "out")),
                graph._limits("before", before),
                graph._limits("since", since),
                _checks.flag("inclusive", inclusive),
                _checks.choice("later_hops", later_hops, _native.HopTime),
            )
        elif since is not None or inclusive or direction is not None or later_hops != "seed":
            raise ValueError("since, inclusive, direction and later_hops need an EventGraph")
        else:
            bounds = None
            if before is not None:
                bounds = _columns.encode_bounds(
                    _columns.find(native, time_column), "before", before
                )
            name = _checks.instance("time_column", time_column, str)
            vertices, within, seed_of, hops = _native.sample_neighbors(
                native, graph._positions("seeds", seeds), how, backwards, bounds, name
            )
        weighted = graph.weight_type is not None
        time_spec = _columns.find(native, _columns.TIME) if has_events else None
        ids = graph._ids
    is_disjoint = disjoint or before is not None or since is not None or later_hops == "event"
    return Sample(
        Array(vertices, ids),
        within,
        Array(seed_of) if is_disjoint else None,
        [
            Hop(
                Array(centers),
                Array(neighbors),
                Array(weights) if weighted and len(weights) == len(centers) else None,
                {
                    spec.name: _columns.decode(spec, values)
                    for spec, values in zip(specs, bits, strict=True)
                },
                Array(events) if has_events else None,
                None if time_spec is None else _columns.decode(time_spec, times),
            )
            for centers, neighbors, weights, bits, events, times in hops
        ],
    )


def sample_negatives(
    graph: GraphView,
    sources: ArrayInput,
    count: int = defaults.sample_negatives.count,
    *,
    candidates: ArrayInput | None = None,
    seed: int = defaults.sample_negatives.seed,
) -> Array:
    """A row of `count` vertices for each source, none of which is that source or its neighbour.

    Each is drawn alike from `candidates`, or from all vertices, and is missing if there is none.
    """
    with reading(graph) as native:
        listed = None if candidates is None else graph._positions("candidates", candidates)
        if listed is not None and len(listed) == 0:
            raise ValueError("candidates is empty")
        drawn = _native.sample_negatives(
            native,
            graph._any_positions("sources", sources),
            _checks.whole("count", count),
            listed,
            _checks.seed(seed),
        )
        return Array(drawn, graph._ids)


def random_walks(
    graph: GraphView,
    starts: ArrayInput,
    steps: int = defaults.random_walks.steps,
    *,
    use_weights: bool = defaults.random_walks.use_weights,
    p: float = defaults.random_walks.p,
    q: float = defaults.random_walks.q,
    seed: int = defaults.random_walks.seed,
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
