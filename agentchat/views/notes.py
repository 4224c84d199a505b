"""The words on a card: what is wrong, above the figures; the parts and the small print, below them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from agentchat.chat.assumptions import ABOUT_A_PART
from agentchat.chat.changes import parts_list
from agentchat.design.grammar import HUB, PUSHER_FIELDS
from agentchat.design.tree import parts_used
from agentchat.exports.summary import real_air_line
from agentchat.flight.result import Result
from agentchat.parts.estimates import assumed_summary
from agentchat.parts.records import PART_KINDS
from agentchat.views import styles
from agentchat.views.figures import other_figures
from agentchat.views.text import plain
from agentchat.words import listed
from agentchat.worlds import world_of

if TYPE_CHECKING:
    from agentchat.designer.request import Request

Row = tuple[Text, RenderableType]


@dataclass
class Phrases:
    """A list that runs on, and breaks only between its items."""

    phrases: list[str]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        line, *rest = self.phrases
        for phrase in rest:
            if len(line) + len(phrase) + 3 > options.max_width:
                yield plain(line)
                line = phrase
            else:
                line += f" · {phrase}"
        yield plain(line)


def alerts(result: Result) -> list[Row]:
    against, _ = _reasons(result)
    rows: list[Row] = [(Text("✗", styles.BAD), plain(reason, styles.BAD)) for reason in against]
    faults = [f"Not sound: {listed(result.faults)}."] if result.flies and result.faults else []
    rows += [(Text("!", styles.CAUTION), plain(words, styles.CAUTION)) for words in faults + result.warnings]
    return rows


def small_print(result: Result, request: "Request | None", real: Result | None) -> list[Row]:
    rows: list[Row] = []
    if phrases := other_figures(result, request):
        rows.append((_label("also"), Phrases(phrases)))
    _, how_it_flies = _reasons(result)
    if how_it_flies:
        rows.append((_label("flight"), plain(" ".join(how_it_flies))))
    if real:
        rows.append((_label("real air"), plain(real_air_line(real))))
    if others := [sentence for sentence in result.assumed if not ABOUT_A_PART.match(sentence)]:
        rows.append((_label("assumed"), plain(" ".join(others), styles.QUIET)))
    return rows


def parts(result: Result) -> list[Row]:
    """And the conditions that the figures are for."""
    tree = result.design
    rows: list[Row] = []
    catalogue = world_of(tree).catalogue_for(tree)
    for kind in PART_KINDS:
        used = [catalogue.of(kind)[name] for name in parts_used(tree, kind)]
        words = plain(parts_list(tree, kind))
        if len(used) == 1 and result.assumed:
            [part] = used
            remark = (
                "assumed; you did not give it in full" if part.source == "guessed" else assumed_summary(part)
            )
            words.append_text(plain(f"  {remark}".rstrip(), styles.QUIET))
        rows.append((_label(kind), words))
    if pusher := tree[HUB.key].get("pusher"):
        motor = catalogue.motors[pusher["motor"][PUSHER_FIELDS["motor"].key]]
        propeller = catalogue.propellers[pusher["prop"][PUSHER_FIELDS["propeller"].key]]
        rows.append((_label("pusher"), plain(f"{motor.label} with {propeller.label}")))
    if phrases := result.conditions.describe():
        rows.append((_label("with"), Phrases(phrases)))
    return rows


def _reasons(result: Result) -> tuple[list[str], list[str]]:
    """Those against flying, and the rest. A doubtful design's last one gives the doubt."""
    if result.flies:
        return [], result.reasons
    if result.verdict == "doubtful":
        return result.reasons[-1:], result.reasons[:-1]
    return result.reasons, []


def _label(words: str) -> Text:
    return Text(words, styles.QUIET)


def labelled(rows: Sequence[Row], label_columns: int = 1, is_cut: bool = False) -> RenderableType:
    """With `is_cut`, each row ends with its first line."""
    grid = Table.grid(padding=(0, 1, 0, 0), expand=True)
    grid.add_column(width=label_columns, no_wrap=True)
    grid.add_column(ratio=1, no_wrap=is_cut, overflow="ellipsis" if is_cut else "fold")
    for row in rows:
        grid.add_row(*row)
    return grid
