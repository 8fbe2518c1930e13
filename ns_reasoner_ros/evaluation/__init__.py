"""Scoring answers on recordings and worlds."""
