# For a desktop or a laptop. It is a ROS parameter file: launch files and `--config` both read it.
# `ros2 param describe NODE NAME` says what a setting trades.
/**:
  ros__parameters:
    inference:
      backend: auto
