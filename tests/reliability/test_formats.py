import pytest

from harness.server import run

from .format_sample import digest, expected_of, observe, unpack_sample
from .power_cuts import wait_until_still
from .support import assert_sound, row

SAMPLES = ["1", "1-interrupted", "2", "2-indexed"]


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_folder_of_each_format_opens_whole(folder, start_server, sample):
    unpack_sample(sample, folder)
    assert_sound(folder)
    server = start_server("--data", folder)
    assert digest(observe(server)) == expected_of(folder)
    with server.client() as client:
        client.insert_all("Forms", [row("r" * 1000)])
    assert_sound(folder)


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("command", ["backup", "salvage"])
def test_a_copy_of_each_format_is_whole(folder, tmp_path, start_server, sample, command):
    unpack_sample(sample, folder)
    assert run(command, "--data", folder, tmp_path / "copy").returncode == 0
    assert digest(observe(start_server("--data", tmp_path / "copy"))) == expected_of(folder)


def test_stored_indexes_are_used_as_they_are(folder, start_server):
    unpack_sample("2-indexed", folder)
    with start_server("--data", folder).client() as client:
        for condition, rows in (("N eq 1234", 1), (f"Text eq '{'t' * 300}7'", 1), ("N lt -1980", 19), ("N eq 1900", 0)):
            [page] = client.pages("indexed", filter=condition)
            assert (int(page.headers["x-lazulite-rows-read"]), len(page.json()["value"])) == (rows, rows)


def test_format_1_is_converted_unasked_and_in_its_own_space(folder, start_server):
    """Only format 2 has checksums, so only then does a changed letter show."""
    unpack_sample("1-interrupted", folder)
    file = folder / "data.mdb"
    size = file.stat().st_size
    server = start_server("--data", folder)
    wait_until_still(lambda: file.stat().st_mtime_ns)
    assert server.stop() == 0
    assert file.stat().st_size < 1.1 * size
    file.write_bytes(file.read_bytes().replace(b"Text" + b"x" * 1500, b"Text" + b"y" * 1500))
    assert "/bulk: saved 0 rows, lost 5,000" in run("salvage", "--data", folder, folder / "saved").stdout
