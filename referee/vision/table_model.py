"""What each new face on the table turns out to be, and what is reported of it.

A face that has been read is one of the known cards, moved or uncovered, or else it is a flip. One
that could not be read is weighed in ``unread``.

Thresholds that give no other source were set by tracing simulated and photographic films, and are
untried at a real table.
"""

from collections import Counter
from dataclasses import dataclass, field

from referee.core.cards import Kind
from referee.core.inputs import MIDDLE, Flip, Seen, Showing
from referee.core.units import ms
from referee.vision.arms import Seating
from referee.vision.course import FLIGHT_PX, LANDED_BY_NS, LOST_AFTER_NS
from referee.vision.flights import (
    BACK_SHOWS_NS,
    SOONEST_NEXT_CARD_NS,
    goes_on_as,
    is_one_flight,
    with_flights_joined,
)
from referee.vision.known_cards import KnownCards
from referee.vision.lying import LyingCard
from referee.vision.naming import ONE_LOOK_ENOUGH
from referee.vision.overhead import CARD_PX
from referee.vision.packs import Pack
from referee.vision.pile import Pile, Report
from referee.vision.prints import NO_PRINT, Print
from referee.vision.recogniser import CLEAR_VIEW, Reading
from referee.vision.scene import Scene
from referee.vision.trail import Trail
from referee.vision.unread import UnreadFace

ENOUGH_LOOKS = 3
"""So many fair readings make a sure one."""
FAIR_TRIES = 4
"""Readings. One face is read in a frame, and at the start every pile may have several."""
SLIDES_ON_NS, STOPPED_PX = ms(140), 1
"""How long a card may go on, if it was moving by more than the second in a frame when it was read."""
TELLING_FLIGHT_PX = 0.5 * CARD_PX
"""A shorter flight can point to a neighbour, so the arm must say more."""
OWN_ARM, WHOLE_HAND = (10, 0.7), (20, 0.9)
"""A seat's cells over a flight's first frames, and its share of all. A hand gives about 35, and a scrap
of one may point anywhere."""


@dataclass(frozen=True)
class Piles:
    """What to watch in one game."""

    names: tuple[str, ...]
    unreadable_ns: int = ms(1000)
    twins: bool = False
    """The pack has more than one of a card."""
    seats: tuple[str, ...] = ()
    slaps: bool = False
    """Bare hands are followed too."""
    pack: Pack = field(default_factory=Pack)
    just_dealt: bool = False
    """No card has been played, so all that lie on the table are face down."""

    @property
    def own(self) -> bool:
        return len(self.names) > 1


class TableModel(KnownCards):
    def __init__(self, scene: Scene, watched: Piles) -> None:
        super().__init__(scene, watched.names, twins=watched.twins)
        self._watched = watched
        self.seating = None if watched.own else Seating.of(scene.overhead.places, watched.seats)

    def forget_the_scraps_of(self, pile: Pile, now_ns: int) -> None:
        """It has been picked up. Faces that went with it can look like a card coming."""
        ranks = {card.rank for card in pile.picked_up}

        def went_with_it(trail: Trail) -> bool:
            sure = trail.sure_readings
            its_own = not sure or (sure[0].rank in ranks and (trail.from_a_card or not trail.flew))
            return its_own and self.pile_of(trail) is pile

        for trail in list(filter(went_with_it, self.trails)):
            if trail.last.at_ns < now_ns:
                self.trails.remove(trail)
            elif trail.sure_readings:  # Something still shows there, and must be read afresh.
                trail.forget_its_readings()

    def explain(self, now_ns: int) -> list[Report]:
        """Settle every trail that can be settled, oldest first."""
        reports = []
        if self._twins:
            self.trails = with_flights_joined(self.trails)
        for trail in list(self.trails):
            if trail in self.trails:
                reports += self._explain(trail, now_ns)
        return reports

    def _explain(self, trail: Trail, now_ns: int) -> list[Report]:
        lost = now_ns - trail.last.at_ns > LOST_AFTER_NS
        revealed = trail.plain_glimpses and not trail.is_no_card
        since_ns = trail.reveal_ns if revealed else trail.first.at_ns
        in_the_queue = trail.there_at_the_start and not lost and len(trail.readings) < FAIR_TRIES
        sure, pile = trail.sure_readings, self.pile_of(trail)
        # The hands may be lifting at the last moment, and one more frame will then bear this reading out.
        just_named = trail.read_ns == now_ns and len(sure) == 1 and sure[0] is trail.readings[-1]
        overdue = self._has_had_its_time(trail, now_ns - since_ns) and not (
            in_the_queue or just_named
        )
        known = self._known_as(trail, sure[-1].rank, now_ns) if sure else None
        if (
            sure
            and not (lost or overdue)
            and self._awaits_a_clear_view(trail, sure[-1].rank, now_ns)
        ):
            return []
        if known and (lost or self._is_settled_as(known, trail, pile)):
            return self._found_again(known, trail, pile, now_ns)
        if pile and sure and not known and self._is_read(trail, pile, last_chance=lost or overdue):
            return self._arrive(
                trail, pile, max(sure, key=lambda reading: reading.confidence), now_ns
            )
        if pile and not sure and trail.at_rest and self.is_new_as(trail, trail.steady_rank, now_ns):
            return self._arrive(trail, pile, trail.readings[-1], now_ns)
        if lost and self._scene.has_gone(trail.last.pose):
            self.trails.remove(trail)
        elif (overdue and not self._goes_on(trail)) or (
            lost and not (trail.plain_glimpses or trail.moved)
        ):
            return self._give_up_on(trail, now_ns)
        return []

    def _goes_on(self, trail: Trail) -> bool:
        """As a later trail, which will explain it."""
        pile = self.pile_of(trail)
        return any(
            goes_on_as(trail, later) and self.pile_of(later) is pile for later in self.trails
        )

    def _has_had_its_time(self, trail: Trail, for_ns: int) -> bool:
        """A heap of bare hands will not lift until it hears a verdict, which waits for this face."""
        if for_ns <= LANDED_BY_NS:
            return False
        under_a_heap = self._watched.slaps and self._scene.has_a_heap_on(trail.last.pose)
        # Slaps lift off a card that flew in at about the last moment. Nobody should wait so for a scrap.
        spare_ns = 0 if trail.flew else LOST_AFTER_NS
        return under_a_heap or for_ns > self._watched.unreadable_ns - spare_ns

    @staticmethod
    def _is_settled_as(card: LyingCard, trail: Trail, pile: Pile | None) -> bool:
        """A face that may be a new card of the same rank must be at rest, and its suit well read."""
        sure = trail.sure_readings
        in_the_clear = any(each.in_clear_view for each in sure)
        if trail.flew and card.reads_as_another_suit(trail) and not in_the_clear:
            return False
        # A half-covered card never reads well, and the next card must not inherit its trail.
        if (
            pile
            and pile.has_buried(card.rank, trail.pose, trail.last.at_ns)
            and len(sure) > 1
            and not trail.flew
        ):
            return True
        if not (trail.flew or trail.looks_new):
            return trail.at_rest or bool(pile and card in pile.cards)
        return trail.at_rest and (sum(each.sure for each in sure) > 1 or len(sure) > ENOUGH_LOOKS)

    def _is_read(self, trail: Trail, pile: Pile, *, last_chance: bool) -> bool:
        """A card that was seen to come needs two frames to agree. One that was not needs more."""
        sure = trail.sure_readings
        seen_in_part = all(each.in_part for each in sure)
        if (seen_in_part or not trail.at_rest) and not last_chance:
            return False
        agreed = (len(sure) > 1 and any(each.sure for each in sure)) or len(sure) >= ENOUGH_LOOKS
        if any(each.sure for each in sure) and trail.is_borne_out_as(sure[0].rank):
            return True
        if self.came_in(trail):
            one_will_do = last_chance and max(each.confidence for each in sure) > ONE_LOOK_ENOUGH
            return agreed or one_will_do
        covers_the_top = trail.looks_new and not (pile.top and pile.top.in_view)
        if covers_the_top and trail.steady_rank is sure[0].rank:
            return True
        if self.may_be_a_misread_top(trail):
            # A jack with one great pip can read as an ace, even in clear view.
            beneath = pile.top and pile.top.rank
            as_the_top = any(each.rank is beneath and each.maybe_a_card for each in trail.readings)
            if as_the_top and not trail.plain_glimpses:
                return False
            return (
                sum(each.sure and each.ends_agree and each.hidden < CLEAR_VIEW for each in sure) > 1
            )
        return sum(each.sure for each in sure) > 1 or (
            agreed and trail.looks_new and (trail.moved or len(sure) > ENOUGH_LOOKS)
        )

    def _found_again(
        self, card: LyingCard, trail: Trail, pile: Pile | None, now_ns: int
    ) -> list[Report]:
        self.trails.remove(trail)
        home = next(each for each in self.piles.values() if card in (*each.cards, *each.picked_up))
        was_near, in_doubt = card.pose.is_near(trail.pose), self._may_be_its_twin(card, trail)
        card.found_on(trail, self._scene, now_ns)
        if card.in_view:
            self.trails = [
                each for each in self.trails if not each.was_a_scrap_of(card.pose, now_ns)
            ]
        if in_doubt and pile is home and card in pile.cards and not self.is_the_pool(pile):
            return pile.doubt_a_twin(now_ns)
        if pile and card in pile.cards:
            return (
                self._pools_top_after_all(card, pile, now_ns) if trail.at_rest or was_near else []
            )
        if pile is None or not trail.at_rest:
            return []
        if card in pile.picked_up and was_near and not pile.cards:  # It only seemed to have gone.
            *pile.cards, top = pile.picked_up
            return pile.add(top, Showing(now_ns, pile.name, top.rank), now_ns)
        if not (self.is_the_pool(pile) and home is not pile):
            return []
        came_from = home.cards if card in home.cards else home.picked_up
        was_on_top = card is came_from[-1]
        if was_on_top or not pile.cards:
            return pile.add(card, Showing(now_ns, MIDDLE, card.rank), now_ns)
        pile.cards.insert(0, card)
        return []

    def _pools_top_after_all(self, card: LyingCard, pile: Pile, now_ns: int) -> list[Report]:
        """Piles come to the pool in a jumble, so a scrap of one, or a lower card, can pass for the top."""
        top = pile.cards[-1]
        in_its_place = card.in_view and top.pose.distance_px(card.pose) < CARD_PX / 2
        if not (self.is_the_pool(pile) and top.is_a_mystery(now_ns) and in_its_place):
            return []
        scrap = top if top.rank is None else None
        pile.cards = [each for each in pile.cards if each not in (card, scrap)]
        return pile.add(card, Showing(now_ns, MIDDLE, card.rank), now_ns)

    def _hints_in(self, trail: Trail) -> tuple[Reading, ...]:
        """The reader may have had the last card in its frame, and its doubts say nothing of a picture."""
        top = self.top_under(trail)
        beneath = top and top.rank
        fair = tuple(each for each in trail.readings if each.maybe_a_card)
        return () if trail.any_shape or any(each.rank is beneath for each in fair) else fair

    def _lay(self, trail: Trail, reading: Reading | None, reveal_ns: int, now_ns: int) -> LyingCard:
        in_view = trail.last.at_ns == now_ns
        doubtful = next((each for each in reversed(trail.readings) if each.maybe_a_card), None)
        shown = reading or doubtful
        return LyingCard(
            rank=reading.rank if reading else None,
            suit_chances=trail.suit_chances if reading else None,
            crop=shown.crop if shown else None,
            played_ns=reveal_ns,
            pose=trail.pose,
            print=Print.at(self._scene, trail.pose) if in_view else NO_PRINT,
            seen_ns=trail.last.at_ns,
            in_view=in_view,
            guess=next(
                (each.rank for each in trail.sure_readings if each.ends_agree and not each.in_part),
                trail.unproven_rank,
            ),
            read_clear=any(each.in_clear_view for each in trail.sure_readings),
            hints=() if reading else self._hints_in(trail),
            let_go_ns=reveal_ns if reading and reading.hidden < CLEAR_VIEW else None,
            sliding_until_ns=now_ns + SLIDES_ON_NS
            if in_view and trail.speed_px > STOPPED_PX
            else 0,
        )

    def _arrive(
        self, trail: Trail, pile: Pile, reading: Reading | None, now_ns: int
    ) -> list[Report]:
        self.trails.remove(trail)
        reports, flight = [], trail
        earlier = [
            each
            for each in self.trails
            if each.first.at_ns <= trail.first.at_ns and self.pile_of(each) is pile
        ]
        earlier.sort(key=lambda each: each.first.at_ns)
        for other in reversed(earlier):
            if is_one_flight(other, flight) or is_one_flight(other, trail):
                self.trails.remove(other)
                in_place = other.looks_new and other.last.pose.distance_px(trail.pose) < FLIGHT_PX
                if other.plain_glimpses and (
                    other.flew or (in_place and not (flight.flew or flight.plainly_moved))
                ):
                    flight = flight.after(other)
        for other in (each for each in earlier if each in self.trails):
            just_before = trail.first.at_ns - other.first.at_ns < BACK_SHOWS_NS
            if just_before and not any(each.maybe_a_card for each in other.readings):
                self.trails.remove(other)
            else:
                reports += self._give_up_on(other, now_ns)
        if reading:
            self._doubt_what_it_passed_for(trail, reading.rank)
        card, top = self._lay(trail, reading, flight.reveal_ns, now_ns), pile.top
        # It has lain there unnoticed, under a hand or through a spell of blindness.
        unnoticed = top and top.rank and top.in_view and not flight.made_itself_noticed
        if pile.read_a_buried_card(
            card, seen_to_come=flight.flew, changed_nothing=trail.left_its_spot_as_it_was
        ):
            return reports
        if not flight.flew and (unnoticed or pile.lost_a_face_before_the_top(trail.pose)):
            pile.cards.insert(0, card)
            pile.lost_face = None
            return reports
        if top and self._is_a_better_look_at(top, card, flight):
            if card.rank is None:
                return reports
            card.played_ns, pile.cards = top.played_ns, pile.cards[:-1]
            # Its name is withdrawn first, or the new one could pass for the card beneath, after a take-back.
            if top.rank not in (None, card.rank):
                reports.append(Report(Showing(now_ns, pile.name, None)))
            seen: Seen = Showing(now_ns, pile.name, card.rank)
        elif trail.there_at_the_start:  # Of several that lie apart, nobody can say which came last.
            seen = Showing(now_ns, pile.name, None if top else card.rank)
        elif self.is_the_pool(pile):  # Nobody plays onto the pool.
            seen = Showing(now_ns, MIDDLE, card.rank)
        else:
            seat, card.laid_by = pile.name if self._watched.own else None, self._laid_by(flight)
            seen = Flip(
                card.played_ns,
                pile.name,
                card.rank,
                seat,
                flight.blur_ns,
                card.laid_by,
                pile.may_lack_a_card_before(card.played_ns)
                and (flight.flew or not pile.lost_only(card)),
                self._watched.pack.album.like(card.rank),
                self.is_of_another_suit(trail, card.rank),
            )
        alone = not (reports or any(self.pile_of(each) is pile for each in self.trails))
        just_read = alone and card.rank and card.in_view and isinstance(seen, Flip)
        return reports + pile.add(card, seen, trail.plainly_shown_ns if just_read else now_ns)

    def _doubt_what_it_passed_for(self, trail: Trail, kind: Kind) -> None:
        """Two pictures that differ only where a hand was may be one, which was learnt with a flaw."""
        passed_for = Counter(each.rank for each in trail.readings if each.in_part)
        for other, times in passed_for.items():
            if other is not kind and times >= ENOUGH_LOOKS:
                self._watched.pack.album.doubt(kind, other)

    def _only_jumped_to(self, unread: LyingCard, flight: Trail) -> bool:
        """A scrap's trail can take over an unread card, and so seem to have brought it."""
        meanwhile = flight.first.at_ns < unread.played_ns + self._watched.unreadable_ns
        came = flight.plainly_moved or flight.turned_over
        unchanged = flight.left_its_spot_as_it_was
        return unread.pose.is_near(flight.pose, slack=1.5) and (
            unchanged or (meanwhile and not came)
        )

    def _is_a_better_look_at(self, top: LyingCard, card: LyingCard, flight: Trail) -> bool:
        """The top card had not been read, or its picture had been framed badly and taken for another."""
        if top.rank is None:
            return self._is_the_unread(top, card, flight)
        if flight.left_no_mark and not flight.flew and top.pose.is_near(card.pose):
            return True
        may_have_slid_on = card.rank is top.rank and not flight.plainly_moved
        soonest_ns = BACK_SHOWS_NS if may_have_slid_on else SOONEST_NEXT_CARD_NS
        if card.played_ns - top.played_ns >= soonest_ns or flight.there_at_the_start:
            return False
        reframed = flight.any_shape and not flight.flew and top.pose.is_near(card.pose, slack=2)
        its_like = card.rank is top.rank and not top.reads_as_another_suit(flight)
        return reframed or card.rank is None or its_like

    def _is_the_unread(self, top: LyingCard, card: LyingCard, flight: Trail) -> bool:
        # What was taken for an unread picture may have been this one's back.
        soonest_ns = BACK_SHOWS_NS if flight.any_shape else SOONEST_NEXT_CARD_NS
        if card.played_ns - top.played_ns < soonest_ns and flight.moved:
            return True
        if flight.flew and not self._only_jumped_to(top, flight):
            return False
        # A flight that begins over an old card is not believed, but this one ended elsewhere.
        went_past = flight.plainly_moved and top.pose.distance_px(card.pose) > CARD_PX / 2
        return top.may_turn_out_to_be(card) and not (went_past and flight.any_shape)

    def _laid_by(self, flight: Trail) -> str | None:
        """The seat that a card flew in from, if that seat's arm was plainly the one at it."""
        # A trail that began on an old card points back to that card, and not to a seat.
        if self.seating is None or flight.from_a_card or not flight.moved:
            return None
        seat = self.seating.seat_along(flight.pose.centre, flight.way_in)
        cells, share = OWN_ARM if abs(flight.way_in) >= TELLING_FLIGHT_PX else WHOLE_HAND
        least_cells = max(cells, share * flight.holders.total())
        return seat if seat and flight.holders[seat] > least_cells else None

    def _give_up_on(self, trail: Trail, now_ns: int) -> list[Report]:
        """It will not be read any better, so the rest of the evidence must say what it was."""
        pile, sure = self.pile_of(trail), trail.sure_readings
        if sure and (known := self._known_as(trail, sure[-1].rank, now_ns)):
            return self._found_again(known, trail, pile, now_ns)
        face = UnreadFace(trail, pile, self, now_ns) if pile else None
        if face and face.was_a_new_card:
            return self._arrive(trail, face.pile, trail.reading_at_the_last, now_ns)
        self.trails.remove(trail)
        if face and face.may_have_been_a_card:
            return face.pile.lose_a_face(trail.first._replace(pose=trail.last.pose), trail, now_ns)
        return []
