"""Saving a design or a table, never over an existing file without a yes."""

import itertools
import os
import re
from pathlib import Path
from typing import Any

from agentchat.chat.handlers.context import Context, FileToWrite
from agentchat.chat.tree_paths import expanded
from agentchat.errors import AgentchatError

CONTENTS = {"json": "tree", "stl": "mesh", "csv": "parts list", "html": "report", "table": "table"}
SUFFIXES = {"json": ".json", "stl": ".stl", "csv": ".csv", "html": ".html", "table": ".csv"}
FORMAT_OF_SUFFIX = {".json": "json", ".stl": "stl", ".csv": "csv", ".html": "html", ".htm": "html"}
TRUE_SUFFIX = re.compile(r"\.(\d?[a-z]+|[a-z]\d[a-z])")  # "quad_v1.2" has none, but "quad.3mf" does


def save_design(context: Context, arguments: dict[str, Any]) -> None:
    """The file is written when the whole turn is done."""
    is_table = arguments.get("format") == "table"
    design = None if is_table else context.design_for(arguments)
    path, file_format = _destination(context, arguments, f"design_{design.number}" if design else "table")
    if design:
        from agentchat.exports import render

        content = render(file_format, design.result, design.request, context.designer.fit)
        what = f"the {CONTENTS[file_format]} of design {design.number}"
    else:
        content, what = _latest_table(context)
    if any(file.path == path for file in context.files):
        raise AgentchatError(f"That would write {path} twice. Give the second file another name.")
    if os.path.lexists(path) and not context.may_replace:
        if not context.can_ask:
            raise AgentchatError(
                f"{path} already exists, so I left it alone. Save under another name, or remove it."
            )
        context.file_in_the_way = path
        return
    context.files.append(FileToWrite(path, content, context.may_replace, len(context.turn.steps) - 1))
    context.step.saved.append(str(path))
    context.say(f"Saved {what} as {path}.")


def _latest_table(context: Context) -> tuple[bytes, str]:
    if (table := context.conversation.latest_table) is None:
        raise AgentchatError("There is no table to save yet. Sweeps, comparisons and trade-offs make one.")
    from agentchat.exports import table_csv

    lines: list[Any] = table.data or [table.columns, *table.rows]
    columns, *rows = lines
    return table_csv(columns, rows), f"the table “{table.title}”" if table.title else "the latest table"


def _destination(context: Context, arguments: dict[str, Any], default_stem: str) -> tuple[Path, str]:
    text, named = arguments.get("path", ""), arguments.get("format")
    path = _located(text, context.folder)
    if text.endswith(("/", os.sep)) or os.path.isdir(path):
        file_format = named or "json"
        path = _unused_name(context, path, default_stem, SUFFIXES[file_format])
    else:
        path, file_format = _with_format(path, named)
    if context.folder and not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(context.folder)):
        raise AgentchatError(f"I save only under {context.folder}, and {text} is outside it.")
    return path, file_format


def _located(text: str, folder: Path | None) -> Path:
    if "\0" in text:
        raise AgentchatError("A file name cannot hold a null character.")
    if folder:  # whoever is confined to a folder does not get to read variables either
        return folder / os.path.expanduser(text)
    path = expanded(text)
    if unset := re.search(r"\$\{?([A-Za-z_]\w*)", path):
        raise AgentchatError(f"The variable {unset[1]} is not set, so I do not know where {text} is.")
    return Path(path)


def _unused_name(context: Context, folder: Path, stem: str, suffix: str) -> Path:
    """The user named no file, so none is replaced."""
    names = itertools.chain([stem], (f"{stem}_{copy}" for copy in itertools.count(2)))
    paths = (folder / f"{name}{suffix}" for name in names)
    taken = [file.path for file in context.files]
    return next(path for path in paths if not os.path.lexists(path) and path not in taken)


def _with_format(path: Path, named: str | None) -> tuple[Path, str]:
    suffix = path.suffix.lower()
    if implied := FORMAT_OF_SUFFIX.get(suffix):
        if named and SUFFIXES[named] != SUFFIXES[implied]:
            raise AgentchatError(
                f"{path} ends in {suffix}, but a {CONTENTS[named]} is a {SUFFIXES[named]} file. "
                "Which do you mean?"
            )
        return path, named or implied
    if not TRUE_SUFFIX.fullmatch(suffix):
        return path.with_name(path.name + SUFFIXES[named or "json"]), named or "json"
    if not named:
        raise AgentchatError(f"I can't write {suffix} files. I can write .json, .stl, .csv and .html.")
    return path, named
