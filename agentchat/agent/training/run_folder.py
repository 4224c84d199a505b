"""What a run keeps in `OUT/checkpoint` until it finishes, so that it can be resumed without its data."""

import gzip
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from agentchat.agent.tasks import Sample
from agentchat.errors import AgentchatError
from agentchat.out_folders import OutFolder

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Job:
    """A run's settings, named as the command's options. None leaves one to the base's recipe."""

    base: str | None = None
    data: str | None = None
    val: str | None = None
    world: str | None = None
    synthetic: int | None = None
    steps: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    part_tasks: bool | None = None
    mask_tasks: bool | None = None
    seed: int | None = None

    def given(self) -> dict[str, object]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def command(self) -> str:
        words = ["agentchat finetune"]
        for name, value in self.given().items():
            option = name.replace("_", "-")
            if isinstance(value, bool):
                words.append(f"--{'' if value else 'no-'}{option}")
            else:
                is_path = name in ("data", "val") or Path(str(value)).is_absolute()
                words.append(f"--{option} {Path(str(value)).name if is_path else value}")
        return " ".join(words)


class RunFolder:
    def __init__(self, out: Path) -> None:
        self.out, self.folder, self._guard = out, out / "checkpoint", OutFolder(out, "finetune")
        self.weights, self._job = self.folder / "state.pt", self.folder / "job.json"

    def settle(self, job: Job, resume: bool, overwrite: bool) -> tuple[Job, bool]:
        """The job to run, and whether it carries on an earlier one. Refuses where work would be lost."""
        is_unfinished = self._job.is_file()
        self._guard.check(overwrite or is_unfinished)
        if is_unfinished and resume:
            saved = self._saved_job()
            for name, value in job.given().items():
                if value != getattr(saved, name):
                    raise AgentchatError(
                        f"--{name.replace('_', '-')} differs from the run in {self.out}: {saved.command()}"
                    )
            return saved, True
        if is_unfinished and not overwrite:
            raise AgentchatError(
                f"{self.out} holds an unfinished run; give --resume, or --overwrite to drop it"
            )
        if not is_unfinished and (taken := [file for file in self._files() if file.exists()]):
            raise AgentchatError(
                f"{taken[0]} is not from a run of agentchat's; move it, or choose another --out"
            )
        return job, False

    def start(self, job: Job) -> None:
        self._guard.start()
        self._clear()
        self.folder.mkdir(exist_ok=True)
        self._job.write_text(json.dumps({"format_version": FORMAT_VERSION, **asdict(job)}))

    @contextmanager
    def finishing(self) -> Iterator[Path]:
        """A folder for the model's files. They replace any old model's only if the block ends well."""
        yield self._guard.start()
        self._guard.finish()
        self._clear()

    def _saved_job(self) -> Job:
        try:
            saved = json.loads(self._job.read_bytes())
            if saved.pop("format_version", 1) != FORMAT_VERSION:
                raise AgentchatError(
                    f"another version of agentchat started the run in {self.out}; "
                    "finish it with that one, or start again with --overwrite"
                )
            return Job(**saved)
        except (ValueError, TypeError, AttributeError):
            raise AgentchatError(f"{self._job} is damaged; start again with --overwrite") from None

    def _files(self) -> list[Path]:
        samples = [self._samples("train"), self._samples("val"), self.folder / "samples.partial"]
        return [self.weights, self.weights.with_suffix(".partial"), *samples, self._job]

    def _clear(self) -> None:
        """By name, since the user may have put files of their own in the folder."""
        for file in self._files():
            file.unlink(missing_ok=True)
        if self.folder.is_dir() and not any(self.folder.iterdir()):
            self.folder.rmdir()

    def has_samples(self, split: str) -> bool:
        return self._samples(split).is_file()

    def write_samples(self, split: str, samples: Iterable[Sample]) -> None:
        partial = self.folder / "samples.partial"
        with gzip.open(partial, "wt", compresslevel=1) as file:
            file.writelines(json.dumps(sample) + "\n" for sample in samples)
        partial.replace(self._samples(split))

    def read_samples(self, split: str) -> Iterator[Sample]:
        try:
            with gzip.open(self._samples(split), "rt") as file:
                yield from (Sample(*json.loads(line)) for line in file)
        except (EOFError, ValueError, gzip.BadGzipFile):
            raise AgentchatError(f"{self._samples(split)} is damaged; delete it and resume") from None

    def _samples(self, split: str) -> Path:
        return self.folder / f"{split}.jsonl.gz"
