"""Files of many designs, in every form and of any size."""

import gzip
import json

import pytest

from agentchat import AgentchatError, to_sequence
from agentchat.design import reading, splitting
from agentchat.design.sources import entries


def pretty(value):
    return json.dumps(value, indent=2)


def lines(values, end="\n"):
    return end.join(map(json.dumps, values))


FORMS = {
    "an array on one line": json.dumps,
    "an indented array": pretty,
    "an item a line": lambda trees: "[" + lines(trees, ",\n") + "]\n",
    "blank lines first": lambda trees: "\n\r\n" + json.dumps(trees),
    "printed by Python": repr,
    "comments and a trailing comma": lambda trees: "[ // mine\n" + lines(trees, ", /* next */\n") + ",\n]",
    "under design": lambda trees: json.dumps([{"design": tree, "output": {}} for tree in trees]),
    "an array of sequences": lambda trees: json.dumps([to_sequence(tree) for tree in trees]),
    "a sequence a line": lambda trees: lines(map(to_sequence, trees)),
    "arrays joined by cat": lambda trees: lines([trees[:2], trees[2:]]),
    "indented trees joined by cat": lambda trees: "".join(map(pretty, trees)),
    "utf-16": lambda trees: json.dumps(trees).encode("utf-16"),
}


@pytest.fixture
def trees(hexacopter):
    return [{**hexacopter, "name": f"[{number}, }}"} for number in range(12)]


@pytest.fixture
def small_limit(monkeypatch):
    """So that a dozen trees are several times what is read at once."""
    for module in (reading, splitting):
        monkeypatch.setattr(module, "MAX_TREE_CHARS", 2500)


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_every_design_is_read_from_a_file_and_from_a_pipe(form, is_large, trees, write, request, monkeypatch):
    if is_large:
        request.getfixturevalue("small_limit")
    path = write(FORMS[form](trees))
    with path.open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert [entry.tree() for entry in entries([path, "-"])] == trees * 2


def test_an_array_far_past_the_limit_for_one_tree_is_read(hexacopter, write):
    path = write(gzip.compress(json.dumps([hexacopter] * 4000).encode(), 1), "designs.json.gz")
    found = list(entries([path]))
    assert len(found) == 4000 and found[-1].tree() == hexacopter and found[-1].origin.endswith("item 4000")


def test_the_reported_array_is_read_from_a_pipe(shared, run):
    text = (shared / "faults/array.json").read_text()
    outcome = run("evaluate", "-", "--json", stdin=text)
    assert [line["design"] for line in outcome.lines] == json.loads(text)


def test_a_bad_item_does_not_stop_the_rest(small_limit, trees, run):
    outcome = run("evaluate", "-", "--json", stdin=json.dumps([*trees, {"hub": 1}, 7, *trees]))
    errors = [line["error"] for line in outcome.lines if "error" in line]
    assert (outcome.status, len(outcome.lines)) == (2, 26)
    assert [error.partition(":")[0] for error in errors] == [f"standard input, item {n}" for n in (13, 14)]


@pytest.mark.parametrize("lost_chars", [1, 200])
def test_an_array_that_is_cut_off_says_so(lost_chars, small_limit, trees, write):
    *whole, last = entries([write(json.dumps(trees)[:-lost_chars])])
    assert [entry.tree() for entry in whole[:11]] == trees[:11]
    with pytest.raises(AgentchatError, match="cut off"):
        last.tree()
