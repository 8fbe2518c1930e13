"""Reading the user's text files, and writing results without harming them."""

import os
from collections.abc import Iterable
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.world.privacy import open_private


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, with or without a byte order mark."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ReasonerError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise ReasonerError(
            f'{path} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").'
        ) from error


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuses an output that cannot be written or is an input. Call it before long work."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise ReasonerError(f"{path} is already an input or an output here. Write to another name.")
        if path.is_dir():
            raise ReasonerError(f"{path} is a folder. Give the name of a file.")
        if not path.parent.is_dir():
            raise ReasonerError(f"There is no folder {path.parent}. Create it, or write somewhere else.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise ReasonerError(f"This user may not write {path}. Choose another place.")
        taken.add(path.resolve())


def write_text(path: Path, text: str, *, is_private: bool = False) -> None:
    """Writes a UTF-8 file, or says why it cannot."""
    try:
        opener = open_private if is_private else None
        with open(path, "w", encoding="utf-8", errors="replace", opener=opener) as file:
            file.write(text)
    except OSError as error:
        raise ReasonerError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
