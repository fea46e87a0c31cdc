// The dialog that downloads a world in any format.
import { postRequest } from './api.js';
import { createElement, getElement, showNotification } from './dom.js';
import { FieldSet } from './field_set.js';
import { formatError } from './format.js';

/** @import { ServerConfig, World } from './api.js' */

export class DownloadDialog {
  #fields;

  /** @param {ServerConfig} config */
  constructor(config) {
    const outputKeys = config.keys.filter((key) => key.is_output);
    this.#fields = new FieldSet(getElement('download-fields'), outputKeys, ['name']);
    getElement('formats').append(...config.formats.map(({ name, help }, index) => {
      const radio = createElement('input',
        { type: 'radio', name: 'format', value: name, checked: index === 0 });
      return createElement('label', { id: `format-${name}` },
        radio, name, createElement('small', {}, help));
    }));
  }

  /** @param {World} world */
  open(world) {
    this.#fields.setExplicitValues({});
    this.#fields.setDefaultValues(world.settings);
    this.#showError('');
    getElement('format-world').hidden = !world.has_world_file;
    getElement('format-manifest').hidden = !world.manifest;
    getElement('download-form').onsubmit = (event) => {
      event.preventDefault();
      this.#downloadWorld(world);
    };
    getElement('download', HTMLDialogElement).showModal();
    getElement('formats').querySelector(/** @type {'input'} */ (':checked'))?.focus();
  }

  /** @param {string} message  empty to clear the error */
  #showError(message) {
    getElement('download-error').textContent = message;
    this.#fields.markInvalidField(message);
  }

  /** @param {World} world */
  async #downloadWorld(world) {
    const saveButton = getElement('save', HTMLButtonElement);
    const format = String(new FormData(getElement('download-form', HTMLFormElement)).get('format'));
    Object.assign(saveButton, { disabled: true, textContent: 'Writing…' });
    try {
      const { id, filename, notes } =
        await postRequest(`${world.apiPath}/downloads`, { ...this.#fields.explicitValues, format });
      createElement('a', { href: `api/downloads/${id}`, download: filename }).click();
      getElement('download', HTMLDialogElement).close();
      for (const note of notes) showNotification(note);
    } catch (error) {
      this.#showError(formatError(error));
    } finally {
      Object.assign(saveButton, { disabled: false, textContent: 'Save' });
    }
  }
}
