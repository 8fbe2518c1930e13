"""From frames to facts: the scene parser and the action parser."""
