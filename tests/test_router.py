"""The router with its real model, its first run, and its training."""

import http.server
import os
import threading
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants

from agentchat import AgentchatError
from agentchat.calls import Call
from agentchat.locations import WEIGHTS
from agentchat.progress import Cancelled, no_progress
from agentchat.reader import Router, instructed
from agentchat.reader.adapter import ADAPTER_FILE, read_adapter
from agentchat.reader.cache import router_gguf
from agentchat.reader.convert import write_gguf
from agentchat.reader.download import DEFAULT_BASE, download_base
from agentchat.reader.engine import Engine
from agentchat.reader.notation import parse_example
from agentchat.reader.training.batches import lesson_of
from agentchat.reader.training.variations import Draw
from agentchat.reader.words import Encoder
from benchmarks.router import MESSAGES, outcome_of, read_cases

_loaded = []


@pytest.fixture
def router():
    if not _loaded:
        _loaded.append(Router.load())
    return _loaded[0]


@pytest.fixture
def own_cache(home, model_cache):
    """A cache with the base downloaded and nothing built."""
    download_base(DEFAULT_BASE, no_progress)
    (home / "cache").unlink()
    (home / "cache").mkdir()
    (home / "cache/huggingface").symlink_to(model_cache / "huggingface")
    return home / "cache/router"


def test_messages_that_did_not_shape_the_material_are_read(router):
    cases = read_cases(MESSAGES)[::4]
    outcomes = [outcome_of(router.read(case["message"], case["has_design"]), case) for case in cases]
    assert outcomes.count("right") >= 0.75 * len(cases)


def new(**arguments):
    return [Call("generate_design", arguments)]


def refine(**arguments):
    return [Call("refine_design", arguments)]


QUAD = {"propellers": {"target": 4}}
TEN_MINUTES = {"hover_time_s": {"target": 600}}


@pytest.mark.parametrize(
    ("message", "calls"),
    [
        ("a quad that carries 1 kg at 4000 m altitude", new(require=QUAD, payload_kg=1, altitude_m=4000)),
        ("10 min hover in 36 km/h wind", new(require=TEN_MINUTES, wind_mps=10)),
        ("10 min hover under $500", new(require=TEN_MINUTES | {"cost_usd": {"max": 500}})),
        ("a drone hovering at 600W", new(require={"hover_power_w": {"target": 600}})),
        ("a quad with 1045 props", new(require=QUAD, parts={"propeller": "1045"})),
        ("an X8", new(require={"propellers": {"target": 8}}, layout="coaxial")),
        ("a quad without KDE motors", new(require=QUAD, exclude={"motor": "KDE"})),
        ("a drone for a 600 g camera and a 400 g gimbal", new(payload_kg=1)),
    ],
)
def test_first_messages_that_were_once_misread(router, message, calls):
    reading = router.read(message, has_design=False)
    assert (reading.calls, reading.ignored, reading.question) == (calls, [], None)


@pytest.mark.parametrize(
    ("message", "calls"),
    [
        ("design it for 35 degrees C", refine(temperature_c=35)),
        ("thrust to weight of 2.2", refine(require={"thrust_to_weight": {"target": 2.2}})),
        ("12s more hover", refine(change={"hover_time_s": 12})),
        ("make design 2 500 g lighter", refine(change={"mass_kg": -0.5}, design=2)),
        ("above 80% throttle is no good", refine(require={"hover_throttle": {"max": 0.8}})),
        ("make it lighter and save it", [*refine(minimize="mass_kg"), Call("save_design")]),
        ("export design 1 to one.stl", [Call("save_design", {"path": "one.stl", "design": 1})]),
        ("compare all of them", [Call("compare_designs", {"all": True})]),
        ("use a Li-ion battery", [Call("edit_design", {"field": "battery", "value": "Li-ion"})]),
        ("why this motor?", [Call("explain_design", {"topic": "choice"})]),
        ("don't undo", [Call("help")]),
        ("don't save it", [Call("help")]),
        ("save it as my drone.json", [Call("save_design", {"path": "my drone.json"})]),
        ("save it in the folder out2 as k.json", [Call("save_design", {"path": "out2/k.json"})]),
        ("save it as $HOME/e.json", [Call("save_design", {"path": "$HOME/e.json"})]),
    ],
)
def test_later_messages_that_were_once_misread(router, message, calls):
    reading = router.read(message, has_design=True)
    assert (reading.calls, reading.ignored, reading.question) == (calls, [], None)


@pytest.mark.parametrize(
    ("message", "words", "calls"),
    [
        ("export it as STEP", "STEP", [Call("help")]),
        ("make it stiffer", "stiffer", [Call("help")]),
        ("make it cheaper and waterproof", "waterproof", refine(minimize="cost_usd")),
    ],
)
def test_what_cannot_be_done_is_named_in_the_users_words(router, message, words, calls):
    reading = router.read(message, has_design=True)
    assert reading.calls == calls and words in reading.ignored[0]


def test_a_short_answer_completes_the_request_and_another_message_is_read_afresh(router):
    asked = router.read("I need something for 5 kg", has_design=False).question
    assert "payload" in asked.text and "total" in asked.text
    assert router.read("the payload", False, asked).calls == new(payload_kg=5)
    assert router.read("no", False, asked).wants_nothing
    assert not router.read("what can you do?", False, asked).is_answer

    asked = router.read("run a sweep", has_design=True).question
    assert router.read("payload", True, asked).calls == [Call("sweep_design", {"over": "payload"})]
    assert router.read("undo", True, asked).calls == [Call("undo")]


def test_a_message_past_the_limit_is_refused_and_the_next_is_read(router):
    with pytest.raises(AgentchatError, match="the most is 2,000"):
        router.read("lighter " * 1000, True)
    with pytest.raises(AgentchatError, match="too long"):
        router.read("a," * 1000, True)
    assert router.read("undo", True).calls == [Call("undo")]


def test_training_learns_llama_cpp_agrees_with_torch_and_the_cache_heals(
    own_cache, run, tmp_path, monkeypatch
):
    import torch

    from agentchat.reader.training import network, trainer

    lines = ["D <undo> take that back", "D <refine> under [2 kg|mass max] <save> and save it"]
    examples = [Draw(parse_example(line), True, line) for line in lines]
    draws = iter(examples * 10_000)
    monkeypatch.setattr(trainer.Variations, "draw", lambda self: next(draws))
    monkeypatch.setattr(trainer, "written_lines", lambda: lines)
    monkeypatch.setattr(trainer, "_LEXICON_TEMPLATES", 0)
    clock = iter(range(1000))  # A step a second, however busy the machine.
    monkeypatch.setattr(trainer, "monotonic", lambda: next(clock) / 2)
    arguments = ["train-router", "--out", tmp_path / "a", "--layers", 1, "--learning-rate", 0.02]
    assert run(*arguments, "--minutes", 0.5).status == 0

    def cancel(label, fraction):
        if label == "Building the router" and fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        Router.load(adapter=tmp_path / "a", progress=cancel)
    assert not list(own_cache.glob("*.gguf"))
    tuned = Router.load(adapter=tmp_path / "a")
    assert tuned.read("take that back", True).calls == [Call("undo")]
    wanted = [*refine(require={"mass_kg": {"max": 3}}), Call("save_design")]
    assert tuned.read("under 3 kg and save it", True).calls == wanted

    [built] = own_cache.glob("*.gguf")
    del tuned
    os.truncate(built, 1000)
    adapter = read_adapter(tmp_path / "a")
    engine = Engine(router_gguf(adapter, no_progress), threads=1, is_tagger=True)
    in_torch = network.Network(download_base(DEFAULT_BASE, no_progress), 1, engine.tokenize).eval()
    tensors = adapter.tensors()
    in_torch.load_state_dict({name: torch.from_numpy(tensors[name]) for name in in_torch.state_dict()})
    lesson = lesson_of(examples[1], Encoder(engine.tokenize, []))
    positions = torch.arange(len(lesson.tokens))[None]
    logits = in_torch(torch.tensor([lesson.tokens]), positions, torch.tensor(lesson.places)).detach().numpy()
    assert (
        np.abs(engine.states_of(lesson.tokens)[lesson.places] @ adapter.head.T - logits).mean()
        < 0.05 * logits.std()
    )

    def fail(*_):
        raise AgentchatError("stopped")

    before = (tmp_path / "a" / ADAPTER_FILE).read_bytes()
    monkeypatch.setattr(trainer, "_CHECKPOINT_S", 0)
    losses = iter([trainer.losses_of, fail])
    monkeypatch.setattr(trainer, "losses_of", lambda *batch: next(losses)(*batch))
    assert run(*arguments, "--overwrite").status != 0
    assert (tmp_path / "a" / ADAPTER_FILE).read_bytes() == before


def test_another_instruction_model_writes_only_what_the_grammar_allows(write, tmp_path, monkeypatch):
    """Two layers of the base will do: this is about the template and the grammar."""
    base = download_base(DEFAULT_BASE, no_progress)
    for file in base.iterdir():
        if file.name != "config.json":
            (tmp_path / file.name).symlink_to(file)
    config = (base / "config.json").read_text()
    write(config.replace('"num_hidden_layers": 30', '"num_hidden_layers": 2'), "config.json")
    write_gguf(tmp_path, None, tmp_path / "plain.gguf", no_progress)

    engine = Engine(tmp_path / "plain.gguf", threads=1, is_tagger=False)
    assert engine.chat_prompt([("user", "hi")]).endswith(
        "<|im_start|>user\nhi<|im_end|>\n<|im_start|>assistant\n"
    )
    monkeypatch.setattr(instructed, "_MOST_STEPS", 1)
    monkeypatch.setattr(instructed, "_MOST_MARKS", 2)
    labeller, message = instructed.Instructed(engine), 'a [quad] | with 5" props\\'
    [step] = labeller.label(message, False)
    assert all(0 <= mark.start < mark.end <= len(message) for mark in step.marks)
    monkeypatch.setattr(instructed, "MOST_REPLY_TOKENS", 1)
    with pytest.raises(AgentchatError, match="rephrase"):
        labeller.label(message, False)
    with pytest.raises(AgentchatError, match="not a GGUF"):
        Router.load(write("text", "bad.gguf"))


def test_an_adapter_for_other_labels_is_refused(tmp_path):
    stored = (WEIGHTS / "router" / ADAPTER_FILE).read_bytes()
    (tmp_path / ADAPTER_FILE).write_bytes(stored.replace(b"payload ask", b"payload asp"))
    with pytest.raises(AgentchatError, match="Train it anew"):
        Router.load(adapter=tmp_path)


@pytest.fixture
def hub(home, monkeypatch):
    """An empty cache, and a stand-in for huggingface.co that notes each request's headers."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.headers)
            self.send_response(401 if "Authorization" in self.headers else server.status)
            headers = {"X-Repo-Commit": Path(self.path).parent.name, "ETag": "abc", "Content-Length": "1000"}
            headers |= {"X-Xet-Hash": "a" * 64, "X-Xet-Refresh-Route": f"{address}/xet"}
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b" " * 1000)

        def log_message(self, *_):
            pass

    (home / "cache").unlink()
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.requests = 200, requests
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_sends_no_token_and_stops_on_cancel_even_where_xet_is_offered(hub, monkeypatch, capfd):
    def cancel(label, fraction):
        if fraction:
            raise Cancelled

    monkeypatch.setenv("HF_TOKEN", "hf_stale")
    with pytest.raises(Cancelled):
        download_base(DEFAULT_BASE, cancel)
    assert hub.requests and not any("Authorization" in headers for headers in hub.requests)
    assert capfd.readouterr().err == ""


def test_a_failed_download_names_its_cause(hub, monkeypatch):
    hub.status = 403
    with pytest.raises(AgentchatError, match="403 Forbidden"):
        download_base(DEFAULT_BASE, no_progress)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(AgentchatError, match="HF_HUB_OFFLINE"):
        download_base(DEFAULT_BASE, no_progress)
