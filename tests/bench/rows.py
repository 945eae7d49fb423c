"""The rows of GPS tracks. Each is a function of its device and its second."""

from functools import cache
from random import Random

from harness.client import Entity

from . import wire

TRACK_ROWS = 1000
FIRST_SECOND = 1_714_550_400
NO_MATCH = "Speed gt 500.0"
UNIQUE = "MessageId"  # The property whose text is another in each row, in no order.
DOUBLE_DIGITS_MIN = 16
ROADS = ["北京市朝阳区建国门外大街", "上海市浦东新区世纪大道", "广州市天河区珠江新城花城大道",
         "深圳市南山区深南大道", "成都市武侯区人民南路四段", "杭州市西湖区文三路", "西安市雁塔区长安南路"]


def long_double(random: Random, low: float, high: float) -> float:
    """One that takes 16 or 17 digits to write, as the result of a computation does."""
    while True:
        value = random.uniform(low, high)
        if len(repr(value)) > DOUBLE_DIGITS_MIN:
            return value


SPEEDS = [long_double(Random(step), step + 1, step + 2) for step in range(100)]


def row_key(second: int) -> str:
    return str(FIRST_SECOND + second)


def position(device: str, second: int) -> Entity:
    """Three Doubles, alike for all devices. Each of `SPEEDS` occurs once in every hundred rows."""
    return {"PartitionKey": f"device-{device}"} | _shared_position(second)


def identified_position(device: str, second: int) -> Entity:
    return position(device, second) | {UNIQUE: unique_text(device, second)}


def fix(device: str, second: int) -> Entity:
    """Eight properties of mixed types. Only the speed is the same on other devices."""
    random = Random(f"{device}/{second}")
    return position(device, second) | _place(random) | {
        "Heading": long_double(random, 1, 360),
        "Satellites": random.randrange(4, 13),
        "Road": f"{random.choice(ROADS)}{random.randrange(1, 2000)}号",
        "Received@odata.type": "Edm.DateTime",
        # A last digit of 0 could be left out of a reply.
        "Received": (f"2024-05-01T08:{second // 60 % 60:02}:{second % 60:02}"
                     f".{random.randrange(10**6):06}{random.randrange(1, 10)}Z"),
        UNIQUE: f"{random.getrandbits(64):016x}"}


def convoy_fix(device: str, second: int) -> Entity:
    """A fix that all devices share but for its id, so that one track's requests make millions."""
    return _shared_fix(second) | {"PartitionKey": f"device-{device}",
                                  UNIQUE: unique_text(device, second)}


def unique_text(device: str, second: int) -> str:
    """What a load of whole tracks fills in, if a row has one such text."""
    if device == wire.PASS:
        return wire.SCATTERED
    return wire.scattered_text(int(device) * TRACK_ROWS + second)


def _place(random: Random) -> Entity:
    return {"Latitude": long_double(random, 22, 41), "Longitude": long_double(random, 103, 122)}


@cache
def _shared_position(second: int) -> Entity:
    return {"RowKey": row_key(second), **_place(Random(second)), "Speed": SPEEDS[second % len(SPEEDS)]}


@cache
def _shared_fix(second: int) -> Entity:
    return fix("", second)
