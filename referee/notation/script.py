"""Games as a person writes them down."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from referee.core import inputs
from referee.core.cards import MOST_CARDS, Rank
from referee.core.house_rules import HouseRules
from referee.core.inputs import MIDDLE, Input
from referee.core.setup import Setup
from referee.core.units import FRAME_NS, ms, seconds
from referee.core.words import CALLS, SNAP, SNAP_POOL
from referee.errors import RefereeError
from referee.judge.step import begin, run_until, step
from referee.judge.timeline import place_in_line
from referee.notation.house_rules import SETTING_NAMES, setting_name, with_setting
from referee.notation.setups import ANSWERS, POOL, check_rules, check_seats, checked, game_named
from referee.notation.typed import number, one_of, rank_of, whole_number, words_of
from referee.wording.verdicts import Verdict, written

RUNS_ON_NS = seconds(10)
LATEST_S = 1_000_000
MOST_CARDS_IN_A_STACK = MOST_CARDS
HEADINGS = ("game", "players", "stacks", "set")


@dataclass(frozen=True)
class Script:
    setup: Setup
    inputs: tuple[Input, ...]


@dataclass
class _Line:
    """The words after a line's verb, taken one at a time."""

    at_ns: int
    words: list[str]
    setup: Setup

    def word(self, what: str) -> str:
        if not self.words:
            raise RefereeError(f"The line stops too soon. Add {what}.")
        return self.words.pop(0)

    def seat(self) -> str:
        return one_of(self.word("a seat"), self.setup.seats, "one of the players")

    def rank(self) -> Rank | None:
        word = self.word("a card, or ? for one that could not be read")
        return None if word == "?" else rank_of(word)

    def pile(self, seat: str) -> str:
        return seat if game_named(self.setup.game).own_piles else MIDDLE


def _flip(line: _Line) -> Input:
    seat = line.seat()
    return inputs.Flip(line.at_ns, line.pile(seat), line.rank(), seat)


def _press(line: _Line) -> inputs.Press:
    seat, resolution_ms = line.seat(), 0.0
    if line.words[:1] == ["within"]:
        line.words.pop(0)
        resolution_ms = number(line.word("the milliseconds"), 60_000, "ms")
    return inputs.Press(line.at_ns, seat, ms(resolution_ms))


def _slap(line: _Line) -> Input:
    press = _press(line)
    on: list[str] = []
    if line.words[:1] == ["on"]:
        line.words.pop(0)
        on = [line.seat() for _ in range(max(1, len(line.words)))]
    others = tuple(seat for seat in line.setup.seats if seat != press.seat)
    resolution_ns = press.resolution_ns or FRAME_NS
    return inputs.Slap(line.at_ns, press.seat, resolution_ns, tuple(on), away=others)


def _pause(line: _Line) -> Input:
    tidying = line.words == ["to", "tidy"]
    del line.words[: 2 * tidying]
    return inputs.Pause(line.at_ns, tidying)


def _say(line: _Line) -> Input:
    line.words[:] = [word.strip("!.") for word in line.words]
    word = line.word("the word that was heard")
    if word == SNAP and line.words[:1] == ["pool"]:
        word = f"{SNAP} {line.words.pop(0)}"
    elif word in (f"{SNAP}-pool", f"{SNAP}_pool"):
        word = SNAP_POOL
    elif word.upper() in set(Rank) - {Rank.JOKER}:
        word = rank_of(word).word
    return inputs.Call(
        line.at_ns, one_of(word, CALLS, "a call"), line.seat() if line.words else None
    )


def _answer(line: _Line) -> Input:
    choice = one_of(line.word("an answer"), (*ANSWERS, *line.setup.seats), "an answer")
    return inputs.Answer(line.at_ns, MIDDLE if choice == POOL else choice)


def _correct(line: _Line) -> Input:
    pile = MIDDLE
    if len(line.words) > 1:
        name = one_of(line.word("a pile"), (*line.setup.seats, POOL, MIDDLE), "a pile")
        pile = MIDDLE if name == POOL else line.pile(name)
    return inputs.CorrectCard(line.at_ns, pile, rank_of(line.word("the card")))


def _stacks(words: list[str]) -> tuple[int, ...]:
    return tuple(
        whole_number(part, 0, MOST_CARDS_IN_A_STACK) for word in words for part in word.split(",")
    )


def _recount(line: _Line) -> Input:
    due = line.words.pop() if line.words[-1:] and line.words[-1] in line.setup.seats else None
    counts, line.words = _stacks(line.words), []
    if len(counts) != len(line.setup.seats):
        raise RefereeError(
            f"A recount needs {len(line.setup.seats)} numbers. Give one for each seat."
        )
    return inputs.Recount(line.at_ns, tuple(zip(line.setup.seats, counts, strict=True)), due)


VERBS: dict[str, Callable[[_Line], Input]] = {
    "flip": _flip,
    "press": _press,
    "slap": _slap,
    "dart": lambda line: inputs.Dart(line.at_ns, line.seat()),
    "held": lambda line: inputs.Held(line.at_ns, line.seat()),
    "released": lambda line: inputs.Released(line.at_ns, line.seat()),
    "say": _say,
    "cue": lambda line: inputs.Cue(line.at_ns),
    "pool": lambda line: inputs.Showing(line.at_ns, MIDDLE, line.rank()),
    "undo": lambda line: inputs.Undo(line.at_ns),
    "answer": _answer,
    "overrule": _answer,
    "correct": _correct,
    "flinch": lambda line: inputs.Flinch(line.at_ns, line.seat()),
    "recount": _recount,
    "leave": lambda line: inputs.Leave(line.at_ns, line.seat()),
    "stuck": lambda line: inputs.Stuck(line.at_ns, line.seat()),
    "pause": _pause,
    "resume": lambda line: inputs.Resume(line.at_ns),
    "winner": lambda line: inputs.NameWinner(line.at_ns, line.seat()),
    "camera-aside": lambda line: inputs.PutCameraAside(line.at_ns),
    "begin": lambda line: inputs.Begin(line.at_ns),
    "start-clock": lambda line: inputs.StartClock(line.at_ns),
}


def _event(words: list[str], setup: Setup) -> Input:
    line = _Line(seconds(number(words[0].replace(",", "."), LATEST_S, "s")), words[1:], setup)
    item = VERBS[one_of(line.word("what happened"), VERBS, "something that can happen")](line)
    if line.words:
        raise RefereeError(
            f"'{line.words[0]}' is one word too many. Remove it, or put # before it."
        )
    return item


class _Reader:
    """Keeps the number of the line being read, so that any error can name it."""

    def __init__(self, text: str) -> None:
        lines = (
            unicodedata.normalize("NFKC", text)
            .replace("\ufeff", "")
            .replace("\r\n", "\n")
            .replace("\r", "\n")
        )
        self._lines = [
            (n, words_of(line.partition("#")[0])) for n, line in enumerate(lines.split("\n"), 1)
        ]
        self.line_number = 0

    def _each(self, wanted: Callable[[str], bool]) -> Iterator[list[str]]:
        for self.line_number, words in self._lines:  # noqa: B020
            if words and wanted(words[0]):
                yield words
        self.line_number = 0

    def _only(self, heading: str) -> Iterator[list[str]]:
        for place, words in enumerate(self._each(heading.__eq__)):
            if place:
                raise RefereeError(f"This is a second '{heading}' line. Keep only one.")
            yield words[1:]

    def read(self) -> Script:
        for words in self._each(lambda word: word[0].isalpha()):
            if words[0] in VERBS:
                raise RefereeError(
                    f"'{words[0]}' needs a time before it. Start the line with the seconds."
                )
            one_of(setting_name(words[0]), (*HEADINGS, *SETTING_NAMES), "a heading or a time")
        games = [game_named(" ".join(words)) for words in self._only("game")]
        seats: tuple[str, ...] = ()
        for words in self._only("players"):
            seats = tuple(words)
            check_seats(seats)
        if not (games and seats):
            raise RefereeError(
                "A script needs a line such as 'game irish' and one such as 'players red blue'."
            )
        setup = Setup(games[0].name, seats)
        for words in self._only("stacks"):
            setup = checked(Setup(setup.game, seats, stacks=_stacks(words)))
        rules = HouseRules()
        for words in self._each(lambda word: word == "set" or setting_name(word) in SETTING_NAMES):
            rules = with_setting(rules, " ".join(words[words[0] == "set" :]), seats)
            check_rules(games[0], replace(rules, clock_s=1))  # A clock may be on a later line.
        setup = checked(Setup(setup.game, seats, rules, setup.stacks))
        events = [_event(words, setup) for words in self._each(lambda word: not word[0].isalpha())]
        return Script(setup, tuple(events))


def parse_script(text: str, name: str = "script") -> Script:
    """Raises ``RefereeError`` with the name, the line, the cause and the mend."""
    reader = _Reader(text)
    try:
        return reader.read()
    except RefereeError as error:
        where = f"{name}, line {reader.line_number}" if reader.line_number else name
        raise RefereeError(f"{where}: {error}") from None


def judge_script(script: Script) -> list[Verdict]:
    state, rulings = begin(script.setup), []
    last_ns = 0
    for item in sorted(script.inputs, key=place_in_line):
        state, due = run_until(state, item.at_ns - 1)
        state, more = step(state, item)
        rulings += due + more
        last_ns = item.at_ns
    return [*map(written, rulings + run_until(state, last_ns + RUNS_ON_NS)[1])]
