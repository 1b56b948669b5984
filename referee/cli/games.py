from referee.cli.output import AsJson, emit, notice
from referee.wording.grammar import Names


def games(as_json: AsJson = False) -> None:
    """List the saved games, newest first."""
    from referee.home import Home

    store = Home.find().games
    summaries = store.summaries(unreadable=notice)
    for summary in summaries:
        setup, winners = summary.heading.setup, summary.winners
        record = {
            "number": summary.number,
            "journal": str(store.journal(summary.number)),
            "game": setup.game,
        }
        record |= {"started": summary.heading.started, "seats": setup.seats, "winners": winners}
        result = (
            "unfinished"
            if winners is None
            else f"won by {Names(summary.heading.names)(*winners)}"
            if winners
            else "a draw"
        )
        emit(
            record,
            f"{summary.number:>5}  {summary.heading.started[:16]}  {setup.game:<12} "
            f"{len(setup.seats)} players, {result}",
            as_json=as_json,
        )
    if not store.numbers():
        notice(f"There are no saved games in {store.folder}.")
