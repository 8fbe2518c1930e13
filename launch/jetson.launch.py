"""The nodes with config/jetson.yaml."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import PathJoinSubstitution
from launch_ros.substitutions import FindPackageShare


def generate_launch_description():
    share = FindPackageShare("ns_reasoner_ros")
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "config", default_value=PathJoinSubstitution([share, "config", "jetson.yaml"])
            ),
            IncludeLaunchDescription(
                PythonLaunchDescriptionSource(PathJoinSubstitution([share, "launch", "desktop.launch.py"]))
            ),
        ]
    )
