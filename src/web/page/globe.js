// The map as a texture on a sphere, rendered on a 2D canvas so that it needs no GPU.
// Angles are in turns: 1 turn is 360 degrees.
import { makeImageUrl } from './api.js';
import { prefersReducedMotion } from './dom.js';

/** @import { MapPosition, World } from './api.js' */

const maxTexturePixels = 2048;
const maxDiameterPixels = 900;
const arrowKeyTurns = 1 / 48;
const autoRotationTurnsPerMs = 1 / 60_000;
/** The color, as 0xAABBGGRR, of the part of the planet that a regional map does not cover. */
const outsideMapColor = 0xff3b2d1d;
/** @type {Record<string, [number, number] | undefined>} */
const arrowKeyDirections =
  { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Globe {
  #canvas;
  #onPointerMove;
  /** @type {{world: World, width: number, height: number, pixels: Uint32Array} | undefined} */
  #texture;
  #requestedTextureUrl = '';
  #frameBuffer = new ImageData(1, 1);
  /** Per pixel: the longitude, relative to the center of the view. */
  #relativeLongitudes = new Float32Array();
  /** Per pixel: 0 at the north pole, 1 at the south pole. */
  #colatitudes = new Float32Array();
  /** Per pixel: up to 256, and 0 outside the sphere. */
  #brightness = new Uint16Array();
  #centerLongitude = 0.5;
  #centerLatitude = 0.04;
  /** The `#centerLatitude` for which the per-pixel tables are valid. */
  #projectedLatitude = NaN;
  #isAutoRotating = false;
  #animationFrameId = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(position: MapPosition) => void} onPointerMove
   */
  constructor(canvas, onPointerMove) {
    this.#canvas = canvas;
    this.#onPointerMove = onPointerMove;
    /** @type {PointerEvent | undefined} */
    let lastDragEvent;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      lastDragEvent = event;
      this.#rotateBy(0, 0);
    };
    canvas.onlostpointercapture = () => { lastDragEvent = undefined; };
    canvas.onpointermove = (event) => {
      const padding = parseFloat(getComputedStyle(canvas).paddingTop);
      const diameter = Math.min(canvas.clientWidth, canvas.clientHeight) - 2 * padding;
      if (lastDragEvent) {
        this.#rotateBy((lastDragEvent.x - event.x) / diameter / Math.PI,
          (event.y - lastDragEvent.y) / diameter / Math.PI);
        lastDragEvent = event;
      }
      this.#reportPosition((event.offsetX - canvas.clientWidth / 2) / diameter,
        (event.offsetY - canvas.clientHeight / 2) / diameter);
    };
    canvas.onkeydown = (event) => {
      const direction = arrowKeyDirections[event.key];
      if (!direction) return;
      event.preventDefault();
      this.#rotateBy(direction[0] * arrowKeyTurns, direction[1] * arrowKeyTurns);
      this.#updateProjection();
      this.#reportPosition(0, 0);
    };
  }

  /**
   * @param {World} world
   * @param {string} theme
   */
  async show(world, theme) {
    const fullWidth =
      Math.max(1, Math.floor(maxTexturePixels / Math.max(1, world.height_to_width)));
    const url = makeImageUrl(world,
      { theme, full_width: fullWidth, x: 0, y: 0, width: fullWidth, height: maxTexturePixels });
    const image = new Image();
    image.src = this.#requestedTextureUrl = url;
    await image.decode();
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext('2d');
    if (this.#requestedTextureUrl !== url || !context) return;
    context.drawImage(image, 0, 0);
    if (this.#texture?.world !== world) this.#isAutoRotating = !prefersReducedMotion();
    const pixels = new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
    this.#texture = { world, width, height, pixels };
    this.#scheduleFrame();
  }

  hide() {
    cancelAnimationFrame(this.#animationFrameId);
    this.#texture = undefined;
    this.#requestedTextureUrl = '';
    this.#canvas.getContext('2d')?.reset();
  }

  /**
   * Calls `onPointerMove` if this point of the canvas shows the map.
   * @param {number} offsetX  from the center, in diameters
   * @param {number} offsetY  downward
   */
  #reportPosition(offsetX, offsetY) {
    if (!this.#texture || Math.hypot(offsetX, offsetY) >= 0.49) return;
    const diameter = this.#frameBuffer.width;
    const index =
      Math.floor((offsetY + 0.5) * diameter) * diameter + Math.floor((offsetX + 0.5) * diameter);
    const { world } = this.#texture;
    const longitude = this.#relativeLongitudes[index] + this.#centerLongitude;
    const x = (longitude - Math.floor(longitude) - 0.5) / world.planet_span[0] + 0.5;
    const y = (this.#colatitudes[index] - world.planet_origin_y) / world.planet_span[1];
    if (x >= 0 && x < 1 && y >= 0 && y < 1) this.#onPointerMove([x, y * world.height_to_width]);
  }

  /**
   * Also stops the automatic rotation.
   * @param {number} longitudeDelta
   * @param {number} latitudeDelta
   */
  #rotateBy(longitudeDelta, latitudeDelta) {
    this.#isAutoRotating = false;
    this.#centerLongitude += longitudeDelta;
    this.#centerLatitude = Math.max(-0.25, Math.min(0.25, this.#centerLatitude + latitudeDelta));
    this.#scheduleFrame();
  }

  #scheduleFrame() {
    cancelAnimationFrame(this.#animationFrameId);
    const scheduledAtMs = performance.now();
    this.#animationFrameId = requestAnimationFrame(() => {
      if (this.#isAutoRotating) {
        this.#centerLongitude -= (performance.now() - scheduledAtMs) * autoRotationTurnsPerMs;
      }
      this.#updateProjection();
      this.#renderFrame();
      if (this.#isAutoRotating) this.#scheduleFrame();
    });
  }

  /**
   * Tabulates the inverse orthographic projection. Rotation about the poles only offsets the
   * longitude, so the tables change only with `#centerLatitude` and the canvas size.
   */
  #updateProjection() {
    const { clientWidth, clientHeight } = this.#canvas;
    const devicePixels = Math.round(Math.min(clientWidth, clientHeight) * devicePixelRatio);
    const diameter = Math.max(1, Math.min(maxDiameterPixels, devicePixels));
    const pixelCount = diameter * diameter;
    if (diameter !== this.#frameBuffer.width) {
      this.#canvas.width = this.#canvas.height = diameter;
      this.#frameBuffer = new ImageData(diameter, diameter);
      this.#relativeLongitudes = new Float32Array(pixelCount);
      this.#colatitudes = new Float32Array(pixelCount);
      this.#brightness = new Uint16Array(pixelCount);
    } else if (this.#centerLatitude === this.#projectedLatitude) {
      return;
    }
    this.#projectedLatitude = this.#centerLatitude;
    const sin = Math.sin(2 * Math.PI * this.#centerLatitude);
    const cos = Math.cos(2 * Math.PI * this.#centerLatitude);
    for (let index = 0; index < pixelCount; index++) {
      const x = (2 * (index % diameter) + 1) / diameter - 1;
      const y = 1 - (2 * Math.floor(index / diameter) + 1) / diameter;
      if (x * x + y * y >= 1) continue;
      const z = Math.sqrt(1 - x * x - y * y);
      this.#relativeLongitudes[index] = Math.atan2(x, z * cos - y * sin) / (2 * Math.PI);
      this.#colatitudes[index] = Math.acos(Math.max(-1, Math.min(1, y * cos + z * sin))) / Math.PI;
      // Ambient light, plus diffuse light from the upper left.
      const diffuse = Math.max(0, 0.85 * z - 0.38 * x + 0.36 * y);
      this.#brightness[index] = 256 * Math.min(1, 0.55 + 0.55 * diffuse);
    }
  }

  #renderFrame() {
    if (!this.#texture) return;
    const { world, width, height, pixels } = this.#texture;
    const { planet_origin_y: originY, planet_span: [spanX, spanY] } = world;
    const output = new Uint32Array(this.#frameBuffer.data.buffer);
    const relativeLongitudes = this.#relativeLongitudes;
    const colatitudes = this.#colatitudes;
    const brightness = this.#brightness;
    const centerLongitude = this.#centerLongitude;
    for (let index = 0; index < output.length; index++) {
      const scale = brightness[index];
      if (scale === 0) continue;
      const longitude = relativeLongitudes[index] + centerLongitude;
      const x = Math.floor(((longitude - Math.floor(longitude) - 0.5) / spanX + 0.5) * width);
      const y = Math.floor((colatitudes[index] - originY) / spanY * height);
      const isOnMap = x >= 0 && x < width && y >= 0 && y < height;
      const color = isOnMap ? pixels[y * width + x] : outsideMapColor;
      // One multiplication scales both red and blue.
      const redAndBlue = (color & 0xff00ff) * scale >>> 8 & 0xff00ff;
      const green = (color & 0xff00) * scale >>> 8 & 0xff00;
      output[index] = 0xff000000 | redAndBlue | green;
    }
    this.#canvas.getContext('2d')?.putImageData(this.#frameBuffer, 0, 0);
  }
}
