"""Trains the learned answerers, and scores them beside their baselines."""
