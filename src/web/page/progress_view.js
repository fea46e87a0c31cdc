// The progress and live preview of a job of this server, or of a batch run.
import { getJson, makeImageUrl, postRequest } from './api.js';
import { sleep } from './async.js';
import { getElement, showView } from './dom.js';
import { formatDuration, formatError, formatNumber } from './format.js';

/** @import { Job, RunProgress, ServerConfig } from './api.js' */

const runPollIntervalMs = 1000;
/** The server clips the height to the map's. */
const finishedRunRegion =
  { theme: 'atlas', full_width: 1024, x: 0, y: 0, width: 1024, height: 2048 };

const previewImage = getElement('progress-preview', HTMLImageElement);
previewImage.onload = () => { previewImage.hidden = false; };

/**
 * @param {string} title
 * @param {() => unknown} [onCancel]  if omitted, there is no Cancel button
 */
function showProgressView(title, onCancel) {
  previewImage.hidden = true;
  previewImage.removeAttribute('src');
  getElement('progress-title').textContent = title;
  getElement('cancel').hidden = !onCancel;
  getElement('cancel').onclick = onCancel ?? null;
  getElement('open-run-world').hidden = true;
  renderProgress({ subtitle: '', status: '', fractionDone: 0 });
  showView('progress');
}

/** @param {{subtitle: string, status: string, fractionDone: number, previewUrl?: string}} state */
function renderProgress({ subtitle, status, fractionDone, previewUrl }) {
  getElement('progress-subtitle').textContent = subtitle;
  getElement('progress-status').textContent = status;
  getElement('progress-bar', HTMLProgressElement).value = fractionDone;
  // Replacing an image that is still loading would show no preview at all on a slow connection.
  if (previewUrl && previewImage.complete && previewImage.getAttribute('src') !== previewUrl) {
    previewImage.src = previewUrl;
  }
}

/** @param {Job | RunProgress} progress */
function formatRound({ round, round_count: roundCount, remaining_seconds: remainingSeconds }) {
  const estimate = remainingSeconds ? ` · about ${formatDuration(remainingSeconds)} left` : '';
  return `Round ${formatNumber(round)} of ${formatNumber(roundCount)}${estimate}`;
}

/** @param {Job} job */
export function showJob(job) {
  showProgressView(job.name, () => postRequest(`jobs/${job.id}/cancel`));
  renderJobProgress(job);
}

/** @param {Job} job */
export function renderJobProgress(job) {
  /** @type {Partial<Record<Job['state'], string>>} */
  const statusByState = {
    queued: 'Queued',
    running: job.round_count ? formatRound(job) : 'Generating the initial relief',
    canceled: 'Cancelled',
    failed: `Failed: ${job.error}`,
  };
  renderProgress({
    subtitle: `seed ${job.seed}`,
    status: statusByState[job.state] ?? 'Computing seasons, lakes and rivers',
    fractionDone: job.fraction_done,
    previewUrl: job.preview_count ? `api/jobs/${job.id}/preview?${job.preview_count}` : undefined,
  });
  getElement('cancel').hidden = ['canceled', 'failed'].includes(job.state);
}

/** @param {RunProgress} run */
function formatRunStatus(run) {
  if (run.is_done) return 'Done';
  if (!run.is_running) return `${formatRound(run)} · not running`;
  if (run.round < run.round_count) return formatRound(run);
  return 'Finishing the world and writing its files';
}

/** @param {RunProgress} run */
function renderRunProgress(run) {
  const previewUrl = run.is_done
    ? makeImageUrl({ apiPath: 'worlds/served/0', digest: run.digest }, finishedRunRegion)
    : run.preview_version && `api/run/preview?${run.preview_version}`;
  renderProgress({
    subtitle: `seed ${run.seed} · ${run.size}`,
    status: formatRunStatus(run),
    fractionDone: run.is_done ? 1 : run.round / Math.max(1, run.round_count),
    previewUrl,
  });
  getElement('open-run-world').hidden = !run.is_done;
}

/**
 * Polls the served run until it is done or `signal` is aborted.
 * @param {ServerConfig} config
 * @param {AbortSignal} signal
 */
export async function watchRun(config, signal) {
  showProgressView(config.served_path.name);
  while (!signal.aborted) {
    /** @type {RunProgress | string} */
    const runOrError = await getJson('run').catch(formatError);
    if (signal.aborted) return;
    if (typeof runOrError === 'string') {
      const status = `Waiting for the run: ${runOrError}`;
      renderProgress({ subtitle: '', status, fractionDone: 0 });
    } else {
      renderRunProgress(runOrError);
      if (runOrError.is_done) {
        getElement('tab-served').hidden = false;
        return;
      }
    }
    await sleep(runPollIntervalMs);
  }
}
