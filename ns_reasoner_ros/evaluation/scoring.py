"""When an answer is right, and how sure a share of right answers is."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from enum import Enum

from pydantic import computed_field

from ns_reasoner_ros.reasoning.answer import Answer, Status
from ns_reasoner_ros.schema import Schema

_Z_95 = 1.96
_ARTICLES = ("a", "an", "the")


class Verdict(str, Enum):
    RIGHT = "right"
    WRONG = "wrong"
    NOT_ANSWERED = "not answered"
    UNSCORED = "unscored"


def same_answer(first: str, second: str) -> bool:
    """Ignores case, articles, end punctuation, hyphens and the order of a comma-separated list."""
    return _items(first) == _items(second)


def _items(answer: str) -> list[str]:
    items = []
    for item in unicodedata.normalize("NFKC", answer).casefold().strip().rstrip(".!?;:,").split(","):
        words = re.sub(r"(?<=\w)-|-(?!\d)", " ", item).split()  # A minus sign is not a hyphen.
        items.append(" ".join([word for word in words if word not in _ARTICLES] or words))
    return sorted(items)


def judge(answer: Answer, expected: str | None) -> Verdict:
    if expected is None:
        return Verdict.UNSCORED
    if answer.status is not Status.ANSWERED:
        return Verdict.NOT_ANSWERED
    return Verdict.RIGHT if same_answer(answer.answer, expected) else Verdict.WRONG


def wilson_interval(hits: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share. Unlike the normal one, it holds for few cases and near 0 or 1."""
    if not total:
        return 0.0, 1.0
    spread = _Z_95 * math.sqrt(hits * (total - hits) / total + _Z_95**2 / 4)
    centre, scale = hits + _Z_95**2 / 2, total + _Z_95**2
    return abs(round((centre - spread) / scale, 4)), round((centre + spread) / scale, 4)


class Share(Schema):
    count: int
    of: int

    @property
    def value(self) -> float | None:
        return self.count / self.of if self.of else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.count, self.of)

    @property
    def interval_text(self) -> str:
        low, high = self.interval
        return f"{100 * low:.1f}-{100 * high:.1f}"

    def __str__(self) -> str:
        if self.value is None:
            return "no cases"
        return f"{self.value:.1%} ({self.count} of {self.of})"


class Tally(Schema):
    right: Share
    wrong: Share
    not_answered: Share

    @classmethod
    def of(cls, verdicts: Iterable[Verdict]) -> "Tally":
        counts = Counter(verdict for verdict in verdicts if verdict is not Verdict.UNSCORED)
        return cls(
            right=Share(count=counts[Verdict.RIGHT], of=counts.total()),
            wrong=Share(count=counts[Verdict.WRONG], of=counts.total()),
            not_answered=Share(count=counts[Verdict.NOT_ANSWERED], of=counts.total()),
        )
