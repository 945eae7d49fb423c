"""Ten times the input costs about ten times the work. Processor time, not the clock, is compared."""

import json
import time

import pytest

from .shapes import (batch_of, filtered, get, in_chunks, insert, nested_filter, padded, policies, with_headers,
                     with_nulls)
from .sockets import connect, read_reply
from .support import heavy_row, row, soak_only


def comparisons(template, joint):
    return lambda count: filtered(joint.join(template.format(key) for key in range(count)))


def crossed_keys(count):
    sides = (" or ".join(f"{name} eq '{key}'" for key in range(count)) for name in ("PartitionKey", "RowKey"))
    return filtered("({}) and ({})".format(*sides))


def alternating(depth):
    text = "RowKey eq ''"
    for level in range(depth):
        text = f"({text}) or PartitionKey eq '{level}'" if level % 2 else f"({text}) and RowKey ne '{level}'"
    return filtered(text)


def with_properties(count):
    return insert(json.dumps(row(1, **{f"P{index}": index for index in range(count)})).encode())


SHAPES = {
    "url": (lambda size: get("/limited()?pad=" + "%41" * size), 2000),
    "headers": (lambda count: with_headers(count, 500), 24),
    "body": (lambda values: insert(json.dumps(heavy_row(1, values)).encode()), 1),
    "chunks": (lambda size: in_chunks(padded(size), 1), 5000),
    "properties": (with_properties, 25),
    "json members": (with_nulls, 200),
    "batch": (batch_of, 10),
    "xml": (lambda count: policies(b"<!-- -->" * count), 3000),
    "filter depth": (nested_filter, 50),
    "filter of or": (comparisons("PartitionKey eq '{}'", " or "), 240),
    "filter of ne": (comparisons("PartitionKey ne '{}'", " and "), 240),
    "filter of points": (comparisons("(PartitionKey eq '{0}' and RowKey eq '{0}')", " or "), 120),
    "filter of crossed keys": (crossed_keys, 130),
    "filter of alternating depth": (alternating, 50),
}


def processor_microseconds(server, request):
    clock = (~server.pid << 3) | 2  # what clock_getcpuclockid gives on Linux
    costs = []
    with connect(server) as connection:
        for _ in range(30):
            start = time.clock_gettime(clock)
            connection.sendall(request)
            assert read_reply(connection).status in (200, 201, 202, 204, 409)
            costs.append(time.clock_gettime(clock) - start)
    return sorted(costs)[len(costs) // 2] * 1e6


@soak_only
@pytest.mark.parametrize("name", SHAPES)
def test_cost_is_linear(server, client, name):
    client.create_table("limited")
    shape, size = SHAPES[name]
    small, large = (processor_microseconds(server, shape(factor * size)(client)) for factor in (1, 10))
    print(f"{name}: {small:.0f} us at {size}, {large:.0f} us at {10 * size}")
    assert large < 30 * small
