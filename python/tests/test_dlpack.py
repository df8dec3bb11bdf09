"""Arrays pass both ways without a copy, in order with their streams."""

import gc

import numpy as np
import pytest

import vespid
from vespid import _ids, _inputs

needs_gpu = pytest.mark.skipif(vespid.devices() == ["cpu"], reason="needs a GPU")
DEVICES = ["cpu", pytest.param("cuda", marks=needs_gpu)]
LONG = 200_000_000  # GPU cycles: far longer than any call here.


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


def as_the_library_reads(ids):
    return vespid.Array(_ids.NUMBERS.positions("ids", ids))


def test_numpy_shares_memory_both_ways():
    ids = np.arange(5, dtype=np.int32)
    assert np.shares_memory(np.from_dlpack(as_the_library_reads(ids)), ids)
    depth = vespid.bfs(vespid.Graph(ids[:-1], ids[1:], device="cpu"), 0).depth
    shared = np.from_dlpack(depth)
    assert np.shares_memory(shared, np.asarray(depth))
    assert not np.shares_memory(shared, np.array(depth))
    del depth
    gc.collect()
    assert shared.tolist() == [0, 1, 2, 3, 4]


def test_results_index_and_compute_as_numpy_arrays_do():
    graph = vespid.Graph([(0, 1), "b"], ["b", "c"], directed=True)
    assert (vespid.bfs(graph, "b").depth >= 0).tolist() == [False, True, True]
    walks = vespid.random_walks(graph, [(0, 1), "c"], 1)
    assert (walks[0, 0], walks[1, 1], walks[:, 1].tolist()) == ((0, 1), None, ["b", None])


def test_ids_of_ones_own_leave_only_as_positions():
    parent = vespid.bfs(vespid.Graph([7], [9], device="cpu"), 9, parents=True).parent
    with pytest.raises(BufferError, match="positions"):
        np.from_dlpack(parent)
    assert np.from_dlpack(parent.positions).tolist() == [1, 1]
    assert np.asarray(parent).tolist() == [9, 9]


@pytest.mark.parametrize("home", DEVICES)
@pytest.mark.parametrize("device", DEVICES)
def test_torch_tensors_of_any_layout(torch, home, device):
    edge_index = torch.tensor([[0, 1], [1, 2], [4, 2]], device=home).T
    weights = torch.tensor([0.5, 2, 4], device=home)
    graph = vespid.Graph(device=device)
    graph.insert_edges(edge_index[0], edge_index[1], weights)
    assert graph.numbered
    distance = torch.from_dlpack(vespid.shortest_paths(graph, edge_index[0, 0]).distance)
    assert distance.device.type == device
    assert distance.tolist() == [0, 0.5, 2.5, np.inf, 6.5]

    named = vespid.Graph(edge_index[0], edge_index[1], numbered=False, device=device)
    assert named.vertices.tolist() == [0, 1, 2, 4]
    points = torch.tensor([[0.0, 1, 10, 11], [0, 0, 5, 5]], device=home).T
    assert sorted(vespid.kmeans(points, 2, device=device).centers.tolist()) == [[0.5, 0], [10.5, 5]]


@pytest.mark.parametrize("device", DEVICES)
def test_torch_shares_memory_both_ways(torch, device):
    ids = torch.arange(6, dtype=torch.int32, device=device)[1:]
    assert torch.from_dlpack(as_the_library_reads(ids)).data_ptr() == ids.data_ptr()
    walks = vespid.random_walks(vespid.Graph(ids, ids, device=device), ids, 2)
    first, second = torch.from_dlpack(walks), torch.from_dlpack(walks)
    assert (first.data_ptr(), first.shape) == (second.data_ptr(), (5, 3))
    assert torch.arange(9, device=device)[first].tolist() == walks.tolist()


@pytest.mark.parametrize("device", DEVICES)
def test_bad_tensors_are_refused(torch, device):
    graph, good = vespid.Graph(device=device), torch.tensor([0, 1], device=device)
    with pytest.raises(ValueError, match=r"targets\[1\] is not from 0"):
        graph.insert_edges(good, -good)
    with pytest.raises(ValueError, match=r"sources\[1\] is not from 0"):
        graph.insert_edges(good << 32, good)
    with pytest.raises(TypeError, match="must hold integers, not float32"):
        graph.insert_edges(good.float(), good)
    with pytest.raises(TypeError, match="weights must hold integers, float32 or float64"):
        graph.insert_edges(good, good, good.half())
    with pytest.raises(ValueError, match="must have 1 dimension, not 2"):
        graph.insert_edges(good[None], good)
    assert graph.num_vertices == 0


@needs_gpu
@pytest.mark.parametrize("own_stream", [False, True])
def test_a_batch_waits_for_torchs_stream(torch, own_stream):
    graph = vespid.Graph(vertices=1001)
    with torch.cuda.stream(torch.cuda.Stream() if own_stream else torch.cuda.default_stream()):
        sources = torch.arange(1000, device="cuda")
        targets, filled = torch.zeros_like(sources), sources + 1
        graph.has_edges(sources, targets)  # Loading a kernel would wait for the device.
        graph.erase_edges(sources, targets)
        torch.cuda._sleep(LONG)
        targets.copy_(filled)
        graph.insert_edges(sources, targets)
    assert vespid.bfs(graph, 0).depth[1000] == 1000


@needs_gpu
def test_a_result_lasts_until_torchs_stream_has_read_it(torch):
    graph = vespid.Graph(torch.arange(1000), torch.arange(1, 1001))
    with torch.cuda.stream(torch.cuda.Stream()):
        copy = torch.empty(1001, dtype=torch.int32, device="cuda")
        depth = torch.from_dlpack(vespid.bfs(graph, 0).depth)
        torch.cuda._sleep(LONG)
        copy.copy_(depth)
        del depth
        others = [vespid.bfs(graph, 1000) for _ in range(8)]  # These reuse freed memory.
        assert copy.tolist() == list(range(1001)) != others[0].depth.tolist()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("from_file", [False, True])
def test_sparse_ids_stay_on_their_device(torch, device, from_file, tmp_path, monkeypatch):
    ids = torch.arange(101, device=device) * 10**12 - 5
    if from_file:
        (tmp_path / "g.txt").write_text(f"-5 {10**12 - 5}\n")
        graph = vespid.read_graph(tmp_path / "g.txt", device=device)
    else:
        graph = vespid.Graph(ids[:1], ids[1:2], numbered=False, device=device)
    with monkeypatch.context() as patch:
        patch.setattr(_inputs, "to_numpy", lambda _: pytest.fail("an array went to the host"))
        assert graph.insert_edges(ids[:-1], ids[1:]).inserted == 99
        found = torch.from_dlpack(graph.has_edges(ids[:-1], ids[1:]))
        assert graph.erase_edges(ids[:40], ids[1:41]).erased == 40
        assert graph.erase_vertices(ids[60:]).erased == 41
    assert found.device.type == device and found.all()
    assert graph.ids.tolist() == ids.tolist()
    assert graph.to_coo().sources.tolist()[0] == ids[40].item()


@needs_gpu
def test_cupy_shares_memory_both_ways(cupy):
    ids = cupy.arange(5, dtype=cupy.uint32)
    assert cupy.from_dlpack(as_the_library_reads(ids)).data.ptr == ids.data.ptr
    graph = vespid.Graph(
        ids[:-1], ids[::-1][1:], cupy.ones(4), directed=True, columns={"n": ids[1:]}
    )
    rank = vespid.pagerank(graph, personalization=cupy.ones(graph.num_vertices)).rank
    assert cupy.from_dlpack(rank).data.ptr == cupy.from_dlpack(rank).data.ptr
    assert cupy.from_dlpack(rank).get().tolist() == rank.tolist()
    assert np.from_dlpack(rank, device="cpu").sum() == pytest.approx(1)


@needs_gpu
def test_a_batch_waits_for_cupys_stream(cupy):
    late_fill = cupy.ElementwiseKernel(
        "", "int64 target", f"for (auto t = clock64(); clock64() < t + {LONG};) {{}} target = i + 1"
    )
    graph = vespid.Graph(vertices=1001)
    with cupy.cuda.Stream(non_blocking=True):
        sources, targets = cupy.arange(1000), cupy.zeros(1000, cupy.int64)
        graph.erase_edges(sources, targets)
        late_fill(targets)
        graph.insert_edges(sources, targets)
    assert vespid.bfs(graph, 0).depth[1000] == 1000
