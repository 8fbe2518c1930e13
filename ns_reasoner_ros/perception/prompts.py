"""The phrases that a person's appearance is compared with."""

LOGIT_SCALE = 117.3
"""SigLIP's own: it turns a cosine into a logit."""

POSTURES = ("standing", "walking", "bending over", "sitting", "lying down")
ACTIVITIES = (
    "eating",
    "drinking",
    "reading a book",
    "talking on the phone",
    "looking at a phone",
    "holding something",
    "doing nothing",
)
HAND_AT_MOUTH = "hand at mouth"
THING_AT_MOUTH = "thing at mouth"


def person_prompt(doing: str) -> str:
    return f"a photo of a person {doing}"
