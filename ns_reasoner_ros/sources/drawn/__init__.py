"""A drawn clip that needs no download: for the demo, a benchmark and the tests."""
