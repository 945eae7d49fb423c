"""A storage account: its name, its key, and the signatures made with them."""

import base64
import hmac
from dataclasses import dataclass
from urllib.parse import quote, urlencode

VERSION = "2019-02-02"
FAR_FUTURE = "2099-01-01T00:00:00Z"


@dataclass(frozen=True)
class Account:
    name: str
    key: str

    def sign(self, *lines: str) -> str:
        digest = hmac.digest(base64.b64decode(self.key), "\n".join(lines).encode(), "sha256")
        return base64.b64encode(digest).decode()

    def table_sas(self, table: str, **fields: str | None) -> str:
        """A query string that allows everything in `table`.

        `fields` are SAS parameters (sp, st, se, si, sip, spr, sv, spk, srk, epk, erk) that replace
        the defaults; None leaves one out.
        """
        token = _present({"sv": VERSION, "tn": table, "sp": "raud", "se": FAR_FUTURE} | fields)
        version = token["sv"]
        service = "/table" if version >= "2015-02-21" else ""
        network = ["sip", "spr"] if version >= "2015-04-05" else []
        values = token | {"resource": f"{service}/{self.name}/{table.lower()}"}
        order = ["sp", "st", "se", "resource", "si", *network, "sv", "spk", "srk", "epk", "erk"]
        return _with_signature(token, self.sign(*(values.get(name, "") for name in order)))

    def account_sas(self, **fields: str | None) -> str:
        """A query string that allows everything in the account. `fields` are as in `table_sas`."""
        defaults = {"sv": VERSION, "ss": "t", "srt": "sco", "sp": "rwdlacu", "se": FAR_FUTURE}
        token = _present(defaults | fields)
        scope = ["ses"] if token["sv"] >= "2020-12-06" else []
        order = ["sp", "ss", "srt", "st", "se", "sip", "spr", "sv", *scope]
        signature = self.sign(self.name, *(token.get(name, "") for name in order), "")
        return _with_signature(token, signature)


# The published account that every SDK uses for UseDevelopmentStorage=true.
DEVELOPMENT = Account(
    "devstoreaccount1",
    "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==",
)


def _present(fields: dict[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value is not None}


def _with_signature(token: dict[str, str], signature: str) -> str:
    return urlencode(token | {"sig": signature}, quote_via=quote)
