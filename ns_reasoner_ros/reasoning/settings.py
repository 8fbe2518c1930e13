"""When an answer is given."""

from pydantic import Field

from ns_reasoner_ros.schema import Schema


class AnswerSettings(Schema):
    min_confidence: float = Field(
        0.5, ge=0, le=1, description="Less confident answers become unknown. Raising it trades answers for trust."
    )
