import pytest

from referee.notation.house_rules import house_rules
from referee.shuffles import shuffled_odds

FOUND = {
    (): {
        "first_card": 0.07692,
        "later_card": 0.13122,
        "mean_round": 8.04,
        "by_sixth": 0.543,
        "full_count": 0.171,
    },
    ("always Q",): {"later_card": 0.1981, "mean_round": 4.97},
    ("jokers 2", "always JOKER"): {"later_card": 0.1614, "mean_round": 6.30},
    ("pairs off",): {"later_card": 0.0769, "mean_round": 12.87},
}


@pytest.mark.parametrize("rules", FOUND, ids=str)
def test_the_odds_are_within_3_per_cent_of_a_million_shuffles(rules):
    odds = vars(shuffled_odds(house_rules(rules)))
    assert {name: odds[name] for name in FOUND[rules]} == pytest.approx(FOUND[rules], rel=0.03)
