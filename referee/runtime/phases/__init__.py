"""The parts of an evening: the lobby, getting ready, a game, and what lies between."""
