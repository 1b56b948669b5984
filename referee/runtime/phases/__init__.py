"""The parts of an evening: the lobby, getting ready, and a game."""
