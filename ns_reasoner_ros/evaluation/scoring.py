"""When an answer is right, and how sure a share of right answers is."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum

from pydantic import computed_field

from ns_reasoner_ros.reasoning.answer import Answer, Status
from ns_reasoner_ros.schema import Schema

_Z_95 = 1.96
_ARTICLES = ("a", "an", "the")


class Verdict(str, Enum):
    """How an answer compares with the expected one."""

    RIGHT = "right"
    WRONG = "wrong"
    NOT_ANSWERED = "not answered"
    UNSCORED = "unscored"


def same_answer(first: str, second: str) -> bool:
    """Whether they match, but for case, articles, end punctuation, hyphens and the order of a list."""
    return _phrases(first) == _phrases(second)


def _phrases(answer: str) -> list[str]:
    phrases = []
    for phrase in unicodedata.normalize("NFKC", answer).casefold().strip().rstrip(".!?;:,").split(","):
        words = re.sub(r"(?<=\w)-|-(?!\d)", " ", phrase).split()  # A minus sign is not a hyphen.
        phrases.append(" ".join([word for word in words if word not in _ARTICLES] or words))
    return sorted(phrases)


def judge(answer: Answer, expected: str | None) -> Verdict:
    """The verdict on an answer. With nothing expected, it is unscored."""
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
    """A count out of a total, with its 95% interval."""

    count: int
    of: int

    @classmethod
    def of_flags(cls, flags: Sequence[bool]) -> "Share":
        return cls(count=sum(flags), of=len(flags))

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
        return f"{self.value:.1%} ({self.count} of {self.of})" if self.of else "no cases"


class Tally(Schema):
    """The shares of scored cases that are right, wrong and not answered."""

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
