// The view of a finished world: its map or globe, legend, cell readout, statistics and commands.
import { getJson } from './api.js';
import { coalesceCalls } from './async.js';
import {
  createCommandBox, createElement, fillDescriptionList, getElement, showView,
} from './dom.js';
import { DownloadDialog } from './download_dialog.js';
import { FlatMap } from './flat_map.js';
import { formatName, formatNumber, formatTitle, missingValueText } from './format.js';
import { Globe } from './globe.js';

/** @import { Legend, MapPosition, Place, ServerConfig, World } from './api.js' */
/** @import { SettingsForm } from './settings_form.js' */

const maxSingleColumnLegendLength = 14;
/** The breakpoint of the phone layout in layout.css and map.css. */
const maxPhoneWidthPixels = 860;
const resizeDebounceMs = 200;

/** @param {Legend} legend */
function renderLegend({ title, is_continuous: isContinuous, entries }) {
  const details = getElement('legend');
  const [summary, list] = details.children;
  details.hidden = entries.length === 0;
  summary.textContent = title || 'Legend';
  list.classList.toggle('continuous', isContinuous);
  list.classList.toggle('two-columns',
    !isContinuous && entries.length > maxSingleColumnLegendLength);
  list.replaceChildren(...entries.map(({ color, label }, index) => {
    const swatch = createElement('i');
    const [topColor, bottomColor] = [index - 1, index + 1].map((neighborIndex) =>
      `color-mix(in srgb, ${color}, ${entries[neighborIndex]?.color ?? color})`);
    swatch.style.background =
      isContinuous ? `linear-gradient(${topColor}, ${color}, ${bottomColor})` : color;
    return createElement('p', {}, swatch, label);
  }));
}

/**
 * @param {any} cell  the value of each layer, by layer name
 * @returns {[string, string][]}
 */
function formatCellReadout(cell) {
  const formatRounded = (/** @type {number} */ value) => formatNumber(Math.round(value));
  const latitude = `${Math.abs(cell.latitude).toFixed(1)}°${cell.latitude < 0 ? 'S' : 'N'}`;
  const depth = cell.water_level - cell.elevation;
  const terrainNames = [cell.terrain, cell.river, cell.landform].filter((name) => name !== 'none');
  const [meanCelsius, winterCelsius, summerCelsius] =
    [cell.temperature, cell.winter_temperature, cell.summer_temperature].map(formatRounded);
  return [
    ['Cell', `${cell.column}, ${cell.row} · ${latitude}`],
    depth >= 1
      ? ['Depth', `${formatRounded(depth)} m`] : ['Height', `${formatRounded(cell.elevation)} m`],
    ['Terrain', formatName(terrainNames.join(', '))],
    ['Climate', cell.koppen],
    ['Temperature', `${meanCelsius} °C (${winterCelsius} to ${summerCelsius})`],
    ['Rain', `${formatRounded(cell.rain)} mm`],
    ['Flow', `${formatRounded(cell.discharge)} m³/s`],
  ];
}

function clearCellReadout() {
  const terms = formatCellReadout({ latitude: 0, terrain: '' }).map(([term]) => term);
  fillDescriptionList(getElement('readout'), terms.map((term) => [term, missingValueText]));
}

/** @param {World} world */
function renderStatistics(world) {
  /** @type {[string, string][]} */
  const entries = Object.entries(world.statistics)
    .map(([name, value]) => [formatTitle(name), formatNumber(value)]);
  fillDescriptionList(getElement('statistics-list'), [['Digest', world.digest], ...entries]);
}

/** As WxH, for comparison. */
function getFrameSize() {
  const { clientWidth, clientHeight } = getElement('map-frame');
  return `${clientWidth}x${clientHeight}`;
}

export class WorldView {
  #form;
  #downloadDialog;
  #theme;
  /** @type {World | undefined} */
  #world;
  /** @type {FlatMap | undefined} */
  #flatMap;
  /** The frame size for which `#flatMap` was created. */
  #flatMapFrameSize = '';
  #globe =
    new Globe(getElement('globe', HTMLCanvasElement), (position) => this.#selectPosition(position));
  /** @type {Map<string, Promise<Place[]>>} By endpoint: `places` or `starts`. */
  #placeRequests = new Map();
  /** @type {MapPosition} */
  #selectedPosition = [0, 0];

  /**
   * @param {ServerConfig} config
   * @param {SettingsForm} form
   */
  constructor(config, form) {
    this.#form = form;
    this.#downloadDialog = new DownloadDialog(config);
    this.#theme = config.themes[0];
    getElement('themes').append(...config.themes.map((theme) => {
      const radio = createElement('input',
        { type: 'radio', name: 'theme', value: theme.name, checked: theme === this.#theme });
      radio.onchange = () => {
        this.#theme = theme;
        this.#renderMap();
      };
      return createElement('label', { className: 'chip' }, radio, formatTitle(theme.name));
    }));
    getElement('show-globe').onchange = () => this.#renderMap();
    getElement('show-places').onchange = getElement('show-starts').onchange =
      () => this.#updatePlaces();
    getElement('legend', HTMLDetailsElement).open = innerWidth > maxPhoneWidthPixels;
    getElement('open-statistics').onclick =
      () => getElement('statistics', HTMLDialogElement).showModal();
    new ResizeObserver(() => this.#handleResize()).observe(getElement('map-frame'));
  }

  /**
   * @param {World} world
   * @param {boolean} isRefineCommandUnderMap  if false, it is in the statistics dialog
   */
  show(world, isRefineCommandUnderMap) {
    this.hide();
    this.#world = world;
    const { name, seed, topology } = world.settings;
    getElement('world-name').textContent = getElement('world-name').title = name;
    getElement('world-subtitle').textContent =
      `${seed ? `seed ${seed} · ` : ''}${world.column_count}×${world.row_count} ${topology}`;
    getElement('tweak').hidden = !world.manifest;
    getElement('tweak').onclick = () => this.#form.loadFile(new Blob([world.manifest]));
    getElement('open-download').onclick = () => this.#downloadDialog.open(world);
    const runCommand = createCommandBox('To make it again', world.run_command);
    const refineCommand = createCommandBox('To refine it', world.refine_command);
    getElement('world-commands')
      .replaceChildren(runCommand, isRefineCommandUnderMap ? refineCommand : '');
    getElement('statistics-commands').replaceChildren(isRefineCommandUnderMap ? '' : refineCommand);
    renderStatistics(world);
    clearCellReadout();
    showView('world');
    this.#createFlatMap(world);
  }

  hide() {
    this.#flatMap?.destroy();
    this.#globe.hide();
    this.#flatMap = this.#world = undefined;
    this.#placeRequests.clear();
  }

  /** @param {World} world */
  #createFlatMap(world) {
    this.#flatMapFrameSize = getFrameSize();
    this.#flatMap?.destroy();
    this.#flatMap =
      new FlatMap(getElement('map'), world, (position) => this.#selectPosition(position));
    this.#renderMap();
    this.#updatePlaces();
  }

  /** After a resize ends, fits the map to the frame again, unless the user has zoomed in. */
  #handleResize() {
    const frameSize = getFrameSize();
    this.#flatMap?.handleResize();
    setTimeout(() => {
      if (!this.#world || this.#flatMap?.isZoomedIn) return;
      if (frameSize === getFrameSize() && frameSize !== this.#flatMapFrameSize) {
        this.#createFlatMap(this.#world);
      }
    }, resizeDebounceMs);
  }

  #renderMap() {
    if (!this.#world) return;
    const isGlobe = getElement('show-globe', HTMLInputElement).checked;
    getElement('map-frame').classList.toggle('globe', isGlobe);
    getElement('globe').hidden = !isGlobe;
    getElement('globe-note').hidden = !(isGlobe && this.#world.has_point_poles);
    renderLegend(this.#theme.legend);
    if (isGlobe) {
      this.#globe.show(this.#world, this.#theme.name);
    } else {
      this.#globe.hide();
      this.#flatMap?.setTheme(this.#theme.name);
    }
  }

  #updatePlaces = coalesceCalls(async () => {
    const world = this.#world;
    if (!world) return;
    const enabledEndpoints = ['starts', 'places']
      .filter((endpoint) => getElement(`show-${endpoint}`, HTMLInputElement).checked);
    getElement('map').ariaBusy = 'true';
    const placeLists = await Promise.all(enabledEndpoints.map((endpoint) => {
      const request = this.#placeRequests.get(endpoint) ?? getJson(`${world.apiPath}/${endpoint}`);
      this.#placeRequests.set(endpoint, request);
      return request;
    })).finally(() => { getElement('map').ariaBusy = 'false'; });
    if (world === this.#world) this.#flatMap?.setPlaces(placeLists.flat());
  });

  /** @param {MapPosition} position */
  #selectPosition(position) {
    this.#selectedPosition = position;
    this.#updateCellReadout();
  }

  #updateCellReadout = coalesceCalls(async () => {
    const world = this.#world;
    if (!world) return;
    const [x, y] = this.#selectedPosition;
    const cell = await getJson(`${world.apiPath}/cell`, { x, y });
    if (world === this.#world) fillDescriptionList(getElement('readout'), formatCellReadout(cell));
  });
}
