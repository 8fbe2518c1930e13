"""The core's values as ROS messages, and back."""
