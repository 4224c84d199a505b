"""Joining phrases as a sentence does."""


def listed(phrases: list[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))
