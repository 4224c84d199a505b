import io
import json
import sys
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest
from hypothesis import settings

import agentchat
from agentchat.cli.main import main
from agentchat.design.figures import LABEL_NAMES
from agentchat.design.fuselage import fitted_body
from agentchat.design.sampling import sample_tree
from agentchat.worlds import world_named

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

CHECKOUT = Path(__file__).resolve().parents[1]
SHARED = CHECKOUT.parent / "shared"
sys.path.append(str(CHECKOUT))  # for `benchmarks`; last, so that an installed agentchat comes first


def pytest_addoption(parser):
    parser.addoption("--ci", action="store_true", help="Insist on ../shared, and on an installed agentchat.")


def pytest_configure(config):
    if not config.getoption("--ci"):
        return
    if not SHARED.is_dir():
        raise pytest.UsageError(f"--ci needs the reference data in {SHARED}")
    if Path(agentchat.__file__).resolve().parents[1] == CHECKOUT:
        raise pytest.UsageError("--ci tests the installed package, but agentchat came from the checkout")


@pytest.fixture(scope="session")
def model_cache(pytestconfig):
    """Outlives the test run, so that the router's base model is downloaded once."""
    return pytestconfig.cache.mkdir("agentchat")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, model_cache, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    (folder / "cache").symlink_to(model_cache)
    monkeypatch.setenv("AGENTCHAT_HOME", str(folder))
    monkeypatch.setenv("AGENTCHAT_DEBUG", "1")  # so that a bug cannot pass for a refusal
    monkeypatch.delenv("AGENTCHAT_WORLD", raising=False)
    return folder


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the reference data is not in ../shared")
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


@pytest.fixture
def ask(run):
    """One conversation: `ask("undo", design=path)` gives each turn's JSON."""

    def turns(*messages, design=None):
        return run("ask", "--json", "--seed", 1, *(["--design", design] if design else []), *messages).lines

    return turns


@pytest.fixture
def hexacopter():
    """Sound, and made up for these tests."""
    arm = {
        "node_type": "PropArm",
        "armLength": 400.0,
        "motor": {"motorType": "t_motor_MN4010KV475"},
        "prop": {"propType": "apc_propellers_13x4_5MR"},
        "flange": {"offset": 0.0, "angle": 0.0},
    }
    return {
        "generator_version": "UAV2_gen12",
        "name": "design",
        "hub": {"node_type": "ConnectedHub6_Sym", "mainSegment": arm},
        "fuselageWithComponents": fitted_body("TurnigyGraphene3000mAh4S75C"),
    }


@pytest.fixture
def write(tmp_path):
    """Writes bytes, text or JSON to a file, and gives its path."""

    def write_file(content, name="tree.json"):
        text = content if isinstance(content, bytes | str) else json.dumps(content, indent=2)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write_file


@pytest.fixture
def nearly_full_disk():
    """Inside it, no file can grow past 20 kB."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def limited():
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    return limited


@pytest.fixture
def tree_file(hexacopter, write):
    return write(hexacopter, "hexacopter.json")


@pytest.fixture(scope="session")
def labelled_file(tmp_path_factory):
    """Random designs in AircraftVerse's form, labelled by the flight model."""
    random, path = Random(0), tmp_path_factory.mktemp("data") / "designs.jsonl"
    with path.open("w") as file:
        for _ in range(600):
            result = world_named("aircraftverse").evaluate(sample_tree(random))
            output = {label: result.scores[name] for name, label in LABEL_NAMES.items()}
            print(json.dumps({"design": result.design, "output": output}), file=file)
    return path
