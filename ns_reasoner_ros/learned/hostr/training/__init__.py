"""Trains HOSTR, and scores it beside its baselines."""
