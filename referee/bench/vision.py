"""Follows eight piles through simulated flips, for accuracy and for cost."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from statistics import mean

import cv2

from referee.bench import Figures, percentile
from referee.core.cards import COUNT, Rank
from referee.core.inputs import MIDDLE, Cleared, Flip
from referee.core.units import FRAME_NS, NS_PER_S, in_ms, ms
from referee.core.words import SEAT_COLOURS
from referee.runtime.eyes import Eyes
from referee.sim.brushes import PACKS
from referee.sim.film import Film
from referee.sim.motions import RealCard
from referee.sim.tabletop import Tabletop
from referee.vision.framing import Image
from referee.vision.layout import Frame
from referee.vision.pile import Report
from referee.vision.recogniser import Recogniser
from referee.vision.table_model import Piles

FULL_SIZE_PX = (2304, 1296)
FLIPS_A_TABLE = 250
PACK = (*(RealCard(rank, suit) for rank in COUNT for suit in range(4)), RealCard(Rank.JOKER, 0))
"""The tracker is told that it has no twins, so no card may be in two places at once."""
TALLEST_PILE, FULLEST_TABLE, SHOWS_AS_IT_GOES = 30, 44, 4
DROPPED_FRAMES = 0.01
MATCHED_WITHIN_NS = ms(290)


@dataclass
class Played:
    seat: str
    pile: str
    rank: Rank
    turned_ns: int
    rest_ns: int
    covered: bool
    """Hidden by a hand until the next card came, so the right report is an unknown card."""
    reveal_ns: int = 0
    reports: list[tuple[Flip, int]] = field(default_factory=list)


class MessyGame:
    """Flips with no rules, and between them everything that is not a flip."""

    def __init__(
        self, seed: int, size_px: tuple[int, int], *, own_piles: bool, slowest_s: float
    ) -> None:
        self._rng = rng = Random(seed)
        self.tabletop = Tabletop(Film(size_px, PACKS[seed % len(PACKS)], rng), SEAT_COLOURS, rng)
        self.piles = (*SEAT_COLOURS, MIDDLE) if own_piles else (MIDDLE,)
        self._slowest_s = slowest_s
        self._lying: dict[str, list[RealCard]] = {pile: [] for pile in self.piles}
        self._last_swept: list[RealCard] = []
        self.played: list[Played] = []
        self.pick_ups, self._next_ns = 0, NS_PER_S

    def _play_one(self) -> None:
        rng, at_ns = self._rng, self._next_ns
        seat = SEAT_COLOURS[len(self.played) % len(SEAT_COLOURS)]
        pile = seat if seat in self.piles else MIDDLE
        lying = self._lying[pile]
        on_the_table = [card for cards in self._lying.values() for card in cards]
        spare = [card for card in PACK if card not in (*on_the_table, *self._last_swept)]
        same_rank = [card for card in spare if lying and card.rank is lying[-1].rank]
        squarely = bool(same_rank) and rng.random() < 0.08
        card = rng.choice(same_rank if squarely else spare)
        gap_ns = ms(rng.uniform(600, 1000 * self._slowest_s))
        full = len(lying) == TALLEST_PILE - 1 or len(on_the_table) >= FULLEST_TABLE
        covered = pile == MIDDLE and gap_ns < ms(800) and not full and rng.random() < 0.05
        rest_ns = self.tabletop.flip(
            card,
            seat,
            pile,
            at_ns,
            squarely=squarely,
            covered_until_ns=covered * (at_ns + gap_ns - ms(60)),
        )
        lying.append(card)
        self.played.append(Played(seat, pile, card.rank, at_ns, rest_ns, covered))
        if full or (not covered and rng.random() < 0.02):
            self.tabletop.sweep(pile, seat, at_ns + ms(900))
            self._last_swept = lying[-SHOWS_AS_IT_GOES:]
            lying.clear()
            self.pick_ups += 1
            gap_ns = max(gap_ns, ms(2100) * (pile == MIDDLE))
        elif not covered and rng.random() < 0.03:
            lingers_ns = ms(rng.uniform(300, 2000))
            self.tabletop.wave_over(
                pile, seat, at_ns + ms(600), rest_ns=lingers_ns, past_mm=rng.uniform(0, 100)
            )
            gap_ns = max(gap_ns, ms(1200) + lingers_ns)
        elif gap_ns > ms(1500) and rng.random() < 0.4:
            rng.choice((self.tabletop.nudge, self.tabletop.square_up, self.tabletop.wave_over))(
                pile, seat, at_ns + ms(750)
            )
        elif pile == MIDDLE and not covered and gap_ns > ms(1300) and rng.random() < 0.4:
            for slapper in rng.sample(SEAT_COLOURS, 3):
                self.tabletop.slap(slapper, at_ns + ms(rng.uniform(400, 600)))
        if pile == MIDDLE and rng.random() < 0.4:
            self.tabletop.hover(rng.choice(SEAT_COLOURS), at_ns - ms(150), gap_ns)
        if rng.random() < 0.05:
            self.tabletop.thump(at_ns + rng.randrange(gap_ns))
        if len(self.played) % FLIPS_A_TABLE == FLIPS_A_TABLE // 2:
            self.tabletop.film.shift_mm = complex(rng.uniform(-18, 18), rng.uniform(-10, 10))
        self._next_ns += gap_ns

    def frames(self, flips: int) -> Iterator[Frame]:
        at_ns = 0
        while len(self.played) < flips or at_ns < self._next_ns + NS_PER_S:
            at_ns += FRAME_NS
            if len(self.played) < flips and at_ns > self._next_ns - ms(200):
                self._play_one()
            if self._rng.random() >= DROPPED_FRAMES:
                for played in self.played[-2:]:
                    played.reveal_ns = played.reveal_ns or at_ns * (at_ns > played.turned_ns)
                yield Frame(at_ns, self.tabletop.frame(at_ns))

    def claim(self, flip: Flip, now_ns: int) -> bool:
        """Match a report to the flip that it is nearest to. False if there was none."""
        near = [
            p
            for p in self.played[-12:]
            if p.pile == flip.pile
            and abs(p.turned_ns - flip.at_ns) < MATCHED_WITHIN_NS + flip.blur_ns
        ]
        if near:
            min(near, key=lambda played: abs(played.turned_ns - flip.at_ns)).reports.append(
                (flip, now_ns)
            )
        return bool(near)


def _baseline(pixels: Image) -> None:
    blurred = cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), (5, 5), 0)
    cv2.findContours(
        cv2.threshold(blurred, 150, 255, cv2.THRESH_BINARY)[1],
        cv2.RETR_EXTERNAL,
        cv2.CHAIN_APPROX_SIMPLE,
    )


def _watched(game: MessyGame, recogniser: Recogniser) -> Eyes:
    eyes = Eyes(recogniser, None)
    eyes.watch(Piles(game.piles, seats=SEAT_COLOURS))
    return eyes


def cost(flips: int = 60) -> Figures:
    """Eight piles at full size with a flip every 0.6 s, in thread CPU time."""
    game = MessyGame(0, FULL_SIZE_PX, own_piles=True, slowest_s=0.6)
    eyes, ours_ms, baseline_ms = _watched(game, Recogniser()), [], []
    for frame in game.frames(flips):
        frame = Frame(frame.at_ns, frame.pixels.copy())  # noqa: PLW2901
        times_ns = [time.thread_time_ns()]
        eyes.see(frame)
        times_ns.append(time.thread_time_ns())
        _baseline(frame.pixels)
        if NS_PER_S < frame.at_ns < NS_PER_S + flips * ms(600):
            ours_ms.append(in_ms(times_ns[1] - times_ns[0]))
            baseline_ms.append(in_ms(time.thread_time_ns() - times_ns[1]))
    return {
        "ratio": round(sum(ours_ms) / sum(baseline_ms), 3),
        "frame_ms": round(mean(ours_ms), 2),
        "frame_p99_ms": percentile(ours_ms, 0.99),
        "baseline_ms": round(mean(baseline_ms), 2),
    }


def accuracy(flips: int, size_px: tuple[int, int] = FULL_SIZE_PX, seed: int = 0) -> Figures:
    """Half of the flips go to eight piles and half to one, on a new table and pack every 250."""
    recogniser, tally = Recogniser(), Counter[str]()
    reveal_frames: list[float] = []
    read_after_ms: list[float] = []
    tables = max(2, flips // FLIPS_A_TABLE)
    for table in range(tables):
        game = MessyGame(seed + table // 2, size_px, own_piles=table % 2 == 0, slowest_s=2)
        eyes = _watched(game, recogniser)
        for frame in game.frames(flips // tables):
            started_ns = time.thread_time_ns()
            for event in eyes.see(frame):
                if isinstance(event, Report) and isinstance(event.seen, Flip):
                    tally["invented"] += not game.claim(
                        event.seen, frame.at_ns + time.thread_time_ns() - started_ns
                    )
                tally["pick_ups_seen"] += isinstance(event, Report) and isinstance(
                    event.seen, Cleared
                )
        tally["pick_ups"] += game.pick_ups
        for played in game.played:
            tally["twice"] += len(played.reports) > 1
            tally["covered"] += played.covered
            if not played.reports:
                tally["missed"] += 1
                continue
            flip, reported_ns = played.reports[0]
            if played.pile == MIDDLE:
                tally[
                    {played.seat: "arm_right", None: "arm_unsure"}.get(flip.arm, "arm_wrong")
                ] += 1
            if flip.rank is None:
                tally["covered_unknown" if played.covered else "unknown"] += 1
            else:
                tally["right" if flip.rank is played.rank else "wrong"] += 1
                read_after_ms.append(in_ms(reported_ns - played.rest_ns))
            reveal_frames.append(abs(flip.at_ns - played.reveal_ns) / FRAME_NS)
    total = tables * (flips // tables)
    return {
        "flips": total,
        "read_right": round(tally["right"] / (total - tally["covered_unknown"]), 4),
        **{
            name: tally[name]
            for name in (
                "wrong",
                "unknown",
                "missed",
                "twice",
                "invented",
                "covered",
                "covered_unknown",
                "pick_ups",
                "pick_ups_seen",
                "arm_right",
                "arm_unsure",
                "arm_wrong",
            )
        },
        "reveal_within_2_frames": round(mean(off <= 2.01 for off in reveal_frames), 4),
        "reveal_within_100_ms": round(mean(off <= 3.01 for off in reveal_frames), 4),
        "rest_to_reading_p95_ms": percentile(read_after_ms, 0.95),
    }
