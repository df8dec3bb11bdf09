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
CHARTED = re.compile(
    r"(insert|erase|build|bfs|sssp|pagerank|components|triangles|cores|leiden)/kron21"
)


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


def draw(cases: list[Case]) -> None:
    shown = [case for case in cases if CHARTED.match(case.name) and case.peer][::-1]
    ratios = [case.ratio() or 1 for case in shown]
    figure, axes = plt.subplots(figsize=(9, 0.27 * len(shown) + 1.2), layout="constrained")
    axes.barh(
        [case.name.replace("/kron21", "").replace("/", " ") for case in shown],
        [ratio - 1 for ratio in ratios],
        left=1,
        color=["#2a7f62" if ratio >= 1 else "#c8553d" for ratio in ratios],
    )
    for row, (case, ratio) in enumerate(zip(shown, ratios, strict=True)):
        text = f"{number(case.figure)} ms; {case.peer} {number(case.peer_figure)}"
        axes.text(max(ratio, 1) * 1.06, row, text, va="center", fontsize=8)
    ticks = [0.5, 1, 2, 5, 10, 20, 50, 100]
    axes.set(xscale="log", xlim=(0.4, 8 * max(ratios)), ylim=(-0.7, len(shown) - 0.3))
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.minorticks_off()
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("Times as fast as the fastest peer, which was measured in another run")
    axes.set_title("A graph of 64 million arcs, shaped like a social network, on an H100")
    axes.spines[["top", "right"]].set_visible(False)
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
