/** The table's columns, each with a choice of its type. */
import { element, find, showList } from "./dom.js";
import type { ColumnView, Reading, Settings } from "./worker/read.js";

/** By the option of `fit` that sets each. */
const TYPES = { numeric: "Number", categorical: "Category", dates: "Date", text: "Text", ignore: "Ignore" };
type Type = keyof typeof TYPES;
const KINDS = { number: "a number", category: "a category", date: "a date", text: "text" };

const search = find<HTMLInputElement>("#search");
const chosen = new Map<string, Type>();
/** For each column that is on the page: its choice, and how to bring it up to date. */
const shown = new Map<string, { select: HTMLSelectElement; update(column: ColumnView): void }>();
let reading: Reading | undefined;

export function chosenTypes(): Pick<Settings, Type> {
  const named = (type: string): string[] => [...chosen.keys()].filter((name) => chosen.get(name) === type);
  return Object.fromEntries([...new Set(chosen.values())].map((type) => [type, named(type)]));
}

export function forgetTypes(): void {
  chosen.clear();
  search.value = "";
}

/** The same columns are updated in place, so that the keyboard's focus stays. */
export function showColumns(next?: Reading): void {
  const namesOf = (own?: Reading): string[] => own?.columns.map(({ name }) => name) ?? [];
  const same = JSON.stringify(namesOf(next)) === JSON.stringify(namesOf(reading));
  reading = next;
  find("#columns").hidden = !next;
  if (!next) return;
  for (const name of chosen.keys()) if (!namesOf(next).includes(name)) chosen.delete(name);
  if (same) for (const column of next.columns) shown.get(column.name)?.update(column);
  else list();
}

export function revealColumn(name: string): HTMLElement | undefined {
  if (!shown.has(name)) {
    search.value = name;
    list();
  }
  return shown.get(name)?.select;
}

function list(): void {
  const all = reading?.columns ?? [];
  const found = [...all.keys()].filter((i) => all[i].name.toLowerCase().includes(search.value.toLowerCase()));
  found.sort((a, b) => Number(all[b].name === search.value) - Number(all[a].name === search.value));
  shown.clear();
  // By position, since later ones are drawn when the reading may be a newer one.
  showList(find("#columns .list"), found, "column", (i) => render(reading?.columns[i] ?? all[i]));
  search.hidden = search.value === "" && shown.size === all.length;
}
search.oninput = list;

function render(first: ColumnView): HTMLLIElement {
  const { name } = first;
  const options = Object.entries({ "": "Automatic", ...TYPES }).map(
    ([type, title]) => new Option(title, type),
  );
  const select = element("select", { ariaLabel: `Type of ${name}` }, ...options);
  select.onchange = () => (select.value ? chosen.set(name, select.value as Type) : chosen.delete(name));
  const [cells, role] = ["examples", "role"].map((className) => element("span", { className }));
  const item = element("li", {}, element("b", { title: name }, name), select, cells, role);
  const update = ({ examples, kind, dropped }: ColumnView): void => {
    const isTarget = name === reading?.target;
    select.value = chosen.get(name) ?? "";
    select.hidden = isTarget;
    cells.textContent = examples.join(" · ");
    const unused = select.value === "ignore" ? "Ignored" : dropped && `Dropped: ${dropped}`;
    role.textContent = isTarget ? "The target" : kind ? `Read as ${KINDS[kind]}` : unused || "";
    item.className = isTarget ? "target" : unused ? "unused" : "";
  };
  update(first);
  shown.set(name, { select, update });
  return item;
}
