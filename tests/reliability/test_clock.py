import os
import subprocess
from email.utils import parsedate_to_datetime
from pathlib import Path

from harness.account import DEVELOPMENT
from harness.client import entity_path

from .support import scale

DAY = 86_400


def test_etags_rise_when_the_clock_steps_back(folder, tmp_path, start_server):
    """It steps back under a running server, and again between a kill and the next start."""
    library, lag = tmp_path / "stepped_clock.so", tmp_path / "lag"
    subprocess.run(["c++", "-std=c++20", "-shared", "-fPIC", "-o", library,
                    Path(__file__).with_name("stepped_clock.cpp")], check=True)
    lag.touch()
    env = {"LD_PRELOAD": str(library), "CLOCK_LAG_FILE": str(lag),
           "ASAN_OPTIONS": "verify_asan_link_order=0"}
    path = entity_path("clocked", "p", "r")
    dates, etags, timestamps = [], [], []

    for _ in range(scale(3, 30)):
        server = start_server("--data", folder, env=env)
        with server.client(sas=DEVELOPMENT.account_sas()) as client:
            for _ in range(2):
                client.create_table("clocked")
                for _ in range(5):
                    etags.append(client.call("PUT", path, {}).expect(204).headers["ETag"])
                    reply = client.call("GET", path)
                    timestamps.append(reply.json()["Timestamp"].removesuffix("Z"))
                dates.append(parsedate_to_datetime(reply.headers["Date"]))
                # With the rows gone, only the store's own clock remembers.
                client.call("DELETE", "/Tables('clocked')").expect(204)
                os.truncate(lag, lag.stat().st_size + DAY)
        server.kill()

    assert dates == sorted(set(dates), reverse=True)
    assert timestamps == sorted(set(timestamps))
    assert len(set(etags)) == len(etags)
