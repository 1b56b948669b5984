from dataclasses import asdict

from referee.cli.output import AsJson, Sets, emit
from referee.cli.table_options import checked_rules
from referee.core.words import SEAT_COLOURS
from referee.notation.house_rules import house_rules


def odds(sets: Sets = None, as_json: AsJson = False) -> None:
    """How often Irish Snap snaps under these house rules."""
    from referee.shuffles import shuffled_odds

    found = shuffled_odds(
        house_rules(checked_rules("irish", sets or [], SEAT_COLOURS), SEAT_COLOURS)
    )
    words = (
        f"The first card snaps {found.first_card:.1%} of the time, and a later card "
        f"{found.later_card:.1%}.\n"
        f"A round lasts {found.mean_round:.1f} cards on average, and {found.by_sixth:.0%} "
        "are over by the sixth.\n"
        f"{found.full_count:.0%} of rounds get through the whole count with no snap."
    )
    emit({name: round(value, 5) for name, value in asdict(found).items()}, words, as_json=as_json)
