"""Vespid beside other libraries and processes: Ctrl-C, forks, threads and memory."""

import os
import pty
import re
import signal
import subprocess
import sys
import threading
import warnings
import weakref
from pathlib import Path

import numpy as np
import pytest

import vespid

HAS_GPU = vespid.devices() != ["cpu"]
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
MIB = 2**20


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def ctrl_c():
    """A test that runs in the background inherits an ignored SIGINT."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.fixture
def own_allocator():
    yield
    vespid.set_allocator(None)


def test_the_package_brings_no_library_that_could_replace_one_of_pythons():
    package = Path(vespid._native.__file__).resolve().parent
    loaded = {
        Path(line.split(maxsplit=5)[-1])
        for line in Path("/proc/self/maps").read_text().splitlines()
    }
    own = [file.name for file in loaded if file.is_relative_to(package)]
    assert own == [Path(vespid._native.__file__).name]


def test_ctrl_c_ends_a_long_algorithm(ctrl_c):
    graph = vespid.generate("road", 20)
    before = vespid.connected_components(graph).count
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        vespid.betweenness(graph)
    assert vespid.connected_components(graph).count == before


def test_a_terminal_shows_progress():
    code = "import vespid; vespid.closeness(vespid.generate('road', 20))"
    terminal, its_end = pty.openpty()
    with subprocess.Popen([sys.executable, "-c", code], stderr=its_end) as child:
        os.close(its_end)
        shown = b""
        try:
            while b"%)" not in shown:
                shown += os.read(terminal, 100)
        finally:
            child.kill()
            os.close(terminal)
    assert re.search(rb"vespid: \d+ s, \d+ of 1048576 sources", shown)


def in_forked_child(check):
    """Whether check() is true there. A child that hangs is ended by an alarm."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python 3.12 warns of any fork beside threads.
        child = os.fork()
    if child == 0:
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(60)
            os._exit(0 if check() else 1)
        finally:
            os._exit(2)
    return os.waitpid(child, 0)[1] == 0


def refusal(call):
    with pytest.raises(RuntimeError) as raised:
        call()
    return str(raised.value)


def test_a_forked_child_works_on_the_cpu():
    graph = vespid.generate("kron", 12, device="cpu")
    modularity = vespid.leiden(graph).modularity
    assert in_forked_child(lambda: vespid.leiden(graph).modularity == modularity)


def test_a_forked_child_is_refused_a_graph_that_was_in_use():
    graph = vespid.Graph([1], [2], device="cpu")
    is_held, has_forked = threading.Event(), threading.Event()

    def hold():
        with graph._lock:
            is_held.set()
            has_forked.wait()

    threading.Thread(target=hold).start()
    is_held.wait()
    try:
        assert in_forked_child(lambda: "forked child" in refusal(lambda: vespid.pagerank(graph)))
    finally:
        has_forked.set()


def test_a_forked_child_is_refused_its_parents_replay(samples):
    replay = vespid.Replay(samples / "updates.txt", batch=1, device="cpu")
    next(replay)
    assert in_forked_child(lambda: "forked child" in refusal(lambda: next(replay)))


@needs_gpu
def test_a_forked_child_says_why_it_has_no_gpu():
    graph = vespid.Graph([1], [2], device="cuda")

    def check():
        with pytest.warns(vespid.Notice, match="forked child"):
            own = vespid.Graph([1], [2])
        return own.device == "cpu" and "forked child" in refusal(lambda: vespid.pagerank(graph))

    assert in_forked_child(check)


@needs_gpu
def test_auto_says_why_a_gpus_kernels_do_not_load():
    done = run_python(
        "import vespid; print(vespid.Graph([1], [2]).device, vespid.devices())",
        CUDA_FORCE_PTX_JIT="1",
        CUDA_DISABLE_PTX_JIT="1",
        CUDA_CACHE_DISABLE="1",
    )
    assert done.stdout == "cpu ['cpu']\n"
    assert "kernels do not load" in done.stderr


@pytest.mark.skipif(len(vespid.devices()) < 3, reason="needs two GPUs")
def test_auto_is_pytorchs_current_gpu():
    torch = pytest.importorskip("torch")
    with torch.cuda.device(1):
        assert vespid.Graph().device == vespid.Graph(device="cuda").device == "cuda:1"


def test_pytorchs_threads_and_vespids_are_apart():
    torch = pytest.importorskip("torch")
    theirs, ours = torch.get_num_threads(), vespid.cpu_threads()
    try:
        vespid.set_cpu_threads(theirs + 2)
        vespid.pagerank(vespid.generate("kron", 12, device="cpu"))
        assert torch.get_num_threads() == theirs
        torch.set_num_threads(1)
        assert vespid.cpu_threads() == theirs + 2
    finally:
        torch.set_num_threads(theirs)
        vespid.set_cpu_threads(ours)


def test_scratch_and_results_come_from_the_users_allocator(own_allocator):
    graph = vespid.generate("road", 18, device="cpu")
    expected = np.array(vespid.pagerank(graph).rank)
    blocks = []

    def allocate(size, device):
        assert size >= MIB and device == "cpu"
        block = np.empty(size, np.uint8)
        blocks.append(weakref.ref(block))
        return block

    vespid.set_allocator(allocate)
    rank = vespid.pagerank(graph).rank
    vespid.set_allocator(None)
    assert np.array_equal(rank, expected)
    assert len(blocks) > 1
    assert [np.shares_memory(block(), rank) for block in blocks if block() is not None] == [True]
    del rank
    assert all(block() is None for block in blocks)


@pytest.mark.parametrize(
    ("allocate", "cause"),
    [
        (lambda size, device: 1 / 0, "ZeroDivisionError"),
        (lambda size, device: np.empty(size - 1, np.uint8), "of that size"),
        (lambda size, device: "memory", "__dlpack"),
    ],
)
def test_a_failing_allocator_refuses_a_batch_whole(own_allocator, allocate, cause):
    graph = vespid.Graph([0], [1], numbered=True, device="cpu")
    ids = np.arange(200_000, dtype=np.int32)
    vespid.set_allocator(allocate)
    with pytest.raises(MemoryError, match=cause):
        graph.insert_edges(ids, ids + 1)
    assert graph.num_edges == 1


def test_ctrl_c_in_the_allocator_leaves_a_batch_whole(own_allocator, ctrl_c):
    graph = vespid.Graph(numbered=True, device="cpu")
    ids = np.arange(200_000, dtype=np.int32)
    vespid.set_allocator(lambda size, device: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        graph.insert_edges(ids, ids + 1)
    assert graph.num_edges == len(ids)


@needs_gpu
def test_pytorch_and_vespid_fill_the_gpu_in_turn(root):
    pytest.importorskip("torch")
    done = run_python((root / "examples/share_gpu.py").read_text())
    free = [float(size) for size in re.findall(r"([\d.]+) GiB free", done.stdout)]
    when_full = [float(size) for size in re.findall(r"holds.*?([\d.]+) GiB", done.stdout)]
    assert len(when_full) == 8
    assert max(when_full) < free[0] / 4


@needs_gpu
def test_pytorchs_allocator_serves_beside_work_on_another_stream(own_allocator):
    torch = pytest.importorskip("torch")
    graph = vespid.generate("kron", 18)
    expected = vespid.leiden(graph).community.to_numpy()
    vespid.torch.use_torch_allocator()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(200):
            torch.ones(256 * MIB, dtype=torch.uint8, device="cuda")
        assert np.array_equal(vespid.leiden(graph).community.to_numpy(), expected)
