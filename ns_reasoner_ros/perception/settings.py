"""Thresholds of the two parsers, each with its trade-off."""

from pydantic import Field

from ns_reasoner_ros.schema import Schema


class SceneSettings(Schema):
    frame_period_sec: float = Field(0.1, gt=0, le=1, description="Frames closer than this are skipped.")


class ActionSettings(Schema):
    max_gap_sec: float = Field(2.0, gt=0, description="A longer pause between frames is unobserved.")
