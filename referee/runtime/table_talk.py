"""All that the box says of its own accord in one game, as much or as little as the table likes."""

from collections.abc import Sequence

from referee.core.facts import Stoppage, Stopped
from referee.core.house_rules import ClaimBy, Ending
from referee.core.rulings import Ruling
from referee.core.table import Table
from referee.rules.irish import ending_of
from referee.runtime.announcer import Announcer
from referee.runtime.commentary import Commentary, on_a_last_card
from referee.runtime.live_game import LiveGame
from referee.runtime.prompter import Prompter
from referee.runtime.storage import Storage
from referee.wording.briefing import briefing
from referee.wording.menus import Item


class TableTalk:
    def __init__(
        self, game: LiveGame, announcer: Announcer, storage: Storage, commentary: Commentary
    ) -> None:
        self._game, self._announcer = game, announcer
        self._storage, self._commentary = storage, commentary
        kind, rules = game.state.game, game.state.setup.rules
        self._prompter = Prompter(slow=rules.slow)
        # The box cannot hear while it talks, which matters where a shout is a claim.
        self._may_remark = kind.claim_by(rules) in (ClaimBy.BUTTON, ClaimBy.HANDS)
        self._out_wins = kind.last_collects and ending_of(rules) is Ending.FIRST_OUT
        commentary.new_game()

    def begin(self, *, sees: bool) -> None:
        self._announcer.say(*briefing(self._game.state.setup, sees=sees), at_once=True)

    def on(self, rulings: Sequence[Ruling]) -> tuple[list[str], list[str]]:
        """What must be said, and a remark that may follow."""
        said = [self._commentary.on(ruling, self._storage.talk) for ruling in rulings]
        in_the_menu = self._announcer.prompt.startswith(Item.HOW)
        if in_the_menu and all(ruling.fact == Stopped(Stoppage.ASKED_FOR) for ruling in rulings):
            return [], []
        remarks = said[-1][1] if self._may_remark else []
        return [phrase for phrases, _ in said for phrase in phrases], remarks

    def on_a_change(self, before: Table) -> None:
        now = self._game.table
        if self._out_wins and now is not before and self._storage.talk == "lively":
            self._announcer.remark(*on_a_last_card(before, now))

    def on_tick(self, now_ns: int) -> None:
        table, talk, game_ns = self._game.table, self._storage.talk, now_ns + self._game.shift_ns
        if self._announcer.was_speaking(now_ns) or table.pause:
            self._prompter.note_a_sound(game_ns)
        if talk != "quiet":
            self._announcer.remark(*self._prompter.whose_turn(table, game_ns))
        if talk == "lively" and self._may_remark:
            self._announcer.remark(*self._prompter.last_seconds(table, game_ns))
