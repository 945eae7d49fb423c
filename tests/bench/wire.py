"""Signed requests as bytes, made ahead of a load so that sending them costs next to nothing."""

import json
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from harness.client import NO_CONTENT, Client, Entity, Operation

# In a body, this becomes the number of the pass that a load is making over its requests. That
# gives inserts endless new keys, under one signature and one Content-Length.
PASS = "@" * 7
# Each of these becomes the `scattered_text` of its place among all that a load sends, counted from
# the start of pass 0. That gives rows values that are unique, in no order, and known to a reader.
SCATTERED = "#" * 16


def pass_text(number: int) -> str:
    return str(number).zfill(len(PASS))


def scattered_text(number: int) -> str:
    """SplitMix64's mixer, which is one to one. replay.lua has the same."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        number = (number ^ number >> shift) * factor % 2**64
    return f"{number ^ number >> 31:016x}"


def request(client: Client, method: str, path: str, body: bytes = b"",
            headers: Mapping[str, str] | None = None) -> bytes:
    target, fields = client.prepare(path, headers)
    fields["Host"] = urlsplit(client.endpoint).netloc
    if body:
        fields["Content-Length"] = str(len(body))
    lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {text}" for name, text in fields.items())]
    return "\r\n".join([*lines, "", ""]).encode() + body


def json_body(entity: Entity) -> bytes:
    return json.dumps(entity, separators=(",", ":"), ensure_ascii=False).encode()


def insert(client: Client, table: str, entity: Entity) -> bytes:
    return request(client, "POST", f"/{table}", json_body(entity), NO_CONTENT)


def insert_batch(client: Client, table: str, entities: Iterable[Entity]) -> bytes:
    inserts = (Operation("POST", f"/{table}", json_body(each), NO_CONTENT) for each in entities)
    return request(client, "POST", "/$batch", *client.frame_batch(inserts))
