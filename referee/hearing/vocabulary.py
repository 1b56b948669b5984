"""The words that Vosk may choose from.

Given only the calls, it hears a call in nearly any sound. So it also gets everyday words, and words
that sound like calls, for talk to land on. Homophones of calls (to, for, ate, won) are left out.
"""

from collections.abc import Collection

from referee.core.words import CALLS

EVERYDAY = (
    "a about after again all always am and any are around as ask at away back bad be because bed been big boy "
    "but by call came can card cards come could day did do does down each even ever first from fun game get girl "
    "give go going good got great had hand happy has have he hello help her here hey him his home house how i "
    "if in is it just keep know last learn left let like little long look lot love made make man many me more "
    "much must my never new next no not now of off oh okay old on only or other our out over people play please "
    "put ready really right said say school see she should so some sorry stop take tell thank that the their "
    "them then there these they thing think this those time turn up us very wait want was water way we well went "
    "were what when where which who why will with work would wow yeah yes you your zero ha um uh"
)
NEAR_MISSES = (
    "snack slap snip snag snail sniff snow stamp step stack strap sap nap map cap clap tap trap "
    "face race case tree free floor door fine mine line sick heaven eleven late hen pen "
    "black jam green clean kitchen ring sing pull cool pool"
)
SOUNDS_THE_SAME = {"sick": "six", "tree": "three", "free": "three", "heaven": "seven"}
"""Calls as they come out with a lost hiss or in a child's mouth."""
CALL_WEIGHT = 40
"""Vosk makes a language model by counting the phrases that it is given, so repeats add weight."""


def grammar(calls: Collection[str]) -> list[str]:
    others = [*EVERYDAY.split(), *NEAR_MISSES.split(), *(word for word in CALLS if word not in calls)]
    weighted = [word for word in calls for _ in range(CALL_WEIGHT if "snap" not in word else CALL_WEIGHT // 10)]
    return [*weighted, *others, *["[unk]"] * 10]
