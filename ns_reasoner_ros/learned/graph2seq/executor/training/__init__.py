"""Trains the graph executor."""
