/** The controls that choose a file, with its sheet and encoding where a message shows that they matter. */
import { find } from "./dom.js";
import type { Note } from "./worker/note.js";
import type { Source } from "./worker/read.js";

const MOST_BYTES = 50e6;

export interface Picker {
  /** What was chosen. It throws a note if that is too large. */
  source(): Source;
  open(file: File): void;
  heed(notes: readonly Note[]): void;
  clear(): void;
}

/** Takes over those in a card. `onChange` learns whether the file has a new name. */
export function pickerIn(card: string, onChange: (isNew: boolean) => void): Picker {
  const input = find<HTMLInputElement>(`${card} [type=file]`);
  find(`${card} .reading`).append(find<HTMLTemplateElement>("#reading").content.cloneNode(true));
  const [sheet, encoding] = ["sheet", "encoding"].map((name) => find<HTMLSelectElement>(`${card} .${name}`));
  const setShown = (select: HTMLElement, shown: boolean): unknown =>
    select.parentElement?.toggleAttribute("hidden", !shown);
  let file: File | undefined;

  const picker: Picker = {
    source() {
      if (file && file.size <= MOST_BYTES)
        return { file, sheet: sheet.value || undefined, encoding: encoding.value || undefined };
      const message = `${file?.name} is over 50 MB, which is too much for a browser. Use quantab on the command line.`;
      throw { code: "too_large", message } satisfies Note;
    },
    open(next) {
      const isNew = next.name !== file?.name;
      picker.clear();
      file = next;
      onChange(isNew);
    },
    heed(notes) {
      for (const { code, message, details = {} } of notes) {
        if (message.includes("--encoding")) setShown(encoding, true);
        if (!message.includes("--sheet") || !["other_sheets", "empty_file"].includes(code)) continue;
        const names = (details.choices ?? [details.sheet, details.others].flat()) as string[];
        sheet.replaceChildren(sheet.options[0], ...names.map((name) => new Option(name, name)));
        setShown(sheet, true);
      }
    },
    clear() {
      file = undefined;
      for (const select of [sheet, encoding]) setShown(Object.assign(select, { value: "" }), false);
    },
  };
  find(`${card} .choose`).onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.[0]) picker.open(input.files[0]);
    // So that the same file can be chosen again after an edit.
    input.value = "";
  };
  sheet.onchange = encoding.onchange = () => onChange(false);
  return picker;
}
