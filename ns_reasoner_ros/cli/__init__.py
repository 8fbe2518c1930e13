"""The `ns-reasoner` command."""
