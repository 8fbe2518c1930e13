"""The ways in which a video is altered, and what each does to a case about it."""

import re
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ns_reasoner_ros.evaluation.cases import Case


class Alteration(str, Enum):
    """A way in which a copy of a video differs from it."""

    MIRRORED = "mirrored"
    DARKER = "darker"
    SHAKEN = "shaken"
    HALF_SIZE = "half-size"
    FRAME_RATE = "frame-rate"


_OPPOSITES = {"left": "right", "right": "left"}
_SIDE = re.compile(r"\b(left|right)(?=(most|wards?)?\b)", re.IGNORECASE)
# "Has she left?" and "right after" name no side, so a side is known by the words beside it.
_BEFORE_A_SIDE = re.compile(
    r"""(\b(the|its|his|her|their|my|your|our|far|farthest|furthest|top|bottom|upper|lower|from|to|or
    |(turn|mov|walk|look|push|pull|slid|lean|go)(e|s|es|ed|ing)?|went)[ -]|\w's[ ]|["'(])$""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTER_A_SIDE = re.compile(
    r"most|ward|[)\"']|[ -](of|most|side|hand|handed|arm|foot|leg|or (left|right))\b", re.IGNORECASE
)


def altered_case(case: "Case", alteration: Alteration) -> "Case":
    """The case as it reads for the altered video: only a mirror changes it."""
    if alteration is not Alteration.MIRRORED:
        return case
    return case.model_copy(
        update={
            "question": swap_sides(case.question),
            "answer": case.answer and swap_sides(case.answer),
            "suppose": case.suppose and swap_sides(case.suppose),
            "choices": case.choices and tuple(map(swap_sides, case.choices)),
        }
    )


def swap_sides(text: str) -> str:
    """Exchanges "left" and "right" where they name a side."""

    def opposite(found: re.Match[str]) -> str:
        word, before, after = found[0], text[: found.start()], text[found.end() :]
        is_alone = not (before + after).strip(" .")
        if not (is_alone or _BEFORE_A_SIDE.search(before) or _AFTER_A_SIDE.match(after)):
            return word
        other = _OPPOSITES[word.lower()]
        return other.capitalize() if word[0].isupper() else other

    return _SIDE.sub(opposite, text)
