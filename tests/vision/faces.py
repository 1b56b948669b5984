"""Glimpses, readings and a lying card, made by hand."""

from dataclasses import replace

import numpy as np

from referee.core.cards import Rank
from referee.core.units import FRAME_NS, ms
from referee.vision import framing
from referee.vision.glimpse import Glimpse
from referee.vision.lying import LyingCard
from referee.vision.pose import Pose
from referee.vision.prints import NO_PRINT
from referee.vision.recogniser import Reading
from referee.vision.trail import Trail

HEARTS = np.eye(4, dtype=np.float32)[1]


def pose_at(x_px, flatness=1.0):
    return Pose.of(framing.rectangle((x_px, 80), 28 * flatness, 40, 0))


def reading_of(rank, hidden=0.0):
    sharp = np.zeros((128, 96, 3), np.uint8)
    return Reading(rank, 1, True, HEARTS, 1, hidden, pose_at(80).corners, sharp)


def turning_from(x_px, at_ns):
    """A narrow face that grows, and ends on the card at 80 px."""
    poses = (pose_at(x_px, 0.4), pose_at((x_px + 80) / 2, 0.6), pose_at(80))
    glimpses = [
        Glimpse(at_ns + step * FRAME_NS, pose, 0.7, 0, 0.6, 1, 0j)
        for step, pose in enumerate(poses)
    ]
    return Trail(glimpses, FRAME_NS, from_a_card=False, readings=[reading_of(Rank.NINE)])


NINE = LyingCard(Rank.NINE, HEARTS, None, 0, pose_at(80), NO_PRINT, 0, covered_ns=ms(2000))


def flight(*places_px, flatness=1.0, heat=0.7, new=0.7, from_a_card=False):
    glimpses = [
        Glimpse(ms(5000) + step * FRAME_NS, pose_at(x_px, flatness), heat, 0, new, 1, 0j)
        for step, x_px in enumerate(places_px)
    ]
    return Trail(glimpses, FRAME_NS, from_a_card, readings=[reading_of(Rank.NINE)])


def picture_flight(*places_px, **seen):
    return replace(flight(*places_px, **seen), any_shape=True)


def picture_on(model, pile):
    at = model._scene.overhead.places[pile]
    face = picture_flight(0, 0, 0, from_a_card=True)
    pose = Pose.of(framing.rectangle((at.real, at.imag), 28, 40, 0))
    face.glimpses = [each._replace(pose=pose) for each in face.glimpses]
    return face


def stir_the_pile(model):
    scene = model._scene
    scene._unlike_memory |= scene.overhead.cells_under(pose_at(80).corners)
    scene._memory.faces |= scene._unlike_memory
