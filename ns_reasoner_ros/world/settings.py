"""How much the World keeps."""

from pydantic import Field

from ns_reasoner_ros.schema import Schema

AUTO, RAM_ONLY = "auto", "none"
_DAY_SEC = 86_400.0


class MemorySettings(Schema):
    """Where the memory is kept, how far back it goes, and when a new epoch starts."""

    file: str = Field(
        AUTO,
        description=f'A .db file that keeps the memory over restarts. "{AUTO}" is one in the user\'s data '
        f'folder, except on simulated time. "{RAM_ONLY}" or empty means RAM only.',
    )
    retention_sec: float = Field(
        30 * _DAY_SEC, gt=0, description="How far back a live World remembers what happened, and to what."
    )
    detail_retention_sec: float = Field(
        _DAY_SEC,
        gt=0,
        description="How far back it keeps the bulky, personal parts: pictures, persons' embeddings, and "
        "sightings.",
    )
    max_size_mb: float = Field(
        500.0, ge=1, description="The most that it takes, in RAM and on disk each. Past it, the oldest goes."
    )
    pictures_mb: float = Field(
        64.0,
        ge=0,
        description="The RAM for the frames that show answers' evidence. Past it, those at no fact's start "
        "or end go first. 0 keeps none.",
    )
    pictures_disk_mb: float = Field(
        0.0,
        ge=0,
        description="The room for such frames in a folder beside the memory file, where they outlast a "
        "restart. 0 writes none, and deletes any that are there.",
    )
    max_jump_sec: float = Field(
        600.0,
        gt=0,
        description="Stamps that leap this much further than the time that passed start a new epoch.",
    )
    max_lateness_sec: float = Field(
        2.0,
        ge=0,
        description="An update stamped further back than this starts a new epoch; a nearer one is just late.",
    )

    @property
    def named_file(self) -> str | None:
        """Only the question service turns AUTO into a name, so nothing else touches a robot's memory."""
        return None if self.file in ("", AUTO, RAM_ONLY) else self.file
