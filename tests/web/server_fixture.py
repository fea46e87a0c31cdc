"""Runs `worldfarm serve` in a temporary directory, and sends HTTP requests to it."""

import http.client
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from urllib.parse import urlsplit

import h5py

PROGRAM = os.path.abspath(os.environ["WORLDFARM"])
SOURCE_DIRECTORY = Path(__file__).resolve().parents[2]
TIMEOUT_S = 120
POLL_INTERVAL_S = 0.03
FAST_SETTINGS = {"size": "32x16", "rounds": "2"}
# No machine finishes these rounds before a test has observed the running state.
LONG_RUNNING_SETTINGS = {"size": "64x32", "rounds": "5000000"}


def wait_until(predicate, description="the predicate"):
    """Polls `predicate` and returns its first truthy result."""
    deadline = time.monotonic() + TIMEOUT_S
    while not (result := predicate()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out after {TIMEOUT_S} s waiting for {description}")
        time.sleep(POLL_INTERVAL_S)
    return result


def set_first_statistic(world_path, value):
    """Overwrites the first statistic in a world.h5."""
    with h5py.File(world_path, "r+") as file:
        values = file.attrs["statistic_values"]
        values[0] = value
        file.attrs.modify("statistic_values", values)


class Server:
    """A server process. Its carousel and its TMPDIR are in `directory`."""

    def __init__(self, directory, *arguments):
        self.temporary_directory = directory / "tmp"
        self.temporary_directory.mkdir(exist_ok=True)
        self.process = subprocess.Popen(
            [PROGRAM, "serve", "--port", "0", "--maps", "carousel", *arguments],
            cwd=directory,
            env={**os.environ, "TMPDIR": str(self.temporary_directory)},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.url = self.process.stdout.readline().strip()
        url_components = urlsplit(self.url)
        self.port, self.base_path = url_components.port, url_components.path

    def stop(self):
        """Sends SIGTERM and returns the exit status."""
        self.process.terminate()
        self.process.stdout.close()
        return self.process.wait(TIMEOUT_S)

    def send_request(self, path, body=None, headers=None):
        """Sends a POST if there is a `body`, else a GET. An absolute `path` gets no token."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT_S)
        try:
            connection.request(
                "GET" if body is None else "POST",
                path if path.startswith("/") else self.base_path + path,
                json.dumps(body) if isinstance(body, dict) else body,
                headers or {},
            )
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def call_api(self, path, body=None):
        """Expects status 200, and returns the parsed JSON."""
        response = self.send_request("api/" + path, body)
        assert response.status == 200, (path, response.status, response.body)
        return json.loads(response.body)

    def get_job(self, job_id):
        return next(job for job in self.call_api("jobs") if job["id"] == job_id)

    def generate_map(self, **settings):
        """Runs a job to completion, and returns the id of its map."""
        job_id = self.call_api("jobs", {**FAST_SETTINGS, **settings})["id"]
        wait_until(lambda: self.get_job(job_id)["state"] in ("done", "failed"), f"job {job_id}")
        job = self.get_job(job_id)
        assert job["state"] == "done", job
        return job["map_id"]

    def download_world(self, world_path, **fields):
        download = self.call_api(f"worlds/{world_path}/downloads", fields)
        return self.send_request(f"api/downloads/{download['id']}")


class ServerTestCase(unittest.TestCase):
    """Gives each test its own working directory, and stops the processes that it starts."""

    def setUp(self):
        temporary_directory = tempfile.TemporaryDirectory(prefix="worldfarm-web-")
        self.addCleanup(temporary_directory.cleanup)
        self.directory = Path(temporary_directory.name)

    def start_server(self, *arguments):
        server = Server(self.directory, *arguments)
        self.addCleanup(server.stop)
        self.assertTrue(server.port, "the server printed no URL")
        return server

    def run_shell(self, command, expected_status=0):
        """Returns stdout if `expected_status` is 0, else stderr."""
        result = subprocess.run(
            ["bash", "-c", command],
            cwd=self.directory,
            env={**os.environ, "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S * 2,
            check=False,
        )
        self.assertEqual(result.returncode, expected_status, result.stdout + result.stderr)
        return result.stdout if expected_status == 0 else result.stderr

    def read_digest(self, path):
        return json.loads(self.run_shell(f"worldfarm info {path}"))["digest"]

    def start_long_run(self, output_directory):
        options = [f"--{key}={value}" for key, value in LONG_RUNNING_SETTINGS.items()]
        process = subprocess.Popen(
            [PROGRAM, "run", *options, "--seed", "5", "--out", output_directory],
            cwd=self.directory,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process
