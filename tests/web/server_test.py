"""The HTTP API without a browser: access checks, limits, errors and responses."""

import contextlib
import gzip
import io
import json
import math
import os
import re
import resource
import socket
import struct
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import h5py
from PIL import Image
from server_fixture import (
    FAST_SETTINGS,
    LONG_RUNNING_SETTINGS,
    ServerTestCase,
    set_first_statistic,
    wait_until,
)

NAME_WITH_METACHARACTERS = "<b>\"Ærø\"</b>; $(touch injected) '\\ ../x"
IMPORT_PATH = "api/settings/import"


class RequestValidationTest(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.server = self.start_server()

    def assert_error(self, expected_status, expected_text, path, body=None, headers=None):
        response = self.server.send_request(path, body, headers)
        self.assertEqual(response.status, expected_status, response.body)
        self.assertIn(expected_text, json.loads(response.body)["error"])

    def test_listens_on_loopback_only(self):
        port_suffix, listen_state = f":{self.server.port:04X}", "0A"
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening_addresses = [
            address
            for _, address, _, state, *_ in sockets
            if state == listen_state and address.endswith(port_suffix)
        ]
        self.assertEqual(listening_addresses, ["0100007F" + port_suffix])

    def test_every_request_needs_this_servers_token(self):
        for path in ("/", "/main.js", "/api/maps", self.start_server().base_path + "api/maps"):
            self.assert_error(403, "token", path)
        self.assert_error(403, "token", "/api/jobs", FAST_SETTINGS)
        self.assertEqual(self.server.call_api("jobs"), [])
        self.assertEqual(self.server.send_request(self.server.base_path[:-1]).status, 308)

    def test_rejects_other_origins_and_hosts_but_accepts_a_tunnel(self):
        for host in ("elsewhere.invalid", "localhost.invalid:80", "127.0.0.1.invalid"):
            self.assert_error(403, "localhost", "", headers={"Host": host})
        for origin in ("http://elsewhere.invalid", "http://127.0.0.1:1", "null"):
            self.assert_error(403, "origin", "api/jobs", FAST_SETTINGS, {"Origin": origin})
        self.assert_error(403, "origin", "api/maps", headers={"Sec-Fetch-Site": "same-site"})
        tunnel_headers = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
        response = self.server.send_request("api/settings/validate", {}, tunnel_headers)
        self.assertEqual(response.status, 200)

    def test_rejects_file_paths(self):
        keys = self.server.call_api("config")["keys"]
        self.assertNotIn("path", {key["type"] for key in keys})
        for key in ("relief.file", "Relief.File", "relief.rules", "freeciv.mapping"):
            self.assert_error(400, "is a file path", "api/jobs", {key: "heights.png"})
        self.assert_error(400, "not available on the web page", "api/jobs", {"seeds": "list.txt"})
        self.assert_error(400, "is a file path", IMPORT_PATH, 'relief.file = "heights.png"')
        imported = self.server.call_api("settings/import", 'land = 9\nfreeciv.mapping = "a.toml"')
        self.assertEqual(imported, {"values": {"land": "9"}, "ignored_keys": ["freeciv.mapping"]})

        map_id = self.server.generate_map()
        (self.directory / "private.txt").write_text("private")
        for path in ("../private.txt", "..%2Fprivate.txt", "api/maps/../thumbnail"):
            self.assertEqual(self.server.send_request(path).status, 404)
        fields = {"format": "freeciv", "freeciv.mapping": "private.txt"}
        self.assert_error(400, "is a file path", f"api/worlds/map/{map_id}/downloads", fields)

    def test_limits_world_size_and_upload_size(self):
        self.assert_error(400, "4096x2048", "api/jobs", {"size": "8192x4096", "rounds": "0"})
        self.assert_error(400, "smaller base", "api/jobs", {"size": "4096x2048"})
        self.assert_error(413, "64 KiB", "api/jobs", {"name": "n" * 70_000})
        compressed = gzip.compress(bytes((64 << 20) + 1), 1)
        self.assert_error(413, "64 MiB", IMPORT_PATH, compressed, {"Content-Encoding": "gzip"})

    def test_deep_nesting_does_not_overflow_a_small_stack(self):
        # glibc gives each thread 2 MiB if the stack limit is unlimited, as on many clusters.
        limits = resource.getrlimit(resource.RLIMIT_STACK)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_STACK, limits)
        resource.setrlimit(resource.RLIMIT_STACK, (2 << 20, limits[1]))
        self.server = self.start_server()
        body = b'{"a":' + b"[" * 32_000 + b"]" * 32_000 + b',"b":1,"c":2}'
        self.assert_error(400, "must be a string", "api/jobs", body)

    def test_full_queue_rejects_jobs_until_some_are_canceled(self):
        job_ids = [self.server.call_api("jobs", LONG_RUNNING_SETTINGS)["id"] for _ in range(8)]
        self.assert_error(429, "8 worlds", "api/jobs", FAST_SETTINGS)
        wait_until(lambda: self.server.get_job(job_ids[0])["round"] > 0, "the first round")
        for job_id in reversed(job_ids):
            self.server.call_api(f"jobs/{job_id}/cancel", {})
        map_id = self.server.generate_map()
        self.assertEqual([record["id"] for record in self.server.call_api("maps")], [map_id])

    def test_survives_twenty_clients_with_invalid_requests_and_dropped_connections(self):
        world = f"api/worlds/map/{self.server.generate_map()}"
        tile = f"{world}/image?theme=atlas&full_width=256&x=0&y=0&width=64&height=64"
        expected_png = self.server.send_request(tile).body
        self.assertTrue(expected_png.startswith(b"\x89PNG"), expected_png)
        error_cases = [
            (400, "0 to 100", "api/jobs", {"land": "130"}),
            (400, "nearest is land", "api/jobs", {"lnad": "3"}),
            (400, "odd height", "api/jobs", {"size": "32x17", "topology": "hex"}),
            (400, "JSON object", "api/jobs", b"{\xff"),
            (400, "must be a string", "api/jobs", b'{"land":' + b"[" * 9000 + b"]" * 9000 + b"}"),
            (400, "empty", IMPORT_PATH, b""),
            (400, "the file", IMPORT_PATH, expected_png[:50]),
            (400, "atlas", tile.replace("atlas", "%FF")),
            (400, "1 to 2048", tile.replace("&width=64", "&width=99999")),
            (400, "not a finite number", f"{world}/cell?x=nan&y=0"),
            (400, "outside the map", f"{world}/cell?x=1e300&y=0"),
            (400, "freeciv", f"{world}/downloads", {"format": "doc"}),
            (400, "another world", f"{world}/downloads", {"format": "map", "land": "5"}),
            (404, "no job", "api/jobs/999/cancel", {}),
            (404, "no library", "api/library/worlds"),
            (414, "too long", "x" * 9000),
        ]
        request_head = f"{self.server.base_path}%s HTTP/1.1\r\nHost: localhost\r\n"
        abandoned_requests = [
            "GET " + request_head % tile + "\r\n",
            "GET " + request_head % "leaflet.js" + "\r\n",
            "POST " + request_head % "api/jobs" + "Content-Length: 500\r\n\r\n{",
            "GET /",
            "",
        ]

        def run_client(client_index):
            for request in abandoned_requests:
                with socket.create_connection(("127.0.0.1", self.server.port)) as connection:
                    if client_index % 2:  # close with RST instead of FIN
                        linger = struct.pack("ii", 1, 0)
                        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
                    connection.sendall(request.encode())
            for error_case in error_cases:
                self.assert_error(*error_case)
            self.assertEqual(self.server.send_request(tile).body, expected_png)
            self.server.call_api(f"{world.removeprefix('api/')}/cell?x=0.5&y=0.25")

        with ThreadPoolExecutor(20) as executor:
            list(executor.map(run_client, range(20)))
        self.server.generate_map()
        self.assertEqual(len(self.server.call_api("maps")), 2)

    def test_reports_a_port_in_use_an_invalid_port_and_a_missing_path(self):
        command = "timeout 60 worldfarm serve --maps carousel"
        self.assertIn("--port", self.run_shell(f"{command} --port {self.server.port}", 2))
        self.assertIn("0 to 65535", self.run_shell(f"{command} --port 70000", 2))
        self.assertIn("missing does not exist", self.run_shell(f"{command} --port 0 missing", 2))


class ResponseTest(ServerTestCase):
    def test_run_command_reproduces_the_world(self):
        server = self.start_server()
        name = NAME_WITH_METACHARACTERS
        map_id = server.generate_map(name=name, extended="true", topology="square")
        world = server.call_api(f"worlds/map/{map_id}")
        self.run_shell(world["run_command"] + " --formats elevation --out reproduced")
        self.assertEqual(self.read_digest("reproduced"), world["digest"])
        self.assertFalse((self.directory / "injected").exists())
        # `square` must survive the import: it is the default, except for an extended world.
        values = server.call_api("settings/import", world["manifest"].encode())["values"]
        self.assertEqual((values["topology"], values["name"]), ("square", name))
        self.assertNotIn("base", values)

    def test_every_preset_is_valid(self):
        server = self.start_server()
        for preset in server.call_api("config")["presets"]:
            command = server.call_api("settings/validate", preset["values"])["command"]
            self.assertNotIn("--seed", command)

    def test_every_format_downloads_with_timestamp_and_seed_in_its_filename(self):
        server = self.start_server()
        map_id = server.generate_map(name=NAME_WITH_METACHARACTERS, size="64x32")
        seed = server.call_api(f"worlds/map/{map_id}")["settings"]["seed"]
        pattern = rf'attachment; filename="\w+-{map_id[:15]}-seed{seed}[-.][\w.-]+"'
        bodies = {}
        for name in (entry["name"] for entry in server.call_api("config")["formats"]):
            with self.subTest(name):
                fields = {"format": name, "map.pixels": "128"}
                response = server.download_world(f"map/{map_id}", **fields)
                header = response.getheader("Content-Disposition")
                self.assertTrue(re.fullmatch(pattern, header, re.ASCII), header)
                self.assertTrue(response.body)
                bodies[name] = response.body
                if header.endswith('.zip"'):
                    archive = zipfile.ZipFile(io.BytesIO(response.body))
                    self.assertTrue(archive.namelist())
                    self.assertIsNone(archive.testzip())
        world_path = f"carousel/maps/{map_id}/world.h5"
        self.run_shell(f"worldfarm export {world_path} --map.pixels 128 --out exported")
        self.assertEqual(bodies["map"], (self.directory / "exported/map.png").read_bytes())
        self.assertEqual(server.call_api("settings/import", bodies["map"])["values"]["seed"], seed)
        self.assertEqual(server.stop(), 0)
        self.assertEqual(list(server.temporary_directory.iterdir()), [])

    def test_cell_values_and_tiles_match_the_served_world(self):
        self.run_shell("worldfarm run --size 48x24 --seed 3 --formats elevation --out world")
        server = self.start_server("world")
        with h5py.File(self.directory / "world/world.h5") as file:
            for column, row in ((0, 0), (47, 23), (20, 11)):
                x, y = (column + 0.5) / 48, (row + 0.5) / 48
                cell = server.call_api(f"worlds/served/0/cell?x={x}&y={y}")
                self.assertEqual((cell["column"], cell["row"]), (column, row))
                self.assertEqual(cell["elevation"], float(file["elevation"][row, column]))
        for theme in server.call_api("config")["themes"]:
            query = f"theme={theme['name']}&full_width=192&x=128&y=64&width=256&height=256"
            response = server.send_request(f"api/worlds/served/0/image?{query}")
            self.assertEqual(Image.open(io.BytesIO(response.body)).size, (64, 32), theme["name"])

    def test_json_is_valid_despite_non_finite_numbers_and_invalid_utf8(self):
        self.run_shell("worldfarm run --size 32x16 --rounds 2 --formats elevation --out world")
        world_path = self.directory / os.fsdecode(b"world-\xff.h5")
        (self.directory / "world/world.h5").rename(world_path)
        set_first_statistic(world_path, math.inf)
        server = self.start_server(world_path)
        self.assertEqual(server.call_api("config")["served_path"]["name"], "world-\ufffd.h5")
        self.assertIsNone(next(iter(server.call_api("worlds/served/0")["statistics"].values())))

    def test_serves_a_compressed_scenario_and_imports_its_settings(self):
        self.run_shell("worldfarm run --size 32x16 --seed 9 --freeciv.compress xz --out world")
        server = self.start_server("world/world.sav.xz")
        self.assertEqual(server.call_api("worlds/served/0")["column_count"], 32)
        for endpoint in ("cell?x=0.5&y=0.2", "places", "starts"):
            server.call_api(f"worlds/served/0/{endpoint}")
        self.assertTrue(server.download_world("served/0", format="map").body.startswith(b"\x89PNG"))
        scenario = (self.directory / "world/world.sav.xz").read_bytes()
        values = server.call_api("settings/import", scenario)["values"]
        self.assertEqual(values, {"freeciv.compress": "xz", "seed": "9", "size": "32x16"})

    def test_library_filters_accept_numbers_and_reject_sql(self):
        self.run_shell("worldfarm farm --size 32x16 --seeds 1..6 --out library")
        server = self.start_server("library")
        query = "min.seed=2&max.seed=5&sort=seed&descending=1&limit=3"
        result = server.call_api(f"library/worlds?{query}")
        self.assertEqual(result["count"], 4)
        self.assertEqual([world["seed"] for world in result["worlds"]], [5, 4, 3])
        for query in ("max.seed=100000", "min.seed=1e-7", "min.seed=-1e300&max.seed=1e300"):
            self.assertEqual(server.call_api(f"library/worlds?{query}")["count"], 6, query)
        sql = quote("1 OR 1")
        for query in (f"min.seed={sql}", f"min.{sql}=1", f"sort={sql}", f"where={sql}"):
            self.assertEqual(server.send_request(f"api/library/worlds?{query}").status, 400, query)

    def test_slow_library_world_does_not_block_other_worlds(self):
        self.run_shell("worldfarm farm --size 32x16 --seeds 1..2 --store stats --out library")
        server = self.start_server("library")
        map_id = server.generate_map()
        # Opening a FIFO blocks until it has a writer. The first FIFO shard shows that the server
        # is opening the library, and the second keeps it blocked.
        fifos = [self.directory / f"library/shards/{name}.rows" for name in "ab"]
        for fifo in fifos:
            os.mkfifo(fifo)

        def try_unblock_one_fifo():
            for fifo in fifos:
                with contextlib.suppress(OSError):
                    self.addCleanup(os.close, os.open(fifo, os.O_WRONLY | os.O_NONBLOCK))
                    fifos.remove(fifo)
                    return True
            return False

        with ThreadPoolExecutor() as executor:
            slow_request = executor.submit(server.call_api, "worlds/library/2")
            wait_until(try_unblock_one_fifo, "the server to open the first FIFO")
            try:
                self.assertEqual(server.call_api(f"worlds/map/{map_id}")["column_count"], 32)
                self.assertFalse(slow_request.done())
            finally:
                wait_until(try_unblock_one_fifo, "the server to open the second FIFO")
            self.assertEqual(slow_request.result()["settings"]["seed"], "2")

    def test_polling_does_not_affect_a_live_run(self):
        (self.directory / "run").mkdir()
        server = self.start_server("run")
        self.assertIn("error", json.loads(server.send_request("api/run").body))
        process = self.start_long_run("run")
        wait_until(lambda: server.send_request("api/run/preview").status == 200, "a preview")
        first_round = server.call_api("run")["round"]
        wait_until(lambda: server.call_api("run")["round"] > first_round, "a later round")
        self.assertGreater(server.call_api("run")["remaining_seconds"], 0)
        process.terminate()
        self.assertEqual(process.wait(), 75)
