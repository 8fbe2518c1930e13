"""Trains the linear heads that perception puts on patch features."""
