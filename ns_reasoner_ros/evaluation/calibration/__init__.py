"""Fitting the calibrators that give answers their confidence."""
