"""When an answer is given."""

from pydantic import Field

from ns_reasoner_ros.schema import Schema


class AnswerSettings(Schema):
    """How sure, how quick and how well watched an answer must be."""

    min_confidence: float = Field(
        0.7,
        ge=0,
        le=1,
        description="Less confident answers become unknown. Raising it trades answers for trust.",
    )
    calibration: str = Field(
        "", description="A folder that `ns-reasoner train calibration` wrote. Empty means the shipped fit."
    )
    timeout_sec: float = Field(2.0, gt=0, description="The time budget of a question that brings none.")
    stale_after_sec: float = Field(
        3.0,
        gt=0,
        description="A camera silent for longer is not watching. Keep it above the time that a frame takes.",
    )
    max_gap_sec: float = Field(
        1.0, ge=0, description="A longer unwatched stretch inside a given window turns a no into unknown."
    )
    min_absence_sec: float = Field(
        2.0, ge=0, description="A thing out of view for less, and still there afterwards, was left alone."
    )
    miss_rate: float = Field(
        0.05,
        ge=0,
        lt=0.5,
        description="The least chance that perception missed something. It caps the confidence of a no.",
    )
    right_after_sec: float = Field(
        30.0, ge=0, description='The longest pause that "right after" and "right before" allow.'
    )
