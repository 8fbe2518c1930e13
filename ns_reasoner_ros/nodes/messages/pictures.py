"""Key frames on their way to the memory, and evidence pictures on their way from it."""

from ns_reasoner_interfaces import msg, srv

from ns_reasoner_ros.nodes.messages.basics import from_time, to_time
from ns_reasoner_ros.pictures.picture import EvidencePicture, EvidencePictures
from ns_reasoner_ros.world.key_frames import KeyFrame


def to_key_frame(frame: KeyFrame) -> msg.KeyFrame:
    """The message for a key frame."""
    message = msg.KeyFrame(stamp=to_time(frame.stamp), camera=frame.camera, run=frame.run)
    message.jpeg.frombytes(frame.jpeg)
    return message


def from_key_frame(message: msg.KeyFrame) -> KeyFrame:
    """The key frame that a message carries."""
    return KeyFrame(message.camera, message.run, from_time(message.stamp), bytes(message.jpeg))


def to_pictures(pictures: EvidencePictures, origin: float) -> srv.GetPictures.Response:
    """The reply of `get_pictures`."""
    response = srv.GetPictures.Response(why_missing=pictures.why_missing, time_origin=to_time(origin))
    for picture in pictures:
        message = msg.Picture(caption=picture.caption, camera=picture.camera)
        message.image.header.stamp, message.image.format = to_time(origin + picture.time), "jpeg"
        message.image.data.frombytes(picture.jpeg)
        response.pictures.append(message)
    return response


def from_pictures(response: srv.GetPictures.Response) -> EvidencePictures:
    """The pictures in a reply of `get_pictures`."""
    origin = from_time(response.time_origin)
    pictures = (
        EvidencePicture(
            message.caption,
            round(from_time(message.image.header.stamp, origin), 3),
            message.camera,
            bytes(message.image.data),
        )
        for message in response.pictures
    )
    return EvidencePictures(pictures, response.why_missing)
