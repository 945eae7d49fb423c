"""A small data folder with every stored form, and all that a server shows of it.

A release that changes the format adds its own sample, and keeps the earlier ones:

    PYTHONPATH=tests /usr/bin/python3 -m reliability.format_sample VERSION

1-interrupted was made so by release 0.1.0, which copied and dropped tables in many commits.
"""

import hashlib
import json
import shutil
import sys
import tarfile
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.account import DEVELOPMENT, Account
from harness.client import Client, entity_path, request_head
from harness.control import control, fork, listed
from harness.server import Server
from harness.service import wait_until

from .sockets import connect
from .support import heavy_row, row, under_strace

SAMPLES = Path(__file__).with_name("formats")
XML = {"Content-Type": "application/xml"}
PROPERTIES = "/?restype=service&comp=properties"
TYPED = {"Binary": "AAH/", "DateTime": "1601-01-01T00:00:00.0000001Z", "Double": "-Infinity",
         "Guid": "c9da6455-213d-42c9-9a79-3e9149a57833", "Int64": "-9223372036854775808"}


def fill(client: Client) -> None:
    typed = {**TYPED, **{f"{name}@odata.type": f"Edm.{name}" for name in TYPED}}
    client.insert_all(client.create_table("Forms"), [
        row("", ""), row("types", Text="\u00e9\U0001F600\n", Flag=True, Int32=-1, Whole=3.0, **typed),
        row("\uFFFD"), row("\U0001F600"), heavy_row("pieces", 1), heavy_row("wide offsets", 3),
        *(row("r" * length) for length in (491, 492, 493, 1024)),
        *(row("\u20ac" * 1023 + last, "\u20ac" * 1024, Last=last) for last in "ab")])
    client.insert_all(client.create_table("many"), [row(f"{key:03}", f"p{key % 3}", N=key) for key in range(300)])
    client.create_table("empty")
    client.call("PUT", "/Forms?comp=acl", b"<SignedIdentifiers><SignedIdentifier><Id>readers</Id>"
                b"<AccessPolicy><Expiry>2099-01-01T00:00:00Z</Expiry><Permission>r</Permission>"
                b"</AccessPolicy></SignedIdentifier></SignedIdentifiers>", XML).expect(204)
    client.call("PUT", PROPERTIES, b"<StorageServiceProperties><Cors><CorsRule>"
                b"<AllowedOrigins>https://example.com</AllowedOrigins><AllowedMethods>GET</AllowedMethods>"
                b"<AllowedHeaders/><ExposedHeaders/><MaxAgeInSeconds>60</MaxAgeInSeconds>"
                b"</CorsRule></Cors></StorageServiceProperties>", XML).expect(202)
    control(client, "POST", "snapshots/saved").expect(201)
    client.insert_all("many", [row("after the snapshot")])
    with fork(client) as forked:
        forked.insert_all("many", [row("in the fork")])


def account_state(client: Client) -> dict[str, object]:
    tables = [table["TableName"] for table in client.query("Tables")]
    return {"properties": client.call("GET", PROPERTIES).expect(200).body.decode(),
            "policies": {name: client.call("GET", f"/{name}?comp=acl").expect(200).body.decode()
                         for name in tables},
            "entities": {name: client.query(name) for name in tables}}


def observe(server: Server) -> list[object]:
    """The account and its fork, each before and after a reset to the snapshot."""
    with server.client() as client:
        [forked] = listed(client, "forks")
    seen: list[object] = [forked["created"]]
    for account in (DEVELOPMENT, Account(forked["account"], DEVELOPMENT.key)):
        with server.client(account) as client:
            seen += [listed(client, "snapshots"), account_state(client)]
            control(client, "POST", "reset?to=saved").expect(204)
            seen.append(account_state(client))
    return seen


def digest(seen: list[object]) -> str:
    return hashlib.sha256(json.dumps(seen).encode()).hexdigest()


def unpack_sample(name: str, folder: Path) -> None:
    shutil.unpack_archive(SAMPLES / f"{name}.tar.xz", folder)


def expected_of(folder: Path) -> str:
    return digest(json.loads((folder / "expected.json").read_text()))


def interrupt_a_drop_and_a_copy(folder: Path) -> None:
    with Server("--data", folder) as server, server.client() as client:
        for table in ("bulk", "dropped"):
            client.insert_all(client.create_table(table), [
                row(f"{key:05}", Text="x" * (1500 if table == "bulk" else 4000)) for key in range(5000)])
        server.stop()
    slow_disk = under_strace(folder.parent / "trace", "--inject=fdatasync:delay_exit=500000")
    with Server("--data", folder, **slow_disk) as server, connect(server) as forking:
        forking.sendall(request_head(server.client(), "POST", "/$lazulite/forks"))
        time.sleep(0.2)
        server.client().call("DELETE", "/Tables('dropped')").expect(204)
        server.kill()


def add_indexes(folder: Path) -> None:
    """Of every type, with runs and a tail, and entries that have been removed."""
    with Server("--data", folder) as server, server.client() as client:
        client.insert_all(client.create_table("indexed"), [
            row(f"{key:04}", N=key, Text=f"{'t' * 300}{key}") for key in range(2000)])
        for index in ("indexed/N", "indexed/Text", *(f"Forms/{name}" for name in (*TYPED, "Flag", "RowKey"))):
            control(client, "POST", f"indexes/{index}").expect(202)
        wait_until(lambda: all(index["state"] == "ready" for index in listed(client, "indexes")))
        for key in range(1850, 2000):
            client.call("MERGE", entity_path("indexed", "p", f"{key:04}"), {"N": -key}).expect(204)
        server.kill()


def save_sample(name: str, scratch: Path) -> None:
    """The server is killed, so that a part of the sample is in the log alone."""
    sample = scratch / "sample"
    with Server("--data", sample) as server, server.client() as client:
        fill(client)
        assert server.stop() == 0
    with Server("--data", sample) as server, server.client() as client:
        client.insert_all("many", [row("in the log")])
        server.kill()
    if name.endswith("-interrupted"):
        interrupt_a_drop_and_a_copy(sample)
    if name.endswith("-indexed"):
        add_indexes(sample)
    (sample / "lock.mdb").unlink()
    with Server("--data", shutil.copytree(sample, scratch / "copy")) as server:
        (sample / "expected.json").write_text(json.dumps(observe(server)))
    with tarfile.open(SAMPLES / f"{name}.tar.xz", "x:xz") as tar:
        for file in sample.iterdir():
            tar.add(file, file.name)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        save_sample(sys.argv[1], Path(temporary))
