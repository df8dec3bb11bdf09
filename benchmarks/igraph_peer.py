"""Times igraph beside Vespid on the CPU, for the algorithms of a notebook.

A figure is the median of three calls on a graph that is already built, in milliseconds. Each pair
of answers is compared through one number.
"""

import argparse
import math
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import igraph
import numpy as np

import vespid

#: A name, and for each library a call that gives the same number.
Case = tuple[str, Callable[[], Any], Callable[[], Any]]
SOURCES = 64


class Pair:
    """The largest component of a generated graph in both libraries, as edges and as arcs."""

    def __init__(self, kind: Any, scale: int) -> None:
        whole = vespid.generate(kind, scale, device="cpu")
        arcs = vespid.largest_component(whole).to_coo()
        u, v = arcs.sources.positions.to_numpy(), arcs.targets.positions.to_numpy()
        u, v, self.count = u[u < v], v[u < v], int(v.max()) + 1
        self.weights = np.random.default_rng(1).integers(1, 256, len(u)).astype(float)
        self.sources = np.linspace(0, self.count - 1, SOURCES, dtype=int).tolist()
        self.plain = vespid.Graph(u, v, vertices=self.count, device="cpu")
        self.weighted = vespid.Graph(u, v, self.weights, vertices=self.count, device="cpu")
        self.acyclic = vespid.Graph(u, v, directed=True, vertices=self.count, device="cpu")
        self.theirs = igraph.Graph(self.count, np.c_[u, v], edge_attrs={"w": self.weights})
        self.their_arcs = igraph.Graph(self.count, np.c_[u, v], directed=True)


def total(values: Any) -> float:
    return float(np.nansum(np.asarray(values, float)))


def searches(both: Pair) -> Iterator[Case]:
    plain, weighted, theirs, some = both.plain, both.weighted, both.theirs, both.sources
    scale = both.count / SOURCES
    yield (
        "path",
        lambda: vespid.shortest_path(weighted, some[20], some[30]).length,
        lambda: both.weights[
            theirs.get_shortest_path(some[20], some[30], "w", output="epath")
        ].sum(),
    )
    yield (
        "closeness",
        lambda: total(vespid.closeness(plain, some).centrality),
        lambda: total(theirs.closeness(some)),
    )
    yield (
        "eccentricity",
        lambda: total(vespid.eccentricity(plain, some).eccentricity),
        lambda: total(theirs.eccentricity(some)),
    )
    yield (
        "betweenness",
        lambda: total(vespid.betweenness(plain, sources=some).centrality),
        lambda: total(theirs.betweenness(sources=some)) * scale,
    )
    yield (
        "weighted edge betweenness",
        lambda: total(
            vespid.edge_betweenness(weighted, sources=some, use_weights=True).edges.columns[
                "centrality"
            ]
        ),
        lambda: total(theirs.edge_betweenness(weights="w", sources=some)) * scale,
    )


def structure(both: Pair) -> Iterator[Case]:
    plain, theirs, even = both.plain, both.theirs, np.arange(0, both.count, 2)
    yield (
        "subgraph",
        lambda: vespid.induced_subgraph(plain, even).num_edges,
        lambda: theirs.induced_subgraph(even).ecount(),
    )
    yield (
        "spanning forest",
        lambda: vespid.spanning_forest(both.weighted).weight,
        lambda: both.weights[theirs.spanning_tree("w", return_tree=False)].sum(),
    )
    yield (
        "topological order",
        lambda: len(vespid.topological_order(both.acyclic).order),
        lambda: len(both.their_arcs.topological_sorting()),
    )
    yield "assortativity", lambda: vespid.degree_assortativity(plain), theirs.assortativity_degree
    yield (
        "reciprocity",
        lambda: vespid.reciprocity(both.acyclic).overall,
        both.their_arcs.reciprocity,
    )
    yield (
        "eigenvector",
        lambda: vespid.eigenvector_centrality(plain).eigenvalue,
        lambda: theirs.eigenvector_centrality(return_eigenvalue=True)[1],
    )
    yield (
        "HITS",
        lambda: 1 / vespid.hits(both.acyclic).hub.to_numpy().max(),
        lambda: total(both.their_arcs.hub_score()),
    )

    def best_by_pairs(v: int) -> float:
        others = [(v, w) for w in theirs.neighborhood(v, order=2, mindist=1)]
        return total(sorted(theirs.similarity_jaccard(pairs=others, loops=False))[-10:])

    yield (
        "most similar, of 4",
        lambda: total(vespid.most_similar(plain, both.sources[1:5]).columns["similarity"]),
        lambda: sum(map(best_by_pairs, both.sources[1:5])),
    )


def diameter(both: Pair) -> Case:
    """igraph searches from every vertex, so this wants a smaller graph."""
    return "diameter", lambda: vespid.diameter(both.plain).diameter, both.theirs.diameter


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        answer = call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times), answer


def race(graph: str, case: Case) -> None:
    name, ours, theirs = case
    (own_ms, own), (their_ms, expected) = timed(ours), timed(theirs)
    verdict = "" if math.isclose(own, expected, rel_tol=1e-6) else " (differs)"
    print(f"| {name} | {graph} | {own_ms:,.1f}{verdict} | {their_ms:,.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=int, default=16)
    warnings.simplefilter("ignore", RuntimeWarning)  # igraph warns of every score that is near 0.
    scale = parser.parse_args().scale
    print(f"| Case | Graph | Vespid | igraph {igraph.__version__} |\n| --- | --- | --- | --- |")
    for kind in ("kron", "road"):
        both = Pair(kind, scale)
        for case in (*searches(both), *structure(both)):
            race(f"{kind}{scale}", case)
        race(f"{kind}{scale - 4}", diameter(Pair(kind, scale - 4)))


if __name__ == "__main__":
    main()
