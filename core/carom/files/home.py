"""The user's own Carom folder."""

import os
from pathlib import Path


def home() -> Path:
    """Give the folder for settings and other private state. It may not exist yet."""
    if chosen := os.environ.get("CAROM_HOME"):
        return Path(chosen)
    import platformdirs  # a web page has none

    return Path(platformdirs.user_config_dir("carom", appauthor=False))
