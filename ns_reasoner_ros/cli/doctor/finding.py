"""What one check found."""

from dataclasses import dataclass
from enum import Enum


class Verdict(str, Enum):
    """How a check came out."""

    OK = "ok"
    WARNING = "warning"
    """It will run, but worse than it could."""
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Finding:
    """One line of the doctor's report, with the remedy if something is wrong."""

    subject: str
    verdict: Verdict
    found: str
    remedy: str = ""
