"""The networks from the papers, each with its training and its use."""
