"""The rules and words of questions about routes."""
