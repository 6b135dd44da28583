/** The last step: a model's predictions for a second file. */
import { figure } from "quantab/internal";
import { ask } from "./ask.js";
import { counted, element, fileNameOf, find, offer } from "./dom.js";
import { showError, showNotes } from "./notes.js";
import { pickerIn } from "./picker.js";
import { figuresOf, showFigures } from "./result.js";
import type { Note } from "./worker/note.js";
import type { Predicted } from "./worker/predict.js";

const SCORES = ["rmse", "mae", "r2", "coverage90", "logLoss", "accuracy", "auc", "setCoverage90"];

const copies = find<HTMLInputElement>("#copies");
const status = find("#predict .status");
let model: Uint8Array | undefined;
let hasFile = false;
let round = new AbortController();

export const secondFile = pickerIn("#predict", predict);
copies.onchange = () => hasFile && predict();

/** The step is offered while there is a model. */
export function predictWith(bytes?: Uint8Array): void {
  [model, hasFile] = [bytes, false];
  secondFile.clear();
  clear();
}

function clear(): void {
  round.abort();
  round = new AbortController();
  status.textContent = "";
  find("#predicted").hidden = true;
  offer(find("#predictions"));
  showError(find("#predict .error"));
}

async function predict(): Promise<void> {
  if (!model) return;
  hasFile = true;
  clear();
  try {
    const source = secondFile.source();
    const { name } = source.file;
    status.textContent = `Predicting for ${name}…`;
    const input = { bytes: model, source, copies: copies.checked };
    const predicted = await ask("predict", input, { cancel: round.signal });
    status.textContent = `${name}: ${counted(predicted.rows, "row")} predicted.`;
    offer(find("#predictions"), predicted.csv, `${fileNameOf(name.replace(/\.\w+$/, ""))}-predictions.csv`);
    secondFile.heed(predicted.notes);
    show(predicted);
  } catch (error) {
    status.textContent = "";
    secondFile.heed([error as Note]);
    showError(find("#predict .error"), error as Note);
  }
}

function show({ corner: [names, ...rows], scores, notes }: Predicted): void {
  const spell = (cell: string | number, i: number): string =>
    typeof cell === "string" ? cell : String(names[i]).startsWith("p_") ? cell.toFixed(3) : figure(cell);
  const line = (tag: "th" | "td", first: string, cells: readonly (string | number)[]): HTMLElement =>
    element("tr", {}, ...[first, ...cells.map(spell)].map((text) => element(tag, {}, text)));
  find("#predicted table").replaceChildren(
    element("thead", {}, line("th", "row", names)),
    element("tbody", {}, ...rows.map((cells, row) => line("td", String(row + 1), cells))),
  );
  find("#tested").hidden = !scores;
  showFigures(find("#tested dl"), figuresOf(scores ?? {}, SCORES));
  showNotes(find("#predicted .notes"), notes);
  find("#predicted").hidden = false;
}
