"""The Python API, which the commands call too. `agentchat` exports its names; see docs/python.md."""
