"""The chat's screen. It is the only package that imports Textual."""
