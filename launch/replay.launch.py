"""The nodes with config/replay.yaml, and a bag. They stay up after its end, to be asked about it."""

from launch import LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    RegisterEventHandler,
)
from launch.event_handlers import OnProcessIO
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.substitutions import FindPackageShare


def generate_launch_description():
    share = FindPackageShare("ns_reasoner_ros")
    play = ExecuteProcess(
        cmd=[
            "ros2",
            "bag",
            "play",
            LaunchConfiguration("bag"),
            "--rate",
            LaunchConfiguration("rate"),
            "--delay",
            "2",
            "--clock",
        ],
        output="screen",
    )
    # The scene parser logs this once, when its models have loaded. Frames played sooner would be lost.
    play_when_ready = OnProcessIO(on_stderr=lambda event: play if b"Watching /" in event.text else None)
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="The bag to play"),
            DeclareLaunchArgument("rate", default_value="1.0", description="Lower it if frames are dropped"),
            DeclareLaunchArgument(
                "config", default_value=PathJoinSubstitution([share, "config", "replay.yaml"])
            ),
            RegisterEventHandler(play_when_ready),
            IncludeLaunchDescription(
                PythonLaunchDescriptionSource(PathJoinSubstitution([share, "launch", "desktop.launch.py"]))
            ),
        ]
    )
