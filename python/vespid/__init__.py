"""Graphs that keep changing: on the GPU if there is one, and else on the CPU.

>>> import vespid
>>> graph = vespid.Graph(["ann", "bob"], ["bob", "cy"])
>>> graph.insert_edges(["cy"], ["di"])
Changes(inserted=1, erased=0, changed=0)
>>> vespid.bfs(graph, "ann").depth["di"]
3

Bad arguments raise TypeError or ValueError, an unknown vertex KeyError, a full device MemoryError,
and trouble with a file OSError. A call that raises leaves the graph as it was.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from . import _native, incremental
from ._answers import ChangedAnswers
from ._arrays import Array, Edges, VertexArray
from ._centrality import (
    BetweennessResult,
    EdgeBetweennessResult,
    EigenvectorResult,
    HitsResult,
    KatzResult,
    PageRankResult,
    betweenness,
    edge_betweenness,
    eigenvector_centrality,
    hits,
    katz,
    multiply,
    pagerank,
)
from ._changes import Changes
from ._checks import Notice
from ._cohesion import (
    CoefficientsResult,
    CoresResult,
    TrussResult,
    clustering_coefficients,
    core_numbers,
    count_triangles,
    directed_core_numbers,
    jaccard,
    most_similar,
    similarity,
    truss_numbers,
    weighted_clustering,
)
from ._communities import (
    LeidenResult,
    PropagationResult,
    SpectralResult,
    label_propagation,
    leiden,
    modularity,
    spectral_clustering,
)
from ._distances import (
    ClosenessResult,
    DiameterResult,
    EccentricityResult,
    closeness,
    diameter,
    eccentricity,
)
from ._events import Appended, EventGraph, SlidingWindow
from ._features import Cycles, Features, MotifCounts, closed_cycles, event_features, temporal_motifs
from ._files import read_edges, read_events, read_graph, read_table, write_graph
from ._graph import Graph
from ._history import Events, EventView
from ._machine import (
    cpu_threads,
    devices,
    release_cached_memory,
    set_allocator,
    set_cpu_threads,
    show_progress,
)
from ._mining import KMeansResult, Mixture, MixtureResult, PcaResult, gaussian_mixture, kmeans, pca
from ._mixing import (
    ReciprocityResult,
    degree_assortativity,
    group_assortativity,
    reciprocity,
    value_assortativity,
)
from ._native import DeviceError
from ._paths import (
    BfsResult,
    ComponentsResult,
    ForestResult,
    PathResult,
    PathsResult,
    TopologicalResult,
    bfs,
    connected_components,
    shortest_path,
    shortest_paths,
    spanning_forest,
    strong_components,
    topological_order,
)
from ._replay import Replay, ReplayTotals, saved_position
from ._sampling import Hop, Sample, random_walks, sample_negatives, sample_neighbors
from ._sources import from_networkx, from_pandas, from_scipy, generate
from ._subgraphs import (
    edge_subgraph,
    edges_where,
    ego_graph,
    induced_subgraph,
    k_core,
    k_truss,
    largest_component,
    reversed_graph,
    undirected_graph,
    vertices_where,
    weighted_by,
)
from ._temporal import (
    RecentEvents,
    TemporalPaths,
    TemporalWalks,
    earliest_arrival,
    latest_departure,
    recent_events,
    temporal_walks,
)
from ._view import Csr, GraphView, MemoryUsage

__version__ = _native.version
__all__ = [
    "Appended",
    "Array",
    "BetweennessResult",
    "BfsResult",
    "ChangedAnswers",
    "Changes",
    "ClosenessResult",
    "CoefficientsResult",
    "ComponentsResult",
    "CoresResult",
    "Csr",
    "Cycles",
    "DeviceError",
    "DiameterResult",
    "EccentricityResult",
    "EdgeBetweennessResult",
    "Edges",
    "EigenvectorResult",
    "EventGraph",
    "EventView",
    "Events",
    "Features",
    "ForestResult",
    "Graph",
    "GraphView",
    "HitsResult",
    "Hop",
    "KMeansResult",
    "KatzResult",
    "LeidenResult",
    "MemoryUsage",
    "Mixture",
    "MixtureResult",
    "MotifCounts",
    "Notice",
    "PageRankResult",
    "PathResult",
    "PathsResult",
    "PcaResult",
    "PropagationResult",
    "RecentEvents",
    "ReciprocityResult",
    "Replay",
    "ReplayTotals",
    "Sample",
    "SlidingWindow",
    "SpectralResult",
    "TemporalPaths",
    "TemporalWalks",
    "TopologicalResult",
    "TrussResult",
    "VertexArray",
    "betweenness",
    "bfs",
    "closed_cycles",
    "closeness",
    "clustering_coefficients",
    "connected_components",
    "core_numbers",
    "count_triangles",
    "cpu_threads",
    "degree_assortativity",
    "devices",
    "diameter",
    "directed_core_numbers",
    "earliest_arrival",
    "eccentricity",
    "edge_betweenness",
    "edge_subgraph",
    "edges_where",
    "ego_graph",
    "eigenvector_centrality",
    "event_features",
    "from_networkx",
    "from_pandas",
    "from_scipy",
    "gaussian_mixture",
    "generate",
    "group_assortativity",
    "hits",
    "incremental",
    "induced_subgraph",
    "jaccard",
    "k_core",
    "k_truss",
    "katz",
    "kmeans",
    "label_propagation",
    "largest_component",
    "latest_departure",
    "leiden",
    "modularity",
    "most_similar",
    "multiply",
    "pagerank",
    "pca",
    "random_walks",
    "read_edges",
    "read_events",
    "read_graph",
    "read_table",
    "recent_events",
    "reciprocity",
    "release_cached_memory",
    "reversed_graph",
    "sample_negatives",
    "sample_neighbors",
    "saved_position",
    "set_allocator",
    "set_cpu_threads",
    "shortest_path",
    "shortest_paths",
    "show_progress",
    "similarity",
    "spanning_forest",
    "spectral_clustering",
    "strong_components",
    "temporal_motifs",
    "temporal_walks",
    "topological_order",
    "truss_numbers",
    "undirected_graph",
    "value_assortativity",
    "vertices_where",
    "weighted_by",
    "weighted_clustering",
    "write_graph",
]


if TYPE_CHECKING:
    from . import plot as plot
    from . import sklearn as sklearn
    from . import torch as torch
else:

    def __getattr__(name: str) -> ModuleType:
        # matplotlib, scikit-learn and PyTorch are optional, and slow to import.
        if name in ("plot", "sklearn", "torch"):
            return importlib.import_module(f".{name}", __name__)
        raise AttributeError(f"module 'vespid' has no attribute {name!r}")
