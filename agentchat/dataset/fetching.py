"""Downloads a Zenodo record's zip files whole, resuming where it stopped and checking each one's checksum."""

import hashlib
import http.client
import json
import time
import urllib.error
import urllib.request
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from agentchat.errors import AgentchatError
from agentchat.progress import Progress
from agentchat.version import __version__

RECORD_URL = "https://zenodo.org/api/records/6525446"
RECORD_PAGE = "https://zenodo.org/records/6525446"
TIMEOUT_S = 60
BLOCK_BYTES = 1 << 20
MOST_FAILURES = 5  # in a row, with nothing gained
RETRIED_STATUSES = (429, 502, 503, 504)
REFUSED_STATUSES = (401, 403, 404, 410, 451)
USUAL_WAIT_S = 60  # Zenodo counts requests by the minute
LONGEST_WAIT_S = 900


def fetch(record_url: str, folder: Path, progress: Progress) -> list[Path]:
    try:
        with _open(record_url, 0, progress) as response:
            files = [file for file in json.load(response)["files"] if file["key"].endswith(".zip")]
        wanted = [
            (folder / Path(f["key"]).name, f["links"]["self"], int(f["size"]), f["checksum"]) for f in files
        ]
    except (ValueError, LookupError, TypeError, http.client.HTTPException):
        raise AgentchatError(f"{record_url} did not answer with a Zenodo record") from None
    if not wanted:
        raise AgentchatError(f"{record_url} lists no zip file")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / "fetching.lock", timeout=0):
            return [_download(*file, progress) for file in wanted]
    except Timeout:
        raise AgentchatError(f"another agentchat is already downloading into {folder}") from None


def _download(path: Path, url: str, size: int, checksum: str, progress: Progress) -> Path:
    progress(f"Checking {path.name}", None)
    if path.is_file() and _matches(path, checksum):
        return path
    partial, failures = path.with_name(f"{path.name}.partial"), 0
    partial.touch()
    while (start := partial.stat().st_size) < size:
        if failures == MOST_FAILURES:
            raise AgentchatError(
                f"the download of {path.name} keeps breaking off; run this again to resume it"
            )
        _append(partial, url, start, size, progress)
        failures = 0 if partial.stat().st_size > start else failures + 1
    progress(f"Checking {path.name}", None)
    if not _matches(partial, checksum):
        partial.unlink()
        raise AgentchatError(
            f"{path.name} arrived damaged: its checksum is wrong. Run this again to fetch it anew."
        )
    return partial.replace(path)


def _append(partial: Path, url: str, start: int, size: int, progress: Progress) -> None:
    """Stops quietly if the connection breaks."""
    with (
        _open(url, start, progress) as response,
        partial.open("ab" if response.status == 206 else "wb") as file,
    ):
        while file.tell() < size:
            try:
                block = response.read1(BLOCK_BYTES)
            except (OSError, http.client.HTTPException):
                return
            if not block:
                return
            file.write(block)
            progress(
                f"Downloading {partial.stem}: {file.tell() / 1e9:.2f} of {size / 1e9:.2f} GB",
                file.tell() / size,
            )


def _open(url: str, start: int, progress: Progress) -> Any:
    if not url.startswith(("https://", "http://")):
        raise AgentchatError(f"{url} is not a web address")
    # Zenodo asks each client to name itself, and blocks some that do not.
    request = urllib.request.Request(url, headers={"User-Agent": f"agentchat/{__version__} (data fetch)"})
    if start:
        request.add_header("Range", f"bytes={start}-")
    for _ in range(MOST_FAILURES):
        try:
            return urllib.request.urlopen(request, timeout=TIMEOUT_S)
        except urllib.error.HTTPError as error:
            if error.code in REFUSED_STATUSES:
                raise AgentchatError(
                    f"{url} answered HTTP {error.code} ({error.reason}), which waiting will not change. "
                    f"Download the zip files in a browser from {RECORD_PAGE}, "
                    "then run `agentchat data import FILE...`"
                ) from None
            wait_s = _wait_s(error.headers.get("Retry-After", ""))
            if error.code not in RETRIED_STATUSES or wait_s > LONGEST_WAIT_S:
                raise AgentchatError(
                    f"{url} answered HTTP {error.code}; run this again later to resume"
                ) from None
            progress(f"The server asks for a pause of {wait_s:.0f} s", None)
            time.sleep(wait_s)
        except (OSError, http.client.HTTPException) as error:
            raise AgentchatError(
                f"cannot reach {url}: {getattr(error, 'reason', error)}. Run this again to resume."
            ) from None
    raise AgentchatError(f"{url} is still too busy; run this again later to resume")


def _wait_s(retry_after: str) -> float:
    """The header is a number of seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max((parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return USUAL_WAIT_S


def _matches(path: Path, checksum: str) -> bool:
    algorithm, _, digest = checksum.partition(":")
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest() == digest
