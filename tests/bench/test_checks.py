"""The benchmark must not report the speed of wrong answers."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import pytest

from bench import wire
from bench.compare import take_turns
from bench.contender import LazuliteContender
from bench.figure import Figure
from bench.reading import Reads
from bench.rows import UNIQUE, convoy_fix, fix, position
from bench.tracks import Tracks
from bench.workloads import Workload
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
                                   Tracks.listed_keys, Tracks.page, Tracks.point_query])
def test_reads_pass_only_with_the_right_rows(client, query):
    tracks = Tracks("tracks", devices=2)
    tracks.create(client)
    Reads(client, partial(query, tracks), count=3, connections=1)
    with pytest.raises(AssertionError, match="wrong rows"):
        Reads(client, partial(query, replace(tracks, row=position)), count=3, connections=1)


def test_a_load_fills_in_the_scattered_values_that_a_reader_expects(client, table):
    tracks = Tracks(table, devices=3, row=convoy_fix)
    tracks.fill(client, range(1))
    tracks.fill(client, range(1, 3))
    stored = [row[UNIQUE] for row in client.query(table)]
    assert stored == [row[UNIQUE] for row in tracks.entities()]
    assert len(set(stored)) == tracks.rows
    assert 0.45 < sum(a < b for a, b in pairwise(stored)) / tracks.rows < 0.55
    for query in (tracks.one_match, tracks.no_match):
        Reads(client, query, count=3)


def test_fixes_have_long_doubles_that_differ_between_devices():
    rows = Tracks("tracks", devices=2).entities()
    doubles = [value for row in rows for value in row.values() if isinstance(value, float)]
    assert {len(repr(value).replace(".", "")) for value in doubles} == {16, 17}
    assert len({row["Latitude"] for row in rows}) == len(rows)


def test_contenders_alternate_and_the_median_counts():
    first, second, turns = LazuliteContender(1), LazuliteContender(1), []

    def measure(contender):
        for value in (9, 1, 2):
            turns.append(contender)
            assert contender is first or value == 9, "wrong rows"
            yield Figure(value, "/s")

    medians, errors = take_turns(Workload("any", measure), [first, second], runs=3)
    assert turns == [first, second, first, second, first]
    assert (medians, list(errors)) == ({first: Figure(2, "/s")}, [second])
