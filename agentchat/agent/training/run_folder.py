"""What a run keeps in `OUT/checkpoint` until it finishes, so that it can be resumed without its data."""

import gzip
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from agentchat.agent.judge.answers import right_answers
from agentchat.agent.judge.drawings import Cases, Drawings, joined
from agentchat.agent.storage import Schooling
from agentchat.agent.tasks import Sample, Samples
from agentchat.design.grammar import world_name
from agentchat.errors import AgentchatError
from agentchat.out_folders import OutFolder

FORMAT_VERSION = 3
TRANSFORMER, JUDGE = "transformer", "judge"


@dataclass(frozen=True)
class Job:
    """A run's settings, named as the command's options. None leaves one to the base's recipe."""

    base: str | None = None
    data: str | None = None
    val: str | None = None
    world: str | None = None
    only: str | None = None  # TRANSFORMER or JUDGE
    synthetic: int | None = None
    steps: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    judge: bool | None = None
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
        self.weights = {TRANSFORMER: self.folder / "state.pt", JUDGE: self.folder / "judge.pt"}
        self._job, self._contents = self.folder / "job.json", self.folder / "contents.json"
        self._cases = self.folder / "cases.npz"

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
        weights = [*self.weights.values(), *(file.with_suffix(".partial") for file in self.weights.values())]
        return [*weights, *samples, self._cases, self._contents, self._job]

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

    def write_training_set(
        self, batches: Iterable[Samples], is_written: Callable[[Samples], bool], has_cases: bool
    ) -> None:
        """The samples that the transformer needs, and all of them as cases for a judge."""
        drawings, answers, worlds, conditions = [], [], Counter[str](), set[str]()

        def samples() -> Iterator[Sample]:
            for batch in batches:
                worlds.update(world_name(sample.design) for sample in batch.samples)
                conditions.update(*(sample.conditions for sample in batch.samples))
                if has_cases:
                    drawings.append(batch.drawings)
                    answers.append(np.array([*map(_right_answers, batch.samples)], np.float32))
                if is_written(batch):
                    yield from batch.samples
            # Before the samples' file is whole, since that marks the set as finished.
            self._contents.write_text(json.dumps({"worlds": worlds, "conditions": sorted(conditions)}))
            if answers:
                np.savez(self._cases, *joined(drawings), np.concatenate(answers))

        self.write_samples("train", samples())

    def read_contents(self) -> tuple[int, Schooling]:
        """How many designs the training set has, and what they teach."""
        with _reading(self._contents):
            contents = json.loads(self._contents.read_bytes())
        return sum(contents["worlds"].values()), Schooling(tuple(contents["worlds"]), contents["conditions"])

    def read_cases(self) -> Cases:
        with _reading(self._cases), np.load(self._cases) as file:
            *drawings, answers = file.values()
        return Cases(Drawings(*drawings), answers)

    def read_samples(self, split: str) -> Iterator[Sample]:
        with _reading(self._samples(split)), gzip.open(self._samples(split), "rt") as file:
            yield from (Sample(*json.loads(line)) for line in file)

    def _samples(self, split: str) -> Path:
        return self.folder / f"{split}.jsonl.gz"


def _right_answers(sample: Sample) -> list[float]:
    return right_answers(sample.figures | {"sound": sample.is_sound}, sample.chances)


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except (EOFError, ValueError, FileNotFoundError, gzip.BadGzipFile, BadZipFile):
        raise AgentchatError(f"{file} is damaged; start again with --overwrite") from None
