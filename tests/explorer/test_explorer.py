"""Runs the explorer's node:test files, which drive headless Chromium."""

import os
import subprocess
from pathlib import Path

import pytest

from harness.server import BINARY
from harness.service import environment

FILES = sorted(Path(__file__).parent.glob("*.test.js"))


@pytest.mark.browser
@pytest.mark.parametrize("file", FILES, ids=os.path.basename)
def test_in_chromium(file):
    run = subprocess.run(["node", "--test", file], env=environment({"LAZULITE_BINARY": str(BINARY)}),
                         capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
