"""Folders that must be refused, untouched; and who may read the ones that we make."""

import os
import random
import shutil
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness.server import BINARY, run

from .support import PAGE, assert_refused, assert_sound, contents, row

FOREIGN = "is not a Lazulite data file"


@pytest.mark.parametrize("alter, cause", [
    (lambda data: b"", "truncated"),
    (lambda data: data[:100], "truncated"),
    (lambda data: data[:2 * PAGE], "truncated"),
    (lambda data: data[:len(data) // 2], "truncated"),
    (lambda data: data[:-PAGE], "truncated"),
    (lambda data: data[:-1], "truncated"),
    (lambda data: b'{"filename":"__azurite_db_table__.json"}' * 1000, FOREIGN),
    (lambda data: random.Random(1).randbytes(len(data)), FOREIGN),
    (lambda data: data.replace(b"meta", b"mete"), FOREIGN),  # another program's LMDB file
    (lambda data: data.replace(b"format1", b"format9"), "format version 9, newer than"),
], ids=["empty", "100 bytes", "two pages", "half", "a page short", "a byte short", "text", "noise",
        "other lmdb", "newer"])
def test_an_unusable_data_file_is_refused_untouched(filled_folder, tmp_path, alter, cause):
    file = filled_folder / "data.mdb"
    file.write_bytes(alter(file.read_bytes()))
    before = contents(filled_folder)
    assert_refused(run("--port", 0, "--data", filled_folder), cause)
    assert contents(filled_folder) == before

    assert_refused(run("check", filled_folder), cause)
    assert_refused(run("backup", "--data", filled_folder, tmp_path / "copy"), cause)
    assert file.read_bytes() == before["data.mdb"]
    assert not (tmp_path / "copy").exists()


def test_a_second_server_is_refused(filled_folder, start_server):
    with start_server("--data", filled_folder).client() as client:
        client.insert_all("kept", [row("before")])
        before = contents(filled_folder)
        assert_refused(run("--port", 0, "--data", filled_folder), "in use by another Lazulite")
        assert contents(filled_folder) == before
        client.insert_all("kept", [row("after")])


def test_a_file_in_place_of_the_folder_is_refused(folder):
    folder.write_text("notes")
    assert_refused(run("--port", 0, "--data", folder), "Not a directory")
    assert folder.read_text() == "notes"


def test_a_read_only_folder_is_refused_but_can_be_checked(filled_folder):
    """Permissions do not bind root, so root runs this as nobody, from where nobody can reach."""
    user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as shared:
        os.chmod(shared, 0o755)
        binary = shutil.copy(BINARY, shared)
        folder = shutil.copytree(filled_folder, Path(shared) / "data")
        for path in folder.iterdir():
            path.chmod(0o444)
        folder.chmod(0o555)
        before = contents(folder)

        def run_unprivileged(*args):
            return subprocess.run([binary, *args], capture_output=True, text=True, timeout=120,
                                  cwd=shared, **user)

        for data in (folder, folder / "new"):
            assert_refused(run_unprivileged("--port", "0", "--data", data), "Permission denied")
        assert "is sound" in run_unprivileged("check", folder).stdout
        assert contents(folder) == before


def test_data_files_are_private_whatever_the_umask(folder, tmp_path, start_server):
    backup = tmp_path / "backup"
    usual = os.umask(0)
    try:
        start_server("--data", folder)
        assert run("backup", "--data", folder, backup).returncode == 0
    finally:
        os.umask(usual)
    assert_sound(backup)
    modes = {str(path.relative_to(tmp_path)): stat.S_IMODE(path.stat().st_mode)
             for path in tmp_path.rglob("*")}
    assert modes == {"data": 0o700, "data/data.mdb": 0o600, "data/lock.mdb": 0o600,
                     "backup": 0o700, "backup/data.mdb": 0o600}
