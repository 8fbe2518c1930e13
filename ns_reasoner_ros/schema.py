"""The base of all settings, and reading the YAML files that users write."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from ns_reasoner_ros.errors import ReasonerError, describe_invalid

CONFIG_DIR = Path(__file__).parent / "config"


class Schema(BaseModel):
    """Immutable, and refuses a misspelt field by name."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


SchemaT = TypeVar("SchemaT", bound=Schema)


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except OSError as error:
        raise ReasonerError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except yaml.YAMLError as error:
        raise ReasonerError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error


def validate(schema: type[SchemaT], content: Any, origin: object) -> SchemaT:
    """Check `content`, blaming `origin` (a path, or words such as "ROS parameters") for a mistake."""
    try:
        return schema.model_validate({} if content is None else content)
    except ValidationError as error:
        raise ReasonerError(f"Correct {origin}: {describe_invalid(error)}") from error
