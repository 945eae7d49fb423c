"""Calls Lazulite's control API through a `Client`."""

from typing import Any

from .account import Account
from .client import Client, Reply


def control(client: Client, method: str, path: str, body: Any = None, **headers: str) -> Reply:
    """Sends none of the headers that the Table service asks for. `Sec_Fetch_Site` has dashes."""
    extra = {name.replace("_", "-"): value for name, value in headers.items()}
    return client.call(method, f"/$lazulite/{path}", body,
                       {"x-ms-version": None, "Accept": None, **extra})


def listed(client: Client, collection: str) -> list[dict[str, Any]]:
    """The forks, snapshots or faults."""
    return control(client, "GET", collection).expect(200).json()[collection]


def add_fault(client: Client, action: str, **fields: Any) -> dict[str, Any]:
    return control(client, "POST", "faults", {"action": action, **fields}).expect(201).json()


def fork(client: Client, **fields: Any) -> Client:
    """Forks the account, and returns a client of the fork."""
    return connect(control(client, "POST", "forks", fields).expect(201).json()["connectionString"])


def connect(connection_string: str, **options: Any) -> Client:
    fields = dict(field.split("=", 1) for field in connection_string.strip().split(";") if field)
    account = Account(fields["AccountName"], fields["AccountKey"]) if "AccountKey" in fields else None
    return Client(fields["TableEndpoint"], account, sas=fields.get("SharedAccessSignature"), **options)


def account_name(client: Client) -> str:
    return client.endpoint.rpartition("/")[2]


def cause(refusal: Reply, status: int) -> str:
    """The first line of an error's message."""
    return refusal.expect(status).json()["odata.error"]["message"]["value"].partition("\n")[0]
