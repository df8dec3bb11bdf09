"""For PyTorch: sharing its memory, and loaders for PyTorch Geometric that read a live graph.

docs/devices.md and docs/sampling.md show them at work.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
from torch import Tensor

from . import _checks
from ._arrays import Array
from ._events import EventGraph
from ._machine import set_allocator
from ._temporal import recent_events

__all__ = ["LastNeighborLoader", "NeighborSampler", "use_torch_allocator"]

if TYPE_CHECKING:
    from ._neighbor_sampler import NeighborSampler
else:

    def __getattr__(name: str) -> type:
        # Nothing else here needs PyTorch Geometric.
        if name != "NeighborSampler":
            raise AttributeError(f"module 'vespid.torch' has no attribute {name!r}")
        from ._neighbor_sampler import NeighborSampler

        return NeighborSampler


def use_torch_allocator() -> None:
    """Takes Vespid's scratch space and results on GPUs from PyTorch's caching allocator.

    The two then share one cache, so each can use what the other has freed. When a graph's lists
    find the GPU full, PyTorch's cache is emptied for them.
    ``vespid.set_allocator(None)`` undoes this call.
    """

    def allocate(size: int, device: str) -> Tensor | None:
        return None if device == "cpu" else torch.empty(size, dtype=torch.uint8, device=device)

    set_allocator(allocate, release_cache=lambda device: torch.cuda.empty_cache())


def _indices(values: Array) -> Tensor:
    return torch.from_dlpack(values).long()


class LastNeighborLoader:
    """Takes the place of ``torch_geometric.nn.models.tgn.LastNeighborLoader``.

    It keeps every event, so a node's latest are exact however many one batch brings.

    Args:
        num_nodes: The nodes are the numbers below this.
        size: How many of each node's latest events a call returns.
        device: Where the events are kept, and the tensors are returned.

    Attributes:
        graph: The events, undirected. An event's time is its number.
    """

    def __init__(self, num_nodes: int, size: int, device: torch.device | str | None = None) -> None:
        self.num_nodes = _checks.whole("num_nodes", num_nodes)
        self.size = _checks.whole("size", size)
        self.device = torch.empty(0, device=device).device
        self.reset_state()

    def reset_state(self) -> None:
        """Forgets all events."""
        self.graph = EventGraph(numbered=True, device=str(self.device))
        self.cur_e_id = 0

    def insert(self, src: Tensor, dst: Tensor) -> None:
        """Adds an event for each pair. They are numbered on from ``cur_e_id``."""
        self._require_nodes(torch.cat([src, dst]))
        numbers = torch.arange(self.cur_e_id, self.cur_e_id + len(src), device=self.device)
        self.graph.append(src, dst, times=numbers)
        self.cur_e_id += len(src)

    def __call__(self, n_id: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The latest events of these nodes.

        Returns:
            The nodes and their neighbours, ascending; for each event, the places among those of
            its neighbour and its node; and the events' numbers.
        """
        self._require_nodes(n_id)
        latest = recent_events(self.graph, n_id, k=self.size)
        numbers = _indices(latest.events)
        rows, ranks = (numbers >= 0).nonzero(as_tuple=True)
        ends = torch.cat([n_id.to(self.device), _indices(latest.neighbors)[rows, ranks]])
        nodes, places = ends.unique(return_inverse=True)
        return nodes, torch.stack([places[len(n_id) :], places[rows]]), numbers[rows, ranks]

    def _require_nodes(self, nodes: Tensor) -> None:
        if len(nodes) > 0 and (greatest := int(nodes.max())) >= self.num_nodes:
            raise IndexError(f"node {greatest} is not below num_nodes, which is {self.num_nodes}")
