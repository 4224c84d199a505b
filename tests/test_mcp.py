"""`agentchat mcp`, through the protocol's own client."""

import asyncio
import json
import os
import subprocess
import sys
import threading
import time

import jsonschema
import pytest
from mcp import Client, StdioServerParameters

import agentchat
from agentchat.calls import TOOLS
from agentchat.designer.designer import Designer
from agentchat.server.serving import server_for
from agentchat.server.session import Session

BUILD = {"propellers": 4, "parts": {"motor": "2216 920KV", "propeller": "1045", "battery": "4S 5000mAh"}}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture
def server(folder):
    return server_for(Session(folder, seed=1))


async def answer(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def test_the_command_designs_and_saves_in_the_folder_where_it_started(folder):
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "agentchat", "mcp", "--seed", "1"],
        cwd=folder,
        env=dict(os.environ),
    )
    async with Client(command) as client:
        require = {"propellers": {"target": 6}, "hover_time_s": {"min": 600}}
        [design] = (await answer(client, "generate_design", require=require, payload_kg=1))["results"]
        await answer(client, "save_design", path="out/hex.json")
    assert (design["world"], design["flies"], design["unmet"]) == ("real", True, [])
    assert design["scores"]["hover_time_s"] >= 600 and design["scores"]["propellers"] == 6
    assert json.loads((folder / "out/hex.json").read_text()) == design["design"]


def test_only_the_protocol_reaches_standard_output():
    program = (
        "import agentchat, agentchat.server.session as s; call = s.Session.call;"
        "s.Session.call = lambda *a: print('stray', flush=True) or call(*a); agentchat.mcp()"
    )
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as process:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)

        send(id=1, method="initialize", params=hello)
        assert json.loads(process.stdout.readline())["result"]["serverInfo"]["name"] == "agentchat"
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params={"name": "help"})
        assert json.loads(process.stdout.readline())["result"]["structuredContent"]["reply"]
        out, err = process.communicate()
    assert (process.returncode, out, err) == (0, "", "stray\n")


async def test_it_lists_the_chats_tools_with_schemas_that_stand_alone(server):
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
    assert {tool.name for tool in tools} == set(TOOLS)
    for tool in tools:
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        assert tool.description and "$ref" not in json.dumps(tool.input_schema)
        assert not tool.input_schema.keys() & {"oneOf", "anyOf", "allOf"}
        assert tool.input_schema["properties"].items() >= TOOLS[tool.name]["properties"].items()


async def test_calls_build_on_each_other(server):
    async with Client(server) as client:
        [first] = (await answer(client, "check_build", **BUILD, mass_kg=None))["results"]
        [second] = (await answer(client, "edit_design", field="battery_count", value=2))["results"]
        compared = await answer(client, "compare_designs")
        [again] = (await answer(client, "undo"))["results"]
    assert second["scores"]["hover_time_s"] > first["scores"]["hover_time_s"]
    assert [result["number"] for result in compared["results"]] == [1, 2] and compared["tables"]
    assert again["design"] == first["design"]


async def test_a_tree_comes_as_an_object_as_text_or_as_a_file(server, folder, hexacopter):
    (folder / "hex.json").write_text(json.dumps(hexacopter))
    async with Client(server) as client:
        for given in ({"tree": hexacopter}, {"tree": repr(hexacopter)}, {"tree_file": "hex.json"}):
            result = (await answer(client, "evaluate_design", **given, payload_kg=0.2))["results"][-1]
            assert (result["design"], result["payload_kg"]) == (hexacopter, 0.2)
        masked = {**hexacopter, "fuselageWithComponents": "<mask>"}
        [filled] = (await answer(client, "fill_masks", tree=masked))["results"]
    assert filled["design"]["hub"] == hexacopter["hub"] and filled["flies"]


async def test_errors_name_their_cause_and_the_server_goes_on(server, tree_file):
    async with Client(server) as client:
        assert "no tool named fly" in await refusal(client, "fly")
        assert "no design" in await refusal(client, "evaluate_design")
        assert "payload must be at least 0" in await refusal(client, "generate_design", payload_kg=-1)
        assert "exactly one of" in await refusal(client, "edit_design", field="arm_length")
        assert "at hub" in await refusal(client, "evaluate_design", tree={"hub": 1})
        assert "outside" in await refusal(client, "evaluate_design", tree_file=str(tree_file))
        assert "not more than one" in await refusal(client, "evaluate_design", tree={}, design=1)
        assert "AT3530" in (await answer(client, "lookup_component", query="AT3530"))["reply"]


async def test_a_cancelled_call_stops_and_leaves_no_design(server, hexacopter, monkeypatch):
    started = threading.Event()

    def search_on(self, request, count, random, progress, *_, **__):
        started.set()
        for _ in range(500):
            progress("Searching", None)
            time.sleep(0.01)
        return [agentchat.evaluate(hexacopter)]

    monkeypatch.setattr(Designer, "generate", search_on)
    async with Client(server) as client:
        call = asyncio.create_task(client.call_tool("generate_design", {}))
        assert await asyncio.to_thread(started.wait, 30)
        call.cancel()
        await asyncio.wait([call])
        assert "no design" in await refusal(client, "evaluate_design")


async def test_it_never_replaces_a_file_or_writes_outside_its_folder(
    server, folder, hexacopter, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    (folder / "mine.json").write_text("mine")
    (folder / "up").symlink_to(tmp_path)
    (folder / "link.json").symlink_to(tmp_path / "new.json")
    before = set(tmp_path.rglob("*"))
    outside = ["../new.json", "a/../../new.json", "up/new.json", "up/", "link.json", "link", "~/new.json"]
    async with Client(server) as client:
        await answer(client, "evaluate_design", tree=hexacopter)
        for _ in range(2):
            assert "already exists" in await refusal(client, "save_design", path="mine.json")
        for path in [*outside, "../work2/new.json", str(tmp_path / "new.json")]:
            assert await refusal(client, "save_design", path=path)
    assert set(tmp_path.rglob("*")) == before and (folder / "mine.json").read_text() == "mine"
