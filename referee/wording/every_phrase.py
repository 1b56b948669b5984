"""Everything that needs a recorded clip."""

from referee.core.cards import Rank
from referee.core.words import ANIMALS, SEAT_COLOURS
from referee.rules import GAMES
from referee.wording import briefing, lessons
from referee.wording.menus import Item
from referee.wording.phrases import NUMBERS, Say, ToSeat, lets_play


def every_phrase() -> list[str]:
    phrases = [
        *Say,
        *Item,
        *lessons.Guide,
        *(sentence for lesson in lessons.LESSONS.values() for sentence in lesson),
        *briefing.RULES_ALOUD,
        *(phrase.of(seat) for phrase in ToSeat for seat in SEAT_COLOURS),
        *NUMBERS,
        *(rank.word for rank in Rank),
        *ANIMALS,
        *map(lets_play, GAMES.values()),
    ]
    return list(dict.fromkeys(phrases))
