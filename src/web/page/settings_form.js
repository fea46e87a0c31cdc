// The form that submits a job: its fields, presets, file import and equivalent command line.
import { postRequest } from './api.js';
import { coalesceCalls } from './async.js';
import { createButton, createCommandBox, getElement, showNotification } from './dom.js';
import { FieldSet } from './field_set.js';
import { formatError } from './format.js';

/** @import { Job, ServerConfig, SettingValues } from './api.js' */

const basicKeyNames = ['name', 'seed', 'size', 'land', 'hills', 'warmth', 'wetness', 'islands'];
const keysPreservedByPresets = ['name', 'seed'];
const noPresetIndex = -1;

export class SettingsForm {
  #config;
  #fields;
  #onJobSubmitted;

  /**
   * @param {ServerConfig} config
   * @param {(job: Job) => void} onJobSubmitted
   */
  constructor(config, onJobSubmitted) {
    this.#config = config;
    this.#onJobSubmitted = onJobSubmitted;
    this.#fields = new FieldSet(getElement('fields'), config.keys, basicKeyNames, (key) => {
      if (!key.is_output && key.name !== 'seed') this.#highlightPreset(noPresetIndex);
      this.#validateValues();
    });
    getElement('presets').append(...config.presets.map((preset, index) =>
      createButton(preset.name, () => this.#applyPreset(index), 'chip')));
    this.#setValues({}, 0);

    getElement('form').onsubmit = (event) => {
      event.preventDefault();
      this.submitJob();
    };
    this.#bindFileInputs();
  }

  async submitJob() {
    try {
      this.#onJobSubmitted(await postRequest('jobs', this.#fields.explicitValues));
      this.#showError('');
    } catch (error) {
      const invalidInput = this.#showError(formatError(error));
      invalidInput?.closest('details')?.setAttribute('open', '');
      invalidInput?.focus();
    }
  }

  /**
   * Returns false if the user declines settings from another model version.
   * @param {Blob} file  a manifest, or an image or scenario with an embedded one
   */
  async loadFile(file) {
    const maxBytes = this.#config.max_upload_bytes;
    if (file.size > maxBytes) {
      throw new Error(`The file exceeds the upload limit of ${maxBytes >> 20} MiB.`);
    }
    /** @type {{values: SettingValues, ignored_keys: string[]}} */
    const { values: { model, ...values }, ignored_keys: ignoredKeys } =
      await postRequest('settings/import', file);
    const question = `These settings are from model version ${model}. This program has another ` +
      'version, and will generate a different world from them. Load them anyway?';
    if (model && !confirm(question)) return false;
    this.#setValues(values, noPresetIndex);
    if (getElement('form').hidden) location.hash = '#/make';
    const exceptions = ignoredKeys.length ? `, except ${ignoredKeys.join(', ')}` : '';
    showNotification(`Loaded the settings${exceptions}.`);
    return true;
  }

  /** Loads settings from the file picker, or from a file dropped anywhere on the page. */
  #bindFileInputs() {
    const fileInput = getElement('upload', HTMLInputElement);
    getElement('load').onclick = () => fileInput.click();
    fileInput.onchange = () => {
      const file = fileInput.files?.[0];
      if (file) this.loadFile(file).finally(() => { fileInput.value = ''; });
    };
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      this.loadFile(file);
    };
  }

  /** @param {number} presetIndex */
  #applyPreset(presetIndex) {
    const preservedValues = Object.fromEntries(Object.entries(this.#fields.explicitValues)
      .filter(([name]) => keysPreservedByPresets.includes(name)));
    const presetValues = this.#config.presets[presetIndex].values;
    this.#setValues({ ...preservedValues, ...presetValues }, presetIndex);
  }

  /**
   * @param {SettingValues} values
   * @param {number} presetIndex
   */
  #setValues(values, presetIndex) {
    this.#fields.setExplicitValues(values);
    this.#highlightPreset(presetIndex);
    this.#validateValues();
  }

  /** @param {number} presetIndex */
  #highlightPreset(presetIndex) {
    [...getElement('presets').children].forEach((button, index) => {
      button.ariaPressed = `${index === presetIndex}`;
    });
  }

  /**
   * Returns the input element of the key that `message` names, if any.
   * @param {string} message  empty to clear the error
   */
  #showError(message) {
    getElement('form-error').textContent = message;
    return this.#fields.markInvalidField(message);
  }

  #validateValues = coalesceCalls(async () => {
    try {
      const { values, command } =
        await postRequest('settings/validate', this.#fields.explicitValues);
      this.#fields.setDefaultValues(values);
      getElement('form-command').replaceChildren(createCommandBox('', command));
      this.#showError('');
    } catch (error) {
      this.#showError(formatError(error));
    }
  });
}
