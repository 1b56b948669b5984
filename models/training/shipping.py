"""Writes a trained network as ONNX, to take pictures as OpenCV holds them: bytes, with the planes last."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization

from referee.vision.framing import INPUT_LEVELS, INPUT_ZERO, Floats

KEPT_PERCENT = 99.99
"""Of each layer's values. Clipping the few largest leaves finer steps for the rest."""
_STEP, _ZERO = np.array(1 / INPUT_LEVELS, np.float32), np.array(INPUT_ZERO, np.uint8)


class _Batches:
    def __init__(self, batches: Iterable[Floats]) -> None:
        self._left = iter(batches)

    def get_next(self) -> dict[str, Floats] | None:
        return next(({"planes": batch} for batch in self._left), None)


def export(network: torch.nn.Module, example: torch.Tensor, path: Path) -> None:
    torch.onnx.export(
        network.eval(), (example,), path, input_names=["planes"], output_names=["found"],
        dynamic_axes={"planes": {0: "pictures", 2: "rows", 3: "columns"}},
        opset_version=13, dynamo=False,
    )  # fmt: skip


def quantise(path: Path, batches: Iterable[Floats]) -> None:
    """To work in 8-bit integers, which is about twice as quick. ``batches`` are typical inputs."""
    model = onnx.load(path)
    *_, last = (node.name for node in model.graph.node if node.op_type in ("Conv", "Gemm"))
    quantization.quantize_static(
        model,
        path,
        _Batches(batches),
        per_channel=True,
        # With full 8-bit weights, sums overflow on x86 processors that lack VNNI.
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
        # Its planes are in different units, so no one scale suits them all.
        nodes_to_exclude=[last],
        calibrate_method=quantization.CalibrationMethod.Percentile,
        extra_options={
            "CalibPercentile": KEPT_PERCENT,
            "TensorQuantOverrides": {"planes": [{"scale": _STEP, "zero_point": _ZERO}]},
        },
    )


def feed_with_bytes(path: Path) -> None:
    """ONNX Runtime's integer layers work planes last too, so it drops these steps for them."""
    model = onnx.load(path)
    graph, make_node = model.graph, onnx.helper.make_node
    planes = graph.input[0].type.tensor_type.shape.dim[1].dim_value
    shape = ["pictures", "rows", "columns", planes]
    graph.input[0].CopyFrom(
        onnx.helper.make_tensor_value_info("pixels", onnx.TensorProto.UINT8, shape)
    )
    for name, value in (("step", _STEP), ("zero", _ZERO)):
        graph.initializer.append(onnx.numpy_helper.from_array(value, name))
    graph.node.insert(0, make_node("Transpose", ["pixels"], ["bytes"], perm=[0, 3, 1, 2]))
    graph.node.insert(1, make_node("DequantizeLinear", ["bytes", "step", "zero"], ["planes"]))
    onnx.save(model, path)
