"""No command loses a file: writing one, and replacing an `--out` folder."""

import shutil
import stat
from pathlib import Path

import pytest
from safetensors.numpy import save_file

from agentchat import AgentchatError
from agentchat.files import write_file
from agentchat.out_folders import UNFINISHED, WRITTEN, replacing

RELEASED_MODEL = Path(__file__).parent / "fixtures/model_v1"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def train(out, files, overwrite=False, command="finetune"):
    with replacing(out, command, overwrite) as folder:
        for name, text in files.items():
            (folder / name).write_text(text)


def test_replacing_a_file_keeps_its_mode_and_writes_through_a_link(write, tmp_path):
    target, link = write("old", "target.json"), tmp_path / "link.json"
    target.chmod(0o600)
    link.symlink_to(target)
    write_file(link, b"new", may_replace=True)
    assert link.is_symlink() and contents(tmp_path) == {"target.json": b"new", "link.json": b"new"}
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_nothing_is_replaced_without_leave_not_even_a_broken_link(write, tmp_path):
    (tmp_path / "link.json").symlink_to(tmp_path / "missing.json")
    for path in (write("old"), tmp_path / "link.json"):
        with pytest.raises(AgentchatError, match="already exists"):
            write_file(path, b"new", may_replace=False)
    assert contents(tmp_path) == {"tree.json": b"old"}


@pytest.mark.parametrize("name", ["tree.json", "new.json"])
def test_a_failed_write_leaves_the_old_file_and_no_stump(name, write, tmp_path, nearly_full_disk):
    write("old")
    with nearly_full_disk(), pytest.raises(AgentchatError, match="Cannot write"):
        write_file(tmp_path / name, bytes(100_000), may_replace=True)
    assert contents(tmp_path) == {"tree.json": b"old"}


@pytest.mark.parametrize("command", WRITTEN)
def test_every_command_refuses_a_folder_that_it_did_not_make(command, labelled_file, shared, tmp_path, run):
    (tmp_path / "checkpoint/run7").mkdir(parents=True)
    for name in ("checkpoint/run7/weights.pt", "model-00001-of-00002.safetensors", *WRITTEN[command]):
        (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    data = {"fit-flight": ["--data", labelled_file], "fit-real": ["--data", shared / "real"]}
    outcome = run(command, *data.get(command, []), "--out", tmp_path, "--overwrite")
    assert outcome.status == 2 and "did not make it" in outcome.err
    assert contents(tmp_path) == before


def test_overwriting_replaces_our_files_and_no_others(tmp_path):
    train(tmp_path, {"agent.json": "1", "tokenizer.json": "1"})
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(AgentchatError, match="--overwrite"):
        train(tmp_path, {"agent.json": "2"})
    with pytest.raises(AgentchatError, match="did not make it"):
        train(tmp_path, {"adapter.safetensors": "2"}, overwrite=True, command="train-router")
    train(tmp_path, {"agent.json": "2"}, overwrite=True)
    after = contents(tmp_path)
    del after[".agentchat.json"]
    assert after == {"agent.json": b"2", "notes.txt": b"mine"}


@pytest.mark.parametrize("name", ["README.md", "config.json", "extra.json"])
def test_a_file_that_the_user_changed_or_added_is_never_replaced(name, tmp_path):
    train(tmp_path, {"README.md": "1"})
    (tmp_path / name).write_text("mine")
    with pytest.raises(AgentchatError, match=f"{name} is not as agentchat wrote it"):
        train(tmp_path, {name: "2"}, overwrite=True)
    assert (tmp_path / name).read_text() == "mine"


def test_the_old_model_stays_until_the_new_one_is_finished(tmp_path):
    train(tmp_path, {"adapter.safetensors": "old"}, command="train-router")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path, "train-router", overwrite=True) as folder:
        (folder / "adapter.safetensors").write_text("half trained")
        raise KeyboardInterrupt
    assert (tmp_path / "adapter.safetensors").read_text() == "old"
    assert (tmp_path / UNFINISHED / "adapter.safetensors").read_text() == "half trained"


def test_a_fit_that_failed_does_not_claim_its_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path, "fit-flight", overwrite=False) as folder:
        (folder / "constants.json").write_text("{}")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_folders_from_the_first_release_are_known_as_ours(tmp_path):
    model = shutil.copytree(RELEASED_MODEL, tmp_path / "model")
    (model / "notes.md").write_text("mine")
    train(model, {"agent.json": "2"}, overwrite=True)
    assert contents(model).items() >= {"agent.json": b"2", "notes.md": b"mine"}.items()
    assert not (model / "model.safetensors").exists()

    save_file({}, tmp_path / "screener.safetensors", {"screener": "{}"})
    train(tmp_path, {"screener.safetensors": "2"}, overwrite=True, command="train-screener")
    assert (tmp_path / "screener.safetensors").read_text() == "2"
