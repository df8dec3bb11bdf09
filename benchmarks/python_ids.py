"""Times users' own ids from Python, on the payments that the ids/ cases use in C++.

With --device cpu it needs neither a GPU nor PyTorch.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

import vespid

SCALE = 21
BATCHES_BEFORE = 5
ROUNDS = 6  # The first warms up.

Words = NDArray[Any]  # Of uint64.


def mix(x: Words) -> Words:
    x = x + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> 27) * np.uint64(0x94D049BB133111EB)
    return np.asarray(x ^ x >> 31)


def draw(seed: int, index: Words) -> Words:
    return mix(mix(np.array([seed], np.uint64)) + index)


def account(random: Words) -> Words:
    x, mask = random >> 32, 2**SCALE - 1
    v = (((x * x >> 32) * x >> 64 - SCALE) * 0x9E3779B1 + 0x7F4A7C15) & mask
    return np.asarray((v ^ v >> SCALE // 2) * 0x85EBCA6B & mask)


def payments(first: int, count: int) -> tuple[Words, Words]:
    index = np.arange(first, first + count, dtype=np.uint64)
    payers, r = account(draw(1, 3 * index)), draw(1, 3 * index + 1)
    return payers, account(np.where(r % 10 < 7, draw(2, payers * 4 + r // 10 % 4), r))


def numbers(accounts: Words) -> NDArray[np.int64]:
    return (mix(accounts) >> 2).astype(np.int64)


def tensor(accounts: Words) -> Any:
    import torch

    ids = torch.from_numpy(numbers(accounts)).cuda()
    torch.cuda.synchronize()
    return ids


def names(accounts: Words, dtype: str = "string[pyarrow]") -> Any:
    digits = np.frombuffer(b"0123456789ABCDEF", np.uint8)
    text = np.full((len(accounts), 19), list(b"ACC" + bytes(16)), np.uint8)
    octets = mix(accounts).astype(">u8").view(np.uint8).reshape(-1, 8)
    text[:, 3::2], text[:, 4::2] = digits[octets >> 4], digits[octets & 15]
    offsets = pa.py_buffer(np.arange(len(text) + 1) * 19)
    column = pa.LargeStringArray.from_buffers(len(text), offsets, pa.py_buffer(text))
    return pd.Series(pd.arrays.ArrowStringArray(column)).astype(dtype)  # type: ignore[call-overload]


def elapsed_ms(call: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    began = clock()
    call()
    return 1000 * (clock() - began)


def batch_ms(form: Callable[[Words], Any], size: int, device: str) -> float:
    first = map(form, payments(0, BATCHES_BEFORE * size))
    graph = vespid.Graph(*first, directed=True, numbered=False, device=device)
    times = []
    for batch in range(BATCHES_BEFORE, BATCHES_BEFORE + ROUNDS):
        sources, targets = map(form, payments(batch * size, size))
        times.append(elapsed_ms(partial(graph.insert_edges, sources, targets)))
    return statistics.median(times[1:])


def compare_builds(size: int, device: str) -> None:
    sources, targets = map(names, payments(0, BATCHES_BEFORE * size))
    frame = pd.DataFrame({"source": sources, "target": targets})

    def from_frame() -> vespid.Graph:
        return vespid.from_pandas(frame, directed=True, device=device)

    def factorized() -> vespid.Graph:
        codes, _ = pd.factorize(pd.concat([sources, targets]))
        return vespid.Graph(*np.split(codes, 2), directed=True, numbered=True, device=device)

    assert from_frame().num_edges == factorized().num_edges
    for build in (from_frame, factorized):
        wall, cpu = (
            min(elapsed_ms(build, clock) for _ in range(2))
            for clock in (time.perf_counter, time.process_time)
        )
        print(f"build, {build.__name__:14} {wall:9.3f} ms, {cpu:.0f} ms of CPU time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--batch", type=int, default=1_000_000)
    options = parser.parse_args()
    forms: dict[str, Callable[[Words], Any]] = {
        "NumPy int64": numbers,
        "Arrow names": names,
        "object names": partial(names, dtype="object"),
    }
    if options.device != "cpu":
        forms["CUDA int64"] = tensor
    for name, form in forms.items():
        print(f"batch, {name:14} {batch_ms(form, options.batch, options.device):9.3f} ms")
    compare_builds(options.batch, options.device)


if __name__ == "__main__":
    main()
