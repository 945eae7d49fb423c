import json
import os
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

REQUEST_LOG = ("node", Path(__file__).with_name("request-log.js"))
GPS_TRACKS = (sys.executable, Path(__file__).with_name("gps_tracks.py"))
MORNING = datetime(2024, 5, 1, 9)


def run(server, *command, lines=()):
    return subprocess.check_output(
        command, input="\n".join(lines), text=True,
        env=os.environ | {"TABLE_CONNECTION_STRING": server.connection_string}).splitlines()


def test_a_logged_request_is_found_again(server, client):
    requests = [{"id": f"r{n}", "time": f"{MORNING + timedelta(seconds=7 * n):%FT%T}.000Z",
                 "method": "GET", "path": f"/search?q=café's+{n}", "status": 200 if n % 50 else 500}
                for n in range(1200)]
    run(server, *REQUEST_LOG, "write", lines=map(json.dumps, requests))

    found = run(server, *REQUEST_LOG, "find", "2024-05-01T10", "r750")
    assert [json.loads(line) for line in found] == [requests[750]]
    assert len(client.query("requests")) == len(requests)


def test_a_time_window_of_a_track_is_read_across_pages_after_a_restart(start_server, tmp_path):
    def track(device, seconds):
        return [f"{device},{MORNING + timedelta(seconds=n):%FT%T.%fZ},{47 + n / 1e5},{8 - n / 1e5}"
                for n in seconds]

    server = start_server("--data", tmp_path)
    points = track("van-1", range(400, 500)) + track("van-10", range(1500)) + track("van-2", [400])
    run(server, *GPS_TRACKS, "store", lines=points)
    assert server.stop() == 0

    server = start_server("--data", tmp_path)
    found = run(server, *GPS_TRACKS, "window", "van-10", "2024-05-01T09:02Z", "2024-05-01T11:22+02:00")
    assert found == track("van-10", range(120, 1320))
