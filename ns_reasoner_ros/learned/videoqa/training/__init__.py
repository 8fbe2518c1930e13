"""Trains the two scene parsers."""
