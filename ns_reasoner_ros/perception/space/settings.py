"""The settings of positions and zones."""

from pydantic import Field

from ns_reasoner_ros.schema import Schema


class SpaceSettings(Schema):
    """The file of zones, and the frame and resolution of positions."""

    zones: str = Field("", description="A YAML file of named zones. Empty means none.")
    fixed_frame: str = Field(
        "",
        description="The tf frame of positions. Empty means map if the camera hangs from it, or else the "
        "root of the camera's tree, or with no transforms the camera itself.",
    )
    min_move_m: float = Field(
        0.03,
        gt=0,
        description="A position changes only by more than this, or in proportion beyond 2 m. Lower follows "
        "small moves, and the depth's noise.",
    )
