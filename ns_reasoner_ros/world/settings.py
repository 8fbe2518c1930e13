"""How much the World keeps."""

from pydantic import Field

from ns_reasoner_ros.schema import Schema


class MemorySettings(Schema):
    retention_sec: float = Field(3600.0, gt=0, description="How far back a live World remembers.")
