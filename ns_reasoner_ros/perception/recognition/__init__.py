"""What the networks make of a picture: detections, names and cues."""
