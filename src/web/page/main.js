// The entry point of the page, and its router. A route is the URL fragment `#/PAGE` or `#/PAGE/ID`.
import { getJson } from './api.js';
import { Carousel } from './carousel.js';
import { getElement, showNotification, showView } from './dom.js';
import { formatError } from './format.js';
import { showHistory } from './history_view.js';
import { LibraryView } from './library_view.js';
import { renderJobProgress, showJob, watchRun } from './progress_view.js';
import { SettingsForm } from './settings_form.js';
import { WorldView } from './world_view.js';

/** @import { Job, ServerConfig } from './api.js' */

// Reports the errors of asynchronous event handlers, which include the server's messages.
addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  showNotification(formatError(event.reason), 'error');
});

/** @type {ServerConfig} */
const config = await getJson('config');
const carousel = new Carousel(updateCurrentJob);
const form = new SettingsForm(config, (job) => {
  carousel.addJob(job);
  location.hash = `#/job/${job.id}`;
  scrollTo(0, 0);
});
const worldView = new WorldView(config, form);
const libraryView = new LibraryView();
/** Aborted when the user leaves the current route. */
let routeController = new AbortController();

/**
 * If the route is one of `jobs`, shows its progress, or redirects to its map when it is done.
 * @param {Job[]} jobs
 */
function updateCurrentJob(jobs) {
  const job = jobs.find(({ id }) => location.hash === `#/job/${id}`);
  if (job?.map_id) location.replace(`#/map/${job.map_id}`);
  else if (job) renderJobProgress(job);
}

/** @param {string} mapId */
function updateKeepButton(mapId) {
  const keepButton = getElement('keep');
  const isKept = carousel.maps.find(({ id }) => id === mapId)?.is_kept ?? false;
  keepButton.ariaPressed = `${isKept}`;
  keepButton.onclick = async () => {
    await carousel.setKept(mapId, !isKept);
    if (carousel.maps.some(({ id }) => id === mapId)) return updateKeepButton(mapId);
    showNotification('That map had expired, so it was removed. Its settings are in the history.');
    location.hash = '#/history';
  };
}

/**
 * @param {'map' | 'library' | 'served'} source
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function showWorld(source, id, signal) {
  const apiPath = `worlds/${source}/${id}`;
  const world = await getJson(apiPath);
  if (signal.aborted) return;
  getElement('back').hidden = source !== 'library';
  getElement('keep').hidden = source !== 'map';
  updateKeepButton(id);
  worldView.show({ ...world, apiPath }, source !== 'map');
}

/**
 * @param {string} page
 * @param {string} id  empty if the route has none
 * @param {AbortSignal} signal
 */
async function showPage(page, id, signal) {
  if (page === 'map' || page === 'served' || (page === 'library' && id)) {
    return showWorld(page, id || '0', signal);
  }
  if (page === 'library') return libraryView.show(config.served_path.name);
  if (page === 'run') return watchRun(config, signal);
  if (page === 'history') return showHistory(config, form);
  const job = page === 'job' && carousel.jobs.find((candidate) => `${candidate.id}` === id);
  if (job) {
    showJob(job);
    return updateCurrentJob([job]);
  }
  if (carousel.maps.length === 0) return showView('welcome');
  location.replace(`#/map/${carousel.maps[0].id}`);
}

function getDefaultPage() {
  const { kind, has_world: hasWorld } = config.served_path;
  if (hasWorld) return 'served';
  return kind === 'none' ? 'make' : kind;
}

async function handleRouteChange() {
  routeController.abort();
  routeController = new AbortController();
  const { signal } = routeController;
  const [, page = getDefaultPage(), id = ''] =
    location.hash.match(/^#\/([a-z]+)(?:\/([\d-]+))?$/) ?? [];
  const tab = ['library', 'run', 'served', 'history'].includes(page) ? page : 'make';
  for (const link of document.querySelectorAll('.page-header a')) {
    link.ariaCurrent = link.id === `tab-${tab}` ? 'page' : null;
  }
  for (const elementId of ['form', 'carousel', 'skip-form']) {
    getElement(elementId).hidden = tab !== 'make';
  }
  carousel.highlightCurrentCard();
  worldView.hide();
  try {
    await showPage(page, id, signal);
  } catch (error) {
    if (signal.aborted) return;
    getElement('route-error-message').textContent = formatError(error);
    showView('route-error');
  }
}

getElement('version').textContent = config.version;
getElement('tab-library').hidden = config.served_path.kind !== 'library';
getElement('tab-run').hidden = config.served_path.kind !== 'run';
getElement('tab-served').hidden = !config.served_path.has_world;
getElement('skip-form').onclick = () => getElement('content').focus();
for (const closeButton of document.querySelectorAll('[data-close-dialog]')) {
  closeButton.addEventListener('click', () => closeButton.closest('dialog')?.close());
}
await carousel.refresh();
addEventListener('hashchange', handleRouteChange);
handleRouteChange();
