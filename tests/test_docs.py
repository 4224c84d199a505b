"""The manual's examples run, and give what it says."""

import gzip
import itertools
import json
import re
import shlex
from pathlib import Path

import pytest

from agentchat.cli.main import COMMANDS
from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FIGURES

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def follow(run):
    """Runs the commands under a heading of examples.md, and gives what each printed."""

    def outputs(heading):
        section = page("examples.md").partition(f"## {heading}")[2].partition("\n## ")[0]
        for line in "".join(blocks(section, "sh")).splitlines():
            command, _, file = line.partition(" > ")
            outcome = run(*shlex.split(command)[1:])
            assert outcome.status == 0, f"{line}\n{outcome.out}{outcome.err}"
            if file:
                Path(file).write_text(outcome.out)
            yield outcome.out

    return lambda heading: list(outputs(heading))


def test_checking_and_improving_a_build(follow, run):
    follow("Check and improve")
    mine, better = run("evaluate", "mine.json", "better.json", "--json").lines
    [loaded] = run("evaluate", "mine.json", "--payload", "300g", "--json").lines
    said_min = [int(minutes) for minutes in re.findall(r"about (\d+) minutes", page("examples.md"))]
    assert [r["scores"]["hover_time_s"] / 60 for r in (mine, loaded)] == pytest.approx(said_min, abs=1)
    assert better["scores"]["hover_time_s"] >= 1200 and (better["payload_kg"], better["faults"]) == (0.3, [])
    assert better["parts"]["motor"] == mine["parts"]["motor"]
    assert better["scores"]["wheelbase_mm"] == pytest.approx(500)
    for file in ("parts.csv", "report.html"):
        assert "2216 920KV" in Path(file).read_text(encoding="utf-8")


def test_reproducing_the_papers_tables(follow, shared):
    with gzip.open(shared / "aircraftverse/test.jsonl.gz") as file:
        Path("test.jsonl.gz").write_bytes(gzip.compress(b"".join(itertools.islice(file, 0, None, 20))))
    agent, flight_model, screener = follow("Reproduce")
    for table in (agent, flight_model):
        ours = re.search(r"above zero or not\D+([\d.]+)", table)
        assert float(ours[1]) > 0.8 and "0.908" in table and "0.418" in table
    assert "0.900" in screener and Path("accuracy.png").read_bytes().startswith(b"\x89PNG")


def test_the_python_page_runs():
    [program], names = blocks(page("python.md"), "python"), {}
    exec(program, names)
    design, farther, windy = (names[name].scores for name in ("design", "farther", "windy"))
    assert names["farther"].unmet == [] and names["windy"].payload_kg == 1
    assert farther["max_distance_m"] > 1.1 * design["max_distance_m"]
    assert windy["radius_m"] < farther["radius_m"] and Path("hexacopter.html").is_file()


def test_the_commands_page_names_every_command_option_and_key(tree_file, run, ask):
    words = set(re.findall(r"[\w-]+", page("commands.md")))
    options = {"--" + item.word.replace("_", "-") for item in (*FIGURES.values(), *CONDITIONS.values())}
    keys = {*json.loads(run("evaluate", tree_file, "--json").out), *ask("/help")[0]}
    assert {*COMMANDS, *FIGURES, *options, *keys} - words == set()
