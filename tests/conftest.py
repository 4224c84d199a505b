import io
import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from agentchat.cli.main import main

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def model_cache(pytestconfig):
    """Outlives the test run, so that the router's base model is downloaded once."""
    return pytestconfig.cache.mkdir("agentchat")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, model_cache, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    (folder / "cache").symlink_to(model_cache)
    monkeypatch.setenv("AGENTCHAT_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the AircraftVerse reference data is not in ../shared")
    return SHARED


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capfd, monkeypatch):
    """Runs the command in this process, so that models load once: `run("evaluate", path, "--json")`."""

    def run_command(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        capfd.readouterr()
        with pytest.raises(SystemExit) as exit_info:
            main([str(argument) for argument in arguments])
        return Outcome(exit_info.value.code, *capfd.readouterr())

    return run_command
