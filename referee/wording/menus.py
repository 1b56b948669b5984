"""What the spoken menu says. Each choice is read out, and a held button takes it."""

from enum import StrEnum


class Item(StrEnum):
    HOW = "Tap the umpire button for the next choice. Hold your own button to take one."
    FLINCH = "A flinch. Whoever flinched, hold your button."
    LEAVE = "Leave the game. Whoever is leaving, hold your button."
    WINNER = "End the game. Whoever has won, hold your button."
    LESSON = "Teach us this game."
    LITTLE = "Go easy on a little one. Hold their button, or hold it again to stop."
    SLOW = "Play at a gentle pace."
    USUAL_PACE = "Play at the usual pace."
    SAVED = "Saved rules, number"
    NO_HOUSE_RULES = "Play with no house rules or head starts."
    HANDS = "Slap the pile with bare hands."
    BUTTONS = "Go back to slapping buttons."
    CAMERA_ASIDE = "Put the camera aside."
    USE_THE_CAMERA = "Use the camera again."
    LOUDER = "Louder."
    SOFTER = "Softer."
    QUIET = "Say only the verdicts."
    PLAIN = "Talk plainly."
    LIVELY = "Be lively."
    LIKE_THIS = "Like this?"
    DONE = "All right."
