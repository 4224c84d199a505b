"""Gathers a step's marks into the arguments that several tools share: requirements, conditions and parts."""

from typing import Any

from agentchat.reader.counts import is_coaxial
from agentchat.reader.labels import CONDITION_NAMES, FIGURE_NAMES, PART_NAMES
from agentchat.reader.part_words import joined_part
from agentchat.reader.steps import Mark
from agentchat.reader.values import Values

_KEEPABLE = PART_NAMES | {"frame": "frame"}
_BUILD_NAMES = {
    "rotors": "propellers",
    "batteries": "battery_count",
    "mass": "mass_kg",
    "dry": "dry_mass_kg",
    "wheelbase": "wheelbase_mm",
}
_SETTINGS: dict[str, dict[str, Any]] = {
    "coaxial": {"layout": "coaxial"},
    "quadplane": {"layout": "quadplane"},
    "simulator": {"world": "aircraftverse"},
    "real": {"world": "real"},
    "empty": {"returns_empty": True},
    "all": {"all": True},
}


class Arguments:
    def __init__(self, kind: str, values: Values, looked_up: str) -> None:
        self.found: dict[str, Any] = {}
        self.goals: list[tuple[str, str, Mark]] = []  # "maximize" or "minimize", the figure, and its mark
        self.unread: list[Mark] = []  # marks with no value that an argument can hold
        self.clashes: list[tuple[Mark, Mark]] = []  # pairs that give one argument two values
        self._kind, self._values, self._looked_up = kind, values, looked_up
        self._set_by: dict[tuple[str, ...], Mark] = {}
        self._loads = 1  # how many there are of the next payload

    def add(self, mark: Mark) -> None:
        name, how = mark.label
        if name in _SETTINGS:
            [(argument, value)] = _SETTINGS[name].items()
            self._set(mark, (argument,), value)
        elif name == "each":
            self._loads = next(iter(self._values.counts(mark)), 1)
        elif name in CONDITION_NAMES:
            self._add_condition(mark, CONDITION_NAMES[name])
        elif how in ("keep", "only"):
            kept = [part for word, part in _KEEPABLE.items() if (word == name) == (how == "keep")]
            if how == "only" and "keep" in self.found:  # "only the motors and the props"
                self.found["keep"] = [part for part in self.found["keep"] if part in kept]
            else:
                self._extend("keep", kept)
        elif name in PART_NAMES:
            self._add_part(mark, PART_NAMES[name])
        elif self._kind == "check":
            self._add_build_figure(mark, _BUILD_NAMES[name])
        elif name in FIGURE_NAMES:
            self._add_figure(mark, FIGURE_NAMES[name])
        if name == "rotors" and is_coaxial(self._values.words(mark)):
            self.found.setdefault("layout", "coaxial")

    def _set(self, mark: Mark, path: tuple[str, ...], value: Any) -> None:
        holder = self.found
        for key in path[:-1]:
            holder = holder.setdefault(key, {})
        if holder.get(path[-1], value) != value and path in self._set_by:
            self.clashes.append((self._set_by[path], mark))
        holder[path[-1]] = value
        self._set_by[path] = mark

    def _extend(self, name: str, items: list[str]) -> None:
        self.found[name] = list(dict.fromkeys([*self.found.get(name, []), *items]))

    def _add_condition(self, mark: Mark, name: str) -> None:
        amounts = self._values.amounts(mark, name)
        if mark.label.how == "none":
            self.found.setdefault(name, 0)
        elif not amounts:
            self.unread.append(mark)
        elif name == "payload_kg":
            is_sum = "+" in self._values.words(mark)
            load_kg = sum(amounts) if is_sum else max(amounts)
            self.found[name] = round(self.found.get(name, 0) + self._loads * load_kg, 9)
            self._loads = 1
        elif mark.label.how == "used":
            self._set(mark, (name,), round(1 - max(amounts), 9))
        else:  # Of a range, the harder end.
            self._set(mark, (name,), max(amounts))

    def _add_part(self, mark: Mark, kind: str) -> None:
        words = self._looked_up if mark.label.how == "same" else self._values.part_words(mark)
        if not words:
            self.unread.append(mark)
            return
        parts = self.found.setdefault("exclude" if mark.label.how == "not" else "parts", {})
        earlier = parts.get(kind, "")
        if earlier and mark.label.how == "not":
            parts[kind] = f"{earlier} or {words}"
        elif joined := joined_part(earlier, words, mark):
            parts[kind] = joined
            self._set_by.setdefault(("parts", kind), mark)
        else:
            self.clashes.append((self._set_by["parts", kind], mark))

    def _add_build_figure(self, mark: Mark, name: str) -> None:
        if amounts := self._values.amounts(mark, name):
            self._set(mark, (name,), max(amounts))
        else:
            self.unread.append(mark)

    def _add_figure(self, mark: Mark, figure: str) -> None:
        how = mark.label.how
        if how == "ask":
            self._extend("between" if self._kind == "tradeoff" else "figures", [figure])
        elif how == "drop":
            self._extend("drop", [figure])
        elif how in ("some", "none"):
            bound = {"min": 1} if how == "some" else {"target": 0}
            self.found.setdefault("require", {}).setdefault(figure, bound)
        elif how in ("most", "least"):
            self.goals.append(("maximize" if how == "most" else "minimize", figure, mark))
        elif how in ("up", "down", "times"):
            self._add_change(mark, figure)
        else:
            self._add_bound(mark, figure)

    def _add_bound(self, mark: Mark, figure: str) -> None:
        amounts, how = self._values.amounts(mark, figure), mark.label.how
        if not amounts:
            self.unread.append(mark)
        elif how in ("min", "max"):
            self._set(mark, ("require", figure, how), min(amounts) if how == "min" else max(amounts))
        elif min(amounts) < max(amounts):
            self._set(mark, ("require", figure, "min"), min(amounts))
            self._set(mark, ("require", figure, "max"), max(amounts))
        else:
            self._set(mark, ("require", figure, "target"), amounts[0])

    def _add_change(self, mark: Mark, figure: str) -> None:
        way, amount = change_of(self._values, mark, figure)
        if way is None and mark.label.how != "times":
            self.goals.append(("maximize" if mark.label.how == "up" else "minimize", figure, mark))
        elif way is None or self._kind != "refine":
            self.unread.append(mark)
        else:
            self._set(mark, ("scale" if way == "factor" else "change", figure), amount)


def change_of(values: Values, mark: Mark, name: str | None) -> tuple[str | None, float]:
    """("factor", 1.2) for "20% more", ("by", -0.5) for "500 g less", and no way where there is no amount."""
    sign = -1 if mark.label.how == "down" else 1
    if mark.label.how == "times":
        factor = values.factor(mark)
        return ("factor", factor) if factor else (None, 0)
    if share := values.share(mark):
        return "factor", round(1 + sign * share, 9)
    if name and (amounts := values.amounts(mark, name)):
        return "by", sign * abs(amounts[-1])
    return None, 0
