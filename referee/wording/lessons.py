"""Each game in three or four sentences, for newcomers, and the words of the guided turns."""

from enum import StrEnum

_ONE_PILE = "Take turns to turn a card over onto one pile in the middle."
_OWN_PILES = "Take turns to turn a card over onto your own pile."
_FIRST_TAKES = "The first to slap takes the cards, and the last player with any cards wins."

LESSONS = {
    "snap": (
        _OWN_PILES,
        "When two top cards are the same, slap!",
        _FIRST_TAKES,
        "Slap when nothing matches, and your pile goes in the middle.",
    ),
    "middle-pile": (
        _ONE_PILE,
        "When a card is the same as the one under it, slap!",
        _FIRST_TAKES,
    ),
    "menagerie": (
        _OWN_PILES,
        "Each of you has an animal.",
        "When two top cards are the same, slap, and shout the animal of whoever turned the second one.",
        _FIRST_TAKES,
    ),
    "irish": (
        _ONE_PILE,
        "Count as you go: ace, two, three, up to king, and round again.",
        "If the card is the one that was called, or the same as the one under it, everybody slaps!",
        "The last to slap picks up the pile, and the first to run out of cards wins.",
    ),
    "slapjack": (_ONE_PILE, "When you see a jack, slap!", _FIRST_TAKES),
    "rat-screw": (
        _ONE_PILE,
        "Slap a pair, or a pair with one card in between, and the first to slap takes the pile.",
        "After a jack, queen, king or ace, "
        "the next player has one, two, three or four tries to turn up another.",
        "If they can't, the pile goes to whoever played it.",
    ),
}


class Guide(StrEnum):
    LETS_TRY = "Let's try it. Take a few cards each, face down."
    AND_SAY = "And say"
    THATS_IT = "That's it."
    PRACTISE = "Now pretend that it's a snap. When I say snap, everybody press your button!"
    NOBODY = "I didn't feel a press. Let's try that again."
    WOULD_TAKE = "So those cards would be yours."
    WOULD_PICK_UP = "So you would pick up the pile."
    ON_THE_PILE = "In the game, slap the pile itself."
    READY = "That's all there is to it. Put those cards back, and shuffle."
