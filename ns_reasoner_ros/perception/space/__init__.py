"""Positions in metres, and named zones."""
