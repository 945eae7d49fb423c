"""What an application's tests ask of a table, through the Python SDK. typical.mjs is its twin.

Takes a connection string and a number of test cases, and prints the milliseconds that they took.
"""

import sys
import time

from azure.core.exceptions import ResourceExistsError
from azure.data.tables import TableServiceClient, UpdateMode


def order(customer: str, number: int) -> dict[str, object]:
    return {"PartitionKey": customer, "RowKey": f"{number:04}", "Total": number + 0.5,
            "Paid": number % 2 == 0, "Note": f"order {number}"}


def run_case(service: TableServiceClient, name: str) -> None:
    table = service.create_table(name)
    table.submit_transaction([("create", order("seeded", number)) for number in range(50)])
    for number in range(5):
        row = f"{number:04}"
        table.create_entity(order("new", number))
        table.update_entity({"PartitionKey": "new", "RowKey": row, "Note": "sent"}, UpdateMode.MERGE)
        found = table.get_entity("new", row)
        assert (found["Note"], found["Total"]) == ("sent", number + 0.5)
    try:
        table.create_entity(order("new", 0))
        raise AssertionError("a duplicate was stored")
    except ResourceExistsError:
        table.delete_entity("new", "0000")
    assert len(list(table.query_entities("PartitionKey eq 'seeded' and Paid eq true"))) == 25
    assert len(list(table.list_entities())) == 54
    table.delete_table()


with TableServiceClient.from_connection_string(sys.argv[1]) as tables:
    start = time.perf_counter()
    for case in range(int(sys.argv[2])):
        run_case(tables, f"orders{case}")
    print((time.perf_counter() - start) * 1000)
