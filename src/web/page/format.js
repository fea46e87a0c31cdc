// Formats values for display.

export const missingValueText = '–';

const integerFormat = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const fractionFormat = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** @param {number | null} value  null, in JSON, stands for NaN and infinity */
export function formatNumber(value) {
  if (value === null) return missingValueText;
  // Adding 0 turns -0 into 0.
  return (Math.abs(value) >= 100 ? integerFormat : fractionFormat).format(value + 0);
}

/** @param {number} seconds */
export function formatDuration(seconds) {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {number} unixSeconds */
export function formatDateTime(unixSeconds) {
  return new Date(unixSeconds * 1000).toLocaleString('en', {
    month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23',
  });
}

/** @param {string} name  of a key, a layer or a column */
export function formatName(name) {
  return name.replaceAll(/[-_.]/g, ' ').replace('koppen', 'Köppen');
}

/** @param {string} name  of a key, a layer or a column */
export function formatTitle(name) {
  return formatName(name).replace(/^./, (initial) => initial.toUpperCase());
}

/** @param {unknown} error */
export function formatError(error) {
  return error instanceof Error ? error.message : String(error);
}
