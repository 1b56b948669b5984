"""What a face's readings, taken together, say that it is.

Thresholds were set by tracing simulated and photographic films, and are untried at a real table.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from referee.core.cards import Kind
from referee.vision.framing import Floats, as_floats, length_of
from referee.vision.recogniser import A_LIKELY_SUIT, LEAST_CLEAN_CHANCE, LEAST_RANK_CHANCE, Reading

STEADY_READINGS, SURE_VOTES = 4, 3
VETOING_READINGS = 3
"""Clean ones, of one other rank. Fingers that lie still tell the same lie, so no number outvotes these."""
FAIR_RANK_CHANCE, NEARLY_SURE = 0.8, 0.9
ONE_LOOK_ENOUGH = 0.95
"""The confidence for naming a card that was read only once."""
FINGERS_ON_IT = 0.12
"""The share of a card from which fingers may hide a pip."""
ON_ITS_WAY = 0.22
"""Of a card's length. It is more than the reader's frame wanders on a card that lies still."""


def _weight_as_an_objection(reading: Reading, *, to: Reading) -> int:
    """Fingers hide pips, and leave the suit. A reading of another suit was more likely of the pile."""
    its_suit = float(reading.suit_chances @ to.suit_chances) > 0.5
    if its_suit and reading.ends_agree and reading.rank_chance >= LEAST_RANK_CHANCE:
        return SURE_VOTES
    return int(reading.maybe_a_card or reading.rank_chance >= FAIR_RANK_CHANCE)


def _moved_between(reading: Reading, later: Reading) -> bool:
    away_px = np.hypot(*(reading.corners - later.corners).mean(axis=0))
    return bool(away_px > ON_ITS_WAY * length_of(reading.corners))


@dataclass(eq=False, kw_only=True)
class ReadFace:
    any_shape: bool = False
    """The pack's cards may be of any size, or square."""
    readings: list[Reading] = field(default_factory=list)

    @property
    def sure_readings(self) -> list[Reading]:
        """Those of the rank that it has read as, unless another rank is nearly as well supported."""
        sure = [reading for reading in self.readings if reading.names_a_card]
        if not sure:
            return []
        # A picture that is seen whole overrules what else had been made of a part of it.
        whole = max((place for place, each in enumerate(sure) if not each.in_part), default=0)
        upheld = [
            each for each in sure[:whole] if not each.in_part or each.rank is sure[whole].rank
        ]
        sure = upheld + sure[whole:]
        votes = Counter[Kind]()
        for reading in sure:
            votes[reading.rank] += SURE_VOTES if reading.sure else 1
        ((rank, most),) = votes.most_common(1)
        its_own = [each for each in sure if each.rank is rank]
        if not self.any_shape and all(each.hidden >= FINGERS_ON_IT for each in its_own):
            # Fingers can make the reader certain and wrong, so its doubtful readings may object.
            others = [
                each for each in self.readings if each.rank is not rank and not each.names_a_card
            ]
            clean = Counter(each.rank for each in others if each.maybe_a_card)
            if max(clean.values(), default=0) >= VETOING_READINGS:
                return []
            for each in others:
                votes[each.rank] += _weight_as_an_objection(each, to=its_own[0])
        return its_own if most > 0.7 * votes.total() else []

    @property
    def was_named_on_its_way(self) -> bool:
        """As well as where it is now, so that no one lie of the fingers gave the name."""
        sure = [each for each in self.sure_readings if each.sure]
        return len(sure) > 1 and _moved_between(sure[0], sure[-1])

    @property
    def reading_at_the_last(self) -> Reading | None:
        """When there will be no more. A lone one must be flawless, or of a picture that had landed."""
        sure = self.sure_readings
        read_again = self.any_shape and sure and sure[0] is not self.readings[-1]
        landed = read_again and not _moved_between(sure[0], self.readings[-1])
        enough = len(sure) > 1 or landed or self.was_flawlessly_read
        return max(sure, key=lambda each: each.confidence) if enough else None

    @property
    def was_flawlessly_read(self) -> bool:
        """As a French card, at least once."""
        return not self.any_shape and any(
            each.has_plain_ends() and each.confidence > ONE_LOOK_ENOUGH
            for each in self.sure_readings
        )

    def is_plainly_not(self, other: "ReadFace") -> bool:
        """Fingers can change the rank that a card reads as, but seldom its suit as well."""
        mine, theirs = self.sure_readings, other.sure_readings
        if not (mine and theirs) or mine[0].rank is theirs[0].rank:
            return False
        return float(self.suit_chances @ other.suit_chances) < A_LIKELY_SUIT

    def is_surely_another_suit_than(self, other: "ReadFace") -> bool:
        """Each has been named flawlessly or more than once, and never with the other's suit."""
        mine, theirs = self.sure_readings, other.sure_readings
        named = (len(each.sure_readings) > 1 or each.was_flawlessly_read for each in (self, other))
        if self.any_shape or not all(named):
            return False
        return all(
            a.suit_chances @ b.suit_chances < A_LIKELY_SUIT / 4 for a in mine for b in theirs
        )

    def never_seemed_like(self, named: "ReadFace") -> bool:
        """It has passed for one clean card more than once, and never with that one's rank or suit."""
        hints, sure = [each for each in self.readings if each.maybe_a_card], named.sure_readings
        if self.any_shape or len(hints) < 2 or not sure:
            return False
        return not any(each.may_be(sure[0].rank, named.suit_chances) for each in hints)

    def hinted_at(self, rank: Kind | None, suit_chances: Floats | None) -> bool:
        """It mostly read as this card. Or hands muddled its rank, but it always had this one's suit."""
        if rank is None or suit_chances is None:
            return False
        if self.any_shape:
            return rank is self.likeliest_rank
        if rank is self.likeliest_rank:
            as_it = (each.suit_chances for each in self.readings if each.rank is rank)
            return any(each @ suit_chances > A_LIKELY_SUIT for each in as_it)
        muddled = len(self.readings) > 1 and not self.hinted_rank
        return muddled and all(each.suit_chances @ suit_chances > 0.5 for each in self.readings)

    def is_borne_out_as(self, rank: Kind) -> bool:
        """Both ends have plainly read so several times, if only once as one clean card."""
        plain = [each.rank for each in self.readings if each.has_plain_ends()]
        return not self.any_shape and set(plain) == {rank} and len(plain) >= STEADY_READINGS - 1

    @property
    def steady_rank(self) -> Kind | None:
        """What both ends have read as, time after time, with no hand near.

        A card that lies almost squarely on a pile can be this plain, and yet not pass for one clean card.
        A clean one with an odd picture can fall a little short of plain.
        """
        if self.any_shape:
            return None
        plain = [
            each.rank
            for each in self.readings[-STEADY_READINGS:]
            if each.has_plain_ends(FAIR_RANK_CHANCE if each.in_clear_view else LEAST_RANK_CHANCE)
        ]
        ranks = {*plain, *(each.rank for each in self.readings if each.sure and each.in_clear_view)}
        return plain[0] if len(plain) == STEADY_READINGS and len(ranks) == 1 else None

    @property
    def likeliest_rank(self) -> Kind | None:
        """What it has most often read as, however doubtfully."""
        ranks = Counter(each.rank for each in self.readings).most_common(1)
        return ranks[0][0] if ranks else None

    @property
    def hinted_rank(self) -> Kind | None:
        """What it has most often read as, if it was ever plainly that."""
        likeliest = self.likeliest_rank
        plain = {each.rank for each in self.readings if each.rank_chance >= LEAST_RANK_CHANCE}
        return likeliest if likeliest in plain and not self.any_shape else None

    @property
    def unproven_rank(self) -> Kind | None:
        """What it has been as a clean card, time after time, though perhaps never surely enough to name."""
        rank = self.hinted_rank
        clean = sum(each.in_clear_view for each in self.readings if each.rank is rank)
        return rank if clean >= STEADY_READINGS - 1 else None

    @property
    def often_hinted_rank(self) -> Kind | None:
        """What it has been time after time, nearly surely or as a clean card, though hands lay on it."""
        rank = None if self.any_shape else self.likeliest_rank
        as_it = [each for each in self.readings if each.rank is rank]
        nearly_sure = sum(each.rank_chance >= NEARLY_SURE for each in as_it if self.hinted_rank)
        clean = sum(each.clean_chance >= LEAST_CLEAN_CHANCE for each in as_it)
        return rank if nearly_sure >= STEADY_READINGS - 1 or clean >= STEADY_READINGS else None

    @property
    def suit_chances(self) -> Floats:
        """Fingers can turn a spade into a club, so readings without them count for all."""
        readings = self.sure_readings or self.readings[-STEADY_READINGS:]
        readings = [each for each in readings if each.in_clear_view] or readings
        return as_floats(np.mean([reading.suit_chances for reading in readings], axis=0))
