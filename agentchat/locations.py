"""Where the user's files and the package's own data live."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent
WEIGHTS = PACKAGE / "weights"


def data_dir() -> Path:
    """Conversations and datasets. Whoever writes there creates the folder."""
    home = os.environ.get("AGENTCHAT_HOME")
    return Path(home).expanduser() / "data" if home else platformdirs.user_data_path("agentchat")


def cache_dir() -> Path:
    """Files that can be made again. Whoever writes there creates the folder."""
    home = os.environ.get("AGENTCHAT_HOME")
    return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("agentchat")


def resource_dir(name: str) -> Path:
    """`tools` or `prompts`: inside the package once installed, beside it in a checkout."""
    installed = PACKAGE / "resources" / name
    return installed if installed.is_dir() else PACKAGE.parent / name
