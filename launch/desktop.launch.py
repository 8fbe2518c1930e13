"""The four nodes, each in its own process. The other launch files include this with their own config."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import FindPackageShare

RESPAWN_DELAY_SEC = 2.0


def node(executable, *parameters, **options):
    return Node(
        package="ns_reasoner_ros",
        executable=executable,
        namespace=LaunchConfiguration("namespace"),
        parameters=[LaunchConfiguration("config"), *parameters],
        remappings=[(name, LaunchConfiguration(name)) for name in ("image", "depth")],
        output="screen",
        **options,
    )


def question_service(context):
    """Without the argument, the config file's own memory.file stands."""
    path = LaunchConfiguration("memory").perform(context)
    memory = [{"memory.file": ParameterValue(LaunchConfiguration("memory"), value_type=str)}] if path else []
    return [node("question_service", *memory, on_exit=Shutdown())]


def generate_launch_description():
    config = PathJoinSubstitution([FindPackageShare("ns_reasoner_ros"), "config", "desktop.yaml"])
    return LaunchDescription(
        [
            DeclareLaunchArgument("config", default_value=config, description="The ROS parameter file"),
            DeclareLaunchArgument("image", default_value="image", description="The camera's topic"),
            DeclareLaunchArgument("depth", default_value="depth", description="Its depth topic, if any"),
            DeclareLaunchArgument("namespace", default_value="", description="The nodes' namespace"),
            DeclareLaunchArgument(
                "memory", default_value="", description="A .db file to keep the memory in, or none"
            ),
            OpaqueFunction(function=question_service),
            # These hold nothing that cannot be had again, so one that dies must not take the memory with it.
            *(
                node(executable, respawn=True, respawn_delay=RESPAWN_DELAY_SEC)
                for executable in ("scene_parser", "action_parser", "effect_predictor")
            ),
        ]
    )
