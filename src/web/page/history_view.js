// The History view: the settings of the maps that the carousel has evicted.
import { getJson } from './api.js';
import { createButton, createElement, getElement, showView } from './dom.js';
import { formatDateTime } from './format.js';

/** @import { MapRecord, ServerConfig } from './api.js' */
/** @import { SettingsForm } from './settings_form.js' */

/**
 * @param {MapRecord} map
 * @param {SettingsForm} form
 */
function createHistoryRow(map, form) {
  const loadSettings = () => form.loadFile(new Blob([map.manifest]));
  const buttons = createElement('div', { className: 'buttons' },
    createButton('Tweak', loadSettings),
    createButton('Make again', async () => await loadSettings() && form.submitJob()));
  const cells = [formatDateTime(map.creation_time_s), map.name, map.seed, map.size, buttons];
  return createElement('tr', {}, ...cells.map((content) => createElement('td', {}, content)));
}

/**
 * @param {ServerConfig} config
 * @param {SettingsForm} form
 */
export async function showHistory(config, form) {
  const tableBody = getElement('history-rows');
  const loadNextPage = async () => {
    /** @type {MapRecord[]} */
    const maps = await getJson('history', { offset: tableBody.children.length });
    tableBody.append(...maps.map((map) => createHistoryRow(map, form)));
    getElement('load-older').hidden = maps.length < config.history_page_size;
    getElement('history-summary').textContent =
      `The carousel stores the last ${config.carousel_capacity} maps for a day, and kept maps ` +
      'permanently. The settings of removed maps are listed here.' +
      (tableBody.children.length ? '' : ' No map has been removed yet.');
  };
  tableBody.replaceChildren();
  getElement('load-older').onclick = loadNextPage;
  showView('history');
  await loadNextPage();
}
