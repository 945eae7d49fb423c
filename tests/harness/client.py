"""A Table client that hides nothing: one kept-alive connection, no retries, raw replies."""

import http.client
import io
import json
import ssl
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from email.message import Message
from email.utils import formatdate
from typing import Any
from urllib.parse import parse_qs, quote, urlencode, urlsplit

from .account import DEVELOPMENT, VERSION, Account

Entity = dict[str, Any]

JSON_HEADERS = {
    "Accept": "application/json;odata=minimalmetadata",
    "Content-Type": "application/json",
}
NO_CONTENT = {"Prefer": "return-no-content"}
BATCH_SIZE_MAX = 100


def entity_path(table: str, partition_key: str, row_key: str) -> str:
    partition, row = (quote(key.replace("'", "''"), safe="") for key in (partition_key, row_key))
    return f"/{table}(PartitionKey='{partition}',RowKey='{row}')"


@dataclass
class Operation:
    """One write in a batch."""

    method: str
    path: str
    body: Any = None
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Reply:
    status: int
    headers: Message
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def error_code(self) -> str:
        return self.headers["x-ms-error-code"] or self.json()["odata.error"]["code"]

    def expect(self, status: int) -> "Reply":
        if self.status != status:
            raise AssertionError(f"expected {status}, got {self.status}\n{self.headers}{self.body!r}")
        return self

    def parts(self) -> list["Reply"]:
        """The replies inside the reply to a batch."""
        replies = []
        for part in self.expect(202).body.split(b"\r\n--"):
            _, found, message = part.partition(b"\r\n\r\nHTTP/1.1 ")
            if found:
                stream = io.BytesIO(message)
                status = int(stream.readline()[:3])
                replies.append(Reply(status, http.client.parse_headers(stream), stream.read()))
        return replies


class Client:
    """Calls `endpoint`, such as http://127.0.0.1:10002/devstoreaccount1. For one thread at a time.

    Requests are signed with `account` (SharedKeyLite), or carry `sas` in its place. With
    `account=None` they have no credentials. `ca_file` is the certificate to trust for HTTPS.
    """

    def __init__(self, endpoint: str, account: Account | None = DEVELOPMENT, *,
                 sas: str | None = None, ca_file: str | None = None, timeout: float = 60) -> None:
        self.endpoint = endpoint.rstrip("/")
        self.account = account
        self.sas = sas
        url = urlsplit(self.endpoint)
        self._base_path = url.path
        self.connection: http.client.HTTPConnection
        if url.scheme == "https":
            trust = ssl.create_default_context(cafile=ca_file)
            self.connection = http.client.HTTPSConnection(url.netloc, timeout=timeout, context=trust)
        else:
            self.connection = http.client.HTTPConnection(url.netloc, timeout=timeout)

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def prepare(self, path: str,
                headers: Mapping[str, str | None] | None = None) -> tuple[str, dict[str, str]]:
        """The request target and headers that `call` sends, for tests that frame their own bytes."""
        target = self._base_path + path
        sent = {**JSON_HEADERS, "x-ms-version": VERSION, "x-ms-date": formatdate(usegmt=True),
                **(headers or {})}
        if self.sas:
            target += ("&" if "?" in target else "?") + self.sas
        elif self.account:
            bare_path, _, query = target.partition("?")
            comp = "".join(f"?comp={value}" for value in parse_qs(query).get("comp", []))
            signature = self.account.sign(sent["x-ms-date"] or "",
                                          f"/{self.account.name}{bare_path}{comp}")
            sent.setdefault("Authorization", f"SharedKeyLite {self.account.name}:{signature}")
        return target, {name: value for name, value in sent.items() if value is not None}

    def call(self, method: str, path: str, body: Any = None,
             headers: Mapping[str, str | None] | None = None) -> Reply:
        """`path` is already escaped. `body` is bytes, or goes as JSON. A None header is left out."""
        target, sent = self.prepare(path, headers)
        try:
            self.connection.request(method, target, _encode(body), sent)
            reply = self.connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())
        except (OSError, http.client.HTTPException):
            self.close()  # The next call connects afresh.
            raise

    def batch(self, operations: Iterable[Operation]) -> Reply:
        """Sends one changeset. `Reply.parts` has the outcome of its operations."""
        return self.call("POST", "/$batch", *self.frame_batch(operations))

    def frame_batch(self, operations: Iterable[Operation]) -> tuple[bytes, dict[str, str]]:
        """The body and headers that `batch` sends."""
        batch, changeset = f"batch_{uuid.uuid4()}", f"changeset_{uuid.uuid4()}"
        body = [f"--{batch}\r\nContent-Type: multipart/mixed; boundary={changeset}\r\n\r\n".encode()]
        for operation in operations:
            headers = {**JSON_HEADERS, **operation.headers}
            head = [f"--{changeset}", "Content-Type: application/http",
                    "Content-Transfer-Encoding: binary", "",
                    f"{operation.method} {self.endpoint}{operation.path} HTTP/1.1",
                    *(f"{name}: {value}" for name, value in headers.items()), "", ""]
            body += ["\r\n".join(head).encode(), _encode(operation.body) or b"", b"\r\n"]
        body.append(f"--{changeset}--\r\n--{batch}--\r\n".encode())
        return b"".join(body), {"Content-Type": f"multipart/mixed; boundary={batch}"}

    def pages(self, table: str, **options: str | int) -> Iterator[Reply]:
        """Every page of a query. `options` are filter, select and top, without the dollar sign."""
        query = {f"${name}": value for name, value in options.items()}
        token: dict[str, str] = {}
        while True:
            page = self.call("GET", f"/{table}()?{urlencode(query | token, quote_via=quote)}")
            yield page.expect(200)
            token = {name: value for name in ("NextPartitionKey", "NextRowKey", "NextTableName")
                     if (value := page.headers[f"x-ms-continuation-{name}"])}
            if not token:
                return

    def query(self, table: str, **options: str | int) -> list[Entity]:
        """The entities on all `pages`. The table "Tables" lists the tables."""
        return [entity for page in self.pages(table, **options) for entity in page.json()["value"]]

    def create_table(self, name: str | None = None) -> str:
        """Creates a table, by default under a fresh name, and returns the name."""
        name = name or f"t{uuid.uuid4().hex}"
        self.call("POST", "/Tables", {"TableName": name}).expect(201)
        return name

    def insert_all(self, table: str, entities: Iterable[Entity]) -> None:
        """Inserts in as few batches as the partitions allow."""
        partitions: dict[str, list[Operation]] = {}
        for entity in entities:
            insert = Operation("POST", f"/{table}", entity, NO_CONTENT)
            partitions.setdefault(entity["PartitionKey"], []).append(insert)
        for inserts in partitions.values():
            for start in range(0, len(inserts), BATCH_SIZE_MAX):
                for part in self.batch(inserts[start:start + BATCH_SIZE_MAX]).parts():
                    part.expect(204)


def request_head(client: Client, method: str, path: str,
                 headers: Mapping[str, str | None] | None = None, version: str = "HTTP/1.1") -> bytes:
    """A signed request up to its body, for tests that write to a socket themselves."""
    target, sent = client.prepare(path, {"Host": "127.0.0.1", **(headers or {})})
    lines = [f"{method} {target} {version}", *(f"{name}: {value}" for name, value in sent.items())]
    return "\r\n".join([*lines, "", ""]).encode()


def _encode(body: Any) -> bytes | None:
    return body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
