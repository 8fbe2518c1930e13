"""Behaviours for py_trees."""
