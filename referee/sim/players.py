"""Simulated players, with human reactions and slips, who do as the referee says."""

import math
from collections.abc import Callable, Collection
from random import Random

from referee.core.facts import RACE_OUTCOMES, Outcome
from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE, Answer, CorrectCard, Pause, Recount, Resume
from referee.core.rulings import NO, PLAY_ON, YES
from referee.core.setup import Setup
from referee.core.table import Table
from referee.core.units import ms, seconds
from referee.core.words import SNAP
from referee.sim.real_cards import RealCards
from referee.sim.score import Truth
from referee.sim.scorer import Scorer
from referee.sim.stages import Stage
from referee.wording.verdicts import Verdict

REACHING_NS = ms(350)
"""From deciding to play to the face showing."""
STICKS_FOR_MS = 6500
PATIENCE_NS = seconds(8)
"""How long they wait for a verdict."""
ANSWERS_AFTER_NS = ms(800)
WITH_A_VISITOR = 2.1
"""How much slower they react beside a person, who sees each card late through a browser."""
MISSED_MATCH, FALSE_SLAP, MISCOUNT, ASLEEP, TOO_QUICK = 0.04, 0.02, 0.01, 0.02, 0.3


def reaction_ns(rng: Random, typical_ms: float) -> int:
    return ms(typical_ms * math.exp(rng.gauss(0, 0.18)))


class Players:
    def __init__(
        self,
        setup: Setup,
        stage: Stage,
        shown: Callable[[], Table],
        rng: Random,
        now_ns: int,
        *,
        visitors: Collection[str] = (),
    ) -> None:
        """``shown`` is what the table display shows, which they may follow after a correction.

        ``visitors`` are the seats whose buttons a person is pressing, and may change during a game.
        """
        self.real, self._stage, self._shown, self._rng = RealCards(setup, rng), stage, shown, rng
        self._visitors = visitors
        self._scorer = Scorer(self.real, shown, visitors)
        self.game, self._rules = self.real.game, setup.rules
        self.typical_ms = {seat: rng.uniform(380, 520) for seat in setup.seats}
        self.sticky: str | None = None
        """A seat whose button will stay down the next time that it is pressed."""
        self.answers_after_ns = ANSWERS_AFTER_NS
        self._umpired = False
        """A person has paused the game, and it is for them to carry on."""
        self.score, self.done = self._scorer.score, False
        self._next_ns: int | None = now_ns + seconds(2)
        self._truth: Truth | None = None
        self._question: Verdict | None = None
        """The last that the referee asked."""
        self._later: list[tuple[int, Callable[[int], None]]] = []
        self._slap_off: tuple[list[str], int] | None = None
        self._time_up_ns: int | None = None
        self._careful = True
        """Nobody miscounts or slaps falsely on the card after a match or a verdict."""
        self._paused = False

    def advance(self, now_ns: int) -> None:
        due, self._later = (
            [deed for deed in self._later if (deed[0] <= now_ns) is wanted]
            for wanted in (True, False)
        )
        for _, deed in due:
            deed(now_ns)
        self._scorer.note_blindness(self._truth)
        if self.done or self._paused:
            return
        if (
            self._truth
            and now_ns > self._truth.by_ns
            and not self._slap_off
            and not self._shown().asking
        ):
            self._scorer.mark(None, self._truth)
            self._play_on(now_ns)
        if self._next_ns is not None and now_ns >= self._next_ns:
            self._next_ns = None
            self._take_turn(now_ns + REACHING_NS)

    def _play_on(self, now_ns: int, after_s: float = 1.5) -> None:
        self._truth, self._next_ns, self._careful = None, now_ns + seconds(after_s), True

    def _lay(self, seat: str, at_ns: int, *, may_miscount: bool) -> bool:
        """Says whether it was a cardless call."""
        card, call = self.real.take_turn(seat), self.real.call
        if card:
            self._stage.flip(card, seat, self.real.pile_of(seat), at_ns)
            self._scorer.note_a_card(seat, at_ns)
        if call and not self._rules.silent:
            if may_miscount and card and self._rng.random() < MISCOUNT:
                call = self._rng.choice(self._rules.pack.count)
            self._stage.say(seat, call.word, at_ns + ms(self._rng.gauss(30, 50)))
        return card is None

    def _take_turn(self, at_ns: int) -> None:
        real, rng, seat = self.real, self._rng, self.real.next_player()
        if self.game.own_piles and (piles := real.matching_piles()):
            self._race(piles, at_ns)
            return
        if seat is None or (self._time_up_ns and at_ns > self._time_up_ns - seconds(2)):
            return
        if not real.stacks[seat] and real.piles[seat]:
            real.turn_over(seat)
            self._stage.sweep(seat, seat, at_ns)
            at_ns += ms(1100)
        if self._time_up_ns is None and (clock_s := self.game.clock_s(self._rules)):
            self._time_up_ns = at_ns + seconds(clock_s)
        cardless = self._lay(seat, at_ns, may_miscount=not self._careful)
        piles, careful = real.matching_piles(cardless=cardless), self._careful
        self._careful = bool(piles)
        on_a_knife_edge = real.challenge_won_by or not all(map(real.held, real.seats))
        if piles and (self.game.own_piles or on_a_knife_edge or rng.random() > MISSED_MATCH):
            self._race(piles, at_ns)
        elif winner := real.challenge_won_by:
            self._await_the_award(winner, at_ns)
        elif (
            not (piles or careful or on_a_knife_edge)
            and rng.random() < FALSE_SLAP
            and (bots := [each for each in self._bots() if each not in self._rules.little])
        ):
            slapper = rng.choice(bots)
            self._claim(slapper, at_ns + reaction_ns(rng, self.typical_ms[slapper]), self._word())
            self._truth = Truth(Outcome.FALSE_SNAP, [slapper], [], at_ns + PATIENCE_NS)
        else:
            self._next_ns = at_ns + ms(rng.uniform(800, 1500)) - REACHING_NS

    def _await_the_award(self, winner: str, from_ns: int) -> None:
        self._truth = Truth(Outcome.TAKES, [winner], [MIDDLE], from_ns + PATIENCE_NS)
        self._next_ns = None
        self._later.append((from_ns + seconds(2.5), self._take_an_unannounced_pile))

    def _take_an_unannounced_pile(self, now_ns: int) -> None:
        if winner := self.real.challenge_won_by:
            self._collect([MIDDLE], winner, now_ns + ms(200))

    def _bots(self) -> list[str]:
        return [seat for seat in self.real.seats if seat not in self._visitors]

    def _word(self) -> str:
        animal = self.real.setup.animals[self.real.last_player]
        return SNAP if SNAP in self.game.words(self.real.setup, None) else animal

    def _claim(self, seat: str, at_ns: int, word: str | None) -> None:
        by_voice = self.game.claim_by(self._rules) is ClaimBy.VOICE
        if not by_voice:
            self._stage.slap(seat, at_ns, STICKS_FOR_MS if seat == self.sticky else None)
            self.sticky = None if seat == self.sticky else self.sticky
        if self.game.claims and word:
            self._stage.say(seat, word, at_ns + ms(0 if by_voice else self._rng.uniform(20, 120)))

    def _race(self, piles: list[str], at_ns: int, runners: list[str] | None = None) -> None:
        real, rng, last = self.real, self._rng, self.game.last_collects
        runners = runners or [
            seat for seat in real.seats if real.held(seat) or not self.game.claims
        ]
        if not runners:  # The last card of all was a match.
            return
        bots = [seat for seat in runners if seat not in self._visitors]
        asleep = rng.choice(bots) if len(bots) > 1 and rng.random() < ASLEEP * len(bots) else None
        slower = WITH_A_VISITOR if self._visitors else 1
        times_ns = {
            seat: at_ns + reaction_ns(rng, self.typical_ms[seat] * slower)
            for seat in bots
            if seat != asleep
        }
        if real.challenge_won_by and times_ns:  # After Grace the pile would be the challenger's.
            late_ns = max(0, min(times_ns.values()) - at_ns - ms(self._rules.grace_ms - 120))
            times_ns = {seat: each - late_ns for seat, each in times_ns.items()}
        by_voice = self.game.claim_by(self._rules) is ClaimBy.VOICE
        by_hands = self._rules.claim is ClaimBy.HANDS
        if by_voice:  # The slower players hear that they are beaten, and keep quiet.
            times_ns = dict(sorted(times_ns.items(), key=lambda pair: pair[1])[:2])
        for place, seat in enumerate(sorted(times_ns, key=times_ns.__getitem__)):
            self._claim(seat, times_ns[seat], self._word() if by_voice or not place else None)
        next_seat, cover_ns = real.next_player(), at_ns + ms(520)
        too_quick = (
            last
            and not (self._visitors or by_hands)
            and next_seat
            and len(real.stacks[next_seat]) > 1
            and not self._slap_off
        )
        if (
            next_seat
            and too_quick
            and max(times_ns.values(), default=0) > cover_ns + ms(130)
            and rng.random() < TOO_QUICK
        ):
            self._lay(next_seat, cover_ns, may_miscount=False)
        picked = [asleep] if last and asleep else self._scorer.deciding_seats(times_ns)
        outcome = Outcome.SNAP if len(picked) == 1 or self._slap_off else Outcome.TIE
        self._truth, self._slap_off = Truth(outcome, picked, piles, at_ns + PATIENCE_NS), None

    def see_lamps(self, lit: frozenset[str], now_ns: int) -> None:
        if self._slap_off and lit >= set(self._slap_off[0]) and now_ns > self._slap_off[1]:
            self._race([MIDDLE], now_ns, self._slap_off[0])

    def _have_won(self, seats: Collection[str], now_ns: int) -> bool:
        time_is_up = bool(self._time_up_ns and now_ns >= self._time_up_ns)
        return set(seats) <= self.real.winners(time_is_up=time_is_up)

    def _think_it_over(self, question: Verdict, now_ns: int) -> None:
        self._next_ns = None
        self._later.append(
            (now_ns + self.answers_after_ns, lambda at_ns: self._answer(question, at_ns))
        )

    def _answer(self, verdict: Verdict, now_ns: int) -> None:
        truth, real = self._truth, self.real
        if not self._shown().asking:
            return
        unread = [
            card.pile
            for card in verdict.evidence.cards
            if card.rank is None and real.piles[card.pile]
        ]
        if self.game.own_piles and unread and not self._rules.pack_name:
            self._stage.tell(CorrectCard(now_ns, unread[0], real.piles[unread[0]][-1].rank))
        elif verdict.topic == "game-over":
            self._stage.tell(Answer(now_ns, YES if self._have_won(verdict.seats, now_ns) else NO))
        else:
            otherwise = PLAY_ON if PLAY_ON in verdict.choices else NO
            wanted = truth.answers(verdict) if truth else []
            self._stage.tell(
                Answer(now_ns, next((key for key in wanted if key in verdict.choices), otherwise))
            )

    def _pay(self, seat: str, at_ns: int) -> None:
        real = self.real
        if self.game.last_collects:
            self._collect([MIDDLE], seat, at_ns)
        elif real.piles[seat]:
            self._to_pool([seat], at_ns)
        elif real.stacks[seat] and self.game.own_piles:
            real.piles[MIDDLE].append(real.stacks[seat].popleft())
            self._stage.flip(real.piles[MIDDLE][-1], seat, MIDDLE, at_ns)
        elif real.stacks[seat]:
            (real.stacks[real.last_player] if self.game.name == "slapjack" else real.buried).append(
                real.stacks[seat].popleft()
            )

    def _collect(self, piles: list[str], seat: str, at_ns: int) -> None:
        self.real.collect(piles, seat)
        for pile in piles:
            self._stage.sweep(pile, seat if pile == MIDDLE else pile, at_ns)

    def _to_pool(self, piles: list[str], at_ns: int) -> None:
        for place, pile in enumerate(pile for pile in piles if pile != MIDDLE):
            self.real.to_pool(pile)
            self._stage.sweep(
                pile, pile, at_ns + place * ms(300), pool_top=self.real.piles[MIDDLE][-1]
            )

    def _move_cards(self, verdict: Verdict, now_ns: int) -> None:
        truth, at_ns = self._truth, now_ns + ms(500)
        piles = (
            truth.piles
            if truth and truth.piles
            else self.real.matching_piles() or [MIDDLE] * (not self.game.own_piles)
        )
        outcome, player = verdict.outcome, verdict.player
        if outcome is Outcome.ORDER and truth:  # A blind referee leaves the cards to the players.
            outcome, player = (Outcome.SNAP if truth.piles else Outcome.FALSE_SNAP), truth.seats[0]
        if outcome is Outcome.FALSE_SNAP and player:
            self._pay(player, at_ns)
        elif outcome is Outcome.TIE and self.game.own_piles:
            self._to_pool(piles, at_ns)
        elif outcome is Outcome.TIE and self.game.on_tie is None:
            self._truth, self._next_ns, self._slap_off = (
                None,
                None,
                (list(verdict.seats), now_ns + ms(800)),
            )
            return
        elif player:
            self._slap_off = None
            self._collect(piles, player, at_ns)
        # By the rule book, a blind referee takes all presses within 3 s for one race.
        self._play_on(now_ns, 2.5 if self._shown().senses.blind else 1.5 + 0.3 * len(piles))
        self._later.append((now_ns + ms(1300), self._check_the_counts))

    def _check_the_counts(self, now_ns: int) -> None:
        table, real = self._shown(), self.real
        if self.done or table.senses.blind or table.asking or self._scorer.mark_the_counts():
            return
        if self._visitors:
            self._stage.tell(Pause(now_ns, tidying=True))
        else:
            self.score.recounts += 1
            stacks = tuple(
                (seat, max(0, real.held(seat) - len(table.piles[seat]))) for seat in real.stacks
            )
            self._stage.tell(Recount(now_ns, stacks, real.due))

    def _tidy(self, now_ns: int) -> None:
        """If asked to, lay the cards out as the referee has them. Then carry on."""
        table = self._shown()
        if table.pause is None or table.pause.why.moves_cards:
            self.real.arrange_as(table)
            self._stage.set_out(self.real.piles)
            if table.ledger.doubted or table.ledger.astray:
                stacks = tuple((seat, len(stack)) for seat, stack in self.real.stacks.items())
                self._stage.tell(Recount(now_ns, stacks))
        if not self._umpired:
            self._later.append((now_ns + seconds(2), lambda at_ns: self._stage.tell(Resume(at_ns))))

    def _carry_on(self, verdict: Verdict, now_ns: int) -> None:
        time_up_ns, slap_off = self._shown().clock.time_up_ns, self._shown().slap_off
        self._paused = False
        self._time_up_ns = time_up_ns and now_ns + time_up_ns - verdict.at_ns
        if self._question and self._shown().asking:
            if self._truth:
                self._truth.by_ns = now_ns + PATIENCE_NS
            self._think_it_over(self._question, now_ns)
            return
        self._play_on(now_ns)
        if slap_off:
            self._next_ns, self._slap_off = None, (list(slap_off.seats), now_ns + ms(800))
        if not slap_off and (winner := self.real.challenge_won_by):
            self._await_the_award(winner, now_ns + seconds(1))
        else:
            self._later.append((now_ns + ms(1300), self._check_the_counts))

    def hear(self, verdict: Verdict, now_ns: int) -> None:
        outcome = verdict.outcome
        playing_on = self._shown().pause is None
        if (outcome in RACE_OUTCOMES and not verdict.replaces) or outcome is Outcome.TAKES:
            self._scorer.mark(verdict, self._truth)
        if outcome is Outcome.TAKE_BACK:
            self._scorer.mark_a_take_back(verdict)
        if outcome is Outcome.UNSURE:
            self._question = verdict
        if outcome is Outcome.UNSURE and playing_on:
            self._think_it_over(verdict, now_ns)
        elif (outcome in RACE_OUTCOMES or outcome is Outcome.TAKES) and playing_on:
            self._move_cards(verdict, now_ns)
        elif outcome is Outcome.GAME_OVER:
            self.done = True
            self._scorer.mark_the_last_counts(verdict)
            if not (self._visitors or self._have_won(verdict.winners, now_ns)):
                self._truth = None
                self._scorer.mark(verdict, None)
        elif outcome is Outcome.PAUSED:
            self._umpired |= not verdict.topic
            self._paused, self.done, self._slap_off = True, False, None
            self._truth = self._truth if self._shown().asking else None
            self._later = [(now_ns + ms(500), self._tidy)] * bool(verdict.topic)
        elif outcome is Outcome.RESUMED:
            self._umpired = False
            self._carry_on(verdict, now_ns)
        elif not playing_on and (verdict.moves or outcome is Outcome.UNDO or verdict.replaces):
            self.done, self._later = False, [(now_ns + ms(500), self._tidy)]
        elif outcome is Outcome.CORRECTION and verdict.replaces:
            self._carry_on(verdict, now_ns)
        else:
            self._take_note(verdict, now_ns)

    def _take_note(self, verdict: Verdict, now_ns: int) -> None:
        outcome = verdict.outcome
        if outcome is Outcome.TAKE_BACK and self._truth and not self._visitors:
            # They know that it was in turn, so they slap again.
            self._truth.by_ns = now_ns + seconds(2)
        elif outcome is Outcome.OUT:
            self.real.seats = [
                seat
                for seat in self.real.seats
                if seat not in verdict.seats or self.real.held(seat)
            ]
        elif outcome is Outcome.UNDO:
            self.done = False
            self._play_on(now_ns)
        elif outcome is Outcome.SHUFFLE:
            for seat in self.real.seats:
                self._rng.shuffle(self.real.stacks[seat])
