"""From a statement in English to what the memory is told."""
