"""Memories and worlds hold personal data, so only their owner may read them."""

import os
from pathlib import Path

PRIVATE_FILE = 0o600
_PRIVATE_FOLDER = 0o700


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open`, so that the file is private from its first moment."""
    return os.open(path, flags, PRIVATE_FILE)


def make_private_folder(folder: Path) -> None:
    """With all its missing parents. A folder that exists is the user's, and is left as it is."""
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(_PRIVATE_FOLDER, exist_ok=True)
