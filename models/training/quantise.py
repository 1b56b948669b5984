"""Turns a trained network into one that works in 8-bit integers, which is about twice as quick."""

from collections.abc import Iterable
from pathlib import Path

import onnx
from onnxruntime import quantization

from referee.vision.framing import Floats

KEPT_PERCENT = 99.99
"""Of each layer's values. Clipping the few largest leaves finer steps for the rest."""


class _Batches:
    def __init__(self, batches: Iterable[Floats]) -> None:
        self._left = iter(batches)

    def get_next(self) -> dict[str, Floats] | None:
        return next(({"pixels": batch} for batch in self._left), None)


def quantise(trained: Path, into: Path, batches: Iterable[Floats]) -> None:
    """``batches`` are typical inputs, all of one shape."""
    *_, last = (node.name for node in onnx.load(trained).graph.node if node.op_type == "Conv")
    quantization.quantize_static(
        trained,
        into,
        _Batches(batches),
        per_channel=True,
        # With full 8-bit weights, sums overflow on x86 processors that lack VNNI.
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
        # Its planes are in different units, so no one scale suits them all.
        nodes_to_exclude=[last],
        calibrate_method=quantization.CalibrationMethod.Percentile,
        extra_options={"CalibPercentile": KEPT_PERCENT},
    )
