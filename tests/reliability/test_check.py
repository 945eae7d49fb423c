"""`lazulite check`, and the server, on damaged bytes. tests/storage has each kind of damage."""

import random
import signal

import pytest

from harness.client import entity_path
from harness.server import Server, run

from .support import PAGE, assert_refused, contents, scale


@pytest.fixture
def compact_file(filled_folder, tmp_path):
    """A data file of which every page is in use."""
    assert run("backup", "--data", filled_folder, tmp_path / "compact").returncode == 0
    return tmp_path / "compact/data.mdb"


def test_the_folder_is_named_as_for_the_server(filled_folder, tmp_path):
    before = (filled_folder / "data.mdb").read_bytes()
    sound = f"{filled_folder} is sound: 1 table, 1002 entities\n"
    elsewhere = {"LAZULITE_DATA": str(tmp_path / "elsewhere")}
    assert run("check", filled_folder, env=elsewhere).stdout == sound
    assert run("check", "--data", filled_folder, env=elsewhere).stdout == sound
    assert run("check", env={"LAZULITE_DATA": str(filled_folder)}).stdout == sound
    assert_refused(run("check", cwd=tmp_path), "./lazulite-data: it has no data.mdb")
    assert (filled_folder / "data.mdb").read_bytes() == before
    assert list(tmp_path.iterdir()) == [filled_folder]


def overwritten(data, start, noise):
    return data[:start] + noise + data[start + len(noise):]


@pytest.mark.parametrize("fill", [bytes, random.Random(1).randbytes], ids=["zeros", "noise"])
def test_any_garbage_page_is_reported_in_one_line(compact_file, tmp_path, fill):
    data = compact_file.read_bytes()
    pages = [page for page in range(len(data) // PAGE)
             if b"x" * 1000 not in data[page * PAGE:(page + 1) * PAGE]]  # Values have no checksum.
    for page in pages[::scale(2, 1)]:
        compact_file.write_bytes(overwritten(data, page * PAGE, fill(PAGE)))
        before = contents(compact_file.parent)
        assert_refused(run("check", compact_file.parent), "data.mdb is ")
        assert contents(compact_file.parent) == before
    assert_refused(run("backup", "--data", compact_file.parent, tmp_path / "copy"), "data.mdb is ")
    assert not (tmp_path / "copy").exists()


def test_check_survives_scattered_damage(filled_folder):
    file = filled_folder / "data.mdb"
    data = file.read_bytes()
    noise = random.Random(2)
    reports = 0
    for _ in range(scale(25, 2000)):
        start = noise.randrange(0, len(data), PAGE) + noise.randrange(noise.choice([128, PAGE - 8]))
        file.write_bytes(overwritten(data, start, noise.randbytes(noise.randint(1, 8))))
        result = run("check", filled_folder, errors="replace")
        if result.returncode != 0:
            assert_refused(result, str(filled_folder))
            reports += 1
    assert reports > 0


def test_a_damaged_entity_fails_only_the_requests_that_touch_it(compact_file, start_server):
    data = compact_file.read_bytes()
    # Before the name are its tag and the offset of the value's end.
    compact_file.write_bytes(overwritten(data, data.index(b"Textvalue 500") - 4, b"\xff\xff"))
    assert_refused(run("check", compact_file.parent), "table devstoreaccount1/kept: the entity at "
                   "PartitionKey 'p', RowKey '0500' is garbled")
    with start_server("--data", compact_file.parent).client() as client:
        damaged = entity_path("kept", "p", "0500")
        for reply in (client.call("GET", damaged), client.call("MERGE", damaged, {}),
                      client.call("GET", "/kept()")):
            assert reply.expect(500).headers["x-lazulite-detail"] == "a stored entity is damaged"
        assert len(client.query("kept", filter="RowKey ne '0500'")) == 1001
        client.call("PUT", entity_path("kept", "p", "0501"), {}).expect(204)


def test_a_server_that_cannot_read_its_file_says_so(compact_file):
    with Server("--data", compact_file.parent) as server, server.client() as client:
        with compact_file.open("r+b") as file:
            file.truncate(2 * PAGE)
        with pytest.raises(OSError):
            client.query("kept")
        assert server.process.wait(120) in (-signal.SIGBUS, 1)  # A sanitizer exits with 1.
        assert f"run: lazulite check {compact_file.parent}\n" in server.output
