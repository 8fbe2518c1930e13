"""HOSTR: answers to the questions that a site has taught, from the tracks of objects."""
