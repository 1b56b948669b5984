"""The pure judge: from a state and an input to a new state and rulings.

It has no clock, thread, file, randomness or words. ``step`` is the way in, and says how it works.
"""
