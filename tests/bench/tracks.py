"""GPS tracks, a partition to a device and a row to a second, and the queries that read them."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from harness.client import BATCH_SIZE_MAX, Client, Entity, entity_path

from . import wire
from .reading import Read, query_path
from .wrk import UNTIL_DONE, Load

TRACK_ROWS = 1000
FIRST_SECOND = 1_714_550_400
NO_MATCH = "Speed gt 500.0"


def position(device: str, second: int) -> Entity:
    """A small row. In a track, each speed from 0.5 to 99.5 occurs once in every hundred rows."""
    return {"PartitionKey": f"device-{device}", "RowKey": row_key(second),
            "Latitude": round(47.606209 + second * 0.000013, 6),
            "Longitude": round(-122.332071 + second * 0.000017, 6),
            "Speed": second * 37 % 100 + 0.5}


def fix(device: str, second: int) -> Entity:
    """A row with eight properties of mixed types."""
    return position(device, second) | {
        "Satellites": 4 + second % 9,
        "Moving": second % 10 != 0,
        "Road": f"State Route {second % 520}",
        "Odometer@odata.type": "Edm.Int64", "Odometer": str(5_000_000_000 + second * 14),
        "Received@odata.type": "Edm.DateTime",
        "Received": f"2024-05-01T08:{second // 60 % 60:02}:{second % 60:02}.1234567Z"}


def row_key(second: int) -> str:
    return str(FIRST_SECOND + second)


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
        track = [self.row(wire.PASS, second) for second in range(TRACK_ROWS)]
        batches = [wire.insert_batch(client, self.table, track[start:start + BATCH_SIZE_MAX])
                   for start in range(0, TRACK_ROWS, BATCH_SIZE_MAX)]
        count = len(devices) * len(batches)
        outcome = Load(client.endpoint, batches, 8, count, devices.start).run(UNTIL_DONE)
        assert outcome.stored == count, f"only {outcome.stored} of {count} batches were stored"
        return outcome.seconds

    def point(self, random: Random) -> Read:
        row = self.row(self._device(random), random.randrange(TRACK_ROWS))
        return Read(entity_path(self.table, row["PartitionKey"], row["RowKey"]), [row])

    def row_range(self, random: Random) -> Read:
        start = random.randrange(TRACK_ROWS - 100)
        condition = f"RowKey ge '{row_key(start)}' and RowKey lt '{row_key(start + 100)}'"
        return self._in_partition(random, condition, lambda second: start <= second < start + 100)

    def partition_scan(self, random: Random) -> Read:
        first = random.randrange(100)
        condition = f"Speed eq {self.row('', first)['Speed']}"
        return self._in_partition(random, condition, lambda second: second % 100 == first)

    def listed_keys(self, random: Random) -> Read:
        seconds = random.sample(range(TRACK_ROWS), 100)
        keys = " or ".join(f"RowKey eq '{row_key(second)}'" for second in seconds)
        return self._in_partition(random, f"({keys})", seconds.__contains__)

    def table_scan(self, random: Random) -> Read:
        return Read(query_path(self.table, f"Speed gt {random.randrange(500, 100_000)}.5"), [])

    def page(self, random: Random) -> Read:
        device = self._device(random)
        return Read(query_path(self.table, f"PartitionKey ge 'device-{device}'"),
                    (self.row(device, second) for second in range(TRACK_ROWS)))

    def _device(self, random: Random) -> str:
        return wire.pass_text(random.randrange(self.devices))

    def _in_partition(self, random: Random, condition: str, matches: Callable[[int], bool]) -> Read:
        device = self._device(random)
        return Read(query_path(self.table, f"PartitionKey eq 'device-{device}' and {condition}"),
                    (self.row(device, second) for second in range(TRACK_ROWS) if matches(second)))


FIXES = Tracks("fixes", devices=100)
