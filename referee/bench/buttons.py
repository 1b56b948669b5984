"""The panel and the debouncer on mock pins.

It shows what the software adds, and nothing of real switches.
"""

import time
from itertools import pairwise
from random import Random

from referee.bench import Figures
from referee.core.units import in_ms, ms, seconds
from referee.core.words import SEAT_COLOURS
from referee.devices.panel import Panel
from referee.home.pins import BUTTON_PINS
from referee.runtime.buttons import Debouncer, Touch
from referee.runtime.ports import DownFromTheStart, Edge
from referee.sim.pins import Switches

GAPS_MS = (0.2, 1, 5, 20)


def measure(rounds: int) -> Figures:
    rng, now_ns, edges = Random(0), 0, list[Edge | DownFromTheStart]()
    switches, debouncer = Switches(BUTTON_PINS, {}, rng), Debouncer()
    panel = Panel(switches.factory, BUTTON_PINS, {}, edges.append, lambda: now_ns)
    order_wrong = worst_ns = edge_count = 0
    started_s = time.thread_time()
    for gap_ms in GAPS_MS * rounds:
        truth_ns = {
            seat: now_ns + ms(place * gap_ms)
            for place, seat in enumerate(rng.sample(SEAT_COLOURS, 8))
        }
        for seat, at_ns in truth_ns.items():
            switches.press(seat, at_ns)
        now_ns += seconds(0.8)
        switches.until(now_ns)
        gestures = [
            gesture for edge in edges for gesture in debouncer.edge(edge)
        ] + debouncer.until(now_ns)
        presses = sorted(
            (each.at_ns, each.button) for each in gestures if each.touch is Touch.PRESS
        )
        order_wrong += [seat for _, seat in presses] != list(truth_ns)
        worst_ns = max(
            worst_ns,
            *(
                abs(b_ns - a_ns - truth_ns[b] + truth_ns[a])
                for (a_ns, a), (b_ns, b) in pairwise(presses)
            ),
        )
        edge_count += len(edges)
        edges.clear()
    panel.close()
    return {
        "simulated_rounds": rounds * len(GAPS_MS),
        "order_wrong": order_wrong,
        "worst_margin_error_ms": in_ms(worst_ns),
        "cpu_us_an_edge": round(1e6 * (time.thread_time() - started_s) / edge_count, 1),
    }
