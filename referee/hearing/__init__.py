"""From sound to calls: when a word began, which word it was, and who said it."""
