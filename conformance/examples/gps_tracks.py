"""GPS tracks in a table: PartitionKey is the device and RowKey the time, so a window is a key range."""

import argparse
import csv
import os
import sys
from datetime import datetime, timezone
from itertools import groupby, islice

from azure.data.tables import TableClient, TableServiceClient

CONNECTION_STRING = os.environ["TABLE_CONNECTION_STRING"]
BATCH_SIZE = 100


def time_key(text: str) -> str:
    """UTC at a fixed width, so that the order of the keys is the order in time."""
    time = datetime.fromisoformat(text)
    utc = time.astimezone(timezone.utc) if time.tzinfo else time
    return utc.strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def store(table: TableClient) -> None:
    points = ({"PartitionKey": device, "RowKey": time_key(time),
               "Latitude": float(latitude), "Longitude": float(longitude)}
              for device, time, latitude, longitude in filter(None, csv.reader(sys.stdin)))
    for _, track in groupby(points, key=lambda point: point["PartitionKey"]):
        while batch := list(islice(track, BATCH_SIZE)):
            table.submit_transaction([("upsert", point) for point in batch])


def window(table: TableClient, device: str, start: str, end: str) -> None:
    points = table.query_entities(
        "PartitionKey eq @device and RowKey ge @start and RowKey lt @end",
        parameters={"device": device, "start": start, "end": end})
    # The SDK fetches the next page of 1,000 when the loop needs it.
    csv.writer(sys.stdout, lineterminator="\n").writerows(
        (device, point["RowKey"], point["Latitude"], point["Longitude"]) for point in points)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("store", help="read lines of device,time,latitude,longitude")
    reading = commands.add_parser("window", help="print a device's points from start until end")
    reading.add_argument("device")
    reading.add_argument("start", type=time_key)
    reading.add_argument("end", type=time_key)
    args = parser.parse_args()

    with TableServiceClient.from_connection_string(CONNECTION_STRING) as service:
        table = service.create_table_if_not_exists("tracks")
        if args.command == "store":
            store(table)
        else:
            window(table, args.device, args.start, args.end)


if __name__ == "__main__":
    main()
