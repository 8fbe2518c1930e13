"""Makes the learned parts. Only `fitting`, `export` and `networks/` need PyTorch."""
