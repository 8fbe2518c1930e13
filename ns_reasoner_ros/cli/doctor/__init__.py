"""Checks of an installation. They download and change nothing, and run without ROS."""
