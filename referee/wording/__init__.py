"""Turns the judge's facts into written sentences and spoken phrases. No program parses a sentence."""
