"""Runs one of the shipped networks, on the calling thread alone."""

import os

from referee.errors import RefereeError
from referee.shipped import shipped
from referee.vision.framing import Floats, Image, as_floats

# ONNX Runtime reports on its use to its makers, unless this is set before it is loaded.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as faults

ERRORS_ONLY = 3


class Network:
    def __init__(self, name: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, ERRORS_ONLY
        # It would keep a plan for every size of view that it has been given.
        options.enable_mem_pattern = False
        path = shipped(f"models/{name}.onnx")
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except (faults.InvalidProtobuf, faults.InvalidArgument, faults.Fail) as error:
            raise RefereeError(f"{path} is damaged. Install snap-referee again.") from error

    def answer(self, pictures: Image) -> Floats:
        return as_floats(self._session.run(None, {"pixels": pictures})[0])
