"""What a run keeps in `OUT/checkpoint` until it finishes, so that it can be resumed without its data."""

import gzip
import json
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from agentchat.agent import storage
from agentchat.agent.tasks import Sample
from agentchat.errors import AgentchatError


@dataclass(frozen=True)
class Job:
    """A run's settings, named as the command's options. None leaves one to the base's recipe."""

    base: str | None = None
    data: str | None = None
    val: str | None = None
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
                words.append(f"--{option} {Path(str(value)).name if name in ('data', 'val') else value}")
        return " ".join(words)


class RunFolder:
    def __init__(self, out: Path) -> None:
        self.out, self.folder = out, out / "checkpoint"
        self.weights, self._job = self.folder / "state.pt", self.folder / "job.json"

    def settle(self, job: Job, resume: bool, overwrite: bool) -> tuple[Job, bool]:
        """The job to run, and whether it carries on an earlier one. Refuses where work would be lost."""
        if resume and self._job.is_file():
            try:
                saved = Job(**json.loads(self._job.read_bytes()))
            except (ValueError, TypeError):
                raise AgentchatError(f"{self._job} is damaged; start again with --overwrite") from None
            for name, value in job.given().items():
                if value != getattr(saved, name):
                    raise AgentchatError(
                        f"--{name.replace('_', '-')} differs from the run in {self.out}: {saved.command()}"
                    )
            return saved, True
        if not overwrite and self.out.is_dir() and any(self.out.iterdir()):
            if self._job.is_file():
                raise AgentchatError(
                    f"{self.out} holds an unfinished run; give --resume, or --overwrite to drop it"
                )
            what = "already holds a finished model" if storage.is_model(self.out) else "is not empty"
            raise AgentchatError(f"{self.out} {what}; choose another --out, or give --overwrite")
        return job, False

    def start(self, job: Job) -> None:
        self.clear()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._job.write_text(json.dumps(asdict(job)))

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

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
