"""Drives a Table service with Microsoft's clients. By default the service is the built Lazulite."""

import argparse
import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.azurite import Azurite
from harness.certificate import make_certificate
from harness.server import Server
from harness.tools import CACHE, conda_package

HERE = Path(__file__).resolve().parent

# Microsoft's own npm package that holds Azure.Data.Tables 12.11 whole, so no NuGet feed is needed.
DOTNET_LIBRARIES = "@azure/mcp-linux-x64@0.4.1"

Settings = dict[str, str]
Command = list[str | Path]


def node_tests(folder: str) -> Command:
    return ["node", "--test", "--test-reporter=spec", *sorted((HERE / folder).glob("*.test.js"))]


def python_tests(folder: str) -> Command:
    return [sys.executable, "-m", "pytest", "--quiet", HERE / folder]


def go_tests() -> Command:
    return ["env", "GO111MODULE=off", "GOPATH=/usr/share/gocode", "go", "test", "-count=1", "./go"]


def dotnet_tests() -> Command:
    dotnet = shutil.which("dotnet") or conda_package("dotnet-sdk", 10) / "lib/dotnet/dotnet"
    libraries = CACHE / "dotnet-libraries"
    if not libraries.exists():
        print(f"Installing the libraries of {DOTNET_LIBRARIES} in {libraries}", flush=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as download:
            archive = subprocess.check_output(["npm", "pack", "--silent", DOTNET_LIBRARIES],
                                              cwd=download, text=True).strip()
            subprocess.run(["tar", "--extract", "--file", archive], cwd=download, check=True)
            Path(download, "package/dist").rename(libraries)
    return ["env", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1",
            "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=0",
            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", f"AzureLibraries={libraries}",
            dotnet, "run", "--disable-build-servers", "--project", "dotnet"]


SUITES: dict[str, Callable[[], Command]] = {
    "js": lambda: node_tests("js"),
    "js-legacy": lambda: node_tests("js-legacy"),
    "python": lambda: python_tests("python"),
    "python-legacy": lambda: python_tests("python-legacy"),
    "dotnet": dotnet_tests,
    "go": go_tests,
    "az": lambda: python_tests("az"),
}


def account_settings(connection_string: str) -> Settings:
    fields = dict(field.split("=", 1) for field in connection_string.split(";") if "=" in field)
    try:
        return {"TABLE_CONNECTION_STRING": connection_string,
                "TABLE_ENDPOINT": fields["TableEndpoint"].rstrip("/"),
                "TABLE_ACCOUNT": fields["AccountName"], "TABLE_KEY": fields["AccountKey"]}
    except KeyError as missing:
        sys.exit(f"The connection string needs a field {missing}.")


def unsigned_bearer_token() -> str:
    now = int(time.time())
    claims = {"aud": "https://storage.azure.com", "iss": "https://sts.windows.net/conformance/",
              "iat": now - 60, "nbf": now - 60, "exp": now + 24 * 3600}
    parts = [json.dumps({"typ": "JWT", "alg": "RS256"}), json.dumps(claims), "unsigned"]
    return ".".join(base64.urlsafe_b64encode(part.encode()).decode().rstrip("=") for part in parts)


@contextmanager
def local_service(start: type[Server] | type[Azurite]) -> Iterator[Settings]:
    """One service on HTTP, and a second on HTTPS that takes bearer tokens."""
    with start("--silent") as plain:
        certificate, key = make_certificate(plain.directory)
        with start("--silent", "--cert", certificate, "--key", key, "--oauth", "basic") as secure:
            trust = ("NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE")
            yield {**account_settings(plain.connection_string),
                   **dict.fromkeys(trust, str(certificate)),
                   "TABLE_HTTPS_ENDPOINT": secure.endpoint,
                   "TABLE_BEARER_TOKEN": unsigned_bearer_token()}
            for service in (plain, secure):
                if service.stop() != 0:
                    sys.exit(f"The service did not end cleanly:\n{service.output}")


def run(commands: dict[str, Command], settings: Settings) -> int:
    failed = []
    for name, command in commands.items():
        print(f"\n--- {name}", flush=True)
        if subprocess.run(command, cwd=HERE, env=os.environ | settings).returncode != 0:
            failed.append(name)
    print("\n" + ", ".join(f"{name} {'FAILED' if name in failed else 'passed'}" for name in commands))
    return 1 if failed else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev conformance", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE",
                        help=f"any of {', '.join(SUITES)} (default: all)")
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--connection-string", metavar="TEXT",
                        help="test this service; needs AccountName, AccountKey and TableEndpoint")
    target.add_argument("--azurite", action="store_true", help="start Azurite and test that")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")

    commands = {name: SUITES[name]() for name in args.suites or SUITES}
    if args.connection_string is not None:
        return run(commands, account_settings(args.connection_string))
    with local_service(Azurite if args.azurite else Server) as settings:
        return run(commands, settings)


if __name__ == "__main__":
    sys.exit(main())
