"""English to program, and program back to English."""
