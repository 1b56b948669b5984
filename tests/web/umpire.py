"""A person at the page, beside a real box that is told what its camera sees."""

import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import expect

from referee.bench.rig import running_box
from referee.core.inputs import MIDDLE, Cleared, Flip
from referee.runtime.places import View
from referee.runtime.ports import Outputs
from referee.vision.layout import Layout
from referee.vision.pile import Report


class Umpire:
    def __init__(self, page, rig=None):
        self.page, self.rig, self.verdicts = page, rig, []
        self.banner = page.get_by_role("region", name="Verdict")
        self.seats = page.get_by_role("list", name="Seats")
        self.dialog = page.get_by_role("dialog")
        self.rules = page.get_by_role("list", name="Rules in force")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def visit(self, screen):
        self.page.get_by_role("navigation").get_by_role("link", name=screen).click()

    def choose_game(self, title="Irish Snap", **names):
        self.visit("New game")
        self.page.get_by_role("radio", name=title).check()
        expect(
            self.page.get_by_label("Ending" if title == "Irish Snap" else "Claim by")
        ).to_be_visible()
        for seat, name in names.items():
            self.page.get_by_label(f"{seat.title()}'s name").fill(name)

    def start(self, title="Irish Snap", **names):
        self.choose_game(title, **names)
        self.click("Start the game")
        expect(self.banner).to_contain_text("Play on")

    def lay(self, rank, *slappers, clear_first=False):
        now_ns = time.monotonic_ns()
        if clear_first:
            self.rig.inbox.send(Cleared(now_ns, MIDDLE))
        picture = np.full((128, 96, 3), 200, np.uint8)
        self.rig.inbox.send(Report(Flip(now_ns + 1, MIDDLE, rank), picture))
        self.slap(*slappers, from_ns=now_ns + 430 * 10**6)

    def slap(self, *seats, from_ns=None):
        from_ns = from_ns or time.monotonic_ns()
        for place, seat in enumerate(seats):
            at_ns = from_ns + 14 * place * 10**6
            self.rig.order(lambda box, seat=seat, at_ns=at_ns: box.press(seat, at_ns))

    def race(self, rank, *slappers, says):
        self.lay(rank, *slappers, clear_first=True)
        expect(self.banner).to_contain_text(says)

    def expect_cards(self, *counts):
        expect(self.seats.locator(".held strong")).to_have_text([str(each) for each in counts])


@contextmanager
def at_a_box(page, home, **options):
    verdicts = []
    with running_box(home, Outputs(verdict_listeners=[verdicts.append]), **options) as rig:
        rig.inbox.send(View(Layout.of_mat(np.eye(3), (1, 1)), ()))
        page.goto(rig.address)
        umpire = Umpire(page, rig)
        umpire.verdicts = verdicts
        yield umpire


@contextmanager
def at_a_command(page, *arguments):
    """Gives the process too."""
    command = [sys.executable, "-m", "referee", *arguments, "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            page.goto(next(line.split()[-1] for line in process.stderr if "http://" in line))
            yield Umpire(page), process
        finally:
            process.kill()
