"""Turns the judge's facts into written sentences and spoken phrases. Nothing reads them back."""
