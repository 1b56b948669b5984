"""The game loop and what surrounds it. It is given its devices, and names no driver."""
