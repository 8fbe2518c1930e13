"""DEAR: what an action does, learned from the difference between the states before and after it.

Here it predicts the effects of actions that have no written model, from examples in a memory.
"""
