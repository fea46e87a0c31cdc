// The client of the server's JSON API, and the types of its responses. src/web/router.cpp has the
// routes.

/**
 * @typedef {Record<string, string>} SettingValues  by key, in command-line syntax
 * @typedef {[number, number]} MapPosition  x and y in units of the map's width, from the top left
 *
 * @typedef {{name: string, is_output: boolean, type: string, default_value: string, help: string,
 *            min: number, max: number, choices: string[]}} Key
 * @typedef {{title: string, is_continuous: boolean,
 *            entries: {color: string, label: string}[]}} Legend
 * @typedef {{name: string, legend: Legend}} Theme  a map style or a layer
 * @typedef {{version: string, keys: Key[], presets: {name: string, values: SettingValues}[],
 *            formats: {name: string, help: string}[], themes: Theme[],
 *            served_path: {kind: 'none' | 'world' | 'run' | 'library', name: string,
 *                          has_world: boolean},
 *            max_upload_bytes: number, carousel_capacity: number,
 *            history_page_size: number}} ServerConfig
 * @typedef {{id: number,
 *            state: 'queued' | 'running' | 'finishing' | 'done' | 'canceled' | 'failed',
 *            name: string, seed: string, round: number, round_count: number,
 *            fraction_done: number, remaining_seconds: number, preview_count: number,
 *            map_id: string, error: string}} Job
 * @typedef {{seed: string, size: string, round: number, round_count: number,
 *            remaining_seconds: number, is_running: boolean, is_done: boolean, digest: string,
 *            preview_version: string}} RunProgress
 * @typedef {{id: string, creation_time_s: number, name: string, seed: string, size: string,
 *            digest: string, is_kept: boolean, manifest: string}} MapRecord
 * @typedef {{name: string, kind: string, position: MapPosition, site?: string,
 *            population?: number}} Place
 */

/**
 * The page adds `apiPath` to the server's response. A statistic is null if it is not finite.
 * `planet_origin_y` and `planet_span` locate the map on its planet, in fractions of the planet.
 * @typedef {{apiPath: string, digest: string, settings: SettingValues, manifest: string,
 *            run_command: string, refine_command: string, has_world_file: boolean,
 *            statistics: Record<string, number | null>, column_count: number, row_count: number,
 *            height_to_width: number, wraps_x: boolean, has_point_poles: boolean,
 *            width_km: number, planet_origin_y: number, planet_span: [number, number]}} World
 */

/**
 * Throws an Error with the server's message if the status is not 2xx.
 * @param {string} path
 * @param {RequestInit} options
 */
async function fetchJson(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error('The server is unreachable. Check that worldfarm serve is still running.');
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/** @param {Record<string, string | number>} query */
function encodeQuery(query) {
  return new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
}

/**
 * @param {string} path
 * @param {Record<string, string | number>} [query]
 */
export function getJson(path, query) {
  return fetchJson(query ? `${path}?${encodeQuery(query)}` : path, {});
}

/**
 * Sends a Blob as it is, and an object as JSON. Returns the parsed response.
 * @param {string} path
 * @param {SettingValues | Blob} [body]
 */
export function postRequest(path, body = {}) {
  const encodedBody = body instanceof Blob ? body : JSON.stringify(body);
  return fetchJson(path, { method: 'POST', body: encodedBody });
}

/**
 * The URL of a region of an image of the map that is `full_width` pixels wide.
 * @param {{apiPath: string, digest: string}} world
 * @param {{theme: string, full_width: number, x: number, y: number, width: number,
 *          height: number}} region
 */
export function makeImageUrl({ apiPath, digest }, region) {
  // The digest invalidates the browser's cache when another world replaces this one.
  return `api/${apiPath}/image?${encodeQuery({ ...region, digest })}`;
}
