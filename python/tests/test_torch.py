"""vespid.torch, against PyTorch Geometric's own loader and against lists of events."""

import subprocess
import sys
import warnings

import pytest

import vespid

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # PyG's import uses parts of PyTorch that are deprecated.
    pytest.importorskip("torch_geometric")
    import torch
    from torch_geometric.data import Data
    from torch_geometric.loader import LinkLoader, NodeLoader
    from torch_geometric.nn.models import tgn

    from vespid.torch import LastNeighborLoader, NeighborSampler

DEVICE = vespid.devices()[-1]
NODES = 40


def random_events(count, seed=0):
    draw = torch.Generator().manual_seed(seed)
    src = torch.randint(NODES, (count,), generator=draw)
    dst = (src + torch.randint(1, NODES, (count,), generator=draw)) % NODES
    return src, dst, torch.randint(100, (count,), generator=draw)


def features():
    return Data(x=torch.arange(NODES)[:, None], edge_index=torch.empty(2, 0).long())


def test_the_last_neighbours_are_those_of_pygs_loader():
    ours, theirs = (make(NODES, 5, DEVICE) for make in (LastNeighborLoader, tgn.LastNeighborLoader))
    for step in range(60):
        if step == 40:
            ours.reset_state()
            theirs.reset_state()
        # PyG's loader is exact only while a batch gives no node more events than it keeps.
        src, dst, asked = (each.to(DEVICE) % NODES for each in random_events(5, step))
        for found, expected in zip(ours(asked), theirs(asked), strict=True):
            assert (found.dtype, found.device) == (expected.dtype, expected.device)
            assert torch.equal(found, expected)
        ours.insert(src, dst)
        theirs.insert(src, dst)
        assert ours.cur_e_id == theirs.cur_e_id


def test_a_batch_may_give_a_node_more_events_than_are_asked_for():
    loader = LastNeighborLoader(100, 3)
    loader.insert(torch.zeros(50).long(), torch.arange(1, 51))
    nodes, edges, events = loader(torch.tensor([0]))
    assert events.tolist() == [49, 48, 47]
    assert nodes[edges].tolist() == [[50, 49, 48], [0, 0, 0]]
    assert [len(part.flatten()) for part in loader(torch.empty(0).long())] == [0, 0, 0]


def test_a_node_that_does_not_exist_changes_nothing():
    loader = LastNeighborLoader(4, 3)
    with pytest.raises(IndexError, match="node 4 is not below"):
        loader.insert(torch.tensor([0]), torch.tensor([4]))
    with pytest.raises(ValueError, match="is not from 0"):
        loader.insert(torch.tensor([0]), torch.tensor([-1]))
    assert (loader.cur_e_id, loader.graph.num_events) == (0, 0)


def test_a_node_loader_sees_events_that_come_later():
    src, dst, when = random_events(400)
    graph = vespid.EventGraph(directed=True, numbered=True)
    loader = NodeLoader(
        features(),
        NeighborSampler(graph, [-1]),
        input_time=torch.full((NODES,), 50),
        batch_size=16,
    )
    for end in (200, 400):
        rows = slice(end - 200, end)
        graph.append(src[rows], dst[rows], times=when[rows])
        seen = []
        for batch in (batch.cpu() for batch in loader):
            assert torch.equal(batch.x.flatten(), batch.n_id)
            assert torch.equal(batch.n_id[: batch.batch_size], batch.input_id)
            assert torch.equal(batch.n_id[batch.edge_index], torch.stack([src, dst])[:, batch.e_id])
            assert sum(batch.num_sampled_nodes) == len(batch.n_id)
            seen += batch.e_id.tolist()
        assert sorted(seen) == (when[:end] < 50).nonzero().flatten().tolist()


@pytest.mark.parametrize("negatives", ["binary", "triplet"])
def test_a_link_loader_never_shows_a_link_its_own_future(negatives):
    src, dst, when = random_events(300)
    graph = vespid.EventGraph()
    graph.append(src, dst, times=when)
    loader = LinkLoader(
        features(),
        NeighborSampler(graph, [3, 2], choice="latest"),
        edge_label_index=torch.stack([src, dst]),
        edge_label_time=when,
        neg_sampling=negatives,
        batch_size=64,
    )
    for batch in (batch.cpu() for batch in loader):
        asked = batch.input_id
        starts = (
            batch.edge_label_index[0, : len(asked)] if negatives == "binary" else batch.src_index
        )
        assert torch.equal(batch.n_id[starts], src[asked])
        assert len(batch.e_id) > 0
        assert (when[batch.e_id] < when[asked][batch.batch[batch.edge_index[1]]]).all()


def test_a_plain_graph_is_sampled_by_torchs_seed():
    src, dst, _ = random_events(300)
    graph = vespid.Graph(src, dst, directed=True, in_edges=True)
    loader = NodeLoader(features(), NeighborSampler(graph, [2]), batch_size=NODES)

    def drawn(seed):
        torch.manual_seed(seed)
        batch = next(iter(loader)).cpu()
        return set(map(tuple, batch.n_id[batch.edge_index].T.tolist()))

    assert drawn(1) == drawn(1) != drawn(2)
    assert drawn(1) <= set(zip(src.tolist(), dst.tolist(), strict=True))


def test_a_graph_of_names_is_refused():
    loader = NodeLoader(features(), NeighborSampler(vespid.Graph(["a"], ["b"]), [2]))
    with pytest.raises(ValueError, match="numbered=True"):
        next(iter(loader))


def test_the_tgn_example_learns_with_both_loaders(root, tmp_path):
    pytest.importorskip("sklearn")
    # Ten users write in a ring, and ninety hardly ever.
    rows = [(user, user + 1) for user in range(10, 99)] + [(t % 10, t % 9) for t in range(1500)]
    file = tmp_path / "messages.txt"
    file.write_text("".join(f"{a} {b} {t}\n" for t, (a, b) in enumerate(rows)))
    command = [sys.executable, root / "examples/tgn.py", file, "--epochs", "4"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [line.split(":")[0] for line in lines] == ["PyG", "Vespid"]
    assert all(float(line.split()[3].rstrip(",")) > 0.75 for line in lines)
