"""The node that owns the memory."""
