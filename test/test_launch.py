import runpy
from pathlib import Path

import pytest

pytest.importorskip("launch_ros", reason="launch_ros comes with a ROS distribution; there is no wheel of it")

from launch import LaunchContext
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.utilities import perform_substitutions
from launch_ros.actions import Node
from launch_ros.utilities import evaluate_parameters

ROOT = Path(__file__).parent.parent


def described(name):
    return runpy.run_path(str(ROOT / "launch" / f"{name}.launch.py"))["generate_launch_description"]()


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The checkout, as ament would find it once installed."""
    index = tmp_path / "share/ament_index/resource_index/packages"
    index.mkdir(parents=True)
    (index / "ns_reasoner_ros").touch()
    (tmp_path / "share/ns_reasoner_ros").symlink_to(ROOT)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path), prepend=":")


def nodes_of(**arguments):
    context, nodes = LaunchContext(), []
    context.launch_configurations.update(arguments)
    for entity in described("desktop").entities:
        nodes += entity.execute(context) if isinstance(entity, OpaqueFunction) else [entity]
    return {entity.node_executable: entity for entity in nodes if isinstance(entity, Node)}, context


def test_every_node_is_started_and_all_but_the_memory_are_respawned():
    nodes, _ = nodes_of(memory="")
    assert {name: node._ExecuteLocal__respawn for name, node in nodes.items()} == {
        "scene_parser": True,
        "action_parser": True,
        "effect_predictor": True,
        "question_service": False,
    }


@pytest.mark.parametrize(("path", "given"), [("", ()), ("a: b.db", ({"memory.file": "a: b.db"},))])
def test_the_memory_argument_overrides_the_config_only_if_given(path, given):
    nodes, context = nodes_of(memory=path)
    assert evaluate_parameters(context, nodes["question_service"]._Node__parameters[1:]) == given


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize("name", ["desktop", "jetson", "replay"])
def test_each_file_reads_its_own_config_and_takes_the_common_arguments(name):
    description = described(name)
    assert {argument.name for argument in description.get_launch_arguments()} >= {
        "config",
        "image",
        "namespace",
        "memory",
    }
    required = {
        argument.name for argument in description.get_launch_arguments() if argument.default_value is None
    }
    assert required <= {"bag"}
    (config,) = (
        entity
        for entity in description.entities
        if isinstance(entity, DeclareLaunchArgument) and entity.name == "config"
    )
    assert Path(perform_substitutions(LaunchContext(), config.default_value)).samefile(
        ROOT / "config" / f"{name}.yaml"
    )
