"""The carousel's eviction rules: which files it deletes, and which it must preserve."""

import json
import shutil

from server_fixture import ServerTestCase

MS_PER_HOUR = 3_600_000


class CarouselTest(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.maps_directory = self.directory / "carousel/maps"
        self.server = self.start_server()

    def restart_server(self):
        self.assertEqual(self.server.stop(), 0)
        self.server = self.start_server()

    def list_map_ids(self):
        return [record["id"] for record in self.server.call_api("maps")]

    def list_history_ids(self):
        return [record["id"] for record in self.server.call_api("history?offset=0")]

    def list_files(self):
        root = self.maps_directory
        return {str(path.relative_to(root)) for path in root.rglob("*")}

    def backdate_map(self, map_id, hours):
        record_path = self.maps_directory / map_id / "carousel.json"
        record = json.loads(record_path.read_text())
        record["made_ms"] -= round(hours * MS_PER_HOUR)
        record_path.write_text(json.dumps(record))

    def test_sixteenth_map_evicts_only_the_oldest(self):
        kept_id = self.server.generate_map(seed="100")
        self.server.call_api(f"maps/{kept_id}/keep", {})
        map_ids = [self.server.generate_map(seed=str(seed)) for seed in range(15)]
        self.assertEqual(self.list_map_ids(), [*reversed(map_ids), kept_id])
        self.assertEqual(self.list_history_ids(), [])

        for oldest_id in map_ids[:2]:
            files_before = self.list_files()
            map_ids.append(self.server.generate_map())
            expected_deleted = {path for path in files_before if path.split("/")[0] == oldest_id}
            self.assertEqual(files_before - self.list_files(), expected_deleted)
            self.assertEqual(self.server.send_request(f"api/worlds/map/{oldest_id}").status, 404)
            self.restart_server()
        self.assertEqual(self.list_map_ids(), [*reversed(map_ids[2:]), kept_id])
        self.assertCountEqual(self.list_history_ids(), map_ids[:2])

    def test_maps_expire_after_24_hours_unless_kept(self):
        expired_id, unexpired_id, kept_id, expired_offline_id = (
            self.server.generate_map(seed=str(seed)) for seed in range(4)
        )
        self.server.call_api(f"maps/{kept_id}/keep", {})
        self.backdate_map(expired_id, hours=24.1)
        self.backdate_map(unexpired_id, hours=23.5)
        self.backdate_map(kept_id, hours=24 * 400)
        self.assertEqual(self.list_map_ids(), [expired_offline_id, unexpired_id, kept_id])

        self.server.stop()
        self.backdate_map(expired_offline_id, hours=25)
        self.server = self.start_server()
        directory_names = [path.name for path in self.maps_directory.iterdir()]
        self.assertCountEqual(directory_names, [unexpired_id, kept_id])

        self.server.call_api(f"maps/{kept_id}/release", {})
        self.assertEqual(self.list_map_ids(), [unexpired_id])
        self.assertCountEqual(self.list_history_ids(), [expired_id, expired_offline_id, kept_id])

    def test_eviction_preserves_user_files(self):
        map_id, copy_name = self.server.generate_map(), "20200101-000000-1"
        self.backdate_map(map_id, hours=23)
        (self.maps_directory / map_id / "world.sav").write_text("a user's export")
        (self.maps_directory / "notes.txt").write_text("a user's notes")
        shutil.copytree(self.maps_directory / map_id, self.maps_directory / copy_name)
        self.backdate_map(copy_name, hours=999)
        files_before = self.list_files()
        self.backdate_map(map_id, hours=2)
        self.restart_server()
        filenames = {"carousel.json", "world.h5", "manifest.toml", "thumbnail.png"}
        expected_deleted = {f"{map_id}/{filename}" for filename in filenames}
        self.assertEqual(files_before - self.list_files(), expected_deleted)

    def test_history_record_reproduces_an_evicted_map(self):
        map_id = self.server.generate_map(land="55", topology="hex")
        expected_digest = self.server.call_api(f"worlds/map/{map_id}")["digest"]
        self.backdate_map(map_id, hours=25)
        self.restart_server()
        [record] = self.server.call_api("history?offset=0")
        values = self.server.call_api("settings/import", record["manifest"])["values"]
        new_id = self.server.generate_map(**values)
        self.assertEqual(self.server.call_api(f"worlds/map/{new_id}")["digest"], expected_digest)

    def test_two_servers_share_one_carousel(self):
        map_id = self.server.generate_map()
        self.start_server().call_api(f"maps/{map_id}/keep", {})
        self.backdate_map(map_id, hours=25)
        self.assertEqual(self.list_map_ids(), [map_id])
