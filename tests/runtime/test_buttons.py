from random import Random

from referee.bench import buttons
from referee.core.units import ms
from referee.runtime.buttons import Debouncer, Touch
from referee.runtime.ports import Edge
from referee.sim.pins import Switches


def gestures(*edges, until_ms=10_000):
    debouncer = Debouncer()
    found = [
        each for at_ms, down in edges for each in debouncer.edge(Edge("red", ms(at_ms), bool(down)))
    ]
    return [(each.touch, each.at_ns / 1e6) for each in found + debouncer.until(ms(until_ms))]


def presses(*edges):
    return [at_ms for touch, at_ms in gestures(*edges) if touch is Touch.PRESS]


def test_a_bouncing_press_is_timed_by_its_first_edge():
    assert presses(
        (100, 1), (100.4, 0), (101, 1), (103, 0), (109, 1), (150, 0), (151, 1), (152, 0)
    ) == [100]


def test_a_10_ms_press_counts_and_a_spike_does_not():
    assert presses((100, 1), (100.2, 0), (200, 1), (210, 0)) == [200]


def test_a_mislabelled_first_edge_still_times_the_press():
    assert presses((100, 0), (100.3, 1), (180, 0)) == [100]


def test_a_held_button_is_one_press_and_then_stuck():
    assert [touch for touch, _ in gestures((100, 1))] == [Touch.PRESS, Touch.HOLD, Touch.LONG_HOLD]


def test_a_simulated_slap_does_not_free_a_stuck_switch():
    switches = Switches({"red": 17}, {}, Random(0))
    pin = switches.factory.pin(17)
    pin.pull = "up"
    switches.press("red", ms(100), for_ms=6000)
    switches.press("red", ms(2000))
    switches.until(ms(3000))
    assert not pin.state
    switches.until(ms(7000))
    assert pin.state


def test_chatter_is_reported_once_and_silences_the_button():
    touches = [
        touch for touch, _ in gestures(*((n * 25, n % 2 == 0) for n in range(200)), until_ms=5000)
    ]
    assert touches[-1] is Touch.JAMMED
    assert touches.count(Touch.JAMMED) == 1


def test_progress_waits_for_a_press_that_is_not_yet_confirmed():
    debouncer = Debouncer()
    debouncer.edge(Edge("red", ms(100), True))
    assert debouncer.reported_ns(ms(101)) < ms(100)


def test_eight_bouncing_buttons_through_gpiozero_keep_their_order():
    figures = buttons.measure(5)
    assert (figures["order_wrong"], figures["worst_margin_error_ms"]) == (0, 0)
