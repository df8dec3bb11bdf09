"""Times a notebook's questions in plain NetworkX, under automatic dispatch, and on a frame's graph.

The notebook is the same code each time. Each run is a new process, so that importing Vespid and
converting the graph count. The answers of all runs must agree.
"""

import argparse
import gc
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

MODES = ("plain", "automatic", "frame")

#: A cell's name, and what it does. It returns a number that stands for its answer.
Cell = tuple[str, Callable[[], float]]


def edge_list(nodes: int) -> pd.DataFrame:
    """A clustered, scale-free network of named people, and some small groups apart from it."""
    graph = nx.powerlaw_cluster_graph(nodes - nodes // 20, 5, 0.3, seed=1)
    for first in range(len(graph), nodes - 4, 5):
        nx.add_cycle(graph, range(first, first + 5))
    draw = random.Random(1)
    rows = [(f"user{u}", f"user{v}", draw.randint(1, 9)) for u, v in graph.edges]
    draw.shuffle(rows)
    return pd.DataFrame(rows, columns=["source", "target", "weight"])


def spread(values: dict[Any, Any]) -> float:
    return math.fsum(value * value for value in values.values())


def notebook(frame: pd.DataFrame, backend: str | None, all_pairs: bool) -> Iterator[Cell]:
    held: dict[str, Any] = {}

    def load() -> float:
        options: dict[str, Any] = {"edge_attr": "weight", "backend": backend}
        held["G"] = nx.from_pandas_edgelist(frame, **options)
        return len(held["G"])

    def largest_component() -> float:
        held["giant"] = G.subgraph(max(nx.connected_components(G), key=len)).copy()
        return len(held["giant"])

    def clustering_of(node: str) -> Any:
        return nx.clustering(G, node)

    def communities() -> float:
        held["groups"] = nx.community.louvain_communities(G, seed=1)
        return len(held["groups"])

    yield "from_pandas_edgelist", load
    G = held["G"]
    yield "density, degree_histogram", lambda: nx.density(G) + len(nx.degree_histogram(G))
    yield "number_connected_components", lambda: nx.number_connected_components(G)
    yield "the largest component, copied", largest_component
    giant = held["giant"]
    yield "degree_centrality", lambda: spread(nx.degree_centrality(G))
    yield "pagerank", lambda: spread(nx.pagerank(G))
    yield "eigenvector_centrality", lambda: spread(nx.eigenvector_centrality(G))
    yield "betweenness_centrality, k=100", lambda: spread(nx.betweenness_centrality(G, 100, seed=1))
    yield "average_clustering", lambda: nx.average_clustering(G)
    yield "transitivity", lambda: nx.transitivity(G)
    yield "degree_assortativity_coefficient", lambda: nx.degree_assortativity_coefficient(G)
    yield "core_number", lambda: spread(nx.core_number(G))
    yield "minimum_spanning_tree", lambda: nx.minimum_spanning_tree(G).size("weight")
    yield "louvain_communities, with a seed", communities
    yield "modularity", lambda: nx.community.modularity(G, held["groups"])
    if all_pairs:
        yield "closeness_centrality", lambda: spread(nx.closeness_centrality(G))
        yield "diameter", lambda: nx.diameter(giant)
        yield "average_shortest_path_length", lambda: nx.average_shortest_path_length(giant)

    people = random.Random(2).choices(sorted(giant), k=501)
    pairs = list(pairwise(people))
    yield "500 x neighbors", lambda: sum(len(list(G.neighbors(u))) for u, _ in pairs)
    yield "500 x clustering of a node", lambda: sum(clustering_of(u) for u, _ in pairs)
    yield "500 x has_path", lambda: sum(nx.has_path(G, u, v) for u, v in pairs)
    yield "500 x shortest_path", lambda: sum(len(nx.shortest_path(G, u, v)) for u, v in pairs)
    yield "100 x ego_graph", lambda: sum(nx.ego_graph(G, u).size() for u in people[:100])
    yield (
        "500 x nodes within 2 edges",
        lambda: sum(len(nx.single_source_shortest_path_length(G, u, 2)) for u, _ in pairs),
    )
    yield "10 x dijkstra_path", lambda: sum(len(nx.dijkstra_path(G, u, v)) for u, v in pairs[:10])
    yield "jaccard of 500 pairs", lambda: sum(p for *_, p in nx.jaccard_coefficient(G, pairs))


def run(mode: str, file: str, all_pairs: bool, cpu_time: bool) -> None:
    """Prints each cell's seconds and answer."""
    clock = time.process_time if cpu_time else time.perf_counter
    results = {}
    for name, cell in notebook(
        pd.read_pickle(file), "vespid" if mode == "frame" else None, all_pairs
    ):
        gc.collect()  # Else one cell may pay for collecting what others have left.
        start = clock()
        answer = cell()
        results[name] = clock() - start, answer
    print(json.dumps(results))


def run_apart(mode: str, file: Path) -> dict[str, tuple[float, float]]:
    environment = {key: value for key, value in os.environ.items() if "NETWORKX" not in key}
    if mode != "plain":
        environment["NETWORKX_BACKEND_PRIORITY"] = "vespid"
    command = [sys.executable, __file__, *sys.argv[1:], "--run", mode, str(file)]
    results: dict[str, tuple[float, float]] = json.loads(
        subprocess.check_output(command, env=environment)
    )
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=4000)
    parser.add_argument("--rounds", type=int, default=3, help="each cell's best counts")
    parser.add_argument(
        "--all-pairs",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="the cells that search from every node",
    )
    parser.add_argument("--cpu-time", action="store_true", help="count the time of all threads")
    parser.add_argument("--run", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.run:
        run(options.run[0], options.run[1], options.all_pairs, options.cpu_time)
        return

    with tempfile.TemporaryDirectory() as folder:
        file, frame = Path(folder) / "edges.pickle", edge_list(options.nodes)
        frame.to_pickle(file)
        rounds = [{mode: run_apart(mode, file) for mode in MODES} for _ in range(options.rounds)]

    print(f"NetworkX {nx.__version__}, {options.nodes} nodes, {len(frame)} edges; milliseconds")
    print(f"{'':34}", *(f"{mode:>10}" for mode in MODES), f"{'plain / automatic':>18}")
    table = {}
    for name, (_, expected) in rounds[0]["plain"].items():
        for answer in (one[mode][name][1] for one in rounds for mode in MODES):
            if not math.isclose(answer, expected, rel_tol=1e-3):
                sys.exit(f"{name}: {answer} where NetworkX has {expected}")
        table[name] = [min(one[mode][name][0] for one in rounds) for mode in MODES]
    table["all"] = [sum(column) for column in zip(*table.values(), strict=True)]
    for name, seconds in table.items():
        print(
            f"{name:34}", *(f"{1e3 * s:10.1f}" for s in seconds), f"{seconds[0] / seconds[1]:18.2f}"
        )


if __name__ == "__main__":
    main()
