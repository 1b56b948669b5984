"""Teaching a pack by dealing it under the camera. Each card is saved as it comes, so none is lost."""

from referee.core.cards import COUNT, Kind
from referee.core.inputs import MIDDLE, Flip, Input, Seen
from referee.home.packs import Card
from referee.runtime.announcer import Announcer
from referee.runtime.phases.phase import Phase, Request, TeachAPack, ToLobby
from referee.runtime.senses import Senses
from referee.runtime.storage import Storage
from referee.vision.framing import Image
from referee.vision.packs import OpenPack
from referee.vision.table_model import Piles
from referee.wording.phrases import Say, number


class Dealing(Phase):
    name = "dealing"

    def __init__(
        self, request: TeachAPack, storage: Storage, announcer: Announcer, senses: Senses
    ) -> None:
        self._storage, self._announcer, self._eyes = storage, announcer, senses.eyes
        self._pack, self._retake = storage.packs.shelf.open_or_new(request.name), request.retake
        self._ranks = list(COUNT) * request.with_ranks
        self._cards: dict[Kind, Card] = {}
        """By the picture that the camera takes each for."""
        self._retaken = False
        self._as_seen = OpenPack()

    @property
    def has_more_ranks(self) -> bool:
        return len(self._ranks) > 1

    def _ask(self, *first: str) -> None:
        self._announcer.say(*first, Say.EVERY, self._ranks[0].word, at_once=True)

    def enter(self) -> None:
        if self._eyes:
            self._eyes.watch(Piles((MIDDLE,), twins=True, pack=self._as_seen))
        if self._ranks:
            self._ask(Say.DEAL_BY_RANK)
        else:
            self._announcer.say(
                Say.DEAL_IT if self._retake is None else Say.LAY_IT_AGAIN, at_once=True
            )

    def leave(self) -> None:
        if self._eyes:
            self._eyes.watch(None)

    def on_input(self, item: Input) -> None:
        if isinstance(item, Flip) and item.rank is None:
            self._announcer.say(Say.DID_NOT_SEE_IT, at_once=True)

    def on_crop(self, seen: Seen, crop: Image) -> None:
        if not isinstance(seen, Flip) or seen.rank is None or self._retaken:
            return
        pack = self._pack.model_copy(deep=True)
        if self._retake is not None:
            pack.cards[self._retake].jpeg, self._retaken = Card.of(crop, seen.rank).jpeg, True
        elif (known := self._cards.get(seen.rank)) and self._ranks[:1] in ([], [known.kind]):
            next(card for card in pack.cards if card.jpeg == known.jpeg).copies += 1
        else:
            kind = self._ranks[0] if self._ranks else pack.a_new_kind()
            self._cards[seen.rank] = Card.of(crop, kind, aspect=self._as_seen.aspect)
            pack.cards.append(self._cards[seen.rank].model_copy())
        self._storage.packs.shelf.save(pack)
        self._pack = pack

    def on_tick(self) -> Request | None:
        return ToLobby() if self._retaken else None

    def on_umpire_tap(self) -> Request | None:
        if self.has_more_ranks:
            del self._ranks[0]
            self._ask()
            return None
        return self.on_umpire_hold()

    def on_umpire_hold(self) -> Request:
        if self._cards:
            self._storage.memory.last.set_rule("pack", self._pack.name)
            self._storage.remember()
            self._announcer.say(Say.LEARNT, *number(self._pack.size), Say.CARDS, at_once=True)
        return ToLobby()
