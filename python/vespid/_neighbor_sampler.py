"""The part of `vespid.torch` that needs PyTorch Geometric."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

import torch
from torch import Tensor
from torch_geometric.sampler import (
    BaseSampler,
    EdgeSamplerInput,
    NegativeSampling,
    NodeSamplerInput,
    SamplerOutput,
)
from torch_geometric.sampler.neighbor_sampler import edge_sample, node_sample

from . import _checks, _inputs
from ._arrays import Array
from ._checks import Direction
from ._history import EventView
from ._sampling import sample_neighbors
from ._view import GraphView
from .torch import _indices


class NeighborSampler(BaseSampler):
    """A sampler for PyG's ``NodeLoader`` and ``LinkLoader`` that reads the graph as it is then.

    The loader's ``data`` holds the vertices' features, and an ``edge_index``, which may be empty.
    From an event graph, a batch's ``e_id`` are the events' numbers, by which you can gather the
    events' features. ``torch.manual_seed`` fixes the draws.

    Args:
        graph: A numbered graph, event graph, window or snapshot.
        num_neighbors: For each hop, how many a node gets at most. -1 takes all.
        direction: Which arcs of a directed graph are followed from a node. Messages flow along
            those that come ``"in"``. Only an event graph can follow ``"both"``.
        disjoint: Gives each seed a sample of its own. A loader that has times implies it.
        choice, with_replacement, inclusive, later_hops: As for `vespid.sample_neighbors`.
    """

    def __init__(
        self,
        graph: GraphView,
        num_neighbors: Iterable[int],
        *,
        direction: Direction = "in",
        disjoint: bool = False,
        choice: Literal["uniform", "weighted", "latest"] = "uniform",
        with_replacement: bool = False,
        inclusive: bool = False,
        later_hops: Literal["seed", "event"] = "seed",
    ) -> None:
        self.graph = _checks.instance("graph", graph, GraphView)
        counts = _inputs.as_list("num_neighbors", num_neighbors)
        self._fanouts = [None if count == -1 else count for count in counts]
        self._disjoint = disjoint or later_hops == "event"
        one_way = direction in ("in", "out") and not isinstance(graph, EventView)
        self._options: dict[str, Any] = {
            **({"incoming": direction == "in"} if one_way else {"direction": direction}),
            "choice": choice,
            "with_replacement": with_replacement,
            "inclusive": inclusive,
            "later_hops": later_hops,
        }

    def sample_from_nodes(self, index: NodeSamplerInput, **_: Any) -> SamplerOutput:
        """What ``NodeLoader`` calls."""
        return node_sample(index, self._sample)

    def sample_from_edges(
        self, index: EdgeSamplerInput, neg_sampling: NegativeSampling | None = None
    ) -> SamplerOutput:
        """What ``LinkLoader`` calls. Its negatives are PyG's, so one may be a true edge."""
        disjoint = self._disjoint or index.time is not None
        bound = self.graph._native.id_bound
        return edge_sample(index, self._sample, bound, disjoint, None, neg_sampling)

    def _sample(self, seeds: Tensor, times: Tensor | None) -> SamplerOutput:
        if torch.utils.data.get_worker_info() is not None:
            raise ValueError("a worker process cannot see the live graph; give num_workers=0")
        if not self.graph.numbered:
            raise ValueError("PyG's nodes are row numbers, so the graph must have numbered=True")
        sample = sample_neighbors(
            self.graph,
            seeds,
            self._fanouts,
            disjoint=self._disjoint,
            before=times,
            seed=int(torch.randint(2**62, ())),
            **self._options,
        )
        nodes = _indices(sample.vertices)

        def joined(parts: Iterable[Array | None]) -> Tensor:
            return torch.cat([nodes[:0], *(_indices(part) for part in parts if part is not None)])

        within = sample.vertices_within
        has_events = isinstance(self.graph, EventView)
        return SamplerOutput(
            node=nodes,
            row=joined(hop.neighbors for hop in sample.hops),
            col=joined(hop.centers for hop in sample.hops),
            edge=joined(hop.events for hop in sample.hops) if has_events else None,
            batch=None if sample.seed_of is None else _indices(sample.seed_of),
            num_sampled_nodes=[b - a for a, b in zip([0, *within], within, strict=False)],
            num_sampled_edges=[len(hop.centers) for hop in sample.hops],
        )
