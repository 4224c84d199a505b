import pytest

from agentchat.design.tree import replaced
from agentchat.parts.catalogue import aircraftverse_catalogue
from agentchat.screener import network, training


@pytest.mark.parametrize(("name", "least_hovering"), [("flight", 1.0), ("transformer", 0.7)])
def test_a_filter_keeps_a_varied_share_that_mostly_hovers(name, least_hovering, run, monkeypatch):
    monkeypatch.setenv("AGENTCHAT_WORLD", "real")  # it still means the simulator
    outcome = run("screen", "--count", 400, "--filter", name, "--seed", 3, "--json")
    scores = [line["scores"] for line in outcome.lines]
    assert len(scores) >= 25 and f"Kept {len(scores)} of 400" in outcome.err
    assert {line["world"] for line in outcome.lines} == {"aircraftverse"}
    assert sum(s["hover_time_s"] > 0 for s in scores) >= least_hovering * len(scores)
    assert len({s["propellers"] for s in scores}) >= 4
    again = run("screen", "--count", 100, "--filter", name, "--seed", 3, "--json").lines
    assert again and again == outcome.lines[: len(again)]


def test_the_shipped_transformer_is_accurate(shared, run):
    data = shared / "aircraftverse/val.jsonl.gz"
    [scores] = run("report", "--data", data, "--engine", "transformer", "--json").lines
    assert scores["hover_accuracy"] >= 0.91


def test_a_part_that_is_newer_than_the_screener_is_read_as_its_nearest(hexacopter, monkeypatch):
    [before], catalogue = network.Screener.load().chances([hexacopter]), aircraftverse_catalogue()
    twin = catalogue.motors[hexacopter["hub"]["mainSegment"]["motor"]["motorType"]]._replace(name="New")
    monkeypatch.setattr(network, "aircraftverse_catalogue", lambda: catalogue.with_parts([twin]))
    renamed = replaced(hexacopter, [(("hub", "mainSegment", "motor", "motorType"), "New")])
    assert network.Screener.load().chances([hexacopter, renamed]) == pytest.approx([before] * 2, abs=1e-5)


@pytest.mark.parametrize("recipe", [[], ["--shape", "paper", "--optimizer", "sgd"]])
def test_a_trained_screener_can_be_used(recipe, labelled_file, write, run, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "BATCH_DESIGNS", 8)
    few, out = (
        write("".join(labelled_file.read_text().splitlines(keepends=True)[:60]), "few.jsonl"),
        tmp_path / "out",
    )
    trained = run(
        "train-screener", "--data", few, "--val", few, "--synthetic", 0, "--steps", 1, "--out", out, *recipe
    )
    assert "hover accuracy" in trained.out
    mine, shipped = (
        run("report", "--data", few, "--engine", "transformer", "--json", *more).lines[0]
        for more in (["--screener", out], [])
    )
    assert mine != shipped
