"""The house rules in force, as a player would say them."""

from dataclasses import fields

from referee.core.cards import PICTURES, Rank
from referee.core.house_rules import ClaimBy, Ending, HouseRules, Restart
from referee.rules.game import Game
from referee.rules.irish import ending_of
from referee.wording.grammar import Names, counted, listed, plural

ENDINGS = {
    Ending.FIRST_OUT: "First out wins",
    Ending.ONE_MORE_SNAP: "Out, then one more snap",
    Ending.PLAY_TO_END: "Play to the end",
    Ending.LAST_LEFT: "The last one left loses",
    Ending.CLOCK: "Against the clock",
}
CLAIMS = {
    ClaimBy.BUTTON: "Claim by button",
    ClaimBy.BUTTON_AND_VOICE: "Claim by button and voice",
    ClaimBy.VOICE: "Claim by voice alone",
    ClaimBy.HANDS: "Bare hands on the pile",
}
SWITCHES = {
    "pairs": "Count only: pairs do not snap",
    "sandwich": "Sandwiches snap",
    "top_bottom": "Matching the first card snaps",
    "tens": "Two cards that make ten snap",
    "run": "Three in a row snap",
    "camera": "Buttons alone: the camera is put aside",
    "slow": "A gentle pace: twice as long for everything",
    "flinches": "Flinches are not asked about",
    "marriage": "A king and a queen snap",
    "silent": "Count in your heads",
    "strict": "A wrong call or turn picks up",
    "strict_calls": "“Snap pool” must be said",
}
NEXT_RESTARTS = "The next player restarts"
FIXED_WORDS = (*ENDINGS.values(), *CLAIMS.values(), *SWITCHES.values(), NEXT_RESTARTS)
"""The box can say these as they are written."""


def changed_timings(rules: HouseRules) -> list[str]:
    """Those that are not as its pace would have them."""
    usual = HouseRules().at_pace(slow=rules.slow)
    timings = (each.name for each in fields(rules) if each.name.endswith("_ms"))
    return [
        name.removesuffix("_ms")
        for name in timings
        if name != "handicap_ms" and getattr(rules, name) != getattr(usual, name)
    ]


def _plurals(ranks: tuple[Rank, ...]) -> str:
    return listed(map(plural, ranks))


def _time_limit(game: Game, clock_s: float, counting: str) -> str:
    length = counted(clock_s / 60, "minute") if clock_s % 60 == 0 else counted(clock_s, "second")
    return f"After {length}, {'fewest' if game.last_collects else 'most'} {counting} wins"


def in_words(game: Game, rules: HouseRules, names: Names, *, sees: bool = True) -> dict[str, str]:
    """By the name of each setting that matters: the ending, and all that are not as usual."""
    usual, clock_s = HouseRules(), game.clock_s(rules)
    sees &= rules.camera
    changed = [
        each.name
        for each in fields(rules)
        if getattr(rules, each.name) != getattr(usual, each.name)
    ]
    timings = changed_timings(rules)
    points = 0 if sees else game.points_to_end(rules)
    words = {
        "ending": sees and "ending" in game.settings and ENDINGS[ending_of(rules)],
        "clock": clock_s and _time_limit(game, clock_s, "cards" if sees else "points"),
        "points": points
        and (
            f"It ends when someone has picked up {points} times"
            if game.last_collects
            else f"First to {points} wins"
        ),
        "little": rules.little and f"Going easy on {names(*rules.little)}",
        "claim": game.claim_by(rules) is not ClaimBy.BUTTON and CLAIMS[game.claim_by(rules)],
        "pack": rules.pack_name
        and ("Picture cards" if rules.pack_name == PICTURES else f"The pack “{rules.pack_name}”"),
        "cards": rules.pack_name and rules.cards and counted(rules.cards, "card"),
        "packs": rules.packs > 1 and f"{rules.packs} packs",
        "jokers": rules.jokers and counted(rules.jokers, "joker"),
        "without": rules.without and f"No {_plurals(rules.without)}",
        "always": rules.always and f"{_plurals(rules.always).capitalize()} always snap",
        "reverse": rules.reverse
        and f"Play reverses on {listed(rank.word.title() for rank in rules.reverse)}",
        "restart": rules.restart is Restart.NEXT and NEXT_RESTARTS,
        **{name: SWITCHES[name] for name in changed if name in SWITCHES},
        **{
            name: f"{name.replace('_', ' ').capitalize()}: {getattr(rules, f'{name}_ms'):g} ms"
            for name in timings
        },
        **{
            f"handicap {seat}": ms and f"{names(seat)} has {ms:g} ms in hand"
            for seat, ms in rules.handicap_ms
        },
    }
    return {name.replace("_", "-"): str(text) for name, text in words.items() if text}
