import json
import shutil
from pathlib import Path

import pytest

from .format_sample import observe
from .support import assert_sound, row


@pytest.mark.parametrize("version", [1])
def test_a_folder_of_each_released_format_opens_unchanged(folder, start_server, version):
    shutil.unpack_archive(Path(__file__).with_name("formats") / f"{version}.tar.xz", folder)
    assert_sound(folder)
    server = start_server("--data", folder)
    assert observe(server) == json.loads((folder / "expected.json").read_text())
    with server.client() as client:
        client.insert_all("Forms", [row("r" * 1000)])
    assert_sound(folder)
