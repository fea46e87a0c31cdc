"""Drives the page in headless Chromium through Selenium."""

import os
import shutil

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from server_fixture import ServerTestCase, wait_until

DESKTOP_VIEWPORT = {"width": 1280, "height": 800}
PHONE_VIEWPORT = {"width": 390, "height": 844}
MAX_TAB_PRESSES = 80


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # the page must work offline
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class BrowserTestCase(ServerTestCase):
    """Fails any test that ends with a JavaScript error or an error notification."""

    @classmethod
    def setUpClass(cls):
        cls.browser = start_chromium()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        console_log = self.browser.get_log("browser")
        errors = [entry for entry in console_log if entry["source"] != "network"]
        errors += self.get_texts(".notification.error")
        self.browser.get("about:blank")
        self.assertEqual(errors, [])

    def open_page(self, server, viewport=DESKTOP_VIEWPORT):
        metrics = {**viewport, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        behavior = {"behavior": "allow", "downloadPath": str(self.directory / "downloads")}
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", behavior)
        self.browser.get(server.url)
        self.wait_for_element(".view:not([hidden])")

    def evaluate_js(self, expression, *arguments):
        return self.browser.execute_script(f"return {expression}", *arguments)

    def get_texts(self, selector):
        return self.evaluate_js(
            "[...document.querySelectorAll(arguments[0])].map((element) => element.textContent)",
            selector,
        )

    def wait_for_element(self, selector):
        """Returns the first visible element that matches `selector`."""

        def find_visible_element():
            try:
                elements = self.browser.find_elements(By.CSS_SELECTOR, selector)
                return next((element for element in elements if element.is_displayed()), None)
            except StaleElementReferenceException:
                return None

        return wait_until(find_visible_element, selector)

    def wait_for_text(self, selector, text):
        wait_until(lambda: text in " ".join(self.get_texts(selector)), f"{text!r} in {selector}")

    def wait_for_download(self, pattern):
        return wait_until(lambda: next((self.directory / "downloads").glob(pattern), None), pattern)

    def wait_for_newest_map(self, map_count):
        """Waits until the carousel has `map_count` maps, and the newest one is displayed."""
        wait_until(lambda: len(self.get_texts("#maps li")) == map_count, f"{map_count} maps")
        self.wait_for_element("#maps li:first-child [aria-current]")
        self.wait_for_element("#world .leaflet-tile-loaded")

    def click_element(self, selector):
        self.wait_for_element(selector).click()

    def click_label(self, input_selector):
        self.click_element(f"label:has({input_selector})")

    def fill_form(self, **values):
        for key, value in values.items():
            self.evaluate_js(
                "document.getElementById(arguments[0]).closest('details')"
                "?.setAttribute('open', '')",
                f"fields-{key}",
            )
            self.wait_for_element(f"#fields-{key}").send_keys(Keys.CONTROL, "a", Keys.NULL, value)

    def press_keys(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def focus_with_tab_key(self, selector):
        for _ in range(MAX_TAB_PRESSES):
            if self.evaluate_js("document.activeElement.matches(arguments[0])", selector):
                return
            self.press_keys(Keys.TAB)
        self.fail(f"{selector} has no focus after {MAX_TAB_PRESSES} presses of Tab")

    def get_displayed_digest(self):
        return self.get_texts("#statistics-list dd")[0]

    def get_map_width_pixels(self):
        """The width of the full map, at the highest zoom for which a tile has loaded."""
        return self.evaluate_js(
            "Math.max(0, ...[...document.querySelectorAll('.leaflet-tile-loaded')]"
            ".map((tile) => new URL(tile.src).searchParams.get('full_width')))"
        )

    def zoom_in(self, trigger_zoom):
        """Calls `trigger_zoom`, and waits until the map is twice as wide."""
        expected_width = 2 * self.get_map_width_pixels()
        self.assertGreater(expected_width, 0, "no tile has loaded")
        trigger_zoom()
        wait_until(lambda: self.get_map_width_pixels() == expected_width, "the next zoom's tiles")
        wait_until(lambda: not self.get_texts(".leaflet-zoom-anim"), "the zoom animation to end")
        # Leaflet updates its zoom buttons one frame later.
        self.browser.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )
