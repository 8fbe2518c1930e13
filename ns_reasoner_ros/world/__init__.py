"""Facts, the rolling World that holds them, and the world file."""
