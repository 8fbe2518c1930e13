"""Typed programs, and running them on a World."""
