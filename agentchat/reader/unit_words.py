"""The units that people write, each with its dimension."""

# dimension -> size of the unit in SI -> its spellings, as a regular expression
_METRES = r"m|met(?:er|re)s?|mtrs?"
_KILOMETRES = r"kms?|kilomet(?:er|re)s?|[kc]licks?"
_FEET = r"ft|feet|foot"
_HOURS = r"h|hrs?|hours?"
_SECONDS = r"s|secs?|seconds?"
PER = r"(?:\s?/\s?|\s(?:per|an?|by)\s)"
_DEGREES = r"(?:[°º]|degrees?|degs?)"
FAHRENHEIT = 5 / 9
UNITS: dict[str, dict[float, str]] = {
    "speed": {
        1.0: rf"(?:{_METRES}){PER}(?:{_SECONDS})|mps|ms-1|m\.s-1",
        1 / 3.6: rf"(?:{_KILOMETRES}|k){PER}(?:{_HOURS})|kph|kmh|kmph|kmhr",
        0.44704: rf"(?:mi|miles?){PER}(?:{_HOURS})|mph",
        1852 / 3600: r"knots?|kts?|kn",
        0.3048: rf"(?:{_FEET}){PER}(?:{_SECONDS})|fps",
    },
    "time": {1.0: _SECONDS, 60.0: r"mins?|minutes?|mn", 3600.0: _HOURS},
    "mass": {
        1.0: r"kgs?|kilos?|kilogram(?:me)?s?",
        0.001: r"g|gr|gms?|gram(?:me)?s?",
        0.45359237: r"lbs?|pounds?",
        0.028349523125: r"oz|ounces?",
        1000.0: r"tonnes?",
    },
    "length": {
        1.0: _METRES,
        0.001: r"mm|millimet(?:er|re)s?",
        0.01: r"cms?|centimet(?:er|re)s?",
        1000.0: _KILOMETRES,
        # "in" is usually the preposition: "design 2 in a table".
        0.0254: r"inch(?:e[sr])?|[\"”″]|(?<=\d)in"
        r"|in(?=\s*(?:$|[.,;!?])|\s(?:arm|prop|long|short|wid|acr|span))",
        0.3048: _FEET,
        0.9144: r"yds?|yards?",
        1609.344: r"mi|miles?",
        1852.0: r"nmi?|nautical\smiles?",
    },
    "percent": {0.01: r"%|percent|per\scent|pct"},
    "ratio": {1.0: r"[x×](?!\d)|times|fold|:\s?1(?!\d)"},
    "power": {1.0: r"w(?!/)(?<![\s-]w(?=\s(?:an?|the|\d)))|watts?", 1000.0: r"kw|kilowatts?"},
    "current": {1.0: r"(?<=\d)a|(?-i:A)(?!\s[a-z]{5})|amps?|amp[eè]res?"},
    "voltage": {1.0: r"v|volts?"},
    "charge": {1.0: r"mah", 1000.0: r"ah"},
    "energy": {1.0: r"wh"},
    "kv": {1.0: r"kv"},
    "frequency": {1.0: r"hz|rpm", 1e6: r"mhz", 1e9: r"ghz"},
    # Prices are rough, so other currencies are taken at par. The reply shows them in dollars.
    "money": {1.0: r"[$€£](?!\d)|usd|dollars?|bucks?|eur|euros?|gbp|quid", 1000.0: r"grand"},
    "temperature": {
        FAHRENHEIT: rf"{_DEGREES}?\s?(?:f|fahrenheit|farenheit)",
        1.0: rf"{_DEGREES}?\s?(?:c|celsius|celcius|centigrade)",
    },
    "degrees": {1.0: _DEGREES},
}
