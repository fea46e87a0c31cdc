// The carousel: one card for each active job and each recent map.
import { getJson, postRequest } from './api.js';
import { coalesceCalls, sleep } from './async.js';
import { createCard, createElement, getElement, showNotification } from './dom.js';
import { formatDateTime } from './format.js';

/** @import { Job, MapRecord } from './api.js' */

const jobPollIntervalMs = 100;
const mapPollIntervalMs = 60_000;

/** @param {Job} job */
function isActive(job) {
  return ['queued', 'running', 'finishing'].includes(job.state);
}

/**
 * Updates the children of `list` to match `items`. It reuses elements by id, to preserve focus.
 * @template {{id: string | number}} T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} createContent
 */
function reconcileList(list, items, createContent) {
  const ids = items.map((item) => `${list.id}-${item.id}`);
  for (const child of [...list.children]) if (!ids.includes(child.id)) child.remove();
  items.forEach((item, index) => {
    if (list.children[index]?.id === ids[index]) return;
    const listItem = createElement('li', { id: ids[index] }, createContent(item));
    list.insertBefore(listItem, list.children[index] ?? null);
  });
}

/** @param {Job} job */
function createJobCard(job) {
  const progressBar = createElement('progress', { max: 1, ariaLabel: 'Progress' });
  const placeholder = createElement('span', { className: 'placeholder' }, progressBar);
  return createCard(`#/job/${job.id}`, placeholder, job.name, `seed ${job.seed}`);
}

/** @param {MapRecord} map */
function createMapCard(map) {
  const thumbnail = createElement('img', { src: `api/maps/${map.id}/thumbnail`, alt: '' });
  const caption = `${formatDateTime(map.creation_time_s)} · ${map.seed}`;
  return createCard(`#/map/${map.id}`, thumbnail, map.name, caption);
}

export class Carousel {
  /** @type {MapRecord[]} */
  maps = [];
  /** @type {Job[]} */
  jobs = [];
  #onJobsUpdate;

  /** @param {(jobs: Job[]) => void} onJobsUpdate */
  constructor(onJobsUpdate) {
    this.#onJobsUpdate = onJobsUpdate;
    setInterval(() => document.hidden || this.refresh(), mapPollIntervalMs);
    getElement('carousel').onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      const cards = [...getElement('carousel').querySelectorAll('a')];
      cards[cards.findIndex((card) => card === document.activeElement) + step]?.focus();
    };
  }

  async refresh() {
    const [maps, jobs] = await Promise.all([getJson('maps'), getJson('jobs')]);
    this.#setMaps(maps);
    this.#setJobs(jobs);
    this.#pollActiveJobs();
  }

  /** @param {Job} job  a newly submitted job */
  addJob(job) {
    this.#setJobs([...this.jobs.filter((other) => other.id !== job.id), job]);
    this.#pollActiveJobs();
  }

  /**
   * @param {string} mapId
   * @param {boolean} isKept
   */
  async setKept(mapId, isKept) {
    this.#setMaps(await postRequest(`maps/${mapId}/${isKept ? 'keep' : 'release'}`));
  }

  highlightCurrentCard() {
    for (const card of getElement('carousel').querySelectorAll('a')) {
      card.ariaCurrent = card.hash === location.hash ? 'true' : null;
    }
  }

  #pollActiveJobs = coalesceCalls(async () => {
    while (this.jobs.some(isActive)) {
      await sleep(jobPollIntervalMs);
      /** @type {Job[]} */
      const jobs = await getJson('jobs');
      for (const job of jobs) {
        const wasActive = this.jobs.some((known) => known.id === job.id && isActive(known));
        if (job.error && wasActive) showNotification(`${job.name} failed: ${job.error}`, 'error');
      }
      const hasNewMap =
        jobs.some((job) => job.map_id && !this.jobs.some((known) => known.map_id === job.map_id));
      if (hasNewMap) this.#setMaps(await getJson('maps'));
      // The response lacks any job that was submitted while it was in flight.
      const newerJobs = this.jobs.filter((job) => job.id > (jobs.at(-1)?.id ?? 0));
      this.#setJobs([...jobs, ...newerJobs]);
    }
  });

  /** @param {Job[]} jobs */
  #setJobs(jobs) {
    this.jobs = jobs;
    const activeJobs = jobs.filter(isActive).reverse();
    reconcileList(getElement('jobs'), activeJobs, createJobCard);
    getElement('jobs').querySelectorAll('progress').forEach((progressBar, index) => {
      progressBar.value = activeJobs[index].fraction_done;
    });
    this.highlightCurrentCard();
    this.#onJobsUpdate(jobs);
  }

  /** @param {MapRecord[]} maps */
  #setMaps(maps) {
    this.maps = maps;
    reconcileList(getElement('maps'), maps, createMapCard);
    getElement('maps').querySelectorAll('a').forEach((card, index) => {
      card.classList.toggle('kept', maps[index].is_kept);
    });
    this.highlightCurrentCard();
  }
}
