"""A simulated table.

It makes pixels, samples and pin edges, and never tells the referee the truth.
"""
