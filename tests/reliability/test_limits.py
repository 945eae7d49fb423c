"""Each limit on one request, from both sides."""

import time

import pytest
from harness.client import request_head

from .shapes import (batch_of, batched_get, chunked, filtered, get, in_chunks, insert, nested_filter, padded,
                     policies, with_headers, with_nulls)
from .sockets import assert_peak_memory_below, connect, exchange, read_reply
from .support import MIB, heavy_row, soak_only

KIB = 1024

WITHIN = {
    "url": (get("/limited()?pad=" + "x" * (63 * KIB)), 200),
    "header size": (with_headers(2, 63 * KIB), 200),
    "header count": (with_headers(240), 200),
    "body": (insert(padded(4 * MIB)), 201),
    "chunked body": (in_chunks(padded(4 * MIB), 1000), 201),
    "one-byte chunks": (in_chunks(padded(100_000), 1), 201),
    "filter depth": (nested_filter(500), 200),
    "filter length": (filtered(" or ".join(f"RowKey eq '{key}'" for key in range(3000))), 200),
    "json members": (with_nulls(2000), 201),
    "xml size": (policies(b" " * (255 * KIB)), 204),
}

PAST = {
    "url": (get("/limited()?pad=" + "x" * (65 * KIB)), 414, "65536 bytes"),
    "url, far": (get("/limited()?pad=" + "x" * (20 * MIB)), 414, "65536 bytes"),
    "url in a batch": (batched_get("/limited()?$filter=true" + "+or+A+eq+1" * 400_000), 202, "65536 bytes"),
    "parameters": (get("/limited()?" + "a=1&" * 10_000), 400, "256"),
    "header size": (with_headers(3, 50 * KIB), 431, "131072 bytes"),
    "header size, far": (with_headers(1, 20 * MIB), 431, "131072 bytes"),
    "header count": (with_headers(257), 431, "256 headers"),
    "body": (insert(padded(4 * MIB + 1)), 413, "4194304 bytes"),
    "body, far": (insert(padded(40 * MIB)), 413, "4194304 bytes"),
    "chunked body": (in_chunks(padded(5 * MIB), 1000), 413, "4194304 bytes"),
    "trailers": (chunked(b"0\r\n" + b"a: b\r\n" * MIB), 431, "bytes"),
    "filter depth": (nested_filter(513), 400, "512"),
    "filter depth, far": (nested_filter(30_000), 400, "512"),
    "filter negations": (filtered("not " * 15_000 + "true"), 400, "512"),
    "json depth": (insert(b'{"A":' + b"[" * (2 * MIB - 9) + b"]" * (2 * MIB - 9) + b"}"), 400, ""),
    "json members": (with_nulls(200_000), 400, "2048"),
    "xml depth": (policies(b"<a>" * 30_000 + b"</a>" * 30_000), 400, "16 levels"),
    "xml size": (policies(b"<a>" * MIB), 400, "262144 bytes"),
    "batch": (batch_of(10_000), 202, "maximum 100 changes"),
    "not http": (lambda client: b"\x16\x03\x01" + bytes(MIB), 400, "not valid HTTP"),
}


@pytest.fixture
def limited(client):
    return client.create_table("limited")


@pytest.mark.parametrize("name", WITHIN)
def test_a_request_within_a_limit_is_served(server, client, limited, name):
    request, status = WITHIN[name]
    exchange(server, request(client)).expect(status)
    assert_peak_memory_below(server, 64)


@pytest.mark.parametrize("name", PAST)
def test_a_request_past_a_limit_gets_to_read_why(server, client, limited, name):
    request, status, cause = PAST[name]
    reply = exchange(server, request(client)).expect(status)
    assert cause in reply.headers["x-lazulite-detail"]
    assert client.query(limited) == []
    assert_peak_memory_below(server, 64)


def test_an_endless_chunk_extension_is_refused(server, client, limited):
    reply = exchange(server, chunked(b"1;" + b"x" * (5 * MIB))(client))
    # A newer Beast meets a bound of its own before ours, and calls the extension malformed.
    assert reply.status in (400, 431)
    assert_peak_memory_below(server, 64)


def test_an_oversized_body_is_refused_before_it_is_sent(server, client, limited):
    head = request_head(client, "POST", "/limited", {"Content-Length": str(1 << 40), "Expect": "100-continue"})
    assert exchange(server, head).expect(413).error_code == "RequestBodyTooLarge"


def test_a_page_of_huge_entities_is_cut_short(server, client, table):
    for key in range(40):
        client.insert_all(table, [heavy_row(f"{key:02}")])
    pages = list(client.pages(table))
    assert [entity["RowKey"] for page in pages for entity in page.json()["value"]] == [
        f"{key:02}" for key in range(40)]
    assert max(len(page.body) for page in pages) < 5 * MIB


def test_an_idle_connection_is_closed(start_server):
    with connect(start_server("--in-memory", "--idle-timeout", 1)) as connection:
        assert connection.recv(1) == b""


@soak_only
def test_dribbling_does_not_put_off_the_deadline(server):
    with connect(server) as connection:
        for byte in b"GET /" + b"x" * 50:
            connection.sendall(bytes([byte]))
            time.sleep(1)
        connection.settimeout(45)
        assert read_reply(connection).expect(408).error_code == "RequestTimeout"
