"""PyTorch and Vespid fill most of one GPU in turn: first with a cache each, then with one cache.

    python examples/share_gpu.py

It needs PyTorch, and a GPU that nothing else is using.
"""

import torch

import vespid
import vespid.torch

GIB = 2**30


def free_bytes() -> int:
    return int(torch.cuda.mem_get_info()[0])


def report(moment: str) -> None:
    print(f"{moment:44}{free_bytes() / GIB:6.1f} GiB free")


def fill_with_tensors(size: int) -> None:
    tensors = [torch.ones(GIB, dtype=torch.uint8, device="cuda") for _ in range(size // GIB)]
    assert tensors[-1][-1].item() == 1
    report("PyTorch holds its tensors")


def fill_with_graph(size: int) -> None:
    """A graph of very many vertices takes up to a third of `size`, and its results the rest."""
    vertices = min(size // 3 // 8, 2**30)
    ends = torch.arange(0, vertices, 64, dtype=torch.int32, device="cuda")
    graph = vespid.Graph(ends, ends + 1, numbered=True, device="cuda")
    results = [graph.degrees() for _ in range((size - graph.memory().held) // (4 * vertices))]
    assert torch.from_dlpack(results[-1])[:128].sum().item() == 4
    report("Vespid holds a graph and its results")


def main() -> None:
    modularity = vespid.leiden(vespid.generate("kron", 18, device="cuda")).modularity
    room = free_bytes()
    report("At first")

    for _ in range(2):
        fill_with_graph(int(0.85 * room))
        report("The last graph has gone, and its cache too")
        assert free_bytes() > room - GIB
        fill_with_tensors(int(0.95 * room))
        torch.cuda.empty_cache()

    print("With PyTorch's allocator, nobody empties a cache by hand:")
    vespid.torch.use_torch_allocator()
    graph = vespid.generate("kron", 18, device="cuda")
    for _ in range(2):
        fill_with_tensors(int(0.95 * room))
        torch.cuda.reset_peak_memory_stats()
        assert vespid.leiden(graph).modularity == modularity
        assert torch.cuda.max_memory_allocated() > torch.cuda.memory_allocated()
        fill_with_graph(int(0.85 * room))


if __name__ == "__main__":
    main()
