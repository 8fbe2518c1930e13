"""Following persons and things from frame to frame."""
