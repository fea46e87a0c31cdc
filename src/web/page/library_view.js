// A seed library as a virtualized grid of thumbnails: only cards near the viewport are in the DOM,
// so the cost does not depend on the size of the library.
import { getJson } from './api.js';
import { coalesceCalls } from './async.js';
import { createButton, createCard, createElement, getElement, showView } from './dom.js';
import { formatName, formatNumber, formatTitle } from './format.js';

/** @typedef {Record<string, number | string | null>} WorldRecord  by column name */

/** The number of worlds per request. */
const pageSize = 200;
const maxCachedPageCount = 8;
/** With more, the grid would exceed a browser's maximum scroll height. */
const maxListedWorldCount = 100_000;
const minCardWidthPixels = 230;
const captionHeightPixels = 58;
const cardGapPixels = 12;
const thumbnailHeightToWidth = 0.54;
/** Rows rendered above and below the viewport. */
const overscanRowCount = 1;
/** A card that scrolls out of view within this time requests no thumbnail. */
const thumbnailDelayMs = 90;
const defaultFilterColumns = ['continents', 'fairness'];

/** @param {number} worldIndex */
function getPageIndex(worldIndex) {
  return Math.floor(worldIndex / pageSize);
}

export class LibraryView {
  #viewport = getElement('library-viewport');
  #grid = getElement('library-grid');
  /** @type {Record<string, string>} */
  #query = {};
  /** @type {Map<number, WorldRecord[]>} By page index, oldest first. */
  #pages = new Map();
  /** @type {Map<number, HTMLAnchorElement>} By the world's index in the search result. */
  #cards = new Map();
  #worldCount = 0;
  #columnCount = 1;
  #rowHeight = 1;
  #savedScrollTop = 0;
  #lastOpenedIndex = -1;
  /** @type {Promise<void> | undefined} */
  #initialization;

  /** @param {string} libraryName */
  async show(libraryName) {
    getElement('library-name').textContent = libraryName;
    showView('library');
    await (this.#initialization ??= this.#initialize());
    this.#viewport.scrollTop = this.#savedScrollTop;
    this.#layOutCards();
    this.#cards.get(this.#lastOpenedIndex)?.focus({ preventScroll: true });
  }

  async #initialize() {
    /** @type {string[]} */
    const columns = await getJson('library/columns');
    const createOptions = () => columns.map((column) => new Option(formatName(column), column));
    getElement('sort').append(...createOptions());
    const columnSelect = getElement('filter-column', HTMLSelectElement);
    columnSelect.append(...createOptions());
    columnSelect.value = 'islands';
    getElement('add-filter').onclick =
      () => this.#addFilter(columnSelect.value).querySelector('input')?.focus();
    for (const column of defaultFilterColumns) {
      if (columns.includes(column)) this.#addFilter(column);
    }
    getElement('sort').onchange = getElement('descending').onchange =
      getElement('filters').oninput = () => this.#searchWorlds();
    this.#viewport.onscroll = () => {
      if (this.#viewport.clientHeight > 0) this.#savedScrollTop = this.#viewport.scrollTop;
      this.#layOutCards();
    };
    new ResizeObserver(() => this.#layOutCards()).observe(this.#viewport);
    await this.#searchWorlds();
  }

  /**
   * Returns the column's filter element, which may exist already.
   * @param {string} column
   */
  #addFilter(column) {
    const id = `filter-on-${column}`;
    const existingFilter = document.getElementById(id);
    if (existingFilter) return existingFilter;
    const title = formatTitle(column);
    /** @type {(name: string, placeholder: string, ariaLabel: string) => HTMLInputElement} */
    const createBoundInput = (name, placeholder, ariaLabel) =>
      createElement('input', { type: 'number', step: 'any', name, placeholder, ariaLabel });
    const removeButton = createButton('×', () => {
      getElement(id).remove();
      getElement('add-filter').focus();
      this.#searchWorlds();
    });
    removeButton.ariaLabel = `Remove the filter on ${formatName(column)}`;
    return getElement('filters').appendChild(createElement('div', { id, className: 'filter' },
      title,
      createBoundInput(`min.${column}`, 'from', `${title}, minimum`),
      createBoundInput(`max.${column}`, 'to', `${title}, maximum`),
      removeButton));
  }

  #searchWorlds = coalesceCalls(async () => {
    const boundInputs =
      [...getElement('filters').querySelectorAll('input')].filter((input) => input.value !== '');
    const query = {
      ...Object.fromEntries(boundInputs.map((input) => [input.name, input.value])),
      sort: getElement('sort', HTMLSelectElement).value,
      descending: getElement('descending', HTMLInputElement).checked ? '1' : '0',
    };
    const { count, worlds } = await getJson('library/worlds', { ...query, limit: pageSize });
    this.#query = query;
    this.#pages = new Map([[0, worlds]]);
    this.#cards.clear();
    this.#grid.replaceChildren();
    this.#viewport.scrollTop = this.#savedScrollTop = 0;
    this.#setMatchCount(count);
    this.#layOutCards();
  });

  /** @param {number} matchCount  grows while a farm is running */
  #setMatchCount(matchCount) {
    this.#worldCount = Math.min(matchCount, maxListedWorldCount);
    const truncationNote = matchCount > maxListedWorldCount
      ? `, of which the first ${formatNumber(maxListedWorldCount)} are listed` : '';
    getElement('library-count').textContent =
      `${formatNumber(matchCount)} ${matchCount === 1 ? 'world' : 'worlds'}${truncationNote}`;
  }

  /** The indices of the worlds in the viewport and the overscan rows. */
  #getVisibleIndices() {
    const { scrollTop, clientHeight } = this.#viewport;
    const firstRow = Math.max(0, Math.floor(scrollTop / this.#rowHeight) - overscanRowCount);
    const endRow = Math.ceil((scrollTop + clientHeight) / this.#rowHeight) + overscanRowCount;
    const begin = firstRow * this.#columnCount;
    const end = Math.min(endRow * this.#columnCount, this.#worldCount);
    return Array.from({ length: end - begin }, (_, offset) => begin + offset);
  }

  #layOutCards() {
    const width = this.#viewport.clientWidth;
    if (width === 0) return;
    this.#columnCount = Math.max(2, Math.floor(width / minCardWidthPixels));
    const columnWidth = Math.floor(width / this.#columnCount);
    this.#rowHeight = Math.round(columnWidth * thumbnailHeightToWidth) + captionHeightPixels;
    const rowCount = Math.ceil(this.#worldCount / this.#columnCount);
    this.#grid.style.height = `${rowCount * this.#rowHeight}px`;

    const visibleIndices = this.#getVisibleIndices();
    for (const [index, card] of this.#cards) {
      if (visibleIndices.includes(index)) continue;
      card.remove();
      this.#cards.delete(index);
    }
    /** @type {HTMLElement | undefined} */
    let previousCard;
    for (const index of visibleIndices) {
      const record = this.#pages.get(getPageIndex(index))?.[index % pageSize];
      if (!record) continue;
      const card = this.#cards.get(index) ?? this.#createWorldCard(index, record);
      this.#cards.set(index, card);
      // The DOM order must match the index order, because it is the tab order.
      const nextNode = previousCard ? previousCard.nextSibling : this.#grid.firstChild;
      if (!card.isConnected) this.#grid.insertBefore(card, nextNode);
      Object.assign(card.style, {
        left: `${index % this.#columnCount * columnWidth}px`,
        top: `${Math.floor(index / this.#columnCount) * this.#rowHeight}px`,
        width: `${columnWidth - cardGapPixels}px`,
        height: `${this.#rowHeight - cardGapPixels}px`,
      });
      previousCard = card;
    }
    this.#fetchMissingPage();
  }

  /**
   * Lists the values of the sort column, the filtered columns and the default columns.
   * @param {WorldRecord} record
   */
  #formatCaption(record) {
    const filterColumns = Object.keys(this.#query).map((name) => name.replace(/^(min|max)\./, ''));
    const columns = new Set([this.#query.sort, ...filterColumns, ...defaultFilterColumns]);
    return [...columns].flatMap((column) => {
      const value = record[column];
      if (['id', 'seed'].includes(column) || typeof value !== 'number') return [];
      return `${formatName(column)} ${formatNumber(value)}`;
    }).join(' · ');
  }

  /**
   * @param {number} index
   * @param {WorldRecord} record
   */
  #createWorldCard(index, record) {
    const thumbnail = createElement('img', { alt: '', decoding: 'async' });
    thumbnail.onerror = () =>
      thumbnail.replaceWith(createElement('span', { className: 'placeholder' }, 'no thumbnail'));
    setTimeout(() => {
      if (thumbnail.isConnected) thumbnail.src = `api/library/worlds/${record.id}/thumbnail`;
    }, thumbnailDelayMs);
    const card = createCard(
      `#/library/${record.id}`, thumbnail, `Seed ${record.seed}`, this.#formatCaption(record));
    card.onclick = () => { this.#lastOpenedIndex = index; };
    return card;
  }

  #fetchMissingPage = coalesceCalls(async () => {
    const pages = this.#pages;
    const pageIndex =
      this.#getVisibleIndices().map(getPageIndex).find((index) => !pages.has(index));
    if (pageIndex === undefined) return;
    const { count, worlds } = await getJson('library/worlds',
      { ...this.#query, offset: pageIndex * pageSize, limit: pageSize });
    if (pages !== this.#pages) return;  // a newer search has replaced the result
    pages.set(pageIndex, worlds);
    if (pages.size > maxCachedPageCount) pages.delete([...pages.keys()][0]);
    this.#setMatchCount(count);
    this.#layOutCards();
  });
}
