"""What is said at the table."""

from referee.core.cards import RANK_OF_WORD

SNAP = "snap"
SNAP_POOL = "snap pool"
ANIMALS = ("bird", "cat", "chicken", "cow", "dog", "duck", "frog", "goat", "pig", "snake")
CALLS = (*RANK_OF_WORD, SNAP, SNAP_POOL, *ANIMALS)
SEAT_COLOURS = ("red", "blue", "green", "yellow", "white", "orange", "purple", "pink")
