"""Reading trees as people paste and save them, and refusing wrong ones with the place and the cause."""

import gzip
import json
from random import Random

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentchat import AgentchatError, parse
from agentchat.design.grammar import NODE_TYPES
from agentchat.design.reading import cut_trees
from agentchat.design.sampling import sample_tree
from agentchat.design.sequence import from_sequence, to_sequence
from agentchat.design.tree import leaves, masked_paths, replaced
from agentchat.design.validation import validate

ARM = ("hub", "mainSegment")


def pretty(tree):
    return json.dumps(tree, indent=2)


def reordered(node):
    return (
        {key: reordered(value) for key, value in reversed(node.items())} if isinstance(node, dict) else node
    )


AS_PEOPLE_SAVE_THEM = {
    "code fence": lambda t: f"```json\n{pretty(t)}\n```",
    "prose with braces": lambda t: f"My {{first}} try, see {{a: 1}}:\n{pretty(t)}\nThanks :-}}",
    "no-break spaces": lambda t: pretty(t).replace(" ", "\u00a0"),
    "wrapped": lambda t: json.dumps({"design": t}),
    "python print": repr,
    "trailing comma": lambda t: pretty(t).replace("0.0\n", "0.0,\n"),
    "comments": lambda t: pretty(t).replace('"hub": {', '"hub": { // the frame\n /* six arms */'),
    "curly quotes": lambda t: pretty(t).replace(' "', " “").replace('"', "”"),
    "byte order mark": lambda t: pretty(t).encode("utf-8-sig"),
    "utf-16": lambda t: pretty(t).encode("utf-16"),
    "crlf": lambda t: pretty(t).replace("\n", "\r\n"),
    "other key order": lambda t: pretty(reordered(t)),
    "no name": lambda t: pretty({key: value for key, value in t.items() if key != "name"}),
    "other case": lambda t: pretty(t).replace("t_motor_MN4010KV475", "T_MOTOR_mn4010kv475"),
    "design_seq": lambda t: pretty(to_sequence(t)),
}


@pytest.mark.parametrize("form", AS_PEOPLE_SAVE_THEM)
def test_a_tree_as_people_save_it_gives_the_clean_result(form, hexacopter, tree_file, write, run):
    messy = run("evaluate", write(AS_PEOPLE_SAVE_THEM[form](hexacopter)), "--json")
    assert messy.lines[0]["flies"]
    assert messy == run("evaluate", tree_file, "--json")


@pytest.mark.parametrize("form", [f for f in AS_PEOPLE_SAVE_THEM if f not in ("byte order mark", "utf-16")])
def test_a_pasted_tree_is_cut_out_of_its_message(form, hexacopter):
    trees, words = cut_trees(f"will this fly? {AS_PEOPLE_SAVE_THEM[form](hexacopter)}")
    assert trees == [hexacopter]
    assert words.startswith("will this fly?") and "node_type" not in words


@pytest.mark.parametrize("name", ["trees.json", "trees.jsonl"])
@pytest.mark.parametrize(
    "form", ["{0}\n\n{0}", "# mine\n{0}\n{0}\n", "```json\n{0}\n{0}\n```", "[\n{0},\n{0}\n]"]
)
def test_several_trees_as_people_save_them(form, name, hexacopter, write, run):
    outcome = run("evaluate", write(form.format(json.dumps(hexacopter)), name), "--json")
    assert (outcome.status, [line["design"] for line in outcome.lines]) == (0, [hexacopter] * 2)


def with_arm(tree, key, value):
    return pretty(replaced(tree, [((*ARM, *key.split(".")), value)]))


def deep(tree):
    joint = '{"node_type": "BendSegment", "angle": 0, "armLength": 50, "mainSegment": '
    return '{"hub": ' + joint * 10_000 + "{}" + "}" * 10_001


WRONG = {
    "cut off": (lambda t: pretty(t)[:260], ["hub.mainSegment", "cut off"]),
    "unknown part": (
        lambda t: with_arm(t, "motor.motorType", "t_motor_MN4010KV47"),
        ["hub.mainSegment.motor.motorType", "t_motor_MN4010KV475"],
    ),
    "unknown node": (lambda t: with_arm(t, "node_type", "PropellerArm"), ["node_type", "PropArm"]),
    "missing field": (
        lambda t: pretty(t).replace('"armLength": 400.0,', ""),
        ["hub.mainSegment", "armLength"],
    ),
    "nan": (lambda t: with_arm(t, "armLength", float("nan")), ["armLength", "NaN"]),
    "negative": (lambda t: with_arm(t, "armLength", -5), ["armLength", "outside 1 to 10,000 mm"]),
    "absurd": (lambda t: with_arm(t, "armLength", 1e308), ["armLength", "outside"]),
    "masked": (lambda t: with_arm(t, "armLength", "?"), ["armLength", "agentchat fill"]),
    "deep": (deep, ["nested more than"]),
    "huge": (lambda t: " " * 100_000_000 + pretty(t), ["too large"]),
    "empty": (lambda t: "", ["no design"]),
}


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_tree_gets_its_path_and_cause(fault, hexacopter, write, run):
    make, phrases = WRONG[fault]
    outcome = run("evaluate", write(make(hexacopter)), "--json")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert [phrase for phrase in phrases if phrase not in outcome.err] == []


@pytest.mark.parametrize("mask", ["<mask>", "?", None])
def test_a_mask_stands_for_a_leaf_or_a_subtree(mask, hexacopter):
    places = [(*ARM, "armLength"), ("fuselageWithComponents",)]
    text = pretty(replaced(hexacopter, [(place, mask) for place in places]))
    assert masked_paths(parse(text, allow_masks=True)) == places


def test_every_aircraftverse_design_round_trips(shared):
    count = 0
    for path in (shared / "aircraftverse").glob("*.jsonl.gz"):
        with gzip.open(path) as file:
            for design in (json.loads(line)["design"] for line in file):
                assert from_sequence(to_sequence(validate(design))) == design
                count += 1
    assert count == 24_925


def test_sequences_equal_the_samples_files(shared):
    folders = list((shared / "aircraftverse/samples").iterdir())
    assert folders
    for folder in folders:
        tree, sequence = ((folder / name).read_text() for name in ("design_tree.json", "design_seq.json"))
        assert to_sequence(parse(tree)) == json.loads(sequence)
        assert parse(sequence) == json.loads(tree)


def test_samples_cover_the_grammar_and_fit_its_schema(run):
    random = Random(0)
    trees = [sample_tree(random) for _ in range(500)]
    assert {value for tree in trees for path, value in leaves(tree) if path[-1] == "node_type"} == {
        name for kind in ("hub", "segment", "fuselage") for name in NODE_TYPES[kind]
    }
    assert [validate(tree) for tree in trees] == trees
    schema = jsonschema.Draft202012Validator(json.loads(run("schema").out))
    assert all(map(schema.is_valid, trees[:10]))
    assert not schema.is_valid({**trees[0], "hub": {"node_type": "PropArm"}})


@given(
    st.integers(0, 50),
    st.integers(0, 3000),
    st.integers(0, 40),
    st.text("{}[]\"':,/*\\#?<e-.0 \n“", max_size=8),
)
def test_damaged_text_gives_a_valid_tree_or_a_message(seed, start, length, noise):
    text = pretty(sample_tree(Random(seed)))
    try:
        tree = parse(text[:start] + noise + text[start + length :])
    except AgentchatError as error:
        assert 0 < len(str(error)) < 500
    else:
        assert validate(tree) == tree
