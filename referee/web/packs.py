"""The Packs screen's routes, for umpires."""

from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from referee.core.cards import MOST_CARDS, Kind, Rank
from referee.errors import RefereeError
from referee.home.packs import Card, TaughtCards, proper_name
from referee.home.remembered import Name
from referee.journal.format import Json
from referee.notation.typed import any_packs_rank
from referee.runtime.box import Box
from referee.runtime.phases.phase import TeachAPack
from referee.web.display import Display


class Deal(BaseModel):
    with_ranks: bool = False
    retake: int | None = None


class Change(BaseModel):
    """To some of a pack's cards, by their places in it."""

    cards: list[int] = Field(min_length=1, max_length=MOST_CARDS)
    merge: bool = False
    split: bool = False
    remove: bool = False
    name: Name | None = None
    rank: Name | None = None
    copies: int | None = Field(default=None, ge=1, le=MOST_CARDS)


def _chosen(pack: TaughtCards, places: list[int]) -> list[Card]:
    if not all(0 <= place < len(pack.cards) for place in places):
        raise RefereeError("That card is no longer in the pack. Reload the page.")
    return [pack.cards[place] for place in places]


def _change(pack: TaughtCards, change: Change) -> None:
    chosen = _chosen(pack, change.cards)
    kinds = [card.kind for card in chosen]
    ranks = [kind for kind in kinds if isinstance(kind, Rank)]
    if (change.merge and len(set(ranks)) > 1) or ((change.merge or change.split) and pack.ranks):
        raise RefereeError("Those cards match by rank. To move one, tick it and choose Rank.")
    for card in pack.cards:
        card.kind = [*ranks, *kinds][0] if change.merge and card.kind in kinds else card.kind
    for card in chosen:
        card.kind = pack.a_new_kind() if change.split else card.kind
        card.kind = any_packs_rank(change.rank) if change.rank else card.kind
        card.name = card.name if change.name is None else change.name
        card.copies = change.copies or card.copies
    if change.remove:
        pack.cards = [card for place, card in enumerate(pack.cards) if place not in change.cards]


def _pack_view(pack: TaughtCards) -> Json:
    groups: dict[Kind, list[Json]] = {}
    for place, card in enumerate(pack.cards):
        shown = {"place": place, "name": card.name, "copies": card.copies, "stamp": hash(card.jpeg)}
        groups.setdefault(card.kind, []).append(shown)
    return {
        "name": pack.name,
        "size": pack.size,
        "aspect": pack.aspect,
        "groups": [{"kind": kind, "cards": cards} for kind, cards in groups.items()],
    }


def _rename_in_the_rules(box: Box, name: str, new_name: str | None) -> None:
    memory = box.storage.memory
    for choices in (memory.last, *memory.saved_rules.values()):
        if f"pack {name}" in choices.rules:
            choices.set_rule("pack", *filter(None, [new_name]))
    box.storage.remember()


def pack_routes(display: Display) -> APIRouter:  # noqa: C901 - a flat list of routes
    router, shelf = APIRouter(prefix="/packs"), display.shelf

    def not_while_it_is_dealt(box: Box) -> None:
        if box.phase.name == "dealing":
            raise RefereeError("A pack is being dealt. Finish that first.")

    @router.get("")
    def packs() -> Json:
        opened = list(shelf.all_that_open())
        damaged = sorted(set(shelf.names()) - {pack.name for pack in opened})
        return {"packs": list(map(_pack_view, opened)), "damaged": damaged}

    @router.get("/{name}/{place}.jpg")
    def picture(name: str, place: int) -> Response:
        return Response(_chosen(shelf.open(name), [place])[0].jpeg, media_type="image/jpeg")

    @router.post("/{name}/deal")
    async def deal(name: str, deal: Deal) -> None:
        def start(box: Box) -> None:
            if box.phase.unfinished_game:
                raise RefereeError("A pack cannot be taught during a game. Finish it first.")
            if deal.retake is not None:
                _chosen(shelf.open(name), [deal.retake])
            box.go(TeachAPack(proper_name(name), deal.with_ranks, deal.retake))

        await display.on_the_box(start)

    @router.post("/{name}/change")
    async def change(name: str, change: Change) -> None:
        def make_it(box: Box) -> None:
            not_while_it_is_dealt(box)
            _change(pack := shelf.open(name), change)
            shelf.save(pack)

        await display.on_the_box(make_it)

    @router.post("/{name}/rename")
    async def rename(name: str, to: Annotated[Name, Body(embed=True)]) -> None:
        def do_it(box: Box) -> None:
            not_while_it_is_dealt(box)
            shelf.rename(name, to)
            _rename_in_the_rules(box, proper_name(name), proper_name(to))

        await display.on_the_box(do_it)

    @router.delete("/{name}")
    async def delete(name: str) -> None:
        def do_it(box: Box) -> None:
            not_while_it_is_dealt(box)
            shelf.delete(name)
            _rename_in_the_rules(box, proper_name(name), None)

        await display.on_the_box(do_it)

    return router
