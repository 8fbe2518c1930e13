"""The node that turns a camera's frames into scenes."""
