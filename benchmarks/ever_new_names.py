"""Passes events between ever new names through a window, and prints memory and time as it goes."""

import argparse
import resource
import statistics
import time

import numpy as np
import pyarrow as pa

import vespid

BATCH = 10_000
BATCHES_IN_WINDOW = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", type=int, default=10**7)
    batches = parser.parse_args().names // (2 * BATCH)
    events = vespid.EventGraph(window=BATCHES_IN_WINDOW, directed=True)
    print("| Names | Positions | Graph, MB | Process at most, MB | Mean batch, ms |")
    print("| --- " * 5 + "|")
    times: list[float] = []
    for batch in range(batches):
        names = pa.array(np.arange(2 * BATCH * batch, 2 * BATCH * (batch + 1))).cast(pa.string())
        start = time.perf_counter()
        events.append(names[:BATCH], names[BATCH:], times=np.full(BATCH, batch))
        times.append(1000 * (time.perf_counter() - start))
        if (batch + 1) % (batches // 5) == 0:
            process = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
            print(
                f"| {2 * BATCH * (batch + 1):,} | {len(events.degrees()):,} "
                f"| {events.memory().held / 1e6:.0f} | {process:.0f} "
                f"| {statistics.mean(times):.1f} |"
            )
            times.clear()


if __name__ == "__main__":
    main()
