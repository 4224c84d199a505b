"""The worlds that a design can live in. Each is one folder."""
