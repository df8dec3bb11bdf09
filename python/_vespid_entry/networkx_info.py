"""What NetworkX learns about the backend whenever it is imported."""

from typing import Any

_UNDIRECTED = "The graph must be undirected."
_SIMPLE = "The graph must be undirected, and no multigraph."
_WEIGHTS = "`weight` must name an attribute whose values are finite and not negative."

#: Each function that the backend runs, and what it declines.
FUNCTIONS = {
    "all_pairs_dijkstra_path_length": _WEIGHTS,
    "all_pairs_shortest_path_length": "",
    "ancestors": "",
    "average_clustering": f"{_SIMPLE} `weight` must be None.",
    "betweenness_centrality": "`k` and `weight` must be None, and `endpoints` False.",
    "clustering": f"{_SIMPLE} `weight` must be None.",
    "connected_components": "",
    "core_number": _UNDIRECTED,
    "descendants": "",
    "descendants_at_distance": "",
    "dijkstra_path_length": _WEIGHTS,
    "has_path": "",
    "is_connected": "",
    "is_strongly_connected": "",
    "is_weakly_connected": "",
    "jaccard_coefficient": "The graph must have no loops.",
    "k_truss": "",
    "katz_centrality": f"`beta` must be a positive number, and `nstart` None. {_WEIGHTS}",
    "leiden_communities": f"`max_level` and `theta` must be left alone. {_WEIGHTS}",
    "modularity": _WEIGHTS,
    "multi_source_dijkstra_path_length": _WEIGHTS,
    "node_connected_component": "",
    "number_connected_components": "",
    "number_strongly_connected_components": "",
    "number_weakly_connected_components": "",
    "pagerank": f"`dangling` must be None, and `alpha` below 1. {_WEIGHTS}",
    "single_source_dijkstra_path_length": _WEIGHTS,
    "single_source_shortest_path_length": "",
    "single_target_shortest_path_length": "",
    "strongly_connected_components": "",
    "transitivity": _SIMPLE,
    "triangles": "With `nodes`, the graph must be no multigraph.",
    "weakly_connected_components": "",
}


def get_info() -> dict[str, Any]:
    return {
        "backend_name": "vespid",
        "project": "vespid",
        "package": "vespid",
        "short_summary": "Runs on the GPU if there is one, and else on all cores.",
        "default_config": {"device": "auto"},
        "functions": {
            name: {"additional_docs": limits} if limits else {}
            for name, limits in FUNCTIONS.items()
        },
    }
