"""Runs inside QEMU: our panel and debouncer on real gpiozero, lgpio and a kernel GPIO chip."""

import gc
import json
import os
import subprocess
import sys
import threading
import time
from itertools import pairwise
from pathlib import Path

from referee.core.words import SEAT_COLOURS
from referee.devices.panel import Panel, header_chip, pi_factory
from referee.home.pins import BUTTON_PINS, LAMP_PINS
from referee.runtime.buttons import Debouncer, Touch

PI_4 = 0xC03114
GAPS_US = (200, 1000, 5000, 20000)
ROUNDS = int(os.environ["rounds"])  # noqa: SIM112 - from the kernel's command line
CHIP = next(Path("/sys/devices/platform").glob("gpio-sim.*/gpiochip*"))


def press(gap_us, hold_us):
    pins = [str(BUTTON_PINS[seat]) for seat in SEAT_COLOURS]
    truth = subprocess.check_output(
        [sys.argv[1], CHIP, str(ROUNDS), str(gap_us), str(hold_us), *pins], text=True
    )
    time.sleep(0.2)
    return [
        dict(zip(SEAT_COLOURS, map(int, line.split()), strict=True)) for line in truth.splitlines()
    ]


def score(method, gap_us, truths, presses):
    lost = abs(len(presses) - 8 * ROUNDS)
    by_seat = {seat: [at_ns for who, at_ns in presses if who == seat] for seat in SEAT_COLOURS}
    order_wrong = last_wrong = worst_ns = 0
    for truth in truths:
        seen = {
            seat: min(
                by_seat[seat],
                key=lambda at_ns, s=seat: abs(at_ns - truth[s] - 50e6 * (method != "ours")),
            )
            for seat in truth
        }
        true_order, order = sorted(truth, key=truth.get), sorted(seen, key=seen.get)
        order_wrong += order != true_order
        last_wrong += order[-1] != true_order[-1]
        worst_ns = max(
            worst_ns,
            *(abs(seen[b] - seen[a] - truth[b] + truth[a]) for a, b in pairwise(true_order)),
        )
    result = {"method": method, "gap_ms": gap_us / 1000, "rounds": ROUNDS, "lost_or_extra": lost}
    result |= {
        "order_wrong": order_wrong,
        "last_wrong": last_wrong,
        "worst_margin_error_ms": worst_ns / 1e6,
    }
    print(json.dumps(result), flush=True)
    return result


def hog_the_interpreter(stop):
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    while not stop:
        pass


def ours():
    edges, stop = [], []
    Panel(pi_factory(PI_4), BUTTON_PINS, LAMP_PINS, print).close()  # As the doctor does first.
    gc.collect()
    panel = Panel(pi_factory(PI_4), BUTTON_PINS, LAMP_PINS, edges.append)
    panel.light(frozenset(["blue"]))
    lit = [
        seat
        for seat, bcm in LAMP_PINS.items()
        if (CHIP / f"sim_gpio{bcm}/value").read_text().strip() == "1"
    ]
    assert lit == ["blue"], lit
    second_copy = (
        "from referee.devices.panel import *; from referee.home.pins import *\n"
        f"try: Panel(pi_factory({PI_4}), BUTTON_PINS, LAMP_PINS, print)\n"
        "except RefereeError as error: print(error)"
    )
    assert "is not free" in subprocess.check_output([sys.executable, "-c", second_copy], text=True)
    threading.Thread(target=hog_the_interpreter, args=(stop,)).start()
    try:
        for gap_us in GAPS_US:
            edges.clear()
            truths, debouncer = press(gap_us, 75_000), Debouncer()
            gestures = [each for edge in edges for each in debouncer.edge(edge)] + debouncer.until(
                time.monotonic_ns()
            )
            result = score(
                "ours",
                gap_us,
                truths,
                [(g.button, g.at_ns) for g in gestures if g.touch is Touch.PRESS],
            )
            assert result["lost_or_extra"] == result["order_wrong"] == 0
            assert result["worst_margin_error_ms"] < 0.1
    finally:
        stop.append(True)
        panel.close()


def naive():
    from gpiozero import Button

    presses, factory = [], pi_factory(PI_4)
    buttons = {
        seat: Button(BUTTON_PINS[seat], bounce_time=0.05, pin_factory=factory)
        for seat in SEAT_COLOURS
    }
    for seat, button in buttons.items():
        button.when_pressed = lambda seat=seat: presses.append((seat, time.monotonic_ns()))
    for gap_us in GAPS_US:
        presses.clear()
        score("Button(bounce_time=0.05)", gap_us, press(gap_us, 75_000), presses)


if __name__ == "__main__":
    assert header_chip()[1] == "pinctrl-bcm2711"
    ours()
    naive()
    print("GPIO DRIVERS PASSED", flush=True)
    os._exit(0)
