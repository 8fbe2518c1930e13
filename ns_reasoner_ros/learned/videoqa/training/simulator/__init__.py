"""Seeded episodes of people handling things, as a fallible scene parser would report them."""
