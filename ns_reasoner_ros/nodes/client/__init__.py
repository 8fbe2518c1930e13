"""Calling the running nodes from plain Python."""
