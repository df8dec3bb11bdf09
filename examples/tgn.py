"""Trains a temporal graph network (TGN) to predict who writes to whom next.

    python examples/tgn.py CollegeMsg.txt.gz

It trains one model with PyTorch Geometric's neighbour loader and one with Vespid's, from the same
seed, and prints each one's average precision and the time spent in its loader. It needs
vespid[torch] and scikit-learn.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import torch
from sklearn.metrics import average_precision_score
from torch import Tensor, nn
from torch_geometric.nn import TransformerConv
from torch_geometric.nn.models import tgn

import vespid
import vespid.torch

WIDTH = 100
NEIGHBORS = 10
BATCH = 200


class Messages:
    """A file's events in order of time, with the users numbered from 0."""

    def __init__(self, path: str, device: torch.device) -> None:
        graph = vespid.read_events(path, columns="src,dst,time", directed=True, device=str(device))
        events = graph.events()
        self.users = len(graph.ids)
        self.senders = torch.from_dlpack(events.sources.positions).long()
        self.receivers = torch.from_dlpack(events.targets.positions).long()
        times = torch.from_dlpack(events.times).long()
        self.times = times - times[0]


class TimedLoader:
    """Adds up the seconds of a loader's calls."""

    def __init__(self, loader: Any, device: torch.device) -> None:
        self.loader, self.device, self.seconds = loader, device, 0.0

    def run(self, call: Callable[..., Any], *arguments: Tensor) -> Any:
        start = self._now()
        result = call(*arguments)
        self.seconds += self._now() - start
        return result

    def _now(self) -> float:
        if self.device.type == "cuda":
            torch.cuda.synchronize(self.device)
        return time.perf_counter()


class Model(nn.Module):
    """A memory for each user, attention over the user's latest messages, and a score for a pair."""

    def __init__(self, data: Messages, timed: TimedLoader) -> None:
        super().__init__()
        self.data, self.timed = data, timed
        message = tgn.IdentityMessage(1, WIDTH, WIDTH)
        self.memory = tgn.TGNMemory(data.users, 1, WIDTH, WIDTH, message, tgn.LastAggregator())
        self.attention = TransformerConv(WIDTH, WIDTH // 2, heads=2, edge_dim=WIDTH)
        self.score = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, rows: slice) -> tuple[Tensor, Tensor]:
        """Scores these messages, and as many to random users. Then it remembers the real ones."""
        senders, receivers = self.data.senders[rows], self.data.receivers[rows]
        users = torch.stack([senders, receivers, torch.randint_like(receivers, self.data.users)])
        known, edges, events = self.timed.run(self.timed.loader, users.unique())

        state, last_seen = self.memory(known)
        ages = (last_seen[edges[0]] - self.data.times[events]).float()
        embedded = self.attention(state, edges, self.memory.time_enc(ages))
        sender, receiver, stranger = embedded[torch.searchsorted(known, users)]
        pairs = torch.cat([torch.cat([sender, other], 1) for other in (receiver, stranger)])
        scores = self.score(pairs).flatten()

        no_content = state.new_zeros(len(senders), 1)
        self.memory.update_state(senders, receivers, self.data.times[rows], no_content)
        self.timed.run(self.timed.loader.insert, senders, receivers)
        return scores, (torch.arange(len(scores), device=scores.device) < len(senders)).float()


def batches(first: int, end: int) -> list[slice]:
    return [slice(row, min(row + BATCH, end)) for row in range(first, end, BATCH)]


def train_and_test(data: Messages, timed: TimedLoader, epochs: int) -> float:
    """Trains on the first 85% of the messages, and returns the average precision on the rest."""
    model = Model(data, timed).to(timed.device)
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-4)
    split = len(data.times) * 85 // 100
    for _ in range(epochs):
        model.memory.reset_state()
        timed.run(timed.loader.reset_state)
        for rows in batches(0, split):
            optimizer.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(*model(rows)).backward()
            optimizer.step()
            model.memory.detach()

    model.eval()
    with torch.no_grad():
        scores, labels = zip(*map(model, batches(split, len(data.times))), strict=True)
    return float(average_precision_score(torch.cat(labels).cpu(), torch.cat(scores).cpu()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", help="a row for each message: sender, receiver, seconds")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    device = torch.device("cuda:0" if torch.cuda.is_available() else "cpu")
    data = Messages(options.file, device)
    loaders = {"PyG": tgn.LastNeighborLoader, "Vespid": vespid.torch.LastNeighborLoader}
    for name, make in loaders.items():
        torch.manual_seed(options.seed)
        timed = TimedLoader(make(data.users, NEIGHBORS, device), device)
        precision = train_and_test(data, timed, options.epochs)
        print(f"{name}: average precision {precision:.3f}, {timed.seconds:.2f} s in the loader")


if __name__ == "__main__":
    main()
