import os
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest
from hypothesis import settings

from referee.hearing import model
from referee.home import Home
from referee.vision.recogniser import Recogniser

PROJECT = Path(__file__).parent.parent
SHARED = PROJECT.parent / "shared"
SPEECH_MODEL = Path(os.environ.get("REFEREE_SPEECH_MODEL") or PROJECT / ".cache/speech-model")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")
cv2.setNumThreads(1)


def lacking(what):
    """CI installs everything, so there a missing package is a failure."""
    (pytest.fail if os.environ.get("REFEREE_NO_SKIPS") else pytest.skip)(f"This test needs {what}.")


def program(name, package=None):
    return shutil.which(name) or lacking(f"the Debian package {package or name}")


def shared(name):
    return (
        SHARED / name if (SHARED / name).exists() else pytest.skip(f"../shared/{name} is absent.")
    )


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real home, and none can start a download."""
    monkeypatch.setenv("REFEREE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("REFEREE_SPEECH_MODEL", str(SPEECH_MODEL))
    return Home(tmp_path / "home")


@pytest.fixture(scope="session")
def speech_model():
    if not SPEECH_MODEL.exists():
        lacking("the speech model, which 'make test' fetches")
    return model.find(str(SPEECH_MODEL), SPEECH_MODEL, None)


@pytest.fixture(scope="session")
def recogniser():
    return Recogniser()


def referee(*arguments, **options):
    command = [sys.executable, "-m", "referee", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=300, check=False, **options
    )
