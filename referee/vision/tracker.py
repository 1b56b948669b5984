"""Follows a game's piles from frame to frame.

For each frame: the scene is brought up to date where it changed; the cards that are known are
checked off; each face that is left over joins a trail; the most pressing trail is read; the table's
model explains what it can; and each pile says whether the camera can vouch for it.

Thresholds that give no other source were set by tracing simulated and photographic films, and are
untried at a real table.
"""

from dataclasses import replace

from referee.core.inputs import Cleared, Flip
from referee.core.units import FRAME_NS, ms
from referee.vision.course import TURNING_NS
from referee.vision.glimpse import PLAIN_HEAT, UNMISTAKABLE_HEAT, Glimpse
from referee.vision.layout import Frame, Layout
from referee.vision.lying import LyingCard
from referee.vision.overhead import CARD_PX, Box, Overhead
from referee.vision.pile import Report
from referee.vision.ration import Ration
from referee.vision.recogniser import Recogniser
from referee.vision.scene import CONTEXT_PX, Scene
from referee.vision.table_model import Piles, TableModel
from referee.vision.trail import Trail
from referee.vision.trail_reader import TrailReader

LONGEST_GAP_NS = ms(400)
"""Between frames. In a longer one, a card could come and be covered."""
MYSTERY_TOP_EVERY_NS = ms(2000)
"""One that lies on the pool puts every race in doubt, and nothing there changes to prompt a look."""
CHECKED_CARDS = 2
"""The top one, and the one that would show if it were taken back."""
LEAST_NEW = 0.12
"""A faint glimpse with less that is new is made of old cards' parts."""
UNSEEN_NS = TURNING_NS - FRAME_NS
"""How long before the last look a face can have shown, and yet not have been found in it."""


class Tracker:
    def __init__(self, recogniser: Recogniser, layout: Layout, piles: Piles) -> None:
        self._recogniser, self.overhead = recogniser, Overhead(layout, piles.names)
        self.scene = Scene(self.overhead, recogniser, pictures=piles.pack.any_shape)
        self.model = TableModel(self.scene, piles)
        self._pack, self._ration = piles.pack, Ration(one_pile=not piles.own)
        self._reader = TrailReader(recogniser, piles.pack, self.scene, self.model, self._ration)
        self._just_dealt = piles.just_dealt
        self._last_ns: int | None = None
        self._looked_ns: int | None = None
        self._watched_ns: int | None = None
        """When a new face would last have been noticed. A glance can be a frame behind a look."""
        self._mysteries_due_ns, self.reported_ns = 0, -1
        self._tops_wanted = False
        self.worth_replaying = True
        """The last frame. It is not if nothing changed, or if it was skipped as a hand left its card."""

    @property
    def skipped_the_last_frame(self) -> bool:
        return self._looked_ns != self._last_ns

    def report_tops(self) -> None:
        """For checking the ledger. They come once all that lay there at the start has been read."""
        self._tops_wanted = True

    def _tops_if_wanted(self, now_ns: int) -> list[Report]:
        if not self._tops_wanted or any(trail.there_at_the_start for trail in self.model.trails):
            return []
        self._tops_wanted = False
        return [Report(seen) for pile in self.model.piles.values() for seen in pile.on_show(now_ns)]

    def see(self, frame: Frame) -> list[Report]:
        model, now_ns, reports = self.model, frame.at_ns, []
        gap_ns = 0 if self._last_ns is None else now_ns - self._last_ns
        if self._last_ns is not None and gap_ns <= 0:
            return []
        self._last_ns = now_ns
        if gap_ns > LONGEST_GAP_NS:
            self.scene.look_at_everything_again()
            reports += [
                report for pile in model.piles.values() for report in pile.lose_sight(now_ns)
            ]
        self.worth_replaying = now_ns not in self._ration.lull_ns
        coming = any(
            trail.is_on_its_way(now_ns) and self._may_be_a_flip(trail) for trail in model.trails
        )
        if self._ration.allows_a_look(
            frame, gap_ns, card_coming=coming, only_hands_move=lambda: self._only_hands_move(frame)
        ):
            boxes = self._look(frame)
            self.worth_replaying = bool(boxes)
            reports += self._reader.read_one(frame)
            reports += model.explain(now_ns)
            reports += self._review(boxes, now_ns)
            reports += self._tops_if_wanted(now_ns)
            self.scene.remember_what_is_still(
                now_ns, (trail.last.pose.corners for trail in model.trails)
            )
            self._looked_ns = self._watched_ns = now_ns
        reports = [self._in_time(report) for report in reports]
        for report in reports:
            if isinstance(report.seen, Flip):
                self._ration.note_a_flip(report.seen.at_ns, now_ns)
        coming_ns = [
            min(trail.reveal_ns, trail.first.at_ns - TURNING_NS)
            for trail in model.trails
            if self._may_be_a_flip(trail)
        ]
        known_ns = min([(self._watched_ns or 0) - UNSEEN_NS, *coming_ns]) - 1
        self.reported_ns = max(self.reported_ns, known_ns)
        return reports

    def _only_hands_move(self, frame: Frame) -> bool:
        unread = any(trail.plain_glimpses for trail in self.model.trails)
        only_hands = not unread and self.scene.only_hands_move(frame)
        if only_hands:
            self._watched_ns = frame.at_ns - FRAME_NS
        return only_hands

    def _may_be_a_flip(self, trail: Trail) -> bool:
        """The judge waits for these."""
        if len(trail.glimpses) == 1 and trail.last.at_ns == self._looked_ns:
            return True
        scrap = trail.seems_a_scrap and not self.model.hints_at_another_suit(trail)
        return self.model.pile_of(trail) is not None and not scrap

    def _in_time(self, report: Report) -> Report:
        """What the judge has already gone past is timed as late as it must be, and a flip less surely."""
        seen = report.seen
        late_ns = self.reported_ns + 1 - seen.at_ns
        if late_ns <= 0:
            return report
        if not isinstance(seen, Flip):
            return replace(report, seen=replace(seen, at_ns=seen.at_ns + late_ns))
        return replace(
            report, seen=replace(seen, at_ns=seen.at_ns + late_ns, blur_ns=seen.blur_ns + late_ns)
        )

    def _look(self, frame: Frame) -> list[Box]:
        model, scene, now_ns = self.model, self.scene, frame.at_ns
        tops = [top.pose for top in model.tops()]
        wanted = [
            trail.last.pose
            for trail in model.trails
            if self._reader.is_due(trail, now_ns)
            and not trail.there_at_the_start
            and trail.last.at_ns >= trail.read_ns
            and self._may_still_lie_there(trail)
        ]
        if now_ns >= self._mysteries_due_ns:
            self._mysteries_due_ns = now_ns + MYSTERY_TOP_EVERY_NS
            wanted += (top.pose for top in model.tops() if top.is_a_mystery(now_ns))
        boxes = scene.boxes_to_look_at(
            frame, [*tops, *(trail.last.pose for trail in model.trails)], wanted
        )
        glimpses: list[Glimpse] = []
        for box in boxes:
            self._ration.pay_for_a_look(box)
            for glimpse in scene.look(frame, box):
                if all(glimpse.pose.distance_px(other.pose) > CARD_PX / 4 for other in glimpses):
                    glimpses.append(glimpse._replace(pose=self._reader.size.shaped(glimpse.pose)))
        if self._just_dealt and self._looked_ns is None:
            glimpses = self._without_the_stacks(frame, glimpses)
        if boxes:
            inside, known = [scene.within(box, 2 * CONTEXT_PX) for box in boxes], model.cards()
            seen = {card for box in inside for card in known if box.holds(card.pose.centre)}
            cards = [card for card in known if card in seen]
            self._follow(*self._check_off(cards, glimpses, now_ns))
        self._keep_the_first_faces_in_view(now_ns)
        return boxes

    def _may_still_lie_there(self, trail: Trail) -> bool:
        """On a tight pile, the network's last glimpse of a still card can jump as if it had moved."""
        if trail.last.at_ns == self._looked_ns or trail.at_rest:
            return True
        return trail.last.plain and trail.looks_new and self.scene.is_unchanged_since(trail.last)

    def _keep_the_first_faces_in_view(self, now_ns: int) -> None:
        """They queue for the reader, and to look at them all in every frame would use up the ration."""
        for trail in self.model.trails:
            waited = trail.there_at_the_start and trail.last.at_ns < now_ns
            if waited and self.scene.is_unchanged_since(trail.last):
                trail.glimpses.append(trail.last._replace(at_ns=now_ns))

    def _without_the_stacks(self, frame: Frame, glimpses: list[Glimpse]) -> list[Glimpse]:
        corners = (self.overhead.in_frame(each.pose.corners) for each in glimpses)
        backs = self._pack.learn_the_backs(
            [self._recogniser.read(frame.pixels, at).crop for at in corners]
        )
        # A stack that is faint or alone is not known as a back, and must not be learnt as a picture.
        faintest = PLAIN_HEAT if self._pack.any_shape else 0
        faces = (glimpse for glimpse, back in zip(glimpses, backs, strict=True) if not back)
        return [glimpse for glimpse in faces if glimpse.heat > faintest]

    def _check_off(
        self, cards: list[LyingCard], glimpses: list[Glimpse], now_ns: int
    ) -> tuple[list[Glimpse], list[Glimpse]]:
        """Gives the faces that no card explains, and those that one seems to."""
        strange, familiar = list(glimpses), []
        piles = self.model.piles.values()
        lying = [card for pile in piles for card in pile.cards]
        uppermost = [card for pile in piles for card in pile.cards[-CHECKED_CARDS:]]
        under_their_like = [card for pile in piles for card in pile.squarely_under_their_like]
        lost_tops: list[LyingCard] = []
        for card in reversed(cards):
            glimpse = next((each for each in strange if each.pose.is_near(card.pose)), None)
            if now_ns < card.sliding_until_ns and (slid := self._slid_on(card, strange)):
                glimpse = slid
                card.slide_to(slid.pose, self.scene, now_ns)
            elif card in under_their_like:
                card.in_view = False
            elif (glimpse and (card in lying or card.in_view)) or card in uppermost:
                card.check(self.scene, now_ns, sighted=glimpse)
            else:
                card.in_view = False
            if not card.in_view and any(card is pile.top for pile in piles):
                lost_tops.append(card)
            # A print is too coarse to say that a face is not the top card, a little shifted.
            in_a_tops_place = glimpse and any(top.may_lie_at(glimpse) for top in lost_tops)
            if glimpse and card.in_view and card.rank and not in_a_tops_place:
                strange.remove(glimpse)
                familiar.append(glimpse)
        return strange, familiar

    @staticmethod
    def _slid_on(card: LyingCard, glimpses: list[Glimpse]) -> Glimpse | None:
        return next((each for each in glimpses if each.pose.is_near(card.pose, slack=1.5)), None)

    def _deserves_a_trail(self, glimpse: Glimpse, least_new: float) -> bool:
        stands_out = glimpse.new > least_new or glimpse.heat > UNMISTAKABLE_HEAT
        return stands_out or self.model.may_be_a_lost_top(glimpse)

    def _follow(self, strange: list[Glimpse], familiar: list[Glimpse]) -> None:
        model = self.model
        strange = [each for each in strange if self._deserves_a_trail(each, least_new=0)]
        for trail in sorted(model.trails, key=lambda trail: (-trail.last.at_ns, -trail.last.heat)):
            # A card that lands squarely on its like passes for that card.
            coming = (
                trail.flew or trail.looks_new or trail.sure_readings or trail.plain_glimpses > 1
            )
            landing = [
                each for each in familiar if coming and each.pose.is_near(trail.last.pose, 2.5)
            ]
            reachable = [each for each in strange if not trail.would_stray_to(each)]
            if onward := [each for each in (*reachable, *landing) if trail.could_lead_to(each)]:
                glimpse = min(
                    onward, key=lambda each: each.pose.distance_px(trail.last.pose) / each.heat**2
                )
                (strange if glimpse in strange else familiar).remove(glimpse)
                trail.add_glimpse(glimpse)
                self._note_the_arms_at(trail)
        for glimpse in strange:
            if not self._deserves_a_trail(glimpse, LEAST_NEW):
                continue
            pushed = any(card.pose.is_near(glimpse.pose, slack=2) for card in model.cards())
            unseen_ns = glimpse.at_ns - (self._watched_ns or glimpse.at_ns)
            at_the_start = self._looked_ns is None
            model.trails.append(
                Trail([glimpse], unseen_ns, pushed, at_the_start, any_shape=self._pack.any_shape)
            )
            self._note_the_arms_at(model.trails[-1])

    def _note_the_arms_at(self, trail: Trail) -> None:
        if self.model.seating and len(trail.glimpses) <= 3:
            trail.holders += self.model.seating.arms_at(self.scene, trail.last.pose.centre)

    def _review(self, boxes: list[Box], now_ns: int) -> list[Report]:
        model, reports = self.model, []
        waiting = {model.pile_of(trail) for trail in model.trails if trail.may_be_a_new_card}
        seen = {name for box in boxes for name in self.overhead.piles_in(box)}
        for name, pile in model.piles.items():
            if pile.unsettled or pile in waiting or name in seen:
                news = pile.review(now_ns, face_waiting=pile in waiting)
                if any(isinstance(report.seen, Cleared) for report in news):
                    model.forget_the_scraps_of(pile, now_ns)
                reports += news
        for trail in model.trails:
            if trail.plain_glimpses > 1 and (under := model.pile_of(trail)):
                reports += under.wait_for_a_face(trail.first.at_ns, now_ns)
        return reports
