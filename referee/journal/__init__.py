"""Saved games: one append-only file of JSON lines each."""
