"""The words that every other part speaks in. Standard library only, and pure."""
