import pytest


@pytest.mark.parametrize(("name", "least_hovering"), [("flight", 1.0), ("transformer", 0.7)])
def test_a_filter_keeps_a_varied_share_that_mostly_hovers(name, least_hovering, run):
    outcome = run("screen", "--count", 1000, "--filter", name, "--seed", 3, "--json")
    scores = [line["scores"] for line in outcome.lines]
    assert len(scores) >= 70 and f"Kept {len(scores)} of 1,000" in outcome.err
    assert sum(s["hover_time_s"] > 0 for s in scores) >= least_hovering * len(scores)
    assert len({s["propellers"] for s in scores}) >= 4
    assert run("screen", "--count", 1000, "--filter", name, "--seed", 3, "--json") == outcome


def test_the_shipped_transformer_is_accurate(shared, run):
    [scores] = run(
        "report", "--data", shared / "aircraftverse/val.jsonl.gz", "--engine", "transformer", "--json"
    ).lines
    assert scores["hover_accuracy"] >= 0.91


@pytest.mark.parametrize("recipe", [[], ["--shape", "paper", "--optimizer", "sgd"]])
def test_a_trained_screener_can_be_used(recipe, labelled_file, run, tmp_path):
    trained = run(
        "train-screener", "--data", labelled_file, "--synthetic", 0, "--steps", 1, "--out", tmp_path, *recipe
    )
    assert "hover accuracy" in trained.out
    mine, shipped = (
        run("report", "--data", labelled_file, "--engine", "transformer", "--json", *more).lines[0]
        for more in (["--screener", tmp_path], [])
    )
    assert mine["recall"] != shipped["recall"]
