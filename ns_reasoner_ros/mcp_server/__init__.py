"""The memory as a tool for a team's own language model."""
