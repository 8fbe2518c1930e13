"""The phrases that a person's appearance is compared with. Each cue is one or more of them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception.vocabulary import Vocabulary, with_article

LOGIT_SCALE = 117.3
"""SigLIP's own: it turns a cosine into a logit."""

CueGroup = Mapping[str, tuple[str, ...]]

POSTURES: CueGroup = {
    "upright": ("standing", "walking"),
    "bending": ("bending over",),
    "sitting": ("sitting",),
    "lying": ("lying down",),
}
GAZE: CueGroup = {
    "looking down": ("looking down", "looking at something in their hands"),
    "looking away": ("looking ahead", "looking at the camera", "seen from behind"),
}
AT_THE_MOUTH: CueGroup = {
    "eating": ("eating", "putting food in their mouth"),
    "drinking": ("drinking",),
    "hand at mouth": ("with a hand at their mouth",),
    "nothing at mouth": (
        "talking on the phone",
        "looking down",
        "looking ahead",
        "holding something",
        "doing nothing",
    ),
}

LIMBS = ("a photo of a hand", "a photo of an arm", "a close-up of a hand reaching for something")
PERSON_ALONE = ("a photo of a person", "a photo of a person holding something")
PERSON_IN_A_ROOM = (
    *(f"a photo of a person in {room}" for room in ("a kitchen", "a bedroom", "a hallway", "a workshop")),
    *(f"a video frame of {who} indoors" for who in ("a person", "a man", "a woman")),
)


def thing_prompt(noun: str) -> str:
    """The caption that a picture of this thing would have."""
    return f"a photo of {with_article(noun)}"


def person_prompt(doing: str) -> str:
    """The caption that a picture of a person doing this would have."""
    return f"a photo of a person {doing}"


def use_prompts(vocabulary: Vocabulary) -> list[str]:
    """For each label, a person using one."""
    return [
        person_prompt(f"{'sitting on' if 'seat' in traits else 'holding'} {with_article(label)}")
        for label, traits in zip(vocabulary.labels, vocabulary.traits, strict=True)
    ]


class Cues:
    """Chooses among a group's cues, with probabilities that sum to 1."""

    def __init__(self, group: CueGroup, embed: Callable[[Sequence[str]], NDArray[np.float32]]) -> None:
        self._names = list(group)
        self._starts = np.cumsum([0, *map(len, group.values())])[:-1]
        self._prompts = embed([person_prompt(doing) for ways in group.values() for doing in ways])

    def __call__(self, vector: NDArray[np.float32]) -> dict[str, float]:
        return dict(zip(self._names, self.probabilities(vector[None])[0].tolist(), strict=True))

    def probabilities(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        """A row for each vector, and a column for each cue."""
        logits = LOGIT_SCALE * (vectors @ self._prompts.T)
        weights = np.add.reduceat(np.exp(logits - logits.max(axis=1, keepdims=True)), self._starts, axis=1)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
