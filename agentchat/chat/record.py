"""A turn as plain data, for `ask --json` and other programs. Its figures are always SI."""

from dataclasses import asdict
from typing import Any

from agentchat.chat.turn import Design, Step, Turn


def turn_record(turn: Turn) -> dict[str, Any]:
    steps = turn.steps
    lines = [line for step in steps for line in _lines(step)] + [turn.error or "", turn.note]
    record = {
        "tool": turn.calls[0].tool if turn.calls else None,
        "arguments": turn.calls[0].arguments if turn.calls else {},
        "calls": [asdict(call) for call in turn.calls],
        "ignored": turn.ignored,
        "needs_answer": turn.needs_answer,
        "reply": "\n".join(filter(None, lines)),
        "results": [_result(design) for step in steps for design in step.shown + step.cited],
        "tables": [asdict(table) for step in steps for table in step.tables],
        "plots": [asdict(plot) for step in steps for plot in step.plots],
        "saved": [path for step in steps for path in step.saved],
    }
    return record | {"error": turn.error} if turn.error else record


def _lines(step: Step) -> list[str]:
    rows = [" | ".join(row) for table in step.tables for row in [table.columns, *table.rows]]
    return [step.understood, step.reply, step.reminder, *rows]


def _result(design: Design) -> dict[str, Any]:
    return {**design.result.to_json(), "number": design.number, "agent_estimate": design.estimate}
