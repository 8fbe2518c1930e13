"""The networks and their losses. These modules import PyTorch."""
