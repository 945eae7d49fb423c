"""Signed requests as bytes, made ahead of a load so that sending them costs next to nothing."""

import json
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from harness.client import NO_CONTENT, Client, Entity, Operation

# In a body, this becomes the number of the pass that a load is making over its requests. That
# gives inserts endless new keys, under one signature and one Content-Length.
PASS = "@" * 7


def pass_text(number: int) -> str:
    return str(number).zfill(len(PASS))


def request(client: Client, method: str, path: str, body: bytes = b"",
            headers: Mapping[str, str] | None = None) -> bytes:
    target, fields = client.prepare(path, headers)
    fields["Host"] = urlsplit(client.endpoint).netloc
    if body:
        fields["Content-Length"] = str(len(body))
    lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {text}" for name, text in fields.items())]
    return "\r\n".join([*lines, "", ""]).encode() + body


def json_body(entity: Entity) -> bytes:
    return json.dumps(entity, separators=(",", ":")).encode()


def insert(client: Client, table: str, entity: Entity) -> bytes:
    return request(client, "POST", f"/{table}", json_body(entity), NO_CONTENT)


def insert_batch(client: Client, table: str, entities: Iterable[Entity]) -> bytes:
    inserts = (Operation("POST", f"/{table}", json_body(each), NO_CONTENT) for each in entities)
    return request(client, "POST", "/$batch", *client.frame_batch(inserts))
