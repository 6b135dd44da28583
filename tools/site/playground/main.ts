/** The playground's page. Any change to the table or a setting drops the model, and has the table read again. */
import { ask } from "./ask.js";
import { chosenTypes, forgetTypes, showColumns } from "./columns.js";
import { counted, find } from "./dom.js";
import { showError, showNotes } from "./notes.js";
import { pickerIn } from "./picker.js";
import { secondFile } from "./predictions.js";
import { forgetModel, train } from "./training.js";
import type { Note } from "./worker/note.js";
import type { Reading, Settings } from "./worker/read.js";

const TASKS = {
  regression: { title: "numbers", metric: "RMSE" },
  classification: { title: "classes", metric: "Log loss" },
};

const [target, task, time, preset, engine] = ["#target", "#task", "#time", "#preset", "#engine"].map(
  find<HTMLSelectElement>,
);
const gaps = find<HTMLInputElement>("#gaps");
const button = find<HTMLButtonElement>("#train");
const status = find("#table .status");

let round = new AbortController();
/** Settles when the latest reading is on the page. */
let latest: Promise<Reading | undefined> = Promise.resolve(undefined);
/** The target of the sample that is being opened. */
let suggested: string | undefined;

function settings(): Settings {
  return {
    ...chosenTypes(),
    target: target.value,
    task: (task.value || undefined) as Settings["task"],
    time: time.value || undefined,
    gaps: gaps.value.split(",").flatMap((mark) => mark.trim() || []),
    preset: preset.value as Settings["preset"],
    engine: engine.value || undefined,
  };
}

const table = pickerIn("#table", (isNew) => {
  // A file that was mended and opened again keeps its settings.
  if (isNew || suggested) {
    forgetTypes();
    show();
    task.value = gaps.value = "";
    if (suggested) target.append(new Option(suggested, suggested));
  }
  suggested = undefined;
  reread();
});

function reread(): void {
  round.abort();
  round = new AbortController();
  forgetModel();
  latest = read(round.signal);
}

async function read(cancel: AbortSignal): Promise<Reading | undefined> {
  find("main").ariaBusy = "true";
  showError(find("#error"));
  try {
    const source = table.source();
    status.textContent = `Reading ${source.file.name}…`;
    button.disabled = target.disabled;
    const reading = await ask("read", { source, settings: settings() }, { cancel });
    const size = `${counted(reading.rows, "row")}, ${counted(reading.columns.length, "column")}`;
    status.textContent = `${source.file.name}: ${size}.`;
    table.heed(reading.notes);
    show(reading);
    return reading;
  } catch (error) {
    status.textContent = "";
    table.heed([error as Note]);
    show();
    showError(find("#error"), error as Note);
    return undefined;
  } finally {
    find("main").ariaBusy = "false";
  }
}

function show(reading?: Reading): void {
  const names = reading?.columns.map(({ name }) => name) ?? [];
  const [isFirst, timed] = [target.disabled, time.value];
  const options = (): HTMLOptionElement[] => names.map((name) => new Option(name, name));
  if (
    target.length !== names.length ||
    isFirst ||
    names.some((name, i) => target.options[i].value !== name)
  ) {
    target.replaceChildren(...options());
    time.replaceChildren(time.options[0], ...options());
  }
  target.value = reading?.target ?? "";
  time.value = names.includes(timed) ? timed : "";
  task.options[0].text =
    reading?.task && !task.value ? `Automatic: ${TASKS[reading.task].title}` : "Automatic";
  for (const control of [target, task, time, gaps]) control.disabled = !reading;
  button.disabled = !reading || !!reading.error;
  find("#status").textContent = reading?.error ? "The error above must be mended first." : "";
  showError(find("#error"), reading?.error);
  showNotes(find("#notes"), reading?.notes);
  showColumns(reading);
  if (reading && isFirst && !document.activeElement?.matches("select")) target.focus();
}

find("#settings").onchange = reread;
find("#columns .list").onchange = reread;
preset.onchange = engine.onchange = () => forgetModel();
button.onclick = async () => {
  const reading = await latest;
  if (reading?.task) await train(table.source(), settings(), TASKS[reading.task].metric);
};
find<HTMLOptionElement>("[value=tfjs-webgpu]").disabled = !("gpu" in navigator);

for (const sample of document.querySelectorAll<HTMLElement>("[data-target]")) {
  sample.onclick = async () => {
    const response = await fetch("penguins.json").catch(() => undefined);
    if (!response?.ok)
      return showError(find("#error"), { code: "failed", message: "The sample did not load." });
    const file = new File([await response.blob()], "penguins.json");
    suggested = sample.dataset.target;
    table.open(file);
  };
}

// A file that is dropped on the last step is predicted for. Anywhere else, it is the table to learn from.
for (const type of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const isSecond = find("#predict").contains(event.target as Node);
    find("#predict").classList.toggle("dropping", type === "dragover" && isSecond);
    find("#table").classList.toggle("dropping", type === "dragover" && !isSecond);
    const [file] = event.dataTransfer.files;
    if (type === "drop" && file) (isSecond ? secondFile : table).open(file);
  });
}
