"""Where the networks run."""

from typing import Literal

from pydantic import Field

from ns_reasoner_ros.schema import Schema


class InferenceSettings(Schema):
    """The back end, its threads and the model folder."""

    backend: Literal["auto", "tensorrt", "cuda", "cpu"] = Field(
        "auto",
        description="auto takes the fastest that is present. Naming one that is missing is an error.",
    )
    profile: Literal["auto", "gpu"] = Field(
        "auto",
        description="gpu makes a CPU see what a GPU would: full-size inputs and no limit on the work, in "
        "FP32. That is slower than real time, so it suits recordings.",
    )
    models_dir: str = Field(
        "", description="The model folder. Empty means NS_REASONER_MODELS, or else the user's cache."
    )
    threads: int = Field(
        0, ge=0, le=256, description="CPU threads for the networks. 0 takes one for each core, up to 8."
    )
