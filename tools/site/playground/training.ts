/** The third step: a fit, from the button to its result. */
import type { Progress } from "@quantab/core";
import { ask } from "./ask.js";
import { curveChart, showChart } from "./charts.js";
import { counted, find } from "./dom.js";
import { showError } from "./notes.js";
import { predictWith } from "./predictions.js";
import { clearResult, showImportances, showResult } from "./result.js";
import type { Note } from "./worker/note.js";
import type { Settings, Source } from "./worker/read.js";

const PHASES: Record<string, string> = {
  training: "Training…",
  calibrating: "Calibrating…",
  refitting: "Learning again, from all rows…",
};

const button = find<HTMLButtonElement>("#train");
const status = find("#status");
const bar = find<HTMLProgressElement>("progress");
let round = new AbortController();

/** Train keeps its place and the focus, so that a second click or key finds nothing else under it. */
function setRunning(running: boolean, message: string): void {
  if (!running && find("#running").contains(document.activeElement)) button.focus();
  find("#running").hidden = !running;
  button.ariaDisabled = String(running);
  for (const group of document.querySelectorAll("fieldset")) group.disabled = running;
  status.textContent = message;
}

/** Ends a fit that is under way, and takes all that a model gave off the page. */
export function forgetModel(message = ""): void {
  round.abort();
  round = new AbortController();
  setRunning(false, message);
  find("#curve").hidden = true;
  showError(find("#fit .error"));
  clearResult();
  predictWith();
}
find("#cancel").onclick = () => forgetModel("Cancelled.");

function progressDisplay(metric: string): (progress: Progress) => void {
  const curve: { seconds: number; error: number }[] = [];
  bar.removeAttribute("value");
  return ({ phase, fraction, validationError, elapsedMs }) => {
    // A screen reader speaks each change.
    if (PHASES[phase] && status.textContent !== PHASES[phase]) status.textContent = PHASES[phase];
    if (fraction !== undefined) bar.value = fraction;
    if (validationError === undefined) return;
    const error = Math.min(validationError, curve.at(-1)?.error ?? Infinity);
    // A level stretch needs only its ends.
    if (curve.at(-2)?.error === error) curve.pop();
    curve.push({ seconds: elapsedMs / 1000, error });
    find("#curve").hidden = false;
    showChart(find("#curve"), curveChart(curve, metric));
  };
}

export async function train(source: Source, settings: Settings, metric: string): Promise<void> {
  if (button.ariaDisabled === "true") return;
  forgetModel();
  setRunning(true, "Starting…");
  const [began, cancel, stop] = [performance.now(), round.signal, new AbortController()];
  find("#stop").onclick = () => stop.abort();
  const watch = { cancel, stop: stop.signal, onProgress: progressDisplay(metric) };
  const trained = await ask("train", { source, settings }, watch).catch((error: Note) => {
    setRunning(false, "");
    showError(find("#fit .error"), error);
  });
  if (!trained) return;
  const { bytes, summary, engine } = trained;
  const seconds = ((performance.now() - began) / 1000).toFixed(1);
  setRunning(false, `Fitted on ${counted(summary.rows, "row")} in ${seconds} s, on the ${engine} engine.`);
  showResult(trained);
  predictWith(bytes);
  find("#result-heading").focus();

  await ask("explain", { bytes, source, settings }, { cancel }).then(
    ({ rows, importances }) =>
      showImportances(
        `The rise in ${trained.metric.name} when it is shuffled among ${counted(rows, "training row")}.`,
        importances,
      ),
    ({ message }: Note) => showImportances(message),
  );
}
