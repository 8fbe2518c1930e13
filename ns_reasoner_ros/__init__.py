"""A robot's memory of what it saw, and answers about it."""
