"""The settings of one game. Each timing's default is the rule book's; see ``docs/settings.md``."""

from dataclasses import dataclass
from enum import StrEnum

from referee.core.cards import Pack, Rank


class Ending(StrEnum):
    FIRST_OUT = "first-out"
    ONE_MORE_SNAP = "one-more-snap"
    PLAY_TO_END = "play-to-end"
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
    strict_calls: bool = False
    flinches: bool = True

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
