"""Effects that were learned from before and after pairs, for actions with no written model."""
