import os
import subprocess
import sys

import pytest

from referee.errors import RefereeError
from referee.shipped import shipped
from referee.vision import network


@pytest.mark.parametrize("kept_bytes", [0, 1, 5000, -100])
def test_a_network_that_was_cut_short_says_to_install_again(tmp_path, monkeypatch, kept_bytes):
    damaged = tmp_path / "table.onnx"
    damaged.write_bytes(shipped("models/table.onnx").read_bytes()[:kept_bytes])
    monkeypatch.setattr(network, "shipped", lambda _: damaged)
    with pytest.raises(RefereeError, match=r"table\.onnx is damaged\. Install snap-referee again"):
        network.Network("table")


def test_telemetry_is_off_before_the_networks_runtime_loads():
    """It stops at the import, so that nothing is sent even if this fails."""
    program = (
        "import os, sys\n"
        "def stop(event, about):\n"
        "    if event == 'import' and about[0].startswith('onnxruntime'):\n"
        "        sys.exit('switched off: ' + os.environ['ORT_DISABLE_TELEMETRY'])\n"
        "sys.addaudithook(stop)\n"
        "import referee.vision.recogniser\n"
    )
    asked_for = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    ran = subprocess.run(
        [sys.executable, "-c", program], env=asked_for, capture_output=True, text=True, check=False
    )
    assert ran.stderr == "switched off: 1\n"
