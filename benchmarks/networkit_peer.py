"""Times NetworKit's dynamic BFS, shortest paths and components beside Vespid's, on the CPU.

Both take the same batches, half erasures and half insertions. A figure is the mean time of the
algorithm's update alone, in milliseconds. At the end both are checked against a fresh run.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import networkit as nk
import numpy as np
from numpy.typing import NDArray

import vespid
from vespid import incremental

Event = nk.dynamics.GraphEvent


class Contest:
    """One graph in both libraries, less some edges that the batches will bring."""

    def __init__(self, kind: Any, scale: int, weighted: bool) -> None:
        edges = vespid.generate(kind, scale, device="cpu").to_pandas()
        self.pairs = edges.sample(frac=1, random_state=1).to_numpy(np.int64)
        self.weights = (1.0 + self.pairs.sum(axis=1) % 255 * weighted).astype(np.float64)
        self.first, self.end = 0, len(self.pairs) * 9 // 10
        u, v = np.ascontiguousarray(self.pairs[: self.end].T)
        self.ours = vespid.Graph(u, v, self.weights[: self.end], vertices=2**scale, device="cpu")
        self.theirs = nk.Graph(2**scale, weighted=weighted)
        self.theirs.addEdges((self.weights[: self.end], (u, v)))
        self.source = int(self.ours.degrees().to_numpy().argmax())

    def apply(self, size: int) -> tuple[vespid.Changes, list[Any]]:
        half = size // 2
        if self.end + half > len(self.pairs):
            raise SystemExit("the graph has too few edges for so many batches; raise --scale")
        rows = np.r_[self.first : self.first + half, self.end : self.end + half]
        self.first, self.end = self.first + half, self.end + half
        inserts, events = np.arange(len(rows)) >= half, []
        for (u, v), weight, is_new in zip(
            self.pairs[rows].tolist(), self.weights[rows], inserts, strict=True
        ):
            events.append(
                Event(Event.EDGE_ADDITION if is_new else Event.EDGE_REMOVAL, u, v, weight)
            )
        sources, targets = self.pairs[rows].T
        return self.ours.apply(sources, targets, insert=inserts, weights=self.weights[rows]), events

    def follow(self, algorithm: Any, events: list[Any], one_by_one: bool) -> float:
        """Changes NetworKit's graph, and returns the time of its algorithm's updates."""
        took = 0.0
        for event in events:
            if event.type == Event.EDGE_ADDITION:
                self.theirs.addEdge(event.u, event.v, event.w)
            else:
                self.theirs.removeEdge(event.u, event.v)
            if one_by_one:
                took += milliseconds(algorithm.update, event)
        return took if one_by_one else milliseconds(algorithm.updateBatch, events)


def lengths(values: Any) -> NDArray[Any]:
    found = np.asarray(values, np.float64)
    return np.where((found < 0) | (found > 1e300), np.inf, found)


def milliseconds(call: Callable[[Any], object], argument: object) -> float:
    start = time.perf_counter()
    call(argument)
    return 1000 * (time.perf_counter() - start)


def race(name: str, kind: str, scale: int, batches: int) -> None:
    both = Contest(kind, scale, weighted=name == "sssp")
    ours: Any
    if name == "components":
        ours = incremental.Components(both.ours)
        theirs = nk.components.DynConnectedComponents(both.theirs)
    elif name == "bfs":
        ours = incremental.Bfs(both.ours, both.source)
        theirs = nk.distance.DynBFS(both.theirs, both.source)
    else:
        ours = incremental.ShortestPaths(both.ours, both.source)
        theirs = nk.distance.DynDijkstra(both.theirs, both.source)
    theirs.run()

    for size in (10, 1000):
        times = []
        for _ in range(batches):
            made, events = both.apply(size)
            # NetworKit's components must see the graph as it is after each event.
            their_ms = both.follow(theirs, events, one_by_one=name == "components")
            times.append((milliseconds(ours.update, made), their_ms))
        if name == "components":
            expected = nk.components.ConnectedComponents(both.theirs).run().numberOfComponents()
            right = [ours.result().count == expected, theirs.numberOfComponents() == expected]
        else:
            fresh = nk.distance.Dijkstra(both.theirs, both.source, storePaths=False).run()
            own = ours.result().depth if name == "bfs" else ours.result().distance
            answers = own, theirs.getDistances()
            right = [np.array_equal(lengths(a), lengths(fresh.getDistances())) for a in answers]
        means = np.mean(times, axis=0)
        cells = [f"{ms:.3f}{'' if ok else ' (wrong)'}" for ms, ok in zip(means, right, strict=True)]
        print(f"| {name}/{kind}{scale}/{size} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=int, default=16)
    parser.add_argument("--batches", type=int, default=10)
    parser.add_argument("--only", nargs="+", default=["bfs", "sssp", "components"])
    options = parser.parse_args()
    print(f"| Case | Vespid | NetworKit {nk.__version__} |\n| --- | --- | --- |")
    for name in options.only:
        for kind in ("kron", "road"):
            race(name, kind, options.scale, options.batches)


if __name__ == "__main__":
    main()
