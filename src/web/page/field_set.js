// Form fields generated from the server's settings schema.
import { createElement } from './dom.js';
import { formatTitle } from './format.js';

/** @import { Key, SettingValues } from './api.js' */

/**
 * `update` receives the value that the user entered, if any, and the value that applies.
 * @typedef {{input: HTMLInputElement | HTMLSelectElement, valueLabel?: HTMLElement,
 *            update: (explicitValue: string | undefined, effectiveValue: string) => void}} Control
 * @typedef {(value: string) => void} InputHandler
 */

/** @type {Record<string, string>} */
const groupTitles = { '': 'Planet and grid', map: 'Map picture', freeciv: 'Freeciv scenario' };

/**
 * The key's TOML table: the text before its first dot, or an empty string.
 * @param {Key} key
 */
function getGroupName(key) {
  return key.name.slice(0, Math.max(0, key.name.indexOf('.')));
}

/** @type {(onInput: InputHandler) => Control} */
function createCheckbox(onInput) {
  const input = createElement('input', { type: 'checkbox' });
  input.onchange = () => onInput(`${input.checked}`);
  return { input, update: (_, effectiveValue) => { input.checked = effectiveValue === 'true'; } };
}

/** @type {(key: Key, onInput: InputHandler) => Control} */
function createSelect(key, onInput) {
  const choices = key.default_value ? key.choices : ['', ...key.choices];
  const input = createElement('select', {}, ...choices.map((choice) => new Option(choice, choice)));
  input.onchange = () => onInput(input.value);
  return { input, update: (_, effectiveValue) => { input.value = effectiveValue; } };
}

/** @type {(key: Key, onInput: InputHandler) => Control} */
function createPercentSlider(key, onInput) {
  const input = createElement('input', { type: 'range', min: `${key.min}`, max: `${key.max}` });
  input.oninput = () => onInput(input.value);
  const valueLabel = createElement('span', { ariaHidden: 'true' });
  return {
    input,
    valueLabel,
    update: (_, effectiveValue) => {
      input.value = effectiveValue;
      valueLabel.textContent = `${effectiveValue}%`;
    },
  };
}

/** @type {(key: Key, onInput: InputHandler) => Control} */
function createTextInput(key, onInput) {
  const inputMode = key.type === 'integer' ? 'numeric' : 'text';
  const input = createElement('input', { type: 'text', spellcheck: false, inputMode });
  input.autocomplete = 'off';
  input.oninput = () => onInput(input.value);
  const unsetPlaceholder = key.name === 'seed' ? 'a new one each time' : 'automatic';
  return {
    input,
    update: (explicitValue = '', effectiveValue) => {
      if (input.value !== explicitValue) input.value = explicitValue;
      input.placeholder = (!explicitValue && effectiveValue) || unsetPlaceholder;
    },
  };
}

/** @type {(key: Key, onInput: InputHandler) => Control} */
function createControl(key, onInput) {
  if (key.type === 'flag') return createCheckbox(onInput);
  if (key.type === 'choice') return createSelect(key, onInput);
  if (key.type === 'percent' && key.default_value) return createPercentSlider(key, onInput);
  return createTextInput(key, onInput);
}

export class FieldSet {
  /** @type {SettingValues} What the user entered. Other keys take the server's defaults. */
  explicitValues = {};
  /** @type {SettingValues} */
  #defaultValues = {};
  /** @type {Map<Key, Control>} */
  #controls = new Map();
  #onChange;

  /**
   * @param {HTMLElement} container
   * @param {Key[]} keys
   * @param {string[]} basicKeyNames  shown first; the other keys are in collapsed groups
   * @param {(key: Key) => void} onChange
   */
  constructor(container, keys, basicKeyNames = [], onChange = () => {}) {
    this.#onChange = onChange;
    /** @param {Key[]} groupKeys */
    const createFields = (groupKeys) =>
      groupKeys.map((key) => this.#createField(key, `${container.id}-${key.name}`));
    const basicKeys = basicKeyNames.flatMap((name) => keys.filter((key) => key.name === name));
    const otherKeys = keys.filter((key) => !basicKeys.includes(key));
    container.replaceChildren();
    if (basicKeys.length > 0) {
      container.append(
        createElement('div', { className: 'basic-fields' }, ...createFields(basicKeys)));
    }
    for (const groupName of new Set(otherKeys.map(getGroupName))) {
      container.append(createElement('details', { className: 'field-group' },
        createElement('summary', {}, groupTitles[groupName] ?? formatTitle(groupName)),
        ...createFields(otherKeys.filter((key) => getGroupName(key) === groupName))));
    }
    this.#updateControls();
  }

  /** @param {SettingValues} values */
  setExplicitValues(values) {
    this.explicitValues = { ...values };
    this.#updateControls();
  }

  /** @param {SettingValues} values  shown for the keys that have no explicit value */
  setDefaultValues(values) {
    this.#defaultValues = values;
    this.#updateControls();
  }

  /**
   * Marks the field whose key is the first word of `errorMessage`, and returns its input element.
   * @param {string} errorMessage
   */
  markInvalidField(errorMessage) {
    let invalidInput;
    for (const [key, { input }] of this.#controls) {
      const isInvalid = errorMessage.startsWith(`${key.name} `);
      input.ariaInvalid = `${isInvalid}`;
      if (isInvalid) invalidInput = input;
    }
    return invalidInput;
  }

  /**
   * @param {Key} key
   * @param {string} id  of the input element
   */
  #createField(key, id) {
    const control = createControl(key, (value) => {
      if (value === '') delete this.explicitValues[key.name];
      else this.explicitValues[key.name] = value;
      this.#updateControls();
      this.#onChange(key);
    });
    this.#controls.set(key, control);
    Object.assign(control.input, { id, name: key.name });
    control.input.setAttribute('aria-describedby', `${id}-help`);
    const label = formatTitle(key.name.slice(key.name.indexOf('.') + 1));
    return createElement('div', { className: 'field', title: key.help },
      createElement('label', { htmlFor: id }, label),
      control.input,
      control.valueLabel ?? '',
      createElement('small', { id: `${id}-help` }, key.help));
  }

  #updateControls() {
    for (const [key, control] of this.#controls) {
      const explicitValue = this.explicitValues[key.name];
      const defaultValue = this.#defaultValues[key.name] ?? key.default_value;
      control.update(explicitValue, explicitValue ?? defaultValue);
    }
  }
}
