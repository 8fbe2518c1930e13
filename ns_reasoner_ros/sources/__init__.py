"""Videos, bags, cameras and pictures as timed frames."""
