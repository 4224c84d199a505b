"""`data fetch` against a server on loopback, and `data import`."""

import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from agentchat.design.sources import labelled


@pytest.fixture
def archive(labelled_file):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        for number, record in enumerate(map(json.loads, labelled_file.read_text().splitlines()[:40])):
            file.writestr(f"AircraftVerse_1/design_{number}/design_tree.json", json.dumps(record["design"]))
            file.writestr(f"AircraftVerse_1/design_{number}/output.json", json.dumps(record["output"]))
    return buffer.getvalue()


@pytest.fixture
def zenodo(archive):
    """Each request for the file takes the next fault in `server.faults`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.agents.add(self.headers["User-Agent"])
            if self.path == "/record":
                checksum = f"md5:{hashlib.md5(archive).hexdigest()}"
                file = {
                    "key": "../A_1.zip",
                    "size": len(archive),
                    "checksum": checksum,
                    "links": {"self": f"{server.url}/file"},
                }
                return self.answer(200, json.dumps({"files": [file]}).encode())
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            server.starts.append(start)
            match server.faults.pop(0) if server.faults else None:
                case int(status):
                    return self.answer(status, b"")
                case "no ranges":
                    return self.answer(200, archive)
                case "damaged":
                    return self.answer(200, archive[::-1])
                case fault:
                    return self.answer(
                        206 if start else 200, archive[start:], 1000 if fault == "cut off" else None
                    )

        def answer(self, status, body, sent=None):
            self.send_response(status)
            self.send_header("Content-Length", len(body))
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(body[:sent])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.faults, server.starts = f"http://127.0.0.1:{server.server_port}", [], []
        server.agents = set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(zenodo, home, run):
    (home / "cache").unlink()
    return lambda: run("data", "fetch", "--url", f"{zenodo.url}/record")


def test_a_download_waits_when_told_to_and_resumes(zenodo, fetch, home):
    zenodo.faults += [429, "cut off", "cut off", 500]
    assert "HTTP 500" in fetch().err
    assert "40 designs" in fetch().out
    assert "40 designs" in fetch().out
    assert zenodo.starts == [0, 0, 1000, 2000, 2000]
    assert (home / "cache/downloads/A_1.zip").is_file()


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_refusal_points_to_import_and_every_request_names_agentchat(status, zenodo, fetch):
    zenodo.faults += [status]
    outcome = fetch()
    assert outcome.status == 2 and f"HTTP {status}" in outcome.err
    assert "agentchat data import" in outcome.err and "resume" not in outcome.err
    assert [agent.partition("/")[0] for agent in zenodo.agents] == ["agentchat"]


def test_a_server_that_ignores_ranges_still_gives_a_whole_file(zenodo, fetch):
    zenodo.faults += ["cut off", "no ranges"]
    assert "40 designs" in fetch().out


def test_a_damaged_download_is_refused_and_fetched_anew(zenodo, fetch):
    zenodo.faults += ["damaged"]
    assert "checksum" in fetch().err
    assert "40 designs" in fetch().out


def test_imports_add_up_without_repeats_and_name_what_they_skip(shared, archive, write, home, run):
    samples = shared / "aircraftverse/samples"
    assert "14 designs" in run("data", "import", samples).out
    outcome = run("data", "import", write(archive, "whole.zip"), samples, write(archive[:500], "stump.zip"))
    assert outcome.status == 2 and "stump.zip" in outcome.err and "54 designs" in outcome.out
    stored = [record.output for record in labelled([home / "data/aircraftverse"])]
    assert len(stored) == 54 and json.loads((samples / "design_1/output.json").read_text()) in stored
