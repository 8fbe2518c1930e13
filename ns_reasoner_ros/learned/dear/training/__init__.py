"""Learning what actions do, after DEAR: from generated scene edits, or from a memory."""
