"""The guard for every `--out` folder: a command replaces only what it made, and only when it has finished.

The folder's record, `.agentchat.json`, names the command and holds a digest of each file that it wrote.
Any other file, or one that was changed since, is the user's, and is never deleted or replaced.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from agentchat.errors import AgentchatError
from agentchat.files import write_file

FORMAT_VERSION = 1
RECORD_FILE = ".agentchat.json"
UNFINISHED = "agentchat-unfinished"
SIGN_BYTES = 1 << 20

# The files that each command may write. Someone else's file by one of these names is refused at the start.
WRITTEN = {
    "finetune": (
        *("agent.json", "config.json", "generation_config.json", "model.safetensors", "README.md"),
        *("judge.safetensors", "numbers.safetensors", "tokenizer.json", "tokenizer_config.json"),
    ),
    "fit-flight": ("constants.json", "correction.safetensors", "propellers.safetensors"),
    "fit-real": ("constants.json",),
    "train-router": ("adapter.safetensors",),
    "train-screener": ("screener.safetensors",),
}
SAVE_CHECKPOINTS = ("train-router",)
# Version 0.1 kept no record. Its folders are known by a file, and words near its start.
OLD_SIGNS = {
    "finetune": {"agent.json": b'"format_version": 1, "training"', "checkpoint/job.json": b'"part_tasks"'},
    "fit-flight": {"correction.safetensors": b'"roots":'},
    "train-router": {"adapter.safetensors": b'"router":'},
    "train-screener": {"screener.safetensors": b'"screener":'},
}


@dataclass(frozen=True)
class OutFolder:
    path: Path
    command: str  # a key of `WRITTEN`

    @property
    def unfinished(self) -> Path:
        """Where the new model's files go until `finish`."""
        return self.path / UNFINISHED

    def check(self, overwrite: bool) -> None:
        """Refuses a folder that the command may not write. It changes nothing."""
        if not self.path.is_dir() or not any(self.path.iterdir()):
            return
        ours = self._our_files()
        self._refuse_others_among(WRITTEN[self.command], ours, "Move it, or choose another --out")
        if not overwrite and (ours or _names_in(self.unfinished)):
            what = "already holds a finished model" if ours else "holds an unfinished run"
            raise AgentchatError(f"{self.path} {what}; choose another --out, or give --overwrite")

    def start(self) -> Path:
        """Marks a folder that passed `check` as ours, and gives `unfinished`, empty."""
        self._write_record(self._our_files() if _names_in(self.path) else {})
        if self.unfinished.exists():
            shutil.rmtree(self.unfinished)
        self.unfinished.mkdir()
        return self.unfinished

    def finish(self) -> None:
        """Puts the files in `unfinished` in the place of the old model's."""
        old = self._our_files()
        new = {name: _digest(self.unfinished / name) for name in _names_in(self.unfinished)}
        self._refuse_others_among(tuple(new), old, f"The new model is in {self.unfinished}")
        for name in old.keys() - new.keys():
            (self.path / name).unlink()
        for name in new:
            os.replace(self.unfinished / name, self.path / name)
        self._write_record(new)
        self.unfinished.rmdir()

    def _refuse_others_among(self, names: tuple[str, ...], ours: dict[str, str], advice: str) -> None:
        for name in names:
            if os.path.lexists(self.path / name) and name not in ours:
                raise AgentchatError(
                    f"{self.path / name} is not as agentchat wrote it, so it will not be replaced. {advice}"
                )

    def _our_files(self) -> dict[str, str]:
        """Their digests, by name. It refuses a folder that this command did not make."""
        recorded = self._recorded() if (self.path / RECORD_FILE).is_file() else self._from_old_version()
        present = (name for name in _names_in(self.path) if name in recorded and (self.path / name).is_file())
        return {name: recorded[name] for name in present if _digest(self.path / name) == recorded[name]}

    def _recorded(self) -> dict[str, str]:
        try:
            record = json.loads((self.path / RECORD_FILE).read_bytes())
            if record["format_version"] <= FORMAT_VERSION and record["command"] == self.command:
                return dict(record["files"])
        except (ValueError, TypeError, KeyError):
            pass
        raise self._not_ours()

    def _from_old_version(self) -> dict[str, str]:
        signs = OLD_SIGNS.get(self.command, {})
        found = [name for name, words in signs.items() if _has_words(self.path / name, words)]
        if not found:
            raise self._not_ours()
        if found[0] not in WRITTEN[self.command]:  # a run that never finished
            return {}
        names = {name for name in WRITTEN[self.command] if (self.path / name).is_file()}
        if not _has_words(self.path / "README.md", b"# AGENT model"):
            names.discard("README.md")
        return {name: _digest(self.path / name) for name in names}

    def _not_ours(self) -> AgentchatError:
        return AgentchatError(
            f"{self.path} is not empty, and `agentchat {self.command}` did not make it, so even --overwrite "
            "leaves it alone; give --out a new or empty folder"
        )

    def _write_record(self, files: dict[str, str]) -> None:
        record = {"format_version": FORMAT_VERSION, "command": self.command, "files": files}
        write_file(self.path / RECORD_FILE, json.dumps(record, indent=1).encode(), may_replace=True)


@contextmanager
def replacing(out: Path, command: str, overwrite: bool) -> Iterator[Path]:
    """An empty folder to write a model's files in. They move into `out` if the block ends well.

    Otherwise the old model stays, and of the new one only checkpoints do.
    """
    folder = OutFolder(out, command)
    folder.check(overwrite)
    try:
        yield folder.start()
    except BaseException:
        if command not in SAVE_CHECKPOINTS or not _names_in(folder.unfinished):
            shutil.rmtree(folder.unfinished, ignore_errors=True)
        if _names_in(out) == [RECORD_FILE]:
            (out / RECORD_FILE).unlink()
        raise
    folder.finish()


def _names_in(folder: Path) -> list[str]:
    return sorted(os.listdir(folder)) if folder.is_dir() else []


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _has_words(path: Path, words: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return words in file.read(SIGN_BYTES)
