"""The three nodes, each in its own process. The other launch files include this with their own config."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, Shutdown
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.substitutions import FindPackageShare


def generate_launch_description():
    config = PathJoinSubstitution([FindPackageShare("ns_reasoner_ros"), "config", "desktop.yaml"])
    nodes = [
        Node(
            package="ns_reasoner_ros",
            executable=executable,
            namespace=LaunchConfiguration("namespace"),
            parameters=[LaunchConfiguration("config")],
            remappings=[(name, LaunchConfiguration(name)) for name in ("image", "depth")],
            output="screen",
            on_exit=Shutdown(),
        )
        for executable in ("scene_parser", "action_parser", "question_service")
    ]
    return LaunchDescription(
        [
            DeclareLaunchArgument("config", default_value=config, description="The ROS parameter file"),
            DeclareLaunchArgument("image", default_value="image", description="The camera's topic"),
            DeclareLaunchArgument("depth", default_value="depth", description="Its depth topic, if any"),
            DeclareLaunchArgument("namespace", default_value="", description="The nodes' namespace"),
            *nodes,
        ]
    )
