"""Reads what people type, and says what is wrong with it: house rules, set-ups and scripts."""
