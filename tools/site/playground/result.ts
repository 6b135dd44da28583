/** What a fit gave. */
import type { Explanation } from "@quantab/model";
import { figure, SEEN, TITLES } from "quantab/internal";
import { confusionTable, scatterChart, showBars, showChart } from "./charts.js";
import { counted, element, fileNameOf, find, offer, percent } from "./dom.js";
import { showNotes } from "./notes.js";
import type { Trained } from "./worker/train.js";

/** A confusion table of more classes would not fit a phone. */
const MOST_CLASSES = 5;
const SHARES = ["accuracy", "coverage90", "setCoverage90"];

type Figure = readonly [title: string, value: string];

/** Those of `keys` that the task has. */
export function figuresOf(scores: Trained["scores"], keys: readonly string[]): Figure[] {
  return keys.flatMap((key): Figure[] => {
    const value = scores[key];
    return typeof value === "number" ? [[TITLES[key], (SHARES.includes(key) ? percent : figure)(value)]] : [];
  });
}

export function showFigures(holder: HTMLElement, figures: readonly Figure[]): void {
  holder.replaceChildren(
    ...figures.map(([title, value]) =>
      element("div", {}, element("dt", {}, title), element("dd", {}, value)),
    ),
  );
}

export function clearResult(): void {
  find("#result").hidden = true;
  offer(find("#download"));
}

export function showResult(trained: Trained): void {
  const { target, summary, metric, scores, points, byClass, notes, bytes } = trained;
  find("#result").hidden = false;
  find("#result-heading").textContent = `A model of ${target}`;
  // Coverage is left out: these rows set the intervals, so it is 90% whatever the model.
  showFigures(find("#scores"), [
    [`Held-out ${metric.name}`, figure(summary.validationError)],
    [`Baseline, predicting ${metric.baseline}`, figure(summary.baselineError)],
    ...figuresOf(scores, ["mae", "r2", "accuracy", "auc"]),
  ]);
  const heldOut = `On ${counted(summary.heldOutRows, "row")} (${summary.heldOut}): ${SEEN}.`;
  find("#held-out").textContent = [heldOut, ...summary.notes].join(" ");
  showNotes(find("#result .notes"), notes);
  const file = new Blob([bytes], { type: "application/octet-stream" });
  offer(find("#download"), file, `${fileNameOf(target)}.quantab`);

  const isFew = !!byClass && byClass.length <= MOST_CLASSES;
  find("#scatter").hidden = !points;
  find("#confusion").hidden = !isFew;
  find("#recalls").hidden = !byClass || isFew;
  if (points) showChart(find("#scatter .chart"), scatterChart(points, target));
  if (isFew) find("#confusion div").replaceChildren(confusionTable(byClass));
  const recalls = (byClass ?? []).flatMap(({ label, rows, recall }) =>
    recall === null ? [] : { label: `${label} (${counted(rows, "row")})`, value: recall },
  );
  recalls.sort((a, b) => a.value - b.value);
  showBars(find("#recalls .bars"), recalls, "class label", percent, 1);

  // A network's label goes on to list every option.
  const members = summary.members.map(({ label, share }) => ({
    label: label.split(", ", 3).join(", "),
    value: share,
  }));
  members.sort((a, b) => b.value - a.value);
  find("#members").hidden = members.length === 0;
  showBars(find("#members .bars"), members, "member", percent, 1);
  showImportances("Shuffling each column…");
}

export function showImportances(note: string, importances: Explanation["importances"] = []): void {
  find("#importances .note").textContent = note;
  const bars = importances.map(({ column, importance }) => ({ label: column, value: importance }));
  showBars(find("#importances .bars"), bars, "column", figure);
}
