"""When the learned parser is used."""

from pydantic import Field

from ns_reasoner_ros.schema import Schema


class ParserSettings(Schema):
    """The `parser.*` settings."""

    enabled: bool = Field(True, description="Whether the learned parser tries what the grammar cannot read.")
    trained_model: str = Field(
        "", description="A folder from `ns-reasoner train parser`. Empty means the shipped model."
    )
    min_confidence: float = Field(
        0.7,
        ge=0,
        le=1,
        description="A less sure reading is not understood. Raising it trades answers for trust.",
    )
