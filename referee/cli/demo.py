import webbrowser
from contextlib import suppress
from threading import Event, Thread
from typing import Annotated

import typer

from referee.cli.model import download_with_a_bar
from referee.cli.output import AsJson, Sets, emit, to_the_terminal
from referee.cli.play import Port, Record, RecordInto, recording_folder
from referee.cli.table_options import GameName, Players, checked_rules, seats_of
from referee.errors import RefereeError


def demo(
    folder: RecordInto = None,
    game: GameName = "irish",
    players: Players = "4",
    seed: Annotated[int, typer.Option(min=0, help="The same seed deals the same cards.")] = 1,
    sets: Sets = None,
    headless: Annotated[
        bool, typer.Option("--headless", help="One game, as fast as it can, with no page or sound.")
    ] = False,
    races: Annotated[
        int | None, typer.Option(min=1, help="With --headless, stop after this many races.")
    ] = None,
    party: Annotated[
        int | None, typer.Option(min=3, max=60, help="Host a party for so many people.")
    ] = None,
    port: Port = None,
    browser: Annotated[bool, typer.Option(help="Open the table display.")] = True,
    record: Record = False,
    as_json: AsJson = False,
) -> None:
    """Run the same referee at a simulated table."""
    from referee import demo as simulated
    from referee.home import Home
    from referee.home.remembered import Choices

    home, seats, name = Home.find(), seats_of(players or "4"), game or "irish"
    choices = Choices(game=name, rules=checked_rules(name, sets or [], seats))
    setup = simulated.against_the_clock(choices.setup(seats))
    record_into = recording_folder(record, folder, home.recordings)
    out = to_the_terminal(as_json=as_json)
    box = simulated.simulated_box(home, out, seed, download_with_a_bar, record_into)
    box.storage.memory.last = choices
    if party and headless:
        raise RefereeError("A party is for watching. Leave out --headless.")
    simulated.invite(box, party or 0, len(seats))
    if not headless:

        def on_ready(address: str) -> None:
            if browser:
                Thread(target=webbrowser.open, args=(address,), daemon=True).start()

        with suppress(KeyboardInterrupt):
            simulated.with_the_page(box, setup, seed, port, on_ready, Event())
        return
    score = simulated.headless(box, setup, seed, races)
    journal = box.storage.last_game.writer.path if box.storage.last_game else ""
    record_of_it = {
        "races": score.races,
        "agreed": score.agreed,
        "unsure": score.unsure,
        "wrong": score.wrong,
        "recounts": score.recounts,
        "journal": str(journal),
    }
    words = (
        f"Simulated races: {score.races}. "
        f"Agreed {score.agreed}, unsure {score.unsure}, wrong {score.wrong}, recounts {score.recounts}. "
        f"Saved in {journal}"
    )
    emit(record_of_it, words, as_json=as_json)
