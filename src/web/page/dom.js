// DOM utilities and shared components. Strings are inserted as text nodes, never parsed as HTML.

const notificationBaseDurationMs = 2500;
const notificationDurationPerCharacterMs = 50;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Throws unless the element with this `id` exists and is an instance of `type`.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function getElement(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) {
    throw new Error(`element #${id} is missing or has the wrong type`);
  }
  return /** @type {T} */ (element);
}

/**
 * Shows `text` for a time that grows with its length, unless it is already visible.
 * @param {string} text
 */
export function showNotification(text, className = '') {
  const container = getElement('notifications');
  if ([...container.children].some((child) => child.textContent === text)) return;
  const notification = createElement('p', { className: `notification ${className}` }, text);
  container.append(notification);
  setTimeout(() => notification.remove(),
    notificationBaseDurationMs + notificationDurationPerCharacterMs * text.length);
}

/**
 * @param {string} label
 * @param {() => unknown} onClick
 */
export function createButton(label, onClick, className = '') {
  return createElement('button', { type: 'button', className, onclick: onClick }, label);
}

/**
 * A shell command with a copy button. Returns an empty string if `command` is empty.
 * @param {string} label
 * @param {string} command
 */
export function createCommandBox(label, command) {
  if (!command) return '';
  const copyButton = createButton('Copy', async () => {
    await navigator.clipboard.writeText(command);
    showNotification('Copied the command.');
  });
  copyButton.ariaLabel = `Copy the command ${label.toLowerCase()}`.trim();
  const caption = label && createElement('span', {}, label);
  return createElement('div', { className: 'command' },
    caption, createElement('code', {}, command), copyButton);
}

/**
 * @param {string} href
 * @param {Node} thumbnail
 * @param {string} title
 * @param {string} caption
 */
export function createCard(href, thumbnail, title, caption) {
  return createElement('a', { className: 'card', href },
    thumbnail, createElement('b', {}, title), createElement('small', { title: caption }, caption));
}

/**
 * @param {HTMLElement} list  a `dl` element
 * @param {[string, string][]} entries  terms and their values
 */
export function fillDescriptionList(list, entries) {
  list.replaceChildren(...entries.map(([term, value]) => createElement('div', {},
    createElement('dt', {}, term), createElement('dd', { title: value }, value))));
}

/**
 * Shows one child of #content and hides the others. Focus stays within #content.
 * @param {string} id
 */
export function showView(id) {
  const content = getElement('content');
  const hadFocus = content.contains(document.activeElement);
  for (const view of content.children) view.toggleAttribute('hidden', view.id !== id);
  if (hadFocus && !getElement(id).contains(document.activeElement)) {
    content.focus({ preventScroll: true });
  }
}

export function prefersReducedMotion() {
  return matchMedia('(prefers-reduced-motion: reduce)').matches;
}
