class AgentchatError(Exception):
    """Something the user can put right. The message is shown as it is, and a command exits with 2."""
