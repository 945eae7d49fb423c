"""Requests of a chosen size, for the table `limited`. Each is a function from a client to bytes."""

import json
from urllib.parse import quote

from harness.client import Operation, request_head

from .support import row

XML = {"Content-Type": "application/xml"}


def get(path, headers=None):
    return lambda client: request_head(client, "GET", path, headers)


def send(method, path, body, headers=None):
    return lambda client: request_head(
        client, method, path, {"Content-Length": str(len(body)), **(headers or {})}) + body


def insert(body):
    return send("POST", "/limited", body)


def chunked(body):
    return lambda client: request_head(
        client, "POST", "/limited", {"Transfer-Encoding": "chunked"}) + body


def in_chunks(body, size):
    pieces = [body[start:start + size] for start in range(0, len(body), size)]
    return chunked(b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""]))


def padded(size):
    return json.dumps(row(1)).encode().ljust(size)


def with_nulls(count):
    return insert(json.dumps(row(1, **{f"N{index}": None for index in range(count)})).encode())


def filtered(text):
    return get("/limited()?$filter=" + quote(text, safe="()' ").replace(" ", "+"))


def nested_filter(depth):
    return filtered("(" * depth + "A eq 1" + ")" * depth)


def with_headers(count, size=1):
    return get("/limited()", {f"x-pad-{index}": "x" * size for index in range(count)})


def policies(content):
    return send("PUT", "/limited?comp=acl", b"<SignedIdentifiers>%s</SignedIdentifiers>" % content, XML)


def batch_of(count):
    def request(client):
        body, headers = client.frame_batch(Operation("POST", "/limited", row(key)) for key in range(count))
        return send("POST", "/$batch", body, headers)(client)
    return request


def batched_get(path):
    body = f"--b\r\nContent-Type: application/http\r\n\r\nGET {path} HTTP/1.1\r\n\r\n--b--\r\n"
    return send("POST", "/$batch", body.encode(), {"Content-Type": "multipart/mixed; boundary=b"})
