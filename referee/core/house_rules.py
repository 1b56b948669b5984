"""The settings of one game. Each timing's default is the rule book's; see ``docs/settings.md``."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from referee.core.cards import Pack, Rank

LITTLE_GRACE_MS = 700
UNCOUNTED_CARDS = 120
SLOWER_BY = 2
PACED = (
    *("lead_ms", "grace_ms", "first_wins_ms", "last_hand_ms", "longest_race_ms", "late_slap_ms"),
    *("false_calls_ms", "word_wait_ms", "after_verdict_ms", "last_card_ms", "slap_off_ms"),
    *("cardless_call_ms", "implied_call_ms", "stuck_ms"),
)
"""Every timing that waits for a person."""


class Ending(StrEnum):
    FIRST_OUT = "first-out"
    ONE_MORE_SNAP = "one-more-snap"
    PLAY_TO_END = "play-to-end"
    LAST_LEFT = "last-left"
    CLOCK = "clock"


class ClaimBy(StrEnum):
    BUTTON = "button"
    BUTTON_AND_VOICE = "button-and-voice"
    VOICE = "voice"
    HANDS = "hands"


BY_BUTTON_OR_VOICE = (ClaimBy.BUTTON, ClaimBy.BUTTON_AND_VOICE, ClaimBy.VOICE)


class Restart(StrEnum):
    COLLECTOR = "collector"
    NEXT = "next"


@dataclass(frozen=True)
class HouseRules:
    """None means that the game's own default holds."""

    ending: Ending | None = None
    claim: ClaimBy | None = None
    clock_s: float | None = None
    points: int | None = None
    """With no camera, the game ends when a seat has so many. 0 is never."""
    camera: bool = True
    little: tuple[str, ...] = ()
    """The seats of young children."""
    slow: bool = False
    """Setting it also sets each timing, so it comes before them."""
    strict_calls: bool = False
    flinches: bool = True

    pack_name: str = ""
    """A taught pack, or ``PICTURES``. Empty for French suits."""
    cards: int | None = None
    """How many that pack has, if anyone knows."""
    packs: int = 1
    without: tuple[Rank, ...] = ()
    jokers: int = 0

    always: tuple[Rank, ...] = ()
    pairs: bool = True
    restart: Restart = Restart.COLLECTOR
    sandwich: bool = False
    top_bottom: bool = False
    tens: bool = False
    run: bool = False
    marriage: bool = False
    reverse: tuple[Rank, ...] = ()
    silent: bool = False
    strict: bool = False

    handicap_ms: tuple[tuple[str, float], ...] = ()
    animal: tuple[tuple[str, str], ...] = ()

    lead_ms: float = 150
    grace_ms: float = 500
    tie_ms: float | None = None
    voice_tie_ms: float = 50
    first_wins_ms: float = 400
    last_hand_ms: float = 1000
    longest_race_ms: float = 3000
    late_slap_ms: float = 2000
    false_calls_ms: float = 500
    word_wait_ms: float = 1000
    after_verdict_ms: float = 1000
    last_card_ms: float = 3000
    slap_off_ms: float = 3000
    cue_soonest_ms: float = 1000
    cue_latest_ms: float = 3000
    cardless_call_ms: float = 2000
    implied_call_ms: float = 600
    unreadable_ms: float = 1000
    stuck_ms: float = 5000
    clock_offer_ms: float = 600_000

    @property
    def pack(self) -> Pack:
        return Pack(self.packs, self.without, self.jokers)

    @property
    def size_is_known(self) -> bool:
        return not self.pack_name or self.cards is not None

    @property
    def has_twins(self) -> bool:
        """Whether two cards may look just the same."""
        return self.packs > 1 or bool(self.pack_name)

    @property
    def card_count(self) -> int:
        """An unknown pack is taken to be a large one, so that nobody is put out too soon."""
        return (self.cards or UNCOUNTED_CARDS) if self.pack_name else len(self.pack.cards)

    def grace_ms_of(self, seat: str) -> float:
        """Whoever is slower to a match has that much longer after it is covered."""
        return (
            self.grace_ms
            + dict(self.handicap_ms).get(seat, 0)
            + LITTLE_GRACE_MS * (seat in self.little)
        )

    @property
    def longest_grace_ms(self) -> float:
        return max(map(self.grace_ms_of, ("", *self.little, *dict(self.handicap_ms))))

    def at_pace(self, *, slow: bool) -> "HouseRules":
        times: dict[str, Any] = {
            name: getattr(HouseRules, name) * SLOWER_BY**slow for name in PACED
        }
        return replace(self, slow=slow, **times)
