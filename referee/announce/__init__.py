"""Turns verdicts into speech and lamp cues."""
