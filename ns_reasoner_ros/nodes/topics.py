"""The names and qualities of service that the nodes agree on. All names but one are relative."""

from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, LivelinessPolicy, QoSProfile

IMAGE = "image"
DEPTH = "depth"
CAMERA_INFO = "camera_info"
DEPTH_INFO = "depth_camera_info"
DETECTIONS = "detections"
EXTERNAL_DETECTIONS = "external_detections"
MARKERS = "markers"
OVERLAY = "overlay"
SCENE = "scene"
ACTIONS = "actions"
KEY_FRAMES = "key_frames"
CAMERA_STATUS = "camera_status"
ASK = "ask"
TELL = "tell"
GET_STATE = "get_state"
GET_PICTURES = "get_pictures"
SAVE = "save"
RESET = "reset"
READ_MAP = "read_map"
WATCH = "watch"
QUESTION = "question"
ANSWER = "answer"
PREDICT = "predict"
PLAN = "plan"
CHECK = "check"
PROCEDURE = "procedure"
DIAGNOSTICS = "/diagnostics"

# Reliable and deep, because an action is read from an unbroken run of scenes.
SCENE_QOS = QoSProfile(depth=200)
# The publisher keeps its latest messages, so a question service that starts late catches up.
ACTIONS_QOS = QoSProfile(depth=200, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Not kept for late subscribers, since erasing could not reach such copies.
KEY_FRAMES_QOS = QoSProfile(depth=10)
CAMERA_STATUS_QOS = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
WATCH_QOS = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# DDS takes 20 s to miss a process that was killed. A subscriber that asks for this lease is told sooner.
WATCH_LIVELINESS_QOS = QoSProfile(
    depth=1,
    durability=DurabilityPolicy.TRANSIENT_LOCAL,
    liveliness=LivelinessPolicy.AUTOMATIC,
    liveliness_lease_duration=Duration(seconds=2.5),
)
SPEECH_QOS = QoSProfile(depth=10)
# The default of 10 loses requests when many call at once, and replies too: a client queues everyone's.
SERVICE_QOS = QoSProfile(depth=100)
# A reliable publisher suits reliable and best-effort subscribers alike.
IMAGE_QOS = QoSProfile(depth=5)
LATCHED_QOS = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
