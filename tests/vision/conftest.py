"""Tables whose pack has twins."""

from dataclasses import replace

import pytest

from referee.core.inputs import MIDDLE
from referee.core.units import ms
from referee.vision.prints import NO_PRINT
from tests.vision.faces import NINE
from tests.vision.test_tracker import Watched


@pytest.fixture
def model(recogniser):
    model = Watched(recogniser, twins=True).eyes._watching.tracker.model
    seen_whole = replace(NO_PRINT, showing=~NO_PRINT.showing)
    model.piles[MIDDLE].cards = [replace(NINE, in_view=False, let_go_ns=ms(200), print=seen_whole)]
    return model


@pytest.fixture
def own_piles(recogniser):
    return Watched(recogniser, ("red", "blue", MIDDLE), twins=True).eyes._watching.tracker.model
