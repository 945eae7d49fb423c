"""GPS tracks, a partition to a device and a row to a second, and the queries that read them."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from harness.client import BATCH_SIZE_MAX, Client, Entity, entity_path

from . import wire
from .reading import Read, query_path
from .rows import SPEEDS, TRACK_ROWS, UNIQUE, fix, row_key
from .wrk import UNTIL_DONE, Load

ABSENT_DEVICE = 9_000_000


@dataclass(frozen=True)
class Tracks:
    table: str
    devices: int
    row: Callable[[str, int], Entity] = fix

    @property
    def rows(self) -> int:
        return self.devices * TRACK_ROWS

    def entities(self) -> list[Entity]:
        return [self.row(wire.pass_text(device), second)
                for device in range(self.devices) for second in range(TRACK_ROWS)]

    def create(self, client: Client) -> None:
        client.create_table(self.table)
        self.fill(client, range(self.devices))

    def fill(self, client: Client, devices: range) -> float:
        """Inserts these tracks in batches, one track after another. Returns the seconds taken."""
        # Only fixes differ by more than the load can fill in, and so must all be made here.
        names = map(wire.pass_text, devices) if self.row is fix else [wire.PASS]
        starts = range(0, TRACK_ROWS, BATCH_SIZE_MAX)
        batches = [wire.insert_batch(client, self.table, (self.row(name, start + offset)
                                                          for offset in range(BATCH_SIZE_MAX)))
                   for name in names for start in starts]
        count = len(devices) * len(starts)
        outcome = Load(client.endpoint, batches, 8, count, devices.start).run(UNTIL_DONE)
        assert outcome.stored == count, f"only {outcome.stored} of {count} batches were stored"
        return outcome.seconds

    def point(self, random: Random) -> Read:
        row = self._any_row(random)
        return Read(entity_path(self.table, row["PartitionKey"], row["RowKey"]), [row])

    def point_query(self, random: Random) -> Read:
        row = self._any_row(random)
        keys = f"PartitionKey eq '{row['PartitionKey']}' and RowKey eq '{row['RowKey']}'"
        return Read(query_path(self.table, keys), [row])

    def one_match(self, random: Random, name: str = UNIQUE) -> Read:
        row = self._any_row(random)
        return Read(query_path(self.table, f"{name} eq '{row[name]}'"), [row])

    def no_match(self, random: Random, name: str = UNIQUE) -> Read:
        """The value is like the stored ones, and falls among them."""
        absent = self.row(wire.pass_text(ABSENT_DEVICE + random.randrange(1000)),
                          random.randrange(TRACK_ROWS))
        return Read(query_path(self.table, f"{name} eq '{absent[name]}'"), [])

    def row_range(self, random: Random) -> Read:
        start = random.randrange(TRACK_ROWS - 100)
        condition = f"RowKey ge '{row_key(start)}' and RowKey lt '{row_key(start + 100)}'"
        return self._in_partition(random, condition, lambda second: start <= second < start + 100)

    def partition_scan(self, random: Random) -> Read:
        first = random.randrange(100)
        condition = f"Speed eq {SPEEDS[first]}"
        return self._in_partition(random, condition, lambda second: second % 100 == first)

    def listed_keys(self, random: Random) -> Read:
        seconds = random.sample(range(TRACK_ROWS), 100)
        keys = " or ".join(f"RowKey eq '{row_key(second)}'" for second in seconds)
        return self._in_partition(random, f"({keys})", seconds.__contains__)

    def table_scan(self, random: Random) -> Read:
        return Read(query_path(self.table, f"Speed gt {random.uniform(500, 100_000)}"), [])

    def page(self, random: Random) -> Read:
        device = self._device(random)
        return Read(query_path(self.table, f"PartitionKey ge 'device-{device}'"),
                    (self.row(device, second) for second in range(TRACK_ROWS)))

    def _any_row(self, random: Random) -> Entity:
        return self.row(self._device(random), random.randrange(TRACK_ROWS))

    def _device(self, random: Random) -> str:
        return wire.pass_text(random.randrange(self.devices))

    def _in_partition(self, random: Random, condition: str, matches: Callable[[int], bool]) -> Read:
        device = self._device(random)
        return Read(query_path(self.table, f"PartitionKey eq 'device-{device}' and {condition}"),
                    (self.row(device, second) for second in range(TRACK_ROWS) if matches(second)))


FIXES = Tracks("fixes", devices=100)
