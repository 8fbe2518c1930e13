"""A ROS graph that is private and stays on this machine. Run as a module, it starts a command in one."""

import os
import secrets
import sys

from ns_reasoner_ros.schema import CONFIG_DIR

# ROS advises against these domains because of their UDP ports. So they are free, and there is no UDP here.
_SPARE_DOMAINS = range(102, 215)


def local_dds_environment(number: int | None = None) -> dict[str, str]:
    """Variables to set before ROS starts. `number` picks the domain; without it, each call picks another."""
    profile = str(CONFIG_DIR / "fastdds_local.xml")
    # Later distributions warn of the variable's old name.
    knows_only_the_old_name = os.environ.get("ROS_DISTRO") in ("humble", "iron", "jazzy")
    if number is None:
        number = secrets.randbelow(len(_SPARE_DOMAINS))
    return {
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
        "FASTDDS_DEFAULT_PROFILES_FILE": profile,
        "FASTRTPS_DEFAULT_PROFILES_FILE": profile if knows_only_the_old_name else "",
        "ROS_DOMAIN_ID": str(_SPARE_DOMAINS[number % len(_SPARE_DOMAINS)]),
        # Any other value of these makes ROS add UDP to the profile.
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "ROS_LOCALHOST_ONLY": "",
        "ROS_DISCOVERY_SERVER": "",
        "ROS_STATIC_PEERS": "",
    }


if __name__ == "__main__":
    # A user who names a domain means several commands to meet in it.
    chosen = {"ROS_DOMAIN_ID": domain} if (domain := os.environ.get("ROS_DOMAIN_ID")) else {}
    os.execvpe(sys.argv[1], sys.argv[1:], os.environ | local_dds_environment() | chosen)
