"""Trains the card recogniser from synthetic scenes. ``make train`` runs it."""
