"""Route maps (NSGRAPH): reading one from a picture, and questions about routes."""
