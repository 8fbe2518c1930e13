# For a Jetson. Naming the back end makes a broken TensorRT an error, and not a slow robot.
/**:
  ros__parameters:
    inference:
      backend: tensorrt
