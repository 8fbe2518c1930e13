"""All settings. A config file and the nodes' ROS parameters both spell them `stage.name`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ns_reasoner_ros.effects.settings import EffectSettings
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.learned.graph2seq.parser.settings import ParserSettings
from ns_reasoner_ros.learned.settings import EstimateSettings
from ns_reasoner_ros.perception.settings import ActionSettings, SceneSettings
from ns_reasoner_ros.perception.space.settings import SpaceSettings
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.schema import Schema, read_yaml, validate
from ns_reasoner_ros.world.settings import MemorySettings

_NODE_NAMES = ("scene_parser", "action_parser", "question_service", "effect_predictor")
_OTHER_PARAMETERS = (
    "autostart",
    "save_dir",
    "watch",
    "camera",
    "use_sim_time",
    "qos_overrides",
    "start_type_description_service",
)


class Settings(Schema):
    """Every setting, by stage."""

    inference: InferenceSettings = InferenceSettings()
    scene: SceneSettings = SceneSettings()
    space: SpaceSettings = SpaceSettings()
    actions: ActionSettings = ActionSettings()
    memory: MemorySettings = MemorySettings()
    answers: AnswerSettings = AnswerSettings()
    parser: ParserSettings = ParserSettings()
    effects: EffectSettings = EffectSettings()
    estimates: EstimateSettings = EstimateSettings()


Config = str | Path | Mapping[str, Any] | Settings | None
"""A ROS parameter file such as config/desktop.yaml, or values by name. None gives the defaults."""


def load_settings(config: Config) -> Settings:
    """Settings from a parameter file or from values by name. Raises `ReasonerError` for a mistake."""
    if config is None or isinstance(config, Settings):
        return config or Settings()
    if isinstance(config, Mapping):
        return settings_from_parameters(dict(_flattened(config, prefix="")), origin="the settings")
    path = Path(config)
    sections = list(_node_sections(read_yaml(path), name=""))
    if not sections:
        raise ReasonerError(
            f"{path} has no parameters for these nodes. Put them under `/**:` and `ros__parameters:`, "
            "as config/desktop.yaml does."
        )
    parameters = {name: value for section in sections for name, value in _flattened(section, prefix="")}
    return settings_from_parameters(parameters, origin=path)


def settings_from_parameters(parameters: Mapping[str, Any], *, origin: object) -> Settings:
    """Check values named `stage.name`, blaming `origin` for a mistake."""
    tree: dict[str, Any] = {}
    for name, value in parameters.items():
        *groups, leaf = name.split(".")
        branch = tree
        for group in groups:
            branch = branch.setdefault(group, {})
            if not isinstance(branch, dict):
                raise ReasonerError(f"Correct {origin}: {group} is a group of settings, so it takes no value")
        branch[leaf] = value
    return validate(Settings, {name: tree[name] for name in tree if name not in _OTHER_PARAMETERS}, origin)


def _node_sections(content: Any, name: str) -> Iterator[dict[Any, Any]]:
    """The parameters meant for our nodes in any namespace. A robot's file may hold other nodes' too."""
    if not isinstance(content, dict):
        return
    for key, inner in content.items():
        if key != "ros__parameters":
            yield from _node_sections(inner, str(key).rpartition("/")[2])
        elif name in ("*", "**", *_NODE_NAMES) and isinstance(inner, dict):
            yield inner


def _flattened(section: Mapping[Any, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
