"""How much the World keeps."""

from pydantic import Field

from ns_reasoner_ros.schema import Schema


class MemorySettings(Schema):
    retention_sec: float = Field(3600.0, gt=0, description="How far back a live World remembers.")
    max_lateness_sec: float = Field(
        2.0,
        ge=0,
        description="An update stamped further back than this starts a new epoch; a nearer one is just late.",
    )
