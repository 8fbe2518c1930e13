"""English to Readings: questions, suppositions, steps and goals. `parse.py` is the way in."""
