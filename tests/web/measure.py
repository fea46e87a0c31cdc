"""Measures the latency of map tiles and of the first preview, and the library's frame times.

Usage: WORLDFARM=build/worldfarm /usr/bin/python3 tests/web/measure.py WORLD LIBRARY
"""

import random
import statistics
import sys
import time
from pathlib import Path

from browser_fixture import BrowserTestCase

TILE_PIXELS = 256
ZOOM_COUNT = 9
TILES_PER_ZOOM = 6

# Clicks Make, and returns the milliseconds until the first preview is displayed.
FIRST_PREVIEW_SCRIPT = """
const resolve = arguments[0], startMs = performance.now();
document.getElementById('progress-preview').addEventListener(
  'load', () => requestAnimationFrame(() => resolve(performance.now() - startMs)), {once: true});
document.getElementById('make').click();
"""
# Scrolls the library for 300 frames, and returns the frame times in milliseconds.
SCROLL_SCRIPT = """
const [pixelsPerFrame, resolve] = arguments, timestamps = [];
const viewport = document.getElementById('library-viewport');
const handleFrame = (now) => {
  viewport.scrollTop += pixelsPerFrame;
  if (timestamps.push(now) < 300) requestAnimationFrame(handleFrame);
  else resolve(timestamps.slice(1).map((timestamp, i) => timestamp - timestamps[i]));
};
requestAnimationFrame(handleFrame);
"""


def format_distribution(samples_ms):
    ordered = sorted(samples_ms)
    p95 = ordered[len(ordered) * 95 // 100]
    return f"median {statistics.median(ordered):.1f}, p95 {p95:.1f}, max {ordered[-1]:.1f} ms"


def read_server_cpu_ms(server):
    paths = Path(f"/proc/{server.process.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in paths) / 1e6


def read_server_peak_memory_mb(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) // 1024


def read_page_cpu_ms(browser):
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def measure_tiles(fixture, world_path):
    server = fixture.start_server(world_path)
    world = server.call_api("worlds/served/0")
    rng = random.Random(1)
    for theme in (theme["name"] for theme in server.call_api("config")["themes"]):
        latencies_ms, cpu_times_ms = [], []
        for full_width in (1024 << zoom for zoom in range(ZOOM_COUNT)):
            for _ in range(TILES_PER_ZOOM):
                x = rng.randrange(0, full_width, TILE_PIXELS)
                y = rng.randrange(0, int(full_width * world["height_to_width"]), TILE_PIXELS)
                region = f"x={x}&y={y}&width={TILE_PIXELS}&height={TILE_PIXELS}"
                path = f"api/worlds/served/0/image?theme={theme}&full_width={full_width}&{region}"
                start_cpu_ms, start_s = read_server_cpu_ms(server), time.perf_counter()
                response = server.send_request(path)
                latencies_ms.append(1000 * (time.perf_counter() - start_s))
                cpu_times_ms.append(read_server_cpu_ms(server) - start_cpu_ms)
                assert response.status == 200, response.body
        latency, cpu_time = format_distribution(latencies_ms), format_distribution(cpu_times_ms)
        print(f"{theme:>18}: latency {latency}; CPU {cpu_time}")
    peak_memory_mb = read_server_peak_memory_mb(server)
    print(f"{world['column_count']}x{world['row_count']}: peak memory {peak_memory_mb} MB")


def measure_first_preview(fixture):
    fixture.open_page(fixture.start_server())
    latencies_ms = []
    for map_count in range(1, 6):
        latencies_ms.append(fixture.browser.execute_async_script(FIRST_PREVIEW_SCRIPT))
        fixture.wait_for_newest_map(map_count)
    print("first preview:", format_distribution(latencies_ms))


def measure_scrolling(fixture, library_path):
    browser = fixture.browser
    fixture.open_page(fixture.start_server(library_path))
    fixture.wait_for_element("#library-grid .card")
    browser.execute_cdp_cmd("Performance.enable", {})
    for pixels_per_frame in (30, 2000):
        start_cpu_ms = read_page_cpu_ms(browser)
        frame_times_ms = browser.execute_async_script(SCROLL_SCRIPT, pixels_per_frame)
        cpu_ms_per_frame = (read_page_cpu_ms(browser) - start_cpu_ms) / len(frame_times_ms)
        print(
            f"{fixture.get_texts('#library-count')[0]}, {pixels_per_frame} pixels per frame: "
            f"{format_distribution(frame_times_ms)}; CPU {cpu_ms_per_frame:.1f} ms per frame"
        )


def main(world_path, library_path):
    BrowserTestCase.setUpClass()
    fixture = BrowserTestCase()
    try:
        fixture.setUp()
        fixture.browser.set_script_timeout(120)
        measure_tiles(fixture, Path(world_path).resolve())
        measure_first_preview(fixture)
        measure_scrolling(fixture, Path(library_path).resolve())
    finally:
        fixture.doCleanups()
        BrowserTestCase.doClassCleanups()


if __name__ == "__main__":
    main(*sys.argv[1:])
