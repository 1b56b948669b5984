"""What is said before a game, so that no rule in force comes as a surprise."""

from collections.abc import Iterable

from referee.core.cards import PICTURES, Rank
from referee.core.house_rules import HouseRules
from referee.core.setup import Setup
from referee.rules import GAMES
from referee.rules.game import Game
from referee.wording import house_rules
from referee.wording.grammar import Names
from referee.wording.phrases import Say, ToSeat, number

RULES_ALOUD = tuple(f"{words}." for words in house_rules.FIXED_WORDS)
HEAD_START_STEP_MS = 10


def _ranks(lead_in: Say, ranks: Iterable[Rank]) -> list[str]:
    words = [rank.word for rank in ranks]
    return [lead_in, *words] if words else []


def _ending(game: Game, rules: HouseRules, *, sees: bool) -> list[str]:
    phrases: list[str] = [] if sees else [Say.BUTTONS_ALONE]
    if clock_s := round(game.clock_s(rules) or 0):
        in_minutes = clock_s % 60 == 0 and clock_s > 60
        length = (
            [*number(clock_s // 60), Say.MINUTES] if in_minutes else [*number(clock_s), Say.SECONDS]
        )
        phrases += [Say.TIME_LIMIT, *length]
    if not sees and (points := game.points_to_end(rules)):
        phrases += [Say.FEWEST_PICK_UPS if game.last_collects else Say.FIRST_TO, *number(points)]
    return phrases


def rules_in_force(game: Game, rules: HouseRules, *, sees: bool = True) -> list[str]:
    sees &= rules.camera
    written = house_rules.in_words(game, rules, Names({}), sees=sees)
    usual = house_rules.in_words(game, HouseRules(), Names({}), sees=sees)
    changed = {name: words for name, words in written.items() if words != usual.get(name)}
    changed.pop("camera", None)
    phrases = [f"{words}." for words in changed.values() if words in house_rules.FIXED_WORDS]
    phrases += [*number(rules.packs), Say.PACKS] * (rules.packs > 1)
    phrases += [Say.PICTURE_CARDS if rules.pack_name == PICTURES else Say.TAUGHT_PACK] * bool(
        rules.pack_name
    )
    phrases += [Say.WITH_JOKERS] * bool(rules.jokers)
    phrases += _ranks(Say.LEFT_OUT, rules.without) + _ranks(Say.THESE_ALWAYS_SNAP, rules.always)
    phrases += _ranks(Say.PLAY_REVERSES, rules.reverse)
    phrases += [Say.OWN_TIMINGS] * bool(house_rules.changed_timings(rules))
    phrases += map(ToSeat.GOING_EASY.of, rules.little)
    for seat, handicap_ms in rules.handicap_ms:
        if rounded_ms := round(handicap_ms / HEAD_START_STEP_MS) * HEAD_START_STEP_MS:
            phrases += [ToSeat.HEAD_START.of(seat), *number(rounded_ms), Say.MILLISECONDS]
    return phrases + _ending(game, rules, sees=sees)


def briefing(setup: Setup, *, sees: bool) -> list[str]:
    game = GAMES[setup.game]
    words = game.words(setup, None)
    animals = [
        part
        for seat, animal in setup.animals.items()
        if animal in words
        for part in (ToSeat.IS_THE.of(seat), animal)
    ]
    return [
        *rules_in_force(game, setup.rules, sees=sees),
        *animals,
        ToSeat.STARTS.of(setup.seats[0]),
    ]
