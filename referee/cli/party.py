from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.model import download_with_a_bar
from referee.cli.output import AsJson, Sets, emit, notice, to_the_terminal
from referee.cli.play import Port
from referee.cli.table_options import GameName, checked_rules
from referee.core.setup import FEWEST_PLAYERS, MOST_PLAYERS
from referee.errors import RefereeError
from referee.files import read_text
from referee.notation.rosters import names_in
from referee.notation.typed import one_of
from referee.party.party import LONGEST_MINUTES, SHORTEST_MINUTES, Party, Style
from referee.party.plan import check_that_it_fits, games_to_come
from referee.wording.grammar import listed

Device = Annotated[str | None, typer.Option(help="As for 'referee play'.")]


def _show_the_plan(party: Party, *, as_json: bool) -> None:
    for number, game in enumerate(games_to_come(party), start=1):
        names = [party.people[who].name for who in game.players]
        after_a_winner = party.style is Style.WINNER_STAYS and number > 1
        teams = [party.people[who].team for who in game.players]
        told = [
            f"{name} ({team})" if team else name for name, team in zip(names, teams, strict=True)
        ]
        who = listed(["the winner"] * after_a_winner + told) if names else "the best so far"
        emit(
            {
                "game": number,
                "stage": "challenge" if after_a_winner else game.stage,
                "players": [] if after_a_winner else names,
                "minutes": round(game.clock_s / 60, 2),
            },
            f"{number:>3}. {game.stage:<5} {game.clock_s // 60}:{game.clock_s % 60:02}  {who}",
            as_json=as_json,
        )


def party(
    names_file: Annotated[
        Path, typer.Argument(readable=False, help="Names, on lines or with commas.")
    ],
    minutes: Annotated[int, typer.Option(min=SHORTEST_MINUTES, max=LONGEST_MINUTES)] = 30,
    seats: Annotated[int, typer.Option(min=FEWEST_PLAYERS, max=MOST_PLAYERS)] = 4,
    style: Annotated[str, typer.Option(help=f"One of: {', '.join(Style)}.")] = Style.HEATS,
    game: GameName = "irish",
    sets: Sets = None,
    forfeits: Annotated[
        Path | None,
        typer.Option(readable=False, help="A file of forfeits, one a line, for the wheel."),
    ] = None,
    plan: Annotated[bool, typer.Option("--plan", help="Only print the games.")] = False,
    camera: Device = None,
    microphone: Device = None,
    buttons: Device = None,
    port: Port = None,
    as_json: AsJson = False,
) -> None:
    """Host a party. Run again with the same names, it carries on one that was cut short."""
    planned = Party(minutes, seats, Style(one_of(style.lower(), Style, "a style of party")))
    rules, text = checked_rules(game or "irish", sets or [], ()), read_text(names_file)
    try:
        planned = reduce(Party.with_a_guest, names_in(text), planned)
        check_that_it_fits(planned)
    except RefereeError as error:
        raise RefereeError(f"{names_file}: {error}") from None
    on_the_wheel = (
        [line.strip() for line in read_text(forfeits).splitlines() if line.strip()]
        if forfeits
        else []
    )
    if len(on_the_wheel) > 24 or any(len(each) > 100 for each in on_the_wheel):
        raise RefereeError(
            f"{forfeits}: the wheel takes 24 forfeits of 100 letters. Shorten the list."
        )
    if plan:
        _show_the_plan(planned, as_json=as_json)
        return

    from referee import app
    from referee.devices import system
    from referee.home import Home
    from referee.home.remembered import Choices

    out = to_the_terminal(as_json=as_json)
    box = app.new_box(Home.find(), out, must_start=True)
    with system.only_copy(box.storage.home.folder):
        there = (
            [each.name for each in box.host.party.people]
            if box.host.is_on and box.host.party.up
            else []
        )
        if there[: len(planned.people)] == [each.name for each in planned.people]:
            notice("Carrying on the party that was cut short.")
        else:
            box.host.gather(planned, Choices(game=game or "irish", rules=rules), on_the_wheel)
            box.host.begin()
    notice("The big screen is screen.html, at the table display's address.")
    with suppress(KeyboardInterrupt):
        app.Evening(box, app.Sources(camera, microphone, buttons), download_with_a_bar).play(
            None, port=port
        )
