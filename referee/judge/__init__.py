"""The pure judge: from a state and an input to a new state and verdicts.

It has no clock, thread, file or randomness. It handles inputs in order of capture time, and only
once every sense that could bear on one has reported past it, so arrival order decides nothing.
"""
