import js from '@eslint/js';
import globals from 'globals';

const htmlParsingProperties = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, L: 'readonly' } },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-properties': ['error', ...htmlParsingProperties.map((property) => ({
        property, message: 'World names are untrusted input; use createElement from dom.js.',
      }))],
    },
  },
];
