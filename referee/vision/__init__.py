"""From frames to cards: where the piles are, when a card lands, and which card it is."""
