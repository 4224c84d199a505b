"""Fetches the base model from Hugging Face into the cache, quietly and with progress."""

import errno
import hashlib
import json
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import OfflineModeIsEnabled

from agentchat.errors import AgentchatError
from agentchat.locations import cache_dir
from agentchat.progress import Cancelled, Progress

DEFAULT_BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
# An adapter fits only the very weights that it was trained on. id -> commit, SHA-256 of the weights
BASES = {
    DEFAULT_BASE: (
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
    ),
    "HuggingFaceTB/SmolLM2-360M-Instruct": (
        "a10cc1512eabd3dde888204e902eca88bddb4951",
        "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
    ),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": (
        "31b70e2e869a7173562077fd711b654946d38674",
        "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
    ),
}
_DISK_FAULTS = (errno.ENOSPC, errno.EFBIG, errno.EACCES, errno.EROFS, errno.ENOTDIR, errno.EEXIST)
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def download_base(base: str, progress: Progress) -> Path:
    """The folder that holds the base's files. Those already there and intact need no network."""
    if base not in BASES:
        raise AgentchatError(f"The router's base must be one of {', '.join(BASES)}, not {base}.")
    commit, weights_sha256 = BASES[base]
    where: dict[str, Any] = {"revision": commit, "cache_dir": cache_dir() / "huggingface"}
    label = f"Downloading {base}"
    for name in _FILES:
        progress(label, None)
        path = try_to_load_from_cache(base, name, **where)
        if isinstance(path, str) and _is_intact(Path(path), weights_sha256):
            continue
        try:
            with _quiet_and_stoppable():
                # The model is public, and a stale token would only get it refused.
                path = hf_hub_download(
                    base,
                    name,
                    token=False,
                    force_download=bool(path),
                    tqdm_class=_bar(label, progress),
                    **where,
                )
        except Cancelled:
            raise
        except Exception as error:  # The hub passes on the errors of several network libraries.
            if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
                raise
            raise AgentchatError(
                f"Could not download {base} from huggingface.co, which the chat needs once. {_cause(error)} "
                "Slash commands, and commands other than `ask`, work without it."
            ) from error
        if not _is_intact(Path(path), weights_sha256):
            raise AgentchatError(f"{name} of {base} arrived damaged. Please try again.")
    return Path(str(path)).parent


@contextmanager
def _quiet_and_stoppable() -> Iterator[None]:
    """The hub's warnings would land on the chat's screen, and its Xet client goes on after a cancel."""
    logger = logging.getLogger("huggingface_hub")
    level, was_xet_off = logger.level, constants.HF_HUB_DISABLE_XET
    logger.setLevel(logging.CRITICAL)
    constants.HF_HUB_DISABLE_XET = True
    try:
        yield
    finally:
        logger.setLevel(level)
        constants.HF_HUB_DISABLE_XET = was_xet_off


def _cause(error: BaseException) -> str:
    """The hub wraps most failures in advice to check the connection, so this looks beneath it."""
    cause = error.__cause__ or error
    if isinstance(cause, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE (or TRANSFORMERS_OFFLINE) is set; unset it for this one run."
    if response := getattr(cause, "response", None):
        return f"The server answered {response.status_code} {response.reason_phrase}."
    # A proxy's address may hold a password.
    detail = re.sub(r"//[^/\s]*@", "//", str(cause)).rstrip(".") or type(cause).__name__
    proxies = [
        name for name in os.environ if name.lower() in ("https_proxy", "all_proxy") and os.environ[name]
    ]
    return f"{detail}. Check the {f'proxy in {proxies[0]}' if proxies else 'network'}, and try again."


def _is_intact(path: Path, weights_sha256: str) -> bool:
    with path.open("rb") as file:
        if path.suffix != ".json":
            return hashlib.file_digest(file, "sha256").hexdigest() == weights_sha256
        try:
            return bool(json.load(file))
        except ValueError:
            return False


def _bar(label: str, progress: Progress) -> Any:
    """A stand-in for tqdm, which would print, and whose lock starts a process that fails under Textual."""

    class Bar:
        def __init__(self, total: int | None = None, initial: int = 0, **_: Any) -> None:
            self.total, self.n = total, initial

        def __enter__(self) -> "Bar":
            return self

        def __exit__(self, *_: object) -> None:
            return None

        def __getattr__(self, name: str) -> Any:
            return lambda *_, **__: None  # The rest of tqdm's methods only draw.

        def update(self, size: float | None = 1) -> None:
            self.n += int(size or 0)
            progress(label, min(self.n / self.total, 1) if self.total else None)

    return Bar
