/** How well a model tells its classes apart. */
import * as Plot from "@observablehq/plot";
import type { OperatingPoint } from "@quantab/evaluation";
import {
  confusion,
  operatingCurve,
  precisionAndRecall,
  reliabilityCurve,
} from "@quantab/evaluation/internal";
import { COLOUR, chart, diagonal, SHARE_AXIS } from "./chart.js";
import { amount } from "./format.js";
import { html, type Markup } from "./html.js";
import { cell, table } from "./page.js";
import type { ClassPredictions } from "./prediction-data.js";

/** Lines and their colours; with more classes, only the hardest stand out. */
const COLOURS = [COLOUR.accent, COLOUR.worse, COLOUR.better];
/** More lines would only hide each other, and a wider table could not be read. */
const MOST = { lines: 30, columns: 15 };

/**
 * What the page of a model shows of its classes. `probabilities` is [rows, classes], and `targets` holds each row's
 * position in `labels`, or −1 for a label that the model does not know. The largest of a row's `choices` is its label.
 */
export function classPredictions(
  labels: readonly string[],
  probabilities: Float64Array,
  targets: ArrayLike<number>,
  choices = probabilities,
): ClassPredictions {
  const positions = Float64Array.from(targets);
  return {
    task: "classification",
    classes: labels,
    confusion: targets.length > 0 ? confusion(choices, positions) : labels.map(() => labels.map(() => 0)),
    calibration: reliabilityCurve(probabilities, positions),
    curves: labels.map((_, label) => operatingCurve(probabilities, positions, label)),
  };
}

interface Line {
  readonly name: string;
  readonly points: readonly OperatingPoint[];
}

/** The ROC and the precision-recall chart, or neither if no class has a curve. */
export function curveCharts(predictions: ClassPredictions): Markup[] {
  const lines = linesOf(predictions);
  if (lines.length === 0) return [];
  const shown = lines.length > MOST.lines ? spread(lines) : lines;
  const key: { label: string; colour: string }[] = shown
    .slice(0, COLOURS.length)
    .map(({ name }, i) => ({ label: name, colour: COLOURS[i] }));
  const others = shown.length - key.length;
  if (others > 0) {
    const label =
      shown.length < lines.length ? `${others} of the ${lines.length - key.length} others` : "The rest";
    key.push({ label, colour: COLOUR.muted });
  }
  const draw = (
    title: string,
    note: string,
    axes: string[],
    path: (line: Line) => number[][],
    ...under: Plot.Markish[]
  ): Markup => {
    const marks = shown.map((line, i) =>
      Plot.line(
        path(line),
        i < COLOURS.length
          ? { stroke: COLOURS[i] }
          : { stroke: COLOUR.muted, strokeWidth: 1, strokeOpacity: 0.35 },
      ),
    );
    const [x, y] = axes.map((label) => ({ ...SHARE_AXIS, label }));
    const caption = { title, note: others > 0 ? `${note} The hardest classes are named.` : note, key };
    return chart(caption, { height: 300, x, y, marks: [...under, ...marks.reverse()] });
  };
  return [
    draw(
      "ROC",
      "A class against the rest. The dashed line is chance.",
      ["False positive rate", "Recall"],
      rocPath,
      diagonal([0, 1]),
    ),
    draw(
      "Precision and recall",
      "A class against the rest, as its threshold falls.",
      ["Recall", "Precision"],
      precisionPath,
    ),
  ];
}

/** The classes that have a curve, hardest first. Two classes mirror each other, so only the rarer is drawn. */
function linesOf({ classes, confusion, curves = [] }: ClassPredictions): Line[] {
  const lines = curves
    .map((points, label) => ({ name: classes[label], points }))
    .filter(({ points }) => points.length > 0);
  if (classes.length > 2 || lines.length < 2)
    return lines.sort((a, b) => averagePrecision(a) - averagePrecision(b));
  const [first, second] = precisionAndRecall(confusion);
  return [lines[first.rows < second.rows ? 0 : 1]];
}

/** The named lines, and others at even steps from the hardest to the easiest. */
function spread(lines: readonly Line[]): Line[] {
  const rest = lines.slice(COLOURS.length);
  const count = MOST.lines - COLOURS.length;
  const steps = Array.from(
    { length: count },
    (_, i) => rest[Math.round((i * (rest.length - 1)) / (count - 1))],
  );
  return [...lines.slice(0, COLOURS.length), ...steps];
}

function averagePrecision({ points }: Line): number {
  return points.reduce(
    (area, point, i) => area + (point.recall - (points[i - 1]?.recall ?? 0)) * point.precision,
    0,
  );
}

function rocPath({ points }: Line): number[][] {
  return [[0, 0], ...points.map((point) => [point.falsePositiveRate, point.recall])];
}

/** In steps, since a straight line between two thresholds would promise a precision that none gives. */
function precisionPath({ points }: Line): number[][] {
  return points.flatMap(({ recall, precision }, i) => [
    [points[i - 1]?.recall ?? 0, precision],
    [recall, precision],
  ]);
}

/** The confusion table, and each class's precision and recall. */
export function classTables(predictions: ClassPredictions): Markup {
  return html`${confusionTable(predictions)}
<h3>By class</h3>
<p>Precision is the share of a class's predictions that are right, and recall the share of its rows that are found.</p>
${scoreTable(predictions)}`;
}

function confusionTable({ classes, confusion }: ClassPredictions): Markup {
  const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0);
  const mistakes = confusion.map(
    (counts, label) => sum(counts) + sum(confusion.map((other) => other[label])) - 2 * counts[label],
  );
  const shown = [...classes.keys()]
    .sort((a, b) => mistakes[b] - mistakes[a])
    .slice(0, MOST.columns)
    .sort((a, b) => a - b);
  const cut = shown.length < classes.length;
  const rows = shown.map((actual) => {
    const counts = shown.map((given) => confusion[actual][given]);
    const total = sum(confusion[actual]);
    const cells = (cut ? [...counts, total - sum(counts)] : counts).map((count, column) => {
      const right = shown[column] === actual;
      const shade = count > 0 ? Math.ceil(45 * Math.sqrt(count / total)) : 0;
      const background = `color-mix(in srgb, ${right ? COLOUR.better : COLOUR.worse} ${shade}%, transparent)`;
      return html`<td class="${right && "best"}" style="background: ${background}">${amount(count)}</td>`;
    });
    return { name: classes[actual], cells };
  });
  const which = `These are the ${shown.length} of ${amount(classes.length)} classes with the most mistakes.`;
  return html`<h3>Predicted against actual</h3>
<p>Rows of each actual class, by the class predicted. ${cut && which}</p>
${table(["Actual", ...shown.map((label) => classes[label]), ...(cut ? ["All others"] : [])], rows)}`;
}

function scoreTable({ classes, confusion }: ClassPredictions): Markup {
  const share = (value: number | null): Markup => cell(value === null ? "–" : `${(100 * value).toFixed(1)}%`);
  const rows = precisionAndRecall(confusion).map(({ rows, precision, recall }, label) => {
    const wrong = confusion[label].with(label, 0);
    const most = wrong.reduce((best, count, given) => (count > wrong[best] ? given : best), label);
    const mistake = most === label ? cell("–") : cell(classes[most], { aside: `(${amount(wrong[most])})` });
    return { name: classes[label], cells: [cell(amount(rows)), share(precision), share(recall), mistake] };
  });
  return table(["Class", "Rows", "Precision", "Recall", "Most often taken for"], rows);
}
