"""The words that Vosk may choose from.

Given only the calls, it hears a call in nearly any sound. So it also gets everyday words, and words
that sound like calls, for talk to land on. Homophones of calls (to, for, ate, won) are left out.
"""

from collections.abc import Collection

from referee.core.words import ANIMALS, CALLS, SNAP, SNAP_POOL

EVERYDAY = (
    "a about after again all always am and any are around as ask at away back bad be "
    "because bed been big boy "
    "but by call came can card cards come could day did do does down each even ever "
    "first from fun game get girl "
    "give go going good got great had hand happy has have he hello help her here hey him "
    "his home house how i "
    "if in is it just keep know last learn left let like little long look lot love made "
    "make man many me more "
    "much must my never new next no not now of off oh okay old on only or other our out "
    "over people play please "
    "put ready really right said say school see she should so some sorry stop take tell "
    "thank that the their "
    "them then there these they thing think this those time turn up us very wait want "
    "was water way we well went "
    "were what when where which who why will with work would wow yeah yes you your zero ha um uh"
)
TABLE_TALK, TABLE_TALK_WEIGHT = "go no yes my your turn come on", 10
"""What players say all through a game."""
NEAR_MISSES = (
    "snack slap snip snag snail sniff snow stamp step stack strap sap nap map cap clap tap trap "
    "face race case tree free floor door follow forward before fine mine line sick "
    "heaven eleven late hen pen "
    "black jam green clean kitchen ring sing pull cool pool"
)
SOUNDS_THE_SAME = {"sick": "six", "free": "three", "heaven": "seven"}
"""Calls as they come out with a lost hiss, or in a child's mouth."""
WARY, EAGER = 100, 3000
"""How much likelier a call is than another word.

Vosk counts the phrases given, so repeats add weight.
"""
DUE_WEIGHT = 60
SNAP_WEIGHT = 10
"""A false "snap" stops the game, so it is listened for eagerly only just after a card."""
ANIMAL_WEIGHT = 30
"""So does a false animal, and at a number's weight "bed" is heard as "bird"."""


def grammar(calls: Collection[str], call_weight: int) -> list[str]:
    others = [
        *EVERYDAY.split(),
        *TABLE_TALK.split() * TABLE_TALK_WEIGHT,
        *NEAR_MISSES.split(),
        *(word for word in CALLS if word not in calls and word != SNAP_POOL),
    ]
    weights = dict.fromkeys((SNAP, SNAP_POOL), SNAP_WEIGHT) | dict.fromkeys(ANIMALS, ANIMAL_WEIGHT)
    weighted = [word for word in sorted(calls) for _ in range(weights.get(word, call_weight))]
    return [*weighted, *others, *["[unk]"] * 10]


def keen_on(calls: Collection[str], shouts: Collection[str]) -> list[str]:
    """With no count to compete against, a shout needs everyday words to lose to."""
    return grammar(calls, WARY) + sorted(shouts) * EAGER


def expecting(calls: Collection[str], due: Collection[str]) -> list[str]:
    """The due call is likelier than the others, but any of them can still win."""
    if SNAP in due:
        return keen_on(calls, due)
    return [*sorted(calls), *sorted(due) * DUE_WEIGHT, "[unk]"]
