"""Fits the head that finds persons in a frame's patches."""
