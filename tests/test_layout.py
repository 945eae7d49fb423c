"""Each room includes only what its CMakeLists.txt names, and some libraries stay in one room."""

import re

import pytest

from harness.service import ROOT

ROOMS = re.search(r"foreach\(room ([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())[1].split()
HOMES = {r"boost/(asio|beast)": "server/http", r"lmdb\.h|xxhash\.h": "storage", r"curl/": "cli", r"CLI/": "cli",
         r"csv\.h": "files", r"pugixml": "odata/wire"}
SHARED_LIBRARIES = r"boost/|fmt/|openssl/|simdjson\.h"


def room_of(path):
    return max((room for room in ROOMS if path.startswith(f"{room}/")), key=len, default=None)


def uses_of(room):
    found = re.search(r"USES ([a-z/\s]*)", (ROOT / room / "CMakeLists.txt").read_text())
    return set(found[1].split()) if found else set()


def includes_of(room, opening):
    files = [path.relative_to(ROOT).as_posix() for path in (ROOT / room).rglob("*") if path.suffix in (".h", ".cpp")]
    return [(file, header) for file in files if room_of(file) == room
            for header in re.findall(rf'^#\s*include {opening}(.*?)[">]', (ROOT / file).read_text(), re.M)]


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_includes_just_the_rooms_that_it_names_and_those_come_before_it(room):
    assert {room_of(header) for _, header in includes_of(room, '"')} - {room} == uses_of(room)
    assert uses_of(room) <= set(ROOMS[:ROOMS.index(room)])


@pytest.mark.parametrize("room", ROOMS)
def test_libraries_and_system_headers_stay_at_home(room):
    def home_of(header):
        for pattern, home in HOMES.items():
            if re.match(pattern, header):
                return home
        is_portable = re.match(SHARED_LIBRARIES, header) or ("." not in header and header != "csignal")
        return room if is_portable else "platform"

    assert [(file, header) for file, header in includes_of(room, "<") if home_of(header) != room] == []


@pytest.mark.parametrize("room", sorted(set(ROOMS) - {"storage"}))
def test_no_header_of_storage_brings_its_libraries_into_another_room(room):
    """A developer's build would find them among the system's, and only a release would fail."""
    waiting = {header for _, header in includes_of(room, '"') if room_of(header) == "storage"}
    reached = set()
    while waiting:
        reached.add(header := waiting.pop())
        text = (ROOT / header).read_text()
        assert not re.search(r"<(lmdb|xxhash)\.h>", text), header
        waiting |= set(re.findall(r'^#include "(storage/.*)"', text, re.M)) - reached


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_has_its_tests_in_a_folder_of_the_same_name(room):
    assert any("test" in path.name for path in (ROOT / "tests" / room).iterdir() if path.is_file())
