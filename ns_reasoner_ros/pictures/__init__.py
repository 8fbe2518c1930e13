"""The frames that show what an answer rests on."""
