import pytest
import rclpy
from rclpy.parameter import Parameter

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.parameters import declare_settings
from ns_reasoner_ros.settings import Settings


@pytest.fixture
def node_given(module_graph):
    nodes = []

    def create(values):
        overrides = [Parameter(name, value=value) for name, value in values.items()]
        nodes.append(
            rclpy.create_node("configured", context=module_graph.node.context, parameter_overrides=overrides)
        )
        return nodes[-1]

    yield create
    for node in nodes:
        node.destroy_node()


def test_every_setting_is_a_described_parameter(node_given):
    node = node_given({})
    assert declare_settings(node, *Settings.model_fields) == Settings()
    for stage, values in Settings().model_dump().items():
        declared = node.get_parameters_by_prefix(stage)
        assert {name.partition(".")[0] for name in declared} == set(values)
        assert [name for name in declared if not node.describe_parameter(f"{stage}.{name}").description] == []

    (threads,) = node.describe_parameter("inference.threads").integer_range
    assert (threads.from_value, threads.to_value) == (0, 256)
    assert "tensorrt" in node.describe_parameter("inference.backend").additional_constraints


def test_a_whole_number_will_do_for_seconds(node_given):
    node = node_given({"memory.retention_sec": 600, "exposure": 3})
    assert declare_settings(node, "memory").memory.retention_sec == 600
    assert node.get_parameter("memory.retention_sec").type_ is Parameter.Type.DOUBLE


@pytest.mark.parametrize(("name", "value"), [("memory.retension_sec", 5.0), ("memory.retention_sec", 0.0)])
def test_a_misspelt_or_out_of_range_setting_is_refused_by_name(node_given, name, value):
    with pytest.raises(ReasonerError, match=name):
        declare_settings(node_given({name: value}), "memory")
