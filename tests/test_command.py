"""The command as scripts meet it: batches, pipes, signals and exit statuses."""

import gzip
import json
import os
import re
import signal
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from agentchat import machine
from agentchat.cli.main import COMMANDS, main
from agentchat.locations import PACKAGE

AGENTCHAT = [sys.executable, "-m", "agentchat"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def test_a_batch_keeps_its_order_and_goes_on_past_a_bad_line(labelled_file, write):
    lines = labelled_file.read_text().splitlines()
    lines[300] = lines[300][:100]
    path = write(gzip.compress("\n".join(lines).encode()), "designs.jsonl.gz")
    done = subprocess.run([*AGENTCHAT, "evaluate", path, "--json"], capture_output=True, text=True)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 2 and "line 301" in results.pop(300)["error"]
    assert [r["design"] for r in results] == [
        json.loads(line)["design"] for line in lines[:300] + lines[301:]
    ]


def test_folders_files_and_standard_input_mix(shared, tree_file, run):
    samples = shared / "aircraftverse/samples"
    outcome = run("evaluate", samples, "missing.json", "-", "--json", stdin=tree_file.read_text())
    assert [line.get("design", {}).get("name") for line in outcome.lines[-2:]] == [None, "design"]
    assert (outcome.status, len(outcome.lines)) == (2, 16)


def test_a_pipe_is_answered_line_by_line_and_ctrl_c_is_quiet(hexacopter):
    with subprocess.Popen([*AGENTCHAT, "evaluate", "-", "--json"], **PIPES) as process:
        for _ in range(5):
            print(json.dumps(hexacopter), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["flies"]
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, "")


def test_a_closed_pipe_is_quiet(labelled_file):
    with subprocess.Popen([*AGENTCHAT, "evaluate", labelled_file, "--json"], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, "")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "rich", "mcp"}),
        (["evaluate", "-"], {"torch", "textual"}),
        (["check", "--propellers", "4", "--propeller", "1045", "--battery", "4S"], {"torch", "llama_cpp"}),
    ],
)
def test_quick_commands_import_nothing_slow(arguments, unwanted, hexacopter):
    command = [sys.executable, "-X", "importtime", "-m", "agentchat", *arguments]
    done = subprocess.run(command, input=json.dumps(hexacopter), capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported and not imported & unwanted


@pytest.mark.parametrize("command", [*COMMANDS, "data fetch", "data import"])
def test_every_help_has_an_example(command, run):
    assert f"agentchat {command}" in run(*command.split(), "--help").out.partition("Example")[2]


def test_the_shell_completes_commands(monkeypatch):
    for name, value in {
        "_AGENTCHAT_COMPLETE": "bash_complete",
        "COMP_WORDS": "agentchat ev",
        "COMP_CWORD": "1",
    }.items():
        monkeypatch.setenv(name, value)
    assert CliRunner().invoke(main, prog_name="agentchat").output == "plain,evaluate\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["generate", "--hover", "20m"], "as a time"),
        (["generate", "--world", "mars"], "aircraftverse"),
        (["generate", "--range", "5km..1km"], "backwards"),
        (["screen", "--count", "1", "--world", "real"], "always works in the aircraftverse world"),
        (["fill", "-", "--world", "real"], "its own world"),
        (["tradeoff", "mass", "mass_kg"], "twice"),
        (["tradeoff", "mass", "beauty"], "hover_time_s"),
        (["check", "--propellers", "4", "--propeller", "1045"], "--battery"),
        (["evaluate", "-", "--fit", "."], "not a flight model"),
        (["generate", "--motor", "MN9999"], "No known motor"),
        (["generate", "--propellers", "4.5"], "whole number"),
        (["generate", "--count", "5000"], "at most"),
        (["generate", "--raw", "--maximize", "hover"], "cannot maximize"),
        (["evaluate", "-", "--payload", "-1"], "negative"),
        (["evaluate", "-", "--payload", "1e9"], "payload must be"),
        (["evaluate", "-", "--altitude", "90km"], "altitude must be"),
        ([], "needs a terminal"),
    ],
)
def test_bad_usage_names_its_cause(arguments, words, hexacopter, run):
    outcome = run(*arguments, stdin=json.dumps(hexacopter))
    assert (outcome.status, outcome.out) == (2, "") and words in outcome.err


def test_a_script_may_name_the_world_on_every_command(tree_file, run):
    rotor = ["--motor", "2216 920KV", "--propeller", "1045", "--voltage", 14.8]
    assert run("bench", *rotor, "--world", "real").status == 0
    assert run("screen", "--count", 1, "--world", "aircraftverse").status == 0
    assert run("fill", tree_file, "--world", "aircraftverse").status == 0


def test_names_are_printed_as_typed_with_control_codes_inert(hexacopter, write, tree_file, run):
    outcome = run("evaluate", write(hexacopter, "[b +\x1b[2J.json"), tree_file, "[/].json")
    assert "[b +\\x1b[2J.json" in outcome.out and "[/].json" in outcome.err
    assert "\x1b" not in outcome.out


def test_output_in_a_narrow_encoding_uses_lookalikes(tree_file):
    command = [
        *AGENTCHAT,
        "ask",
        "--design",
        tree_file,
        "/evaluate",
        "/evaluate temperature=30",
        "/sweep payload",
        "/help",
    ]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    text = done.stdout.decode("cp1252")
    assert (done.returncode, done.stderr) == (0, b"")
    assert "flies" in text and "30 °C" in text and not re.search(r"\?\?|\s\?\s", text)


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(machine, "allowed_cpus", lambda: 128)
    monkeypatch.setattr(machine, "sys", SimpleNamespace(platform="win32"))
    assert machine.worker_count() == 61


def test_every_library_that_is_imported_is_declared():
    def normal(name):
        return re.match(r"[\w-]+", name)[0].lower().replace("_", "-")

    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    declared, providers = set(map(normal, project["dependencies"])), packages_distributions()
    source = "\n".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    imported = set(re.findall(r"^ *(?:import|from(?= [\w.]+ import)) (\w+)", source, re.MULTILINE))
    libraries = imported - sys.stdlib_module_names - {"agentchat"}
    assert "numpy" in libraries
    assert [name for name in libraries if not declared & set(map(normal, providers[name]))] == []


def test_threads_follow_a_containers_cpu_quota(monkeypatch, write):
    monkeypatch.setattr(machine.os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(machine, "CGROUP_CPU_LIMIT", write("200000 100000"))
    assert machine.allowed_cpus() == 2


def test_a_damaged_cache_of_compiled_code_heals(tmp_path, write, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    program = "from agentchat.flight.compiled import kernel\n"
    program += "@kernel\ndef twice(x): return 2 * x\nassert twice(2) == 4"
    command = [sys.executable, write(program, "twice.py")]
    subprocess.run(command, check=True)
    [code] = tmp_path.rglob("*.nbc")
    code.write_bytes(code.read_bytes()[:100])
    subprocess.run(command, check=True)
    assert code.stat().st_size > 100
