"""What the box says in play. Each phrase has a recorded clip, found by its text."""

import re
from enum import StrEnum

from referee.rules.game import Game
from referee.wording.grammar import named


class ToSeat(StrEnum):
    """Said once for each seat colour, as a whole sentence so that it sounds natural."""

    NAME = "{}."
    JOINS = "{} is in."
    DEALS = "{} deals."
    STARTS = "{} starts."
    TURN = "{}, it's your turn."
    PICKS_UP = "{} picks up."
    TAKES = "{} takes the cards!"
    FALSE = "Too keen, {}!"
    WAS_FIRST = "{} was first."
    WAS_LAST = "{} was last."
    TAKE_BACK = "{}, take that card back."
    OUT = "{} is out."
    WINS = "{} wins!"
    STUCK = "The {} button is stuck."
    IS_THE = "{} is the"
    LAY = "{}, lay a card face up where your pile will go."
    SHOUT = "{}, give me your best shout."
    DID_NOT_SLAP = "{} didn't slap."
    NEXT_GAME = "{} is in the next game."
    NEXT_DEALER = "{} deals next."
    PILE_IS_YOURS = "That pile is yours, {}."
    TO_PICK_UP = "It's {} to pick up."
    GETS_THEM = "{} gets them!"
    WELL_SPOTTED = "Well spotted, {}!"
    FORGIVEN = "Not that one, {}. The first is free. Play on!"
    HEAD_START = "{} has a head start of"
    GOING_EASY = "We're going easy on {}."
    PLAYS_LEVEL = "{} plays like everyone else."
    LAST_CARD = "One card left, {}!"
    COMEBACK = "{} is back in it!"
    TRY_A_CARD = "{}, turn a card over onto the pile."
    TRY_YOUR_OWN = "{}, turn a card over in front of you."
    REACH_IN = "{}, lay your hand in the middle, and keep it still."
    FLINCHED = "Did {} flinch?"
    OUT_OF_VIEW = "I can't see where {} plays."

    def of(self, seat: str) -> str:
        return self.format(named(seat))


class Say(StrEnum):
    JOIN = "Press your button to join. Hold it down to start."
    NEWCOMERS = "For a lesson, or more choices, tap the umpire button three times."
    THEN_HOLD = "Then hold your button to start."
    NEED_TWO = "We need another player."
    AGAIN = "Hold your button to play again."
    UNFINISHED = (
        "There is an unfinished game. "
        "Hold your button to carry on, or tap the umpire button for a new game."
    )
    LAY_MIDDLE = "Now lay a card face up in the middle."
    PLACES_KNOWN = "Thank you. Pick those cards up."
    ROLL_CALL = "Let me hear where you sit. When I say your colour, shout snap."
    TOO_NOISY = "It's too noisy to hear the count, so I'll follow the turns."
    NEEDS_ARRAY = "Voice claims need a microphone array, so use your buttons."
    WARM_UP = "Warm up! Press your button each time the lamps light."
    WARMED_UP = (
        "I have your handicaps. Hold your button to use them, or tap the umpire button to "
        "play level."
    )
    DEAD_HEAT = "It's a dead heat!"
    SLAP_OFF = "Slap off! Wait for your lamps."
    TO_POOL = "Those piles go in the pool."
    PILE_STAYS = "The pile stays."
    PICK_UP = "Pick up the pile."
    YOUR_PILE = "Your pile goes in the pool."
    TURN_ONE = "Turn a card onto the pool."
    UNDER = "Put a card under the pile."
    GIVE = "Give a card to"
    NOT_SURE = "I'm not sure."
    WAS_IT = "Was it a match?"
    DOES_IT_STAND = "I didn't hear the word. Does it stand?"
    WAS_IT_WRONG = "Was that a mistake?"
    IS_IT_OVER = "Is the game over?"
    YES_OR_NO = "Hold your button for yes. Tap the umpire button for no."
    WHO = "Whoever it was, hold your button."
    THAT_WAS_A_SNAP = "That was a snap!"
    WHOSE_HAND_FIRST = "Whose hand was first? Press your button, or tap your name."
    WHOSE_HAND_LAST = "Whose hand was last? Press your button, or tap your name."
    NEEDS_CAMERA = "Bare hands need the camera, so use your buttons."
    THANK_YOU = "Thank you."
    HELD_DOWN = "A button was held down."
    WHO_WAS_LAST = "Whoever was last, hold your button."
    WHICH = (
        "If your card matches the card I missed, hold your button. "
        "If nothing matches, tap the umpire button."
    )
    GOES_BACK = "That card goes back."
    NOT_YET = "Not yet!"
    CANNOT = "I can't do that now."
    RECOUNT = "I've lost count of the cards."
    SHUFFLE = "No match for ages! Everybody shuffle your own cards."
    CLOCK_OFFER = "To finish against the clock, tap the umpire button."
    CLOCK = "The clock is running."
    DRAW = "It's a draw."
    SHARE = "You share the win!"
    UNDONE = "Undone."
    CORRECTED = "Thank you. I've changed that."
    MOVE = "Move"
    CARDS = "cards"
    CARD = "card"
    FROM = "from"
    TO = "to"
    THE_MIDDLE = "the middle."
    WHOEVER_PICKED_UP = "whoever picked up."
    STACK = "stack."
    PILE = "pile."
    PAUSED = "Paused. Hold your button to carry on."
    PLAY_ON = "Play on."
    TURN_PASSES = "Pass."
    SNAP = "Snap!"
    NEXT_PLAYERS = "Next players, take your seats."
    THE_FINAL = "It's the final! Take your seats."
    PRESS_WHEN_READY = "Press your button when you are ready."
    REACH_IN_WHEN_READY = "Reach into the middle when you are ready."
    SEAT_IS_EMPTY = "That seat is empty this game. Ask the leader to add you."
    PARTY_OVER = "That's the end of the party!"
    SAME_PICTURE = "The pictures were the same."
    ARE_THEY_THE_SAME = "Are those two the same picture?"
    STRANGE_PACK = (
        "I don't know these cards. Tap the umpire button, and I'll learn the pictures as we play."
    )
    PICTURE_CARDS = "We're playing with picture cards."
    TAUGHT_PACK = "We're playing with a pack that you taught me."
    DEAL_IT = (
        "Turn the cards over one by one, onto a pile in the middle. "
        "Tap the umpire button when you have finished."
    )
    DEAL_BY_RANK = (
        "Lay the cards that I name in the middle, one by one. "
        "Then tap the umpire button, even if there are none."
    )
    EVERY = "Every"
    LAY_IT_AGAIN = "Lay that card in the middle."
    DID_NOT_SEE_IT = "I didn't see that card well. Please lay it again."
    LEARNT = "Thank you. I have learnt"
    FEW_SLAPPED = "Not everyone slapped."
    WHO_WON = "Time is up! Whoever has won, hold your button."
    THAT_MAKES = "That makes"
    CAMERA_ASIDE = "The camera is put aside. You watch the cards."
    FANFARE = "(A fanfare of trumpets.)"
    ON_ITS_CALL = "It matched the call:"
    A_PAIR = "A pair:"
    A_SANDWICH = "A sandwich:"
    TOP_AND_BOTTOM = "Top and bottom:"
    MAKE_TEN = "They make ten:"
    IN_A_ROW = "Three in a row:"
    A_MARRIAGE = "A marriage:"
    ALWAYS_SNAPS = "That always snaps:"
    NO_MATCH = "Nothing matched."
    ON = "on"
    COULD_NOT_TELL = "I couldn't tell, so I asked."
    YOU_SAID_SO = "You told me so."
    WITH_THE_HEAD_START = "With head starts."
    SO_CLOSE = "Ooh, that was close!"
    BY_A_WHISKER = "By a whisker!"
    FASTEST = "Fastest hand tonight!"
    THREE_RUNNING = "That's three in a row!"
    ON_A_ROLL = "What a run!"
    GOOD_GAME = "Good game, everyone!"
    WELL_PLAYED = "Well played, all of you."
    TEN_SECONDS = "Ten seconds!"
    MINUTES = "minutes."
    SECONDS = "seconds."
    TIME_LIMIT = "The clock is set for"
    BUTTONS_ALONE = "You watch the cards, and I'll keep score."
    FIRST_TO = "The winner is the first to"
    FEWEST_PICK_UPS = "The fewest pick ups wins. We stop when someone gets to"
    THESE_ALWAYS_SNAP = "These always snap:"
    LEFT_OUT = "These are left out:"
    PLAY_REVERSES = "Play turns round on"
    PACKS = "packs."
    WITH_JOKERS = "The jokers are in."
    OWN_TIMINGS = "You have changed some timings."
    UNREAD = "a card I couldn't read."
    BY = "By"
    HUNDRED = "hundred"
    THOUSAND = "thousand"
    MILLISECONDS = "milliseconds."
    NOTHING_YET = "There's no verdict yet."
    NO_CAMERA = "I can't see, so I'll only say who pressed first and last."
    CAMERA_BACK = "I can see again."
    NO_MICROPHONE = "I can't hear, so I'll follow the turns."
    MICROPHONE_BACK = "I can hear again."
    UMPIRE_STUCK = "The umpire button is stuck."
    NO_BUTTONS = "The buttons have stopped working."
    BUTTONS_BACK = "The buttons work again."
    TOO_DARK = "It's too dark for me to see well."
    TOO_SLOW = "I can't keep up with bare hands. Try more light, or use the buttons."
    TOO_BRIGHT = "The light is very strong. Some shade would help me."
    BAD_SETTINGS = "There is a mistake in my settings, so I'm using the usual ones."
    TOO_FAR = "The camera is too far from the table."
    BLURRED = "The camera is out of focus."
    NOT_SAVING = "I can't save this game, but you can play on."
    RECORDING = "I am recording pictures and sound."
    PHONE_ASKS = "A phone wants to be the umpire. Tap the umpire button to let it in."
    PHONE_IN = "That phone is now an umpire."
    GOODBYE = "Shutting down. Goodbye!"


_SMALL = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
]
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")


def number(count: int) -> list[str]:
    for size, word in ((1000, Say.THOUSAND), (100, Say.HUNDRED)):
        if count >= size:
            return [*number(count // size), word, *(number(count % size) if count % size else [])]
    if count < len(_SMALL):
        return [_SMALL[count]]
    return [_TENS[count // 10 - 2], *([_SMALL[count % 10]] if count % 10 else [])]


def lets_play(game: Game) -> str:
    return f"Let's play {game.title}."


NUMBERS = (*_SMALL, *_TENS)


def longest_clip_s(phrase: str) -> float:
    """Piper sometimes mumbles on after a lone word, which shows in the clip's length."""
    return 0.45 + 0.08 * len(phrase)


def clip_name(phrase: str) -> str:
    return re.sub("[^a-z]+", "-", phrase.lower().replace("'", "")).strip("-")[:72].rstrip("-")
