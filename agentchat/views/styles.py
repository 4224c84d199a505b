"""The colours of every view. They are the terminal's own, so they suit light and dark backgrounds."""

ACCENT = "cyan"
GOOD = "green"
BAD = "red"
CAUTION = "yellow"
AGENT = "magenta"  # AGENT's estimates, which must not be mistaken for the flight model's
QUIET = "dim"
CHANGED = "bold yellow"
