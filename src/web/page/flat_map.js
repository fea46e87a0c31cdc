// The zoomable flat map. It uses only what Leaflet 1.7 and 1.9 have in common.
import { makeImageUrl } from './api.js';
import { createElement, prefersReducedMotion } from './dom.js';
import { formatNumber } from './format.js';

/** @import { MapPosition, Place, World } from './api.js' */

const minTilePixels = 64;
const maxTilePixels = 256;
/** The maximum zoom is limited by the size of a cell and by the size of the map. */
const maxCellPixels = 48;
const maxMapPixels = 2 ** 26;
const maxLabelCount = 160;
/** How many map widths a wrapping map can be panned in either direction. */
const maxWrapCount = 50;
const tileFadeDurationMs = 250;

/** @param {MapPosition} position */
function toLatLng([x, y]) {
  return L.latLng(-y, x);
}

/** The map width is a multiple of the tile size, so tiles need no scaling and wrap seamlessly. */
class WorldTileLayer extends L.TileLayer {
  pixelRatio = devicePixelRatio > 1.2 ? 2 : 1;

  /**
   * @param {World} world
   * @param {string} theme
   * @param {number} baseColumnCount  the number of tile columns at zoom 0
   * @param {L.TileLayerOptions} options
   */
  constructor(world, theme, baseColumnCount, options) {
    super('', options);
    this.world = world;
    this.theme = theme;
    this.baseColumnCount = baseColumnCount;
  }

  /** @param {L.Coords} coords */
  getTileRegion({ x, y, z }) {
    const tilePixels = this.getTileSize().x * this.pixelRatio;
    const columnCount = this.baseColumnCount * 2 ** z;
    const column = ((x % columnCount) + columnCount) % columnCount;
    const fullWidth = columnCount * tilePixels;
    const fullHeight = Math.max(1, Math.round(fullWidth * this.world.height_to_width));
    return {
      theme: this.theme,
      full_width: fullWidth,
      x: column * tilePixels,
      y: y * tilePixels,
      width: tilePixels,
      height: Math.min(tilePixels, fullHeight - y * tilePixels),
    };
  }

  /** @param {L.Coords} coords */
  getTileUrl(coords) {
    const region = this.getTileRegion(coords);
    return region.height > 0 ? makeImageUrl(this.world, region) : L.Util.emptyImageUrl;
  }

  /**
   * @param {L.Coords} coords
   * @param {L.DoneCallback} done
   */
  createTile(coords, done) {
    const tile = super.createTile(coords, done);
    const { width, height } = this.getTileRegion(coords);
    // The images of the last row are not square, and must not be stretched.
    tile.style.paddingBottom = `${(width - height) / this.pixelRatio}px`;
    return tile;
  }
}

/**
 * A planar coordinate reference system in which the map is `mapPixels` wide at zoom 0.
 * @param {World} world
 * @param {number} mapPixels
 */
function createCrs(world, mapPixels) {
  return {
    ...L.CRS.Simple,
    transformation: new L.Transformation(mapPixels, 0, -mapPixels, 0),
    /** In meters, for the scale bar. */
    distance: (/** @type {L.LatLng} */ from, /** @type {L.LatLng} */ to) =>
      L.CRS.Simple.distance(from, to) * world.width_km * 1000,
  };
}

/**
 * @param {Place} place
 * @param {L.LatLng} latLng
 */
function createMarker(place, latLng) {
  const html = createElement('span', {}, place.name);
  const { site, population } = place;
  return L.marker(latLng, {
    icon: L.divIcon({ className: `place ${place.kind}`, html, iconSize: [0, 0] }),
    title: population ? `${site}, ${formatNumber(population)} people` : place.name,
    interactive: ['town', 'start'].includes(place.kind),
    keyboard: false,
  });
}

/**
 * Estimates a label's bounding box from its character count and the font sizes in map.css.
 * @param {Place} place
 * @param {L.Point} anchor  in container pixels
 */
function estimateLabelBounds(place, anchor) {
  const width = place.name.length * (place.kind === 'town' ? 7.5 : 9.5) + 14;
  const left = place.kind === 'town' ? anchor.x - 8 : anchor.x - width / 2;
  return L.bounds([left, anchor.y - 10], [left + width, anchor.y + 10]);
}

export class FlatMap {
  #world;
  #map;
  #baseColumnCount;
  /** @type {L.TileLayerOptions} */
  #tileOptions;
  /** @type {WorldTileLayer | undefined} */
  #tileLayer;
  /** @type {Place[]} */
  #places = [];
  /** @type {Map<Place, L.Marker>} */
  #markers = new Map();

  /**
   * At zoom 0, the map fits `container`.
   * @param {HTMLElement} container
   * @param {World} world
   * @param {(position: MapPosition) => void} onPointerMove
   */
  constructor(container, world, onPointerMove) {
    const heightToWidth = world.height_to_width;
    const fittedWidth =
      Math.max(1, Math.min(container.clientWidth, container.clientHeight / heightToWidth));
    this.#world = world;
    this.#baseColumnCount = Math.ceil(fittedWidth / maxTilePixels);
    const tileSize = Math.max(minTilePixels, Math.ceil(fittedWidth / this.#baseColumnCount));
    const baseWidth = tileSize * this.#baseColumnCount;
    const maxWidth =
      Math.min(world.column_count * maxCellPixels, maxMapPixels / Math.max(1, heightToWidth));
    const maxZoom = Math.max(1, Math.round(Math.log2(maxWidth / baseWidth)));
    const wrapCount = world.wraps_x ? maxWrapCount : 0;
    const bounds =
      L.latLngBounds(toLatLng([-wrapCount, 0]), toLatLng([1 + wrapCount, heightToWidth]));
    this.#tileOptions = { tileSize, bounds, maxZoom, updateWhenZooming: false };

    const isAnimated = !prefersReducedMotion();
    const mapOptions = {
      crs: createCrs(world, baseWidth),
      center: toLatLng([0.5, heightToWidth / 2]),
      zoom: 0,
      minZoom: 0,
      maxZoom,
      maxBounds: bounds,
      maxBoundsViscosity: 1,
      attributionControl: false,
      zoomAnimation: isAnimated,
      fadeAnimation: isAnimated,
      tap: false,  // Leaflet 1.7's tap handler fires each click twice in Safari; 1.9 has none
    };
    this.#map = L.map(container, mapOptions);
    L.control.scale({ imperial: false }).addTo(this.#map);
    this.#bindKeyboard(container);
    this.#bindPointer(container, onPointerMove);
  }

  get isZoomedIn() {
    return this.#map.getZoom() > 0;
  }

  handleResize() {
    this.#map.invalidateSize();
  }

  destroy() {
    this.#map.remove();
  }

  /** @param {string} theme */
  setTheme(theme) {
    const previousLayer = this.#tileLayer;
    this.#tileLayer =
      new WorldTileLayer(this.#world, theme, this.#baseColumnCount, this.#tileOptions);
    // The previous layer stays underneath until the new one has faded in.
    this.#tileLayer
      .once('load remove', () => setTimeout(() => previousLayer?.remove(), tileFadeDurationMs))
      .addTo(this.#map);
  }

  /** @param {Place[]} places  in descending order of priority */
  setPlaces(places) {
    this.#places = places;
    this.#updateMarkers();
  }

  /** @param {HTMLElement} container */
  #bindKeyboard(container) {
    // Leaflet zooms three levels if Shift is down, and typing `+` usually needs Shift.
    container.onkeydown = (event) => {
      const zoomDelta = { '+': 1, '-': -1 }[event.key];
      if (!zoomDelta || event.ctrlKey || event.metaKey) return;
      event.stopPropagation();
      this.#map.zoomIn(zoomDelta);
    };
    // Leaflet handles the arrow keys only after it has received a focus event.
    if (document.activeElement === container) container.dispatchEvent(new FocusEvent('focus'));
  }

  /**
   * Reports the position of the mouse or, for keyboard and touch input, of the view's center.
   * @param {HTMLElement} container
   * @param {(position: MapPosition) => void} onPointerMove
   */
  #bindPointer(container, onPointerMove) {
    const map = this.#map;
    /** @param {L.LatLng} latLng */
    const reportPosition = ({ lng, lat }) => {
      const x = this.#world.wraps_x ? lng - Math.floor(lng) : lng;
      const y = -lat;
      if (x >= 0 && x < 1 && y >= 0 && y < this.#world.height_to_width) onPointerMove([x, y]);
    };
    map.on('mousemove click',
      (event) => reportPosition(/** @type {L.LeafletMouseEvent} */ (event).latlng));
    map.on('moveend', () => {
      if (!container.matches(':hover') || container.matches(':focus-visible')) {
        reportPosition(map.getCenter());
      }
      this.#updateMarkers();
    });
    reportPosition(map.getCenter());
  }

  /** Shows each place in the viewport whose label overlaps no label of higher priority. */
  #updateMarkers() {
    const map = this.#map;
    const viewport = L.bounds([-20, -20], map.getSize().add([20, 20]));
    /** @type {L.Bounds[]} */
    const occupiedBounds = [];
    const visiblePlaces = new Set();
    for (const place of this.#places) {
      const [x, y] = place.position;
      const wrapOffset = this.#world.wraps_x ? Math.round(map.getCenter().lng - x) : 0;
      const latLng = toLatLng([x + wrapOffset, y]);
      const anchor = map.latLngToContainerPoint(latLng);
      if (!viewport.contains(anchor)) continue;
      if (place.kind !== 'start') {
        const bounds = estimateLabelBounds(place, anchor);
        if (occupiedBounds.length >= maxLabelCount) continue;
        if (occupiedBounds.some((other) => other.overlaps(bounds))) continue;
        occupiedBounds.push(bounds);
      }
      visiblePlaces.add(place);
      const marker = this.#markers.get(place) ?? createMarker(place, latLng).addTo(map);
      this.#markers.set(place, marker.setLatLng(latLng));
    }
    for (const [place, marker] of this.#markers) {
      if (visiblePlaces.has(place)) continue;
      marker.remove();
      this.#markers.delete(place);
    }
  }
}
