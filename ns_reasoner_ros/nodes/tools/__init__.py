"""Short-lived nodes that play, probe and measure."""
