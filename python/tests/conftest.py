"""The tests run on the GPU if there is one. Those that need one are reported skipped without."""

import os
import subprocess
import sysconfig
import zipfile
from pathlib import Path

import networkx as nx
import pytest

import vespid

ROOT = Path(__file__).parents[2]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def samples():
    return ROOT / "datasets" / "samples"


@pytest.fixture
def corpus():
    """Finds a public data file, or skips the test."""

    def find(name):
        file = Path(os.environ.get("VESPID_CORPUS", ROOT.parent / "shared/corpus")) / name
        if not file.exists():
            pytest.skip("needs the corpus")
        return file.resolve()

    return find


@pytest.fixture
def archives(tmp_path_factory):
    """Skips the test in a build that reads no archives."""
    file = tmp_path_factory.mktemp("archives") / "edge.zip"
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("edge.txt", "1 2\n")
    try:
        vespid.read_edges(file)
    except RuntimeError as problem:
        if "this build has no libarchive" not in str(problem):
            raise
        pytest.skip("needs libarchive")


@pytest.fixture
def program():
    """Runs the `vespid` command that was installed with the package."""

    def run(*arguments, check=True):
        command = [Path(sysconfig.get_path("scripts")) / "vespid", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=check)

    return run


def named_graph(directed):
    """Random, with weights and isolated nodes, and with names that are in no order."""
    graph = nx.gnm_random_graph(60, 200, seed=5, directed=directed)
    graph.add_nodes_from([60, 61])
    for source, target, data in graph.edges(data=True):
        data["weight"] = 1 + (7 * source + 3 * target) % 10 / 4
    return nx.relabel_nodes(graph, {node: f"v{node * 37 % 101}" for node in graph})


@pytest.fixture(params=[False, True], ids=["undirected", "directed"])
def model(request):
    return named_graph(request.param)


@pytest.fixture
def undirected():
    return named_graph(directed=False)


@pytest.fixture
def changed(model):
    """A graph and its model after updates, with loops, opposite arcs and erased vertices."""
    graph, nodes = vespid.from_networkx(model), list(model)
    vespid.pagerank(graph), vespid.count_triangles(graph)  # The copies that these keep go stale.
    edges = list(model.edges)
    added = [(v, v) for v in nodes[:40:9]] + [(v, u) for u, v in edges[::6]]
    graph.insert_edges(*zip(*added, strict=True), [0.5] * len(added))
    model.add_edges_from(added, weight=0.5)
    graph.erase_edges(*zip(*edges[1::11], strict=True))
    model.remove_edges_from(edges[1::11])
    graph.erase_vertices(nodes[5:50:20])
    model.remove_nodes_from(nodes[5:50:20])
    return graph, model
