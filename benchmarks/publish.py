"""Writes one run of the benchmarks into docs/performance.md, and draws the README's chart.

A table in the page lies between `<!-- cases: REGEX -->` and `<!-- end -->`.
"""

import argparse
import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "performance.md"
CHART = ROOT / "docs" / "speed.png"
TABLE = re.compile(r"(<!-- cases: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
# Whole calls with their default options, under the data that they are given.
CHARTED = {
    "Payments among two million accounts": {
        "replay/names": "vespid replay, on a CSV file of 10 million",
        "replay/names/window": "The same through a window of 7 days",
        "ids/names/build/5e6": "A graph of 5 million between names, in C++",
        "ids/names/host/1e6": "A million more",
        "ids/names/host/1e3": "A thousand more",
        "events/append/1e6": "A million more in a window, already on the GPU",
        "features/all/1e6": "A fraud model's features for a million, likewise",
        "events/arrival": "Following the money from one account, likewise",
        "motifs/pay21": "The temporal motifs of 10 million, likewise",
    },
    "A social network of 64 million arcs, already on the GPU": {
        "build/kron21": "Building it",
        "insert/kron21/uniform/1e6": "A million new edges",
        "insert/kron21/uniform/1e3": "A thousand new edges",
        "incremental/all/kron21/1e3": "Six live results, after a thousand changes",
        "bfs/kron21": "Breadth-first search",
        "components/kron21": "Connected components",
        "sssp/kron21": "Shortest paths",
        "pagerank/default/kron21": "PageRank",
        "triangles/kron21": "Triangles",
        "leiden/default/kron20": "Leiden, on a graph of half the size",
    },
}


@dataclass
class Case:
    name: str
    figure: float
    baseline: float | None
    target: float | None
    note: str
    peer: str = ""
    peer_figure: float | None = None

    def ratio(self) -> float | None:
        """How many times as long the peer takes, or the baseline if there is no peer."""
        other = self.peer_figure or self.baseline
        return other / self.figure if other else None

    def cells(self) -> dict[str, str]:
        is_over = self.target is not None and self.figure > self.target
        return {
            "Case": self.name,
            "Vespid": f"**{number(self.figure)}**" if is_over else number(self.figure),
            "Target": number(self.target),
            "Baseline": number(self.baseline),
            "Peer": self.peer,
            "Peer (other run)": number(self.peer_figure),
            "Ratio": number(self.ratio(), digits=2),
            "Note": self.note,
        }


def number(value: float | None, digits: int = 3) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 10 ** (digits - 1) else f"{value:#.{digits}g}".rstrip(".")


def read_cases(run: Path) -> list[Case]:
    with (ROOT / "benchmarks" / "targets.tsv").open() as file:
        rows = csv.DictReader(file, delimiter="\t")
        peers = {row["case"]: row for row in rows if row["peer"] != "-"}
    cases = []
    for entry in json.loads(run.read_text())["benchmarks"]:
        name = entry["name"].split("/iterations:")[0]
        note = entry.get("label", "")
        if note.startswith("FAILED"):
            raise SystemExit(f"{name} gave a wrong result: {note}")
        case = Case(name, entry["figure"], entry.get("baseline"), entry.get("must"), note)
        if peer := peers.get(name):
            case.peer, case.peer_figure = peer["peer"], float(peer["peer_figure"])
        cases.append(case)
    return cases


def table(cases: list[Case], pattern: str) -> str:
    rows = [case.cells() for case in cases if re.match(pattern, case.name)]
    if not rows:
        raise SystemExit(f"the run has no case that matches {pattern}")
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    lines = [columns, ["---"] * len(columns), *([row[name] for name in columns] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def duration(ms: float) -> str:
    return f"{number(ms / 1000, digits=2)} s" if ms >= 1000 else f"{number(ms, digits=2)} ms"


def draw(cases: list[Case]) -> None:
    figures = {case.name: case.figure for case in cases}
    figure, panels = plt.subplots(len(CHARTED), figsize=(9, 6.5), sharex=True, layout="constrained")
    for axes, (title, calls) in zip(panels, CHARTED.items(), strict=True):
        times = [figures[name] for name in calls]
        axes.scatter(times, list(calls.values()), color="#2a7f62", zorder=2)
        for row, time in enumerate(times):
            axes.text(time * 1.2, row, duration(time), va="center", fontsize=9)
        axes.set(xscale="log", xlim=(0.02, 5000), ylim=(len(calls) - 0.4, -0.6))
        axes.set_xticks([0.1, 1, 10, 100, 1000], ["0.1 ms", "1 ms", "10 ms", "100 ms", "1 s"])
        axes.minorticks_off()
        axes.grid(axis="x", color="0.92")
        axes.set_title(title, loc="left", fontweight="bold", fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("The time of one call on an H100", fontsize=10)
    figure.savefig(CHART, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description="Publish one run of the benchmarks.")
    parser.add_argument("bench", type=Path, help="what vespid-bench --benchmark_out wrote")
    parser.add_argument("scale", type=Path, help="the same from vespid-scale")
    given = parser.parse_args()
    cases = read_cases(given.bench) + read_cases(given.scale)
    PAGE.write_text(TABLE.sub(lambda m: m[1] + table(cases, m[2]) + m[3], PAGE.read_text()))
    draw(cases)


if __name__ == "__main__":
    main()
