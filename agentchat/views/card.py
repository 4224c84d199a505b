"""The design card: the verdict, each figure against what was asked, the reasons, the parts and a drawing."""

from collections.abc import Mapping
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from agentchat.chat.changes import parts_list
from agentchat.design.figures import FIGURES, show
from agentchat.parts.records import CATALOGUE
from agentchat.designer.request import Request
from agentchat.flight.result import Result
from agentchat.views import styles
from agentchat.views.drawing import drawing
from agentchat.views.sketch import Sketch, sketch_of
from agentchat.views.text import plain

FRAME_COLUMNS = 4  # the border and its padding
MAX_WIDTH = 150
MIN_DRAWING_COLUMNS = 34
MAX_DRAWING_COLUMNS = 56
MIN_TEXT_COLUMNS = 62
CLAIMS = {True: ("✓ flies", styles.GOOD), False: ("✗ does not fly", styles.BAD)}


def design_card(
    result: Result,
    request: Request | None = None,
    number: int | None = None,
    estimate: Mapping[str, float] | None = None,
) -> RenderableType:
    """`estimate` holds AGENT's own figures. The slow part, the sketch, is made here and not when printing."""
    sketch = sketch_of(result) if _is_from_flight_model(result) else None
    return Card(result, request or Request(), number, estimate or {}, sketch)


def _is_from_flight_model(result: Result) -> bool:
    return "hover_throttle" in result.scores  # AGENT has no figure for it


@dataclass
class Card:
    result: Result
    request: Request
    number: int | None
    estimate: Mapping[str, float]
    sketch: Sketch | None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = min(options.max_width, MAX_WIDTH)
        claim, colour = CLAIMS[self.result.flies]
        name = f"Design {self.number}" if self.number else "Design"
        title = Text.assemble((f"{name}  ", "bold default"), (claim, f"bold {colour}"))
        if unmet := self._unmet():
            labels = (FIGURES[name].label if name in FIGURES else name for name in unmet)
            title.append(f"  misses {', '.join(labels)}", styles.CAUTION)
        yield Panel(
            self._body(console, options, width - FRAME_COLUMNS),
            title=title,
            title_align="left",
            subtitle=Text(f"chance of flying {_chance(self.result.p_flies)} · estimates, not a flight test"),
            subtitle_align="right",
            border_style=styles.CAUTION if unmet and self.result.flies else colour,
            width=width,
        )

    def _body(self, console: Console, options: ConsoleOptions, width: int) -> RenderableType:
        figures, notes = self._figures(), self._notes()
        if self.sketch is None:
            return Group(figures, Text(), notes)
        text_columns = max(console.measure(figures, options=options).maximum, MIN_TEXT_COLUMNS)
        room = min(width - text_columns - 2, MAX_DRAWING_COLUMNS)
        if room < MIN_DRAWING_COLUMNS:
            return Group(figures, Text(), drawing(self.sketch, width, rows=12, stacked=False), Text(), notes)
        grid = Table.grid()
        grid.add_column(width=width - room - 2)
        grid.add_column(width=2)
        grid.add_column(width=room)
        grid.add_row(Group(figures, Text(), notes), "", drawing(self.sketch, room, rows=16, stacked=True))
        return grid

    def _unmet(self) -> list[str]:
        return list(dict.fromkeys([*self.result.unmet, *self.request.unmet(self.result.scores)]))

    def _figures(self) -> Table:
        scores, intervals = self.result.scores, self.result.intervals
        # "wings 0" says nothing, unless it was asked about.
        names = [
            n for n in FIGURES if n in scores and (n != "wings" or scores[n] or n in self.request.require)
        ]
        source = "flight model" if _is_from_flight_model(self.result) else "AGENT"
        columns = {
            "": [Text(FIGURES[name].label) for name in names],
            source: [Text(show(name, scores[name]), "bold") for name in names],
            "80% interval": [Text(_interval(name, intervals.get(name)), styles.QUIET) for name in names],
            "asked": [self._asked(name) for name in names],
            "AGENT's guess": [
                Text(show(name, self.estimate[name]) if name in self.estimate else "", styles.AGENT)
                for name in names
            ],
        }
        columns = {header: cells for header, cells in columns.items() if any(cells)}
        table = Table(box=None, pad_edge=False, header_style=styles.QUIET)
        for header in columns:
            table.add_column(header, justify="left" if header in ("", "asked") else "right", overflow="fold")
        for row in zip(*columns.values(), strict=True):
            table.add_row(*row)
        return table

    def _asked(self, name: str) -> Text:
        if bound := self.request.require.get(name):
            mark, style = ("✗", styles.BAD) if name in self._unmet() else ("✓", styles.GOOD)
            return Text(
                f"{mark} {bound.describe(name).replace('at least', '≥').replace('at most', '≤')}", style
            )
        return Text({self.request.maximize: "↑ highest", self.request.minimize: "↓ lowest"}.get(name, ""))

    def _notes(self) -> Table:
        result = self.result
        rows = [(kind, parts_list(result.design, kind), "") for kind in CATALOGUE]
        if result.payload_kg:
            rows.append(
                ("payload", f"{show('mass_kg', result.payload_kg, exact=True)}, counted in the mass", "")
            )
        if result.altitude_m:
            rows.append(("altitude", show("max_distance_m", result.altitude_m, exact=True), ""))
        rows += [("why" * (index == 0), reason, "") for index, reason in enumerate(result.reasons)]
        rows += [("! warning", warning, styles.CAUTION) for warning in result.warnings]
        grid = Table.grid(padding=(0, 2, 0, 0))
        grid.add_column(no_wrap=True)
        grid.add_column(overflow="fold")
        for label, words, style in rows:
            grid.add_row(Text(label, style or styles.QUIET), plain(words, style))
        return grid


def _chance(p_flies: float) -> str:
    """Never 0% or 100%: an estimate is not certain."""
    return "over 99%" if p_flies > 0.99 else "under 1%" if p_flies < 0.01 else f"{p_flies:.0%}"


def _interval(name: str, ends: tuple[float, float] | None) -> str:
    if ends is None:
        return ""
    return f"{show(name, ends[0]).removesuffix(FIGURES[name].unit).strip()}–{show(name, ends[1])}"
