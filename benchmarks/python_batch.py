"""Times a batch of a million edges from CUDA tensors, as insert/kron21/uniform/1e6 does in C++."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import torch

import vespid

SCALE = 21
BATCH = 1_000_000
ROUNDS = 6  # The first warms up.

FORMS: dict[str, Callable[[Any], Any]] = {
    "torch.int32": lambda ids: ids.int(),
    "torch.int64": lambda ids: ids,
    "cupy.int32": lambda ids: cupy.from_dlpack(ids.int()),
    "cupy.int64": cupy.from_dlpack,
}


def median_ms(arcs: vespid.Edges, form: Callable[[Any], Any]) -> float:
    graph = vespid.Graph(arcs.sources, arcs.targets, directed=True, vertices=2**SCALE)
    times = []
    for _ in range(ROUNDS):
        sources, targets = map(form, torch.randint(2**SCALE, (2, BATCH), device="cuda"))
        torch.cuda.synchronize()
        began = time.perf_counter()
        made = graph.insert_edges(sources, targets)
        times.append(1000 * (time.perf_counter() - began))
        assert made.inserted > 0.99 * BATCH
        del made
        graph.erase_edges(sources, targets)
    return statistics.median(times[1:])


def main() -> None:
    torch.manual_seed(100)
    arcs = vespid.generate("kron", SCALE, device="cuda").to_coo()
    for name, form in FORMS.items():
        print(f"{name:12} {median_ms(arcs, form):.3f} ms")


if __name__ == "__main__":
    main()
