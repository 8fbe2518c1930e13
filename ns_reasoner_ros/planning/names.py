"""Names for PDDL. No word of a user's gets there as typed: each name is made anew of letters and digits."""

import re
from itertools import chain, count

_MAX_LENGTH = 40
# PDDL's words, as POPF reserves them. Those with a hyphen or a colon cannot arise. "entity" is our own type.
_RESERVED = (
    "all always and assign at decrease define domain duration either end entity exists forall imply increase "
    "maximize minimize not number object or over preference problem sometime start undefined when whenever "
    "within"
)


class Names:
    def __init__(self) -> None:
        self._taken = set(_RESERVED.split(" "))

    def fresh(self, words: str) -> str:
        stem = re.sub(r"[^a-z0-9]+", "_", words.lower()).strip("_")[:_MAX_LENGTH]
        stem = stem if stem[:1].isalpha() else f"e_{stem}"
        name = next(it for it in chain([stem], (f"{stem}_{n}" for n in count(2))) if it not in self._taken)
        self._taken.add(name)
        return name
