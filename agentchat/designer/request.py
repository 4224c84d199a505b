"""What a design is asked to do."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from agentchat.design.carried import KINDS_OF_FIELDS
from agentchat.design.conditions import STANDARD, Conditions, conditions_of
from agentchat.design.figures import FIGURES
from agentchat.design.grammar import (
    AIRCRAFTVERSE,
    COAXIAL_ARM,
    PART_FIELDS,
    QUADPLANE_HUB,
    REAL,
    Field,
    Tree,
    world_name,
)
from agentchat.design.tree import leaves, slots
from agentchat.designer import choices
from agentchat.designer.bounds import Bound
from agentchat.errors import AgentchatError
from agentchat.flight.result import Result
from agentchat.parts.catalogue import Catalogue
from agentchat.parts.estimates import part_from_json, part_to_json
from agentchat.parts.lookup import resolve
from agentchat.parts.records import PART_KINDS, Part
from agentchat.worlds import default_world_name

LAYOUT_NODES = {"coaxial": COAXIAL_ARM, "quadplane": QUADPLANE_HUB}


@dataclass(frozen=True)
class Request:
    require: Mapping[str, Bound] = field(default_factory=dict)
    parts: Mapping[str, tuple[Part, ...]] = field(default_factory=dict)  # kind -> the only ones allowed
    exclude: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # kind -> the user's words
    conditions: Conditions = STANDARD
    layout: str | None = None
    world: str = AIRCRAFTVERSE
    maximize: str | None = None
    minimize: str | None = None
    extreme: bool = False  # thrust in reserve may be given up for the goal
    is_step: bool = False  # the goal is to be bettered, not pushed as far as it goes
    keeps_frame: bool = False
    carried: tuple[Part, ...] = ()  # by the design being changed, so that words can name them too

    @classmethod
    def from_arguments(
        cls, arguments: Mapping[str, Any], world: str | None = None, carried: tuple[Part, ...] = ()
    ) -> "Request":
        """From those of a `generate_design` call. `world` holds where they name none."""
        if arguments.get("maximize") and arguments.get("maximize") == arguments.get("minimize"):
            raise AgentchatError(f"Cannot both maximize and minimize {FIGURES[arguments['maximize']].label}.")
        world = arguments.get("world") or world or default_world_name()
        if arguments.get("layout") and world != REAL:
            raise AgentchatError(f"AircraftVerse has no {arguments['layout']} layout; the real world does.")
        catalogue = choices.known_parts(world, carried)
        return cls(
            require={figure: Bound(**bound) for figure, bound in arguments.get("require", {}).items()},
            parts={
                kind: resolve(catalogue, kind, words) for kind, words in arguments.get("parts", {}).items()
            },
            exclude={kind: (words,) for kind, words in arguments.get("exclude", {}).items()},
            conditions=STANDARD.updated(arguments),
            layout=arguments.get("layout"),
            world=world,
            maximize=arguments.get("maximize"),
            minimize=arguments.get("minimize"),
            extreme=bool(arguments.get("extreme")),
            carried=carried,
        ).settled()

    @classmethod
    def for_tree(cls, tree: Tree) -> "Request":
        """Nothing but the design's own world and conditions."""
        return cls(conditions=conditions_of(tree), world=world_name(tree))

    def refined(self, arguments: Mapping[str, Any], tree: Tree, scores: Mapping[str, float]) -> "Request":
        """This request after a `refine_design` call on a design with these scores."""
        from agentchat.designer.refining import refined  # it needs this class

        return refined(self, arguments, tree, scores)

    def after_edit(self, arguments: Mapping[str, Any], tree: Tree) -> "Request":
        """A part that an `edit_design` call names stays through later refining."""
        kind = arguments["field"]
        if kind in PART_KINDS and "value" in arguments:
            return self.refined({"parts": {kind: arguments["value"]}}, tree, {})
        return self.without_parts([kind])

    def without_parts(self, kinds: str | Iterable[str]) -> "Request":
        gone = {kinds} if isinstance(kinds, str) else {*kinds}
        return replace(self, parts={kind: parts for kind, parts in self.parts.items() if kind not in gone})

    def in_conditions(self, conditions: Conditions) -> "Request":
        return replace(self, conditions=conditions)

    def bettering(self, figure: str) -> "Request":
        """With that figure as its one goal, in whichever direction is better."""
        if FIGURES[figure].more_is_better:
            return replace(self, maximize=figure, minimize=None)
        return replace(self, maximize=None, minimize=figure)

    def settled(self) -> "Request":
        """With excluded parts taken from the named ones, and a quadplane's counts as its figures count."""
        parts = dict(self.parts)
        for kind, barred in self.excluded.items():
            allowed = parts.get(kind) or self.known_parts.of(kind).values()
            if not (left := tuple(part for part in allowed if part.name not in barred)):
                raise AgentchatError(
                    f"Leaving out {' and '.join(self.exclude[kind])} leaves no {kind} to choose."
                )
            if kind in parts:
                parts[kind] = left
        require = dict(self.require)
        if self.world == REAL and self.wants_wings:
            # "A quad with a wing" counts neither the pusher nor the wing's two halves.
            if (rotors := require.get("propellers", Bound()).target) in (4, 8):
                require["propellers"] = Bound(target=rotors + 1)
            if require.get("wings") == Bound(target=1):
                require["wings"] = Bound(min=1)
        return replace(self, parts=parts, require=require)

    @property
    def payload_kg(self) -> float:
        return self.conditions.payload_kg

    @property
    def wants_wings(self) -> bool:
        return self.layout == "quadplane" or self.window("wings")[0] > 0 or self.maximize == "wings"

    @property
    def names_size(self) -> bool:
        return "span_mm" in self.require or "wheelbase_mm" in self.require

    @property
    def minds_size(self) -> bool:
        """Whether shorter arms could help to meet it."""
        return bool(self.goals) or self.names_size

    @property
    def goals(self) -> dict[str, int]:
        """1 for a figure to raise, -1 for one to lower."""
        return {figure: sign for figure, sign in ((self.maximize, 1), (self.minimize, -1)) if figure}

    @cached_property
    def known_parts(self) -> Catalogue:
        return choices.known_parts(self.world, self.carried)

    @cached_property
    def excluded(self) -> dict[str, set[str]]:
        """The names that `exclude` matches."""
        return {
            kind: choices.names_matching(self.known_parts, kind, phrases)
            for kind, phrases in self.exclude.items()
        }

    def window(self, figure: str) -> tuple[float, float]:
        """The values of any figure that meet it."""
        return self.require.get(figure, Bound()).window(figure)

    def allowed(self, catalogue: Catalogue, kind: str) -> tuple[Part, ...]:
        barred = self.excluded.get(kind, ())
        return self.parts.get(kind) or tuple(
            part for part in catalogue.of(kind).values() if part.name not in barred
        )

    def fits_layout(self, tree: Tree) -> bool:
        return self.layout is None or any(
            value == LAYOUT_NODES[self.layout] for _, value in leaves(tree["hub"])
        )

    def allows(self, place: Field, name: str) -> bool:
        """Whether a part may stand in this field. Those named are not meant for a pusher."""
        kind = KINDS_OF_FIELDS[place]
        if kind in self.parts and place is PART_FIELDS[kind]:
            return name in self._named[kind]
        return name not in self.excluded.get(kind, ())

    @cached_property
    def _named(self) -> dict[str, set[str]]:
        return {kind: {part.name for part in parts} for kind, parts in self.parts.items()}

    def wrong_parts(self, tree: Tree) -> list[str]:
        """The kinds of which the tree has a part that is excluded, or that is not the one named."""
        if not self.parts and not self.exclude:
            return []
        wrong = [
            s.field for s in slots(tree) if s.field in KINDS_OF_FIELDS and not self.allows(s.field, s.value)
        ]
        return list(dict.fromkeys(KINDS_OF_FIELDS[place] for place in wrong))

    def unmet(self, scores: Mapping[str, float]) -> list[str]:
        return [f for f, bound in self.require.items() if f in scores and not bound.holds(f, scores[f])]

    def judged(self, result: Result) -> Result:
        """The result with its `unmet` filled in: figures, kinds of part, and `layout`."""
        unmet = self.unmet(result.scores)
        if result.payload_kg < self.payload_kg and "max_payload_kg" not in unmet:
            unmet.append("max_payload_kg")
        if result.conditions.wind_mps < self.conditions.wind_mps and "max_speed_mps" not in unmet:
            unmet.append("max_speed_mps")
        unmet += self.wrong_parts(result.design)
        if not self.fits_layout(result.design):
            unmet.append("layout")
        return replace(result, unmet=unmet)

    def describe(self) -> list[str]:
        """One phrase for each thing asked."""
        phrases = [bound.phrase(figure) for figure, bound in self.require.items()]
        if self.layout:
            phrases.append(f"{self.layout} layout")
        if self.keeps_frame:
            phrases.append("the same frame")
        for kind, (first, *others) in self.parts.items():
            phrases.append(
                f"{kind} {first.label}" + (f" (one of {len(others) + 1} that fit)" if others else "")
            )
        phrases += [f"no {words} {kind}" for kind, listed in self.exclude.items() for words in listed]
        words = {1: "higher", -1: "lower"} if self.is_step else {1: "highest", -1: "lowest"}
        goals = [f"{words[sign]} {FIGURES[figure].label}" for figure, sign in self.goals.items()]
        return phrases + self.conditions.describe() + goals

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in self.__dataclass_fields__},
            "require": {figure: asdict(bound) for figure, bound in self.require.items()},
            "parts": {kind: [*map(choices.stored, parts)] for kind, parts in self.parts.items()},
            "exclude": {kind: [*phrases] for kind, phrases in self.exclude.items()},
            "conditions": self.conditions.given(),
            "carried": [[part.kind, part_to_json(part)] for part in self.carried],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Request":
        """The first release stored no world, and a payload in place of the conditions."""
        request = cls(**{name: value for name, value in data.items() if name in cls.__dataclass_fields__})
        return replace(
            request,
            require={figure: Bound(**bound) for figure, bound in data["require"].items()},
            parts={
                kind: tuple(choices.restored(request.world, kind, part) for part in parts)
                for kind, parts in data["parts"].items()
            },
            exclude={kind: tuple(phrases) for kind, phrases in request.exclude.items()},
            conditions=STANDARD.updated(data.get("conditions", data)),
            carried=tuple(part_from_json(kind, part) for kind, part in data.get("carried", ())),
        )
