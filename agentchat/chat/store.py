"""Conversations on disk: one SQLite file, one row for each finished turn."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from agentchat.chat.conversation import Conversation
from agentchat.chat.migration import upgraded
from agentchat.chat.turn import Turn
from agentchat.errors import AgentchatError
from agentchat.locations import data_dir

FORMAT_VERSION = 2  # rows of format 1 stay as they are, and are upgraded as they are read
LOCK_TIMEOUT_S = 10
TITLE_CHARS = 80
TABLES = (
    "CREATE TABLE conversations (id INTEGER PRIMARY KEY, title TEXT NOT NULL, updated REAL NOT NULL)",
    """CREATE TABLE turns (
        conversation INTEGER NOT NULL REFERENCES conversations, position INTEGER NOT NULL,
        words TEXT NOT NULL, turn TEXT NOT NULL, PRIMARY KEY (conversation, position))""",
)


class Summary(NamedTuple):
    id: int
    title: str
    updated: datetime
    turns: int


class Store:
    """Opens the file for each call, so any thread or process may use it."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_dir() / "conversations.sqlite"

    def save(self, conversation: Conversation) -> None:
        """Writes the turns not yet written. If another chat has added to the same conversation, ours
        becomes a conversation of its own, so that neither loses a turn."""
        turns, key, first = conversation.turns[:], conversation.stored_id, conversation.stored_turns
        if first == len(turns):
            return
        with self._transaction() as db:
            (count,) = db.execute("SELECT count(*) FROM turns WHERE conversation = ?", (key,)).fetchone()
            if key is None or count != first:
                title = _storable(" ".join(turns[0].message[: 10 * TITLE_CHARS].split())[:TITLE_CHARS])
                key = db.execute("INSERT INTO conversations VALUES (NULL, ?, 0)", (title,)).lastrowid
                first = 0
            rows = [
                (
                    key,
                    position,
                    _storable(f"{turn.message}\n{turn.reply}".casefold()),
                    json.dumps(turn.to_json()),
                )
                for position, turn in enumerate(turns[first:], first)
            ]
            db.executemany("INSERT INTO turns VALUES (?, ?, ?, ?)", rows)
            db.execute("UPDATE conversations SET updated = ? WHERE id = ?", (time.time(), key))
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        conversation.stored_id, conversation.stored_turns = key, len(turns)

    def search(self, words: str = "", limit: int = 200) -> list[Summary]:
        """The conversations that hold these words, latest first."""
        query = """SELECT id, title, updated, (SELECT count(*) FROM turns WHERE conversation = id)
            FROM conversations WHERE EXISTS (SELECT 1 FROM turns WHERE conversation = id AND instr(words, ?))
            ORDER BY updated DESC LIMIT ?"""
        with self._transaction() as db:
            rows = db.execute(query, (_storable(words.casefold()), limit)).fetchall()
        return [
            Summary(key, title, datetime.fromtimestamp(updated), turns) for key, title, updated, turns in rows
        ]

    def load(self, key: int) -> Conversation:
        with self._transaction() as db:
            rows = db.execute(
                "SELECT turn FROM turns WHERE conversation = ? ORDER BY position", (key,)
            ).fetchall()
        designs: dict[int, Any] = {}
        try:
            return Conversation(
                (Turn.from_json(upgraded(json.loads(text), designs)) for (text,) in rows), key
            )
        except (ValueError, LookupError, TypeError) as error:
            raise AgentchatError(f"Conversation {key} in {self.path} is damaged: {error!r}") from None

    def latest(self) -> Conversation:
        """The conversation last spoken in, or a new one if there is none."""
        found = self.search(limit=1)
        return self.load(found[0].id) if found else Conversation()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with closing(sqlite3.connect(self.path, LOCK_TIMEOUT_S, isolation_level=None)) as db, db:
                db.execute("BEGIN IMMEDIATE")
                self._check_format(db)
                yield db
        except (OSError, sqlite3.OperationalError) as error:
            raise AgentchatError(f"Cannot use the conversations in {self.path}: {error}") from None
        except sqlite3.DatabaseError as error:
            raise AgentchatError(
                f"{self.path} is damaged ({error}). Move it aside to start a new one."
            ) from None

    def _check_format(self, db: sqlite3.Connection) -> None:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise AgentchatError(f"{self.path} was written by a newer agentchat; upgrade to open it.")
        if version == 0:
            for table in TABLES:
                db.execute(table)
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _storable(text: str) -> str:
    """SQLite refuses the lone surrogates that undecodable command-line bytes become."""
    return text.encode(errors="replace").decode()
