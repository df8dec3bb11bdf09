"""The manual's Python runs, and prints what the manual says."""

import doctest
import inspect
import re

import matplotlib
import pytest

import vespid

matplotlib.use("agg")


def run(text, name):
    example = doctest.DocTestParser().get_doctest(text, {}, name, name, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    outcome = doctest.DocTestRunner(optionflags=flags).run(example)
    assert outcome.attempted > 0
    assert outcome.failed == 0


@pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")
@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "docs/events.md",
        "docs/incremental.md",
        "docs/features.md",
        "docs/subgraphs.md",
        "docs/networkx.md",
    ],
)
def test_page(page, root, tmp_path, monkeypatch):
    (tmp_path / "datasets").symlink_to(root / "datasets")
    (tmp_path / "payments.csv").symlink_to(root / "datasets/samples/payments.csv")
    monkeypatch.chdir(tmp_path)
    run("\n".join(re.findall(r"```pycon\n(.*?)```", (root / page).read_text(), re.S)), page)


@pytest.mark.skipif(vespid.devices() == ["cpu"], reason="needs a GPU")
def test_the_tours_gpu_code(root):
    pytest.importorskip("torch")
    (code,) = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.S)
    exec(code, {})


def test_the_packages_example():
    run(vespid.__doc__, "vespid")


def test_all_that_is_public_has_a_docstring():
    public = [
        getattr(m, name) for m in (vespid, vespid.incremental, vespid.plot) for name in m.__all__
    ]
    members = [
        member
        for item in filter(inspect.isclass, public)
        for name, member in vars(item).items()
        if not name.startswith("_") and (inspect.isfunction(member) or isinstance(member, property))
    ]
    assert [item for item in public + members if not item.__doc__] == []
