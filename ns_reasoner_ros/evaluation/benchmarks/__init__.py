"""Speed measurements, for `ns-reasoner bench`."""
