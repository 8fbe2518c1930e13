"""Memories and worlds hold personal data, so only their owner may read them."""

import os
from pathlib import Path

PRIVATE_FILE = 0o600
_PRIVATE_FOLDER = 0o700


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open`, so that the file is private from its first moment."""
    return os.open(path, flags, PRIVATE_FILE)


def make_private_folder(folder: Path) -> None:
    """Make a folder and its missing parents private. One that exists is the user's, and is left alone."""
    for level in (*reversed(folder.parents), folder):
        if not level.is_dir():
            level.mkdir(_PRIVATE_FOLDER, exist_ok=True)
