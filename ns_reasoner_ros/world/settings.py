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
        description="How far back it keeps the bulky, personal parts: persons' embeddings, and sightings.",
    )
    max_size_mb: float = Field(
        500.0, ge=1, description="The most that it takes, in RAM and on disk each. Past it, the oldest goes."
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
