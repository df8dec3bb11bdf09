"""The graphs that ``nx.from_pandas_edgelist(..., backend="vespid")`` makes."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, TypeAlias

import networkx as nx
import numpy as np
import pandas as pd

from ._declining import decline_if
from ._edge_table import Columns, EdgeTable
from ._frame_maps import Adjacency, NodeAttributes, refuse_edit

if TYPE_CHECKING:
    NxGraph: TypeAlias = nx.Graph[Any]
    NxDiGraph: TypeAlias = nx.DiGraph[Any]
else:
    NxGraph, NxDiGraph = nx.Graph, nx.DiGraph


class FrameGraph(NxGraph):
    """A NetworkX graph whose edges lie in arrays, and cannot be changed."""

    __networkx_backend__ = "vespid"
    frozen = True
    table: EdgeTable
    _node: Any

    add_node = add_nodes_from = remove_node = remove_nodes_from = refuse_edit
    add_edge = add_edges_from = add_weighted_edges_from = refuse_edit
    remove_edge = remove_edges_from = clear = clear_edges = refuse_edit

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        """NetworkX makes copies and views by calling a graph's class. They are ordinary graphs."""
        return (nx.DiGraph if issubclass(cls, nx.DiGraph) else nx.Graph)(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        return _around, (self.table, self._node.given, self.graph)

    def number_of_edges(self, u: Any = None, v: Any = None) -> int:
        return len(self.table.rows) if u is None else super().number_of_edges(u, v)

    def subgraph(self, nodes: Any) -> FrameGraph:
        """Like one of NetworkX's views, it shares the attributes of the graph and its nodes."""
        places = np.fromiter(map(self.table.place.__getitem__, self.nbunch_iter(nodes)), np.int32)
        return _around(self.table.induced(places), self._node.given, self.graph)


class FrameDiGraph(FrameGraph, NxDiGraph):
    """A FrameGraph with directions."""


def _around(
    table: EdgeTable, of_nodes: dict[Any, dict[Any, Any]], of_graph: dict[str, Any]
) -> FrameGraph:
    graph = object.__new__(FrameDiGraph if table.directed else FrameGraph)
    # Without a cache NetworkX keeps no copy in dicts, whose nodes' attributes could go stale.
    state = {"table": table, "graph": of_graph, "__networkx_cache__": None}
    vars(graph).update(state, _node=NodeAttributes(table, of_nodes), _adj=Adjacency(table))
    if table.directed:
        vars(graph).update(_succ=vars(graph)["_adj"], _pred=Adjacency(table, reverse=True))
    return graph


def as_plain(argument: Any) -> Any:
    """An argument for NetworkX's own code, with an ordinary view in place of each FrameGraph.

    That code passes its graph on together with others that it has made, and the dispatcher refuses
    a call with graphs of two backends.
    """
    if type(argument) is list and any(isinstance(one, FrameGraph) for one in argument):
        return list(map(as_plain, argument))
    if not isinstance(argument, FrameGraph):
        return argument
    view = argument.copy(as_view=True)
    vars(view).update((name, one) for name, one in vars(FrameGraph).items() if one is refuse_edit)
    return view


def _attribute_names(df: pd.DataFrame, ends: list[Hashable], edge_attr: Any) -> list[Any]:
    if edge_attr is None:
        return []
    if edge_attr is True:
        names = [name for name in df.columns if name not in ends]
    else:
        names = list(edge_attr) if isinstance(edge_attr, list | tuple) else [edge_attr]
    if not names or not all(isinstance(name, Hashable) and name in df for name in names):
        raise nx.NetworkXError(f"edge_attr must name columns of the frame, not {edge_attr!r}")
    return names


def from_pandas_edgelist(
    df: pd.DataFrame,
    source: Hashable = "source",
    target: Hashable = "target",
    edge_attr: Any = None,
    create_using: Any = None,
    edge_key: Hashable = None,
) -> FrameGraph:
    decline_if(not isinstance(df, pd.DataFrame), "frames other than those of pandas")
    decline_if(df.columns.has_duplicates or df.columns.nlevels > 1, "ambiguous names of columns")
    # A graph that is given for `create_using` would have to be filled in place.
    is_known = any(create_using is kind for kind in (None, nx.Graph, nx.DiGraph))
    decline_if(not is_known, "a `create_using` other than the classes Graph and DiGraph")
    names = _attribute_names(df, [source, target], edge_attr)
    columns = Columns({name: df[name] for name in names})
    table = EdgeTable.of_rows(df[source], df[target], columns, create_using is nx.DiGraph)
    return _around(table, {}, {})
