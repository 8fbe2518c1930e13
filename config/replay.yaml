# For a bag played with `ros2 bag play --clock`, so that "now" is the bag's time.
/**:
  ros__parameters:
    use_sim_time: true
    inference:
      backend: auto
