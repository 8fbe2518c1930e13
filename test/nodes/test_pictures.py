"""Key frames from a real scene parser, in another process than the memory."""

import io
import time

import pytest
from ns_reasoner_interfaces.msg import CameraStatus, Result
from ns_reasoner_interfaces.srv import Ask, GetPictures
from PIL import Image
from sensor_msgs.msg import Image as ImageMessage

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import from_time, to_image
from ns_reasoner_ros.sources.drawn.clip import draw

ROOM = draw(0)
PATIENCE = {"timeout_sec": 90}


def test_the_running_nodes_show_their_evidence_until_it_is_erased(graph, tmp_path):
    on_disk = ["-p", f"memory.file:={tmp_path}/robot.db", "-p", "memory.pictures_disk_mb:=5"]
    graph.start("question_service", ros=on_disk)
    graph.start("action_parser")
    graph.start("scene_parser")
    statuses = graph.collect(CameraStatus, topics.CAMERA_STATUS, topics.CAMERA_STATUS_QOS)
    graph.until(lambda: statuses and statuses[-1].state == CameraStatus.WAITING)
    client, folder = graph.client, tmp_path / "robot.db-pictures"
    assert "No camera" in client.pictures(graph.ask("is there a cup"), **PATIENCE).why_missing

    def shown():
        answer = graph.ask("is there a cup")
        pictures = client.pictures(answer, **PATIENCE)
        reply = graph.call(Ask, topics.ASK, Ask.Request(question="is there a cup"))
        return answer.truth and pictures and any(folder.glob("*.jpg")) and (answer, pictures[0], reply.answer)

    with graph.publishing(ImageMessage, "image", lambda: to_image(ROOM, time.time(), "eye")):
        answer, picture, message = graph.until(shown)
    assert picture.caption.startswith("cup in view")
    assert picture.camera == f"{graph.namespace}/image"
    assert Image.open(io.BytesIO(picture.jpeg)).size == ROOM.shape[1::-1]
    assert client.picture_at(picture.time, **PATIENCE).time == picture.time
    assert client.picture_at(picture.time + 1000, **PATIENCE) is None

    (sent,) = graph.call(GetPictures, topics.GET_PICTURES, GetPictures.Request(answer=message)).pictures
    assert from_time(sent.image.header.stamp) == pytest.approx(from_time(message.as_of), abs=2)
    moment = GetPictures.Request(time=sent.image.header.stamp)
    assert graph.call(GetPictures, topics.GET_PICTURES, moment).pictures[0].image.header == sent.image.header
    assert (
        graph.call(GetPictures, topics.GET_PICTURES, GetPictures.Request()).result.status
        == Result.BAD_REQUEST
    )

    graph.change_state("scene_parser", "deactivate")
    graph.change_state("action_parser", "deactivate")
    client.reset()
    assert not graph.call(GetPictures, topics.GET_PICTURES, moment).pictures
    assert "reset" in client.pictures(answer, **PATIENCE).why_missing
    assert not any(folder.glob("*"))
