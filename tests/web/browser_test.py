"""End-to-end tests of the page in Chromium."""

import json
import math

from browser_fixture import PHONE_VIEWPORT, BrowserTestCase
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select
from server_fixture import LONG_RUNNING_SETTINGS, SOURCE_DIRECTORY, set_first_statistic, wait_until


class PageTest(BrowserTestCase):
    def download_scenario(self):
        self.click_element("#open-download")
        self.click_label("[value=freeciv]")
        self.click_element("#save")
        return self.wait_for_download("*.sav")

    def test_downloaded_scenario_loads_in_freeciv_and_reproduces_the_world(self):
        self.open_page(self.start_server())
        name = '<img src=x onerror="document.title=1"> & Ærø'
        self.fill_form(name=name, size="64x32")
        self.wait_for_element("#fields-land").send_keys(Keys.RIGHT * 7)
        self.wait_for_text("#form-command", "--land 40")
        self.click_element("#make")
        self.wait_for_newest_map(map_count=1)
        expected_digest = self.get_displayed_digest()
        self.assertEqual(self.get_texts("#world-name, #maps b"), [name, name])
        self.assertEqual(self.browser.title, "worldfarm")

        scenario = self.download_scenario()
        seed = self.get_texts("#world-subtitle")[0].split()[1]
        self.assertRegex(scenario.name, rf"-\d{{8}}-\d{{6}}-seed{seed}\.sav$")
        self.run_shell(f"'{SOURCE_DIRECTORY}/scripts/freeciv-check' downloads/{scenario.name} 3 2")

        self.browser.refresh()
        self.wait_for_element("#world")
        self.browser.find_element(By.ID, "upload").send_keys(str(scenario))
        self.wait_for_text("#form-command", f"--seed {seed}")
        self.click_element("#make")
        self.wait_for_newest_map(map_count=2)
        self.assertEqual(self.get_displayed_digest(), expected_digest)

    def test_zooms_to_cell_level_and_shows_layers_places_and_globe(self):
        self.run_shell("worldfarm run --size 128x64 --seed 2 --formats elevation --out world")
        self.open_page(self.start_server("world"))
        self.wait_for_element(".leaflet-tile-loaded")
        self.click_label("#show-places")
        self.click_label("#show-starts")
        self.wait_for_element(".place.town span")
        self.wait_for_element(".place.start span")

        self.wait_for_text("#readout", "°C")
        center_readout = self.get_texts("#readout")
        map_element = self.wait_for_element("#map")
        ActionChains(self.browser).move_to_element_with_offset(map_element, -200, 90).perform()
        wait_until(lambda: self.get_texts("#readout") != center_readout, "the readout to change")

        while not self.get_texts(".leaflet-control-zoom-in.leaflet-disabled"):
            self.zoom_in(lambda: self.click_element(".leaflet-control-zoom-in"))
        self.assertGreater(self.get_map_width_pixels() / 128, 30)

        self.click_label("[name=theme][value=koppen]")
        self.wait_for_element(".leaflet-tile-loaded[src*='theme=koppen']")
        self.wait_for_text("#legend", "BWh")

        self.click_label("#show-globe")
        center_pixel_alpha = (
            "((canvas) => canvas.getContext('2d')"
            ".getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[3])"
            "(document.getElementById('globe'))"
        )
        wait_until(lambda: self.evaluate_js(center_pixel_alpha), "the globe to render")

    def test_non_finite_statistic_is_displayed_as_missing(self):
        self.run_shell("worldfarm run --size 32x16 --rounds 2 --formats elevation --out world")
        set_first_statistic(self.directory / "world/world.h5", math.nan)
        self.open_page(self.start_server("world/world.h5"))
        self.assertEqual(self.get_texts("#statistics-list dd")[1], "–")

    def test_filters_sorts_and_opens_a_library(self):
        self.run_shell("worldfarm farm --size 48x32 --rounds 4 --seeds 1..260 --out library")
        self.open_page(self.start_server("library"))
        self.wait_for_text("#library-count", "260 worlds")
        self.evaluate_js("document.getElementById('library-viewport').scrollTo(0, 1e6)")
        self.wait_for_text("#library-grid .card b", "Seed 260")
        self.assertLess(len(self.get_texts("#library-grid .card")), 60)

        all_worlds = json.loads(self.run_shell("worldfarm find library --json --limit 260"))
        min_continents = sorted(world["continents"] for world in all_worlds)[-30]
        expected_worlds = [world for world in all_worlds if world["continents"] >= min_continents]
        self.assertLess(len(expected_worlds), len(all_worlds))
        expected_first = max(expected_worlds, key=lambda world: world["seed"])
        seed = expected_first["seed"]
        self.wait_for_element("[name='min.continents']").send_keys(str(int(min_continents)))
        Select(self.wait_for_element("#sort")).select_by_value("seed")
        self.click_label("#descending")
        expected_count = f"{len(expected_worlds)} worlds"
        wait_until(lambda: self.get_texts("#library-count") == [expected_count], expected_count)
        wait_until(lambda: self.get_texts("#library-grid b")[:1] == [f"Seed {seed}"], "the sort")
        thumbnail_width = "document.querySelector('#library-grid img').naturalWidth"
        wait_until(lambda: self.evaluate_js(thumbnail_width), "the first thumbnail")

        self.click_element("#library-grid .card")
        self.assertRegex(self.download_scenario().name, rf"-seed{seed}\.sav$")
        self.assertEqual(self.get_displayed_digest(), expected_first["digest"])

        permissions = {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
        self.browser.execute_cdp_cmd("Browser.grantPermissions", permissions)
        self.click_element("[aria-label='Copy the command to refine it']")
        self.wait_for_text("#notifications", "Copied")
        self.run_shell(self.evaluate_js("navigator.clipboard.readText()") + " --formats elevation")
        self.assertTrue((self.directory / f"seed-{seed}-192x128/world.h5").exists())

    def test_running_job_shows_previews_and_can_be_canceled(self):
        server = self.start_server()
        self.open_page(server)
        self.fill_form(size="7x7")
        self.wait_for_text("#form-error", "size = 7x7")
        self.wait_for_element("#fields-size[aria-invalid=true]")
        self.fill_form(**LONG_RUNNING_SETTINGS)
        self.click_element("#make")

        def get_preview_url():
            return self.wait_for_element("#progress-preview").get_attribute("src")

        first_url = get_preview_url()
        wait_until(lambda: get_preview_url() != first_url, "a second preview")
        self.wait_for_text("#progress-status", "of 5,000,000")
        self.click_element("#cancel")
        self.wait_for_text("#progress-status", "Cancelled")
        self.assertEqual(server.call_api("maps"), [])

    def test_history_regenerates_an_evicted_map(self):
        server = self.start_server()
        expected_digest = server.call_api(f"worlds/map/{server.generate_map(land='60')}")["digest"]
        for _ in range(15):
            server.generate_map()
        self.open_page(server)
        self.click_element("#tab-history")
        self.click_element("#history-rows button:last-child")
        self.wait_for_newest_map(map_count=15)
        self.assertEqual(self.get_displayed_digest(), expected_digest)

    def test_shows_the_progress_of_a_batch_run(self):
        self.start_long_run("run")
        wait_until((self.directory / "run").exists, "the run directory")
        self.open_page(self.start_server("run"))
        self.wait_for_element("#progress-preview")
        self.wait_for_text("#progress-status", "of 5,000,000 · about")

    def test_waits_for_a_queued_run_and_then_opens_its_world(self):
        (self.directory / "run").mkdir()
        self.open_page(self.start_server("run"))
        self.wait_for_text("#progress-status", "Waiting")
        self.run_shell("worldfarm run --size 32x16 --formats elevation --out run")
        self.click_element("#open-run-world")
        self.wait_for_element(".leaflet-tile-loaded")
        self.assertEqual(self.get_displayed_digest(), self.read_digest("run"))

    def test_is_usable_by_keyboard_at_phone_width(self):
        self.open_page(self.start_server(), PHONE_VIEWPORT)
        self.focus_with_tab_key("#fields-size")
        self.press_keys("64x32", Keys.ENTER)
        self.wait_for_newest_map(map_count=1)
        page_width = self.evaluate_js("document.documentElement.scrollWidth")
        self.assertLessEqual(page_width, PHONE_VIEWPORT["width"])

        self.focus_with_tab_key("#keep")
        self.press_keys(Keys.SPACE)
        self.wait_for_element("#maps .kept")
        self.focus_with_tab_key("#open-download")
        self.press_keys(Keys.ENTER)
        self.focus_with_tab_key("#save")
        self.press_keys(Keys.ENTER)
        self.wait_for_download("World-*")
        self.focus_with_tab_key("[name=theme]")
        self.press_keys(Keys.RIGHT)
        self.wait_for_element(".leaflet-tile-loaded[src*='theme=satellite']")
        self.focus_with_tab_key("#map")
        self.zoom_in(lambda: self.press_keys("+"))
        previous_readout = self.get_texts("#readout")
        self.press_keys(Keys.LEFT)
        wait_until(lambda: self.get_texts("#readout") != previous_readout, "the readout to change")
