"""The design tree: its grammar, known parts, reading, masks and sampling."""
