/** The playground's page: it hands each request to a new worker, and shows the replies. */
import { curveChart, formatNumber } from "./charts.js";
import type { Preview, Reply, Request } from "./messages.js";
import { clearOutput, find, redrawCharts, showChart, showPreview, showResult } from "./view.js";

const MOST_BYTES = 50e6;

const picker = find<HTMLInputElement>("#file");
const target = find<HTMLSelectElement>("#target");
const [train, cancel] = ["#train", "#cancel"].map(find<HTMLButtonElement>);
const status = find("#status");
const hints = { source: find("#source").textContent, status: status.textContent };

let table: { file: File; preview: Preview } | undefined;
let worker: Worker | undefined;

/** The two buttons share a place, and the keyboard's focus passes from one to the other. */
function setTraining(training: boolean): void {
  const focused = document.activeElement === train || document.activeElement === cancel;
  train.hidden = training;
  cancel.hidden = !training;
  train.disabled = !table;
  target.disabled = training || !table;
  if (focused) (training ? cancel : train).focus();
}

function stop(message: string | null): void {
  worker?.terminate();
  worker = undefined;
  status.textContent = message;
  setTraining(false);
}

function fail(message: string): void {
  stop(hints.status);
  Object.assign(find("#error"), { textContent: message, hidden: false });
}

function ask(request: Request, onReply: (reply: Reply) => void): void {
  const asked = new Worker("worker.js");
  worker = asked;
  asked.onmessage = ({ data }: MessageEvent<Reply>) => {
    if (worker !== asked) return;
    if (data.kind === "error") fail(data.message);
    else onReply(data);
  };
  asked.onerror = (event) => fail(event.message ?? "The worker did not load. Reload the page.");
  asked.postMessage(request);
}

function open(file: File): void {
  table = undefined;
  stop(hints.status);
  clearOutput();
  target.replaceChildren();
  find("#preview").hidden = true;
  find("#source").textContent = hints.source;
  if (file.size > MOST_BYTES) {
    fail(`${file.name} is over 50 MB, which is too much for a browser. Use quantab fit on the command line.`);
    return;
  }
  status.textContent = `Reading ${file.name}…`;
  ask({ kind: "read", file }, (reply) => {
    if (reply.kind !== "preview") return;
    const { preview } = reply;
    const numeric = preview.columns.filter((column) => column.numeric);
    table = { file, preview };
    target.replaceChildren(...numeric.map(({ name }) => new Option(name, name)));
    target.selectedIndex = numeric.length - 1;
    const size = `${preview.rows.toLocaleString("en")} rows, ${preview.columns.length} columns`;
    find("#source").textContent = `${file.name}: ${size}.`;
    showPreview(preview, target.value);
    stop(hints.status);
    target.focus();
  });
}

function start(file: File, column: string): void {
  const began = performance.now();
  const curve: { epoch: number; error: number }[] = [];
  clearOutput();
  setTraining(true);
  status.textContent = "Training…";
  ask({ kind: "train", file, target: column }, (reply) => {
    if (reply.kind === "epoch") {
      curve.push(reply);
      find("#curve .note").textContent =
        `The lowest up to epoch ${reply.epoch}: ${formatNumber(reply.error)}.`;
      showChart("#curve", curveChart(curve));
    } else if (reply.kind === "testing") {
      status.textContent = "Testing, and shuffling each column…";
    } else if (reply.kind === "result") {
      const seconds = ((performance.now() - began) / 1000).toFixed(1);
      stop(`Trained in ${seconds} s, and tested on ${reply.result.scores.rows.toLocaleString("en")} rows.`);
      showResult(reply.result, column);
      find("#result-heading").focus();
    }
  });
}

find("#choose").onclick = () => picker.click();
picker.onchange = () => {
  if (picker.files?.[0]) open(picker.files[0]);
  // So that the same file can be chosen again after an edit.
  picker.value = "";
};
find("#sample").onclick = async () => {
  const response = await fetch("penguins.json").catch(() => undefined);
  if (response?.ok) open(new File([await response.blob()], "penguins.json"));
  else fail("The sample did not load. Reload the page.");
};
target.onchange = () => table && showPreview(table.preview, target.value);
find("#settings").onsubmit = (event) => {
  event.preventDefault();
  if (table) start(table.file, target.value);
};
cancel.onclick = () => stop("Cancelled.");

for (const type of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop" && event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
  });
}
addEventListener("resize", redrawCharts);
