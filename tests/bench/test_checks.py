"""The benchmark must not report the speed of wrong answers."""

from dataclasses import replace
from functools import partial

import pytest

from bench import wire
from bench.reading import Reads
from bench.tracks import Tracks, fix, position
from bench.writing import check_count, count_rows, fix_batches
from bench.wrk import UNTIL_DONE, Load


def test_a_limited_load_writes_exactly_that_much_under_new_keys(client, table):
    outcome = replace(fix_batches(client, table, connections=4), limit=70).run(UNTIL_DONE)
    assert (outcome.sent, outcome.stored, count_rows(client, table)) == (70, 70, 7000)
    with pytest.raises(AssertionError, match="6900 rows were written"):
        check_count(6900, outcome, rows_each=100)


def test_a_failed_batch_fails_the_load_despite_its_202(client, table):
    batch = wire.insert_batch(client, table, [fix("same", 0)])
    with pytest.raises(AssertionError, match="EntityAlreadyExists"):
        Load(client.endpoint, [batch], connections=1, limit=2).run(UNTIL_DONE)


@pytest.mark.parametrize("query", [Tracks.point, Tracks.row_range, Tracks.partition_scan,
                                   Tracks.listed_keys, Tracks.page])
def test_reads_pass_only_with_the_right_rows(client, query):
    tracks = Tracks("tracks", devices=2)
    tracks.create(client)
    Reads(client, partial(query, tracks), count=3, connections=1)
    with pytest.raises(AssertionError, match="wrong rows"):
        Reads(client, partial(query, replace(tracks, row=position)), count=3, connections=1)
