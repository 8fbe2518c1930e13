"""From a goal to the shortest steps, through unified-planning."""
