"""Lists of steps, and checking them against a memory."""
