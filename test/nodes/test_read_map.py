import numpy as np
import pytest
from ns_reasoner_interfaces.srv import ReadMap
from sensor_msgs.msg import Image

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.maps.generator import Style, draw_network, random_network


def test_a_map_from_a_request_or_the_camera_replaces_the_last(graph):
    graph.start("question_service")
    old, new = (random_network(seed, lines=2, stops=3) for seed in (1, 2))
    pictures = [draw_network(network, Style(side=600, font_size=24)) for network in (old, new)]
    assert "No map is known" in graph.ask("How many stations are between Aston and Dale?").reason

    reading = graph.client.read_map(pictures[0], with_drawing=True)
    assert {entity.name for entity in reading.entities if entity.label == "station"} == set(old.places)
    assert (reading.drawing.shape[2], reading.confidence > 0.9) == (3, True)
    start, middle, _ = old.lines[0]
    assert graph.ask(f"How do I get from {start} to {middle}?").answer == f"{start}, {middle}"

    with pytest.raises(ReasonerError, match="shows no diagram"):
        graph.client.read_map(np.zeros((50, 50, 3), np.uint8))
    assert graph.ask("Which stations are there?").answer == ", ".join(sorted(old.places))

    frame = Image(height=600, width=600, encoding="rgb8", step=1800, data=pictures[1].tobytes())
    with graph.publishing(Image, "image", lambda: frame, period_sec=0.3):
        assert graph.call(ReadMap, "read_map", ReadMap.Request()).confidence > 0.9
    assert graph.ask("Which stations are there?").answer == ", ".join(sorted(new.places))
    graph.until(lambda: not graph.node.count_subscribers("image"))
