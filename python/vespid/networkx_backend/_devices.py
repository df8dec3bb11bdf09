"""Where a call runs under the device "auto": on the CPU, until some call repays starting a GPU."""

from __future__ import annotations

import networkx as nx

#: A graph with fewer arcs stays on the CPU even if the GPU has started.
_FEWEST_ARCS = 50_000

#: The CPU makes this many visits to arcs in roughly the time that a GPU takes to start.
_FEWEST_VISITS_TO_START = 200_000_000

#: What a call counts as that does not search from many sources. Iterations make more passes than
#: this, and a single search fewer.
_USUAL_PASSES = 10

_has_started = False


def device_for(arcs: int, searches: int = 1) -> str:
    global _has_started
    chosen: str = nx.config.backends.vespid.device  # type: ignore[attr-defined]
    if chosen != "auto":
        return chosen
    if arcs < _FEWEST_ARCS:
        return "cpu"
    _has_started |= arcs * max(searches, _USUAL_PASSES) >= _FEWEST_VISITS_TO_START
    return "auto" if _has_started else "cpu"
