"""The rules by which tracks become actions."""
