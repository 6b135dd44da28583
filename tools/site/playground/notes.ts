/** Warnings and errors, with links to the controls that they advise. */
import { type Control, phrasesOf } from "./advice.js";
import { revealColumn } from "./columns.js";
import { element, find, showList } from "./dom.js";
import type { Note } from "./worker/note.js";

function controlOf(control: Control, { column = "" }: Note, holder: HTMLElement): HTMLElement | undefined {
  if (control === "type") return revealColumn(column);
  // Each of the two files has these.
  const ofFile = control === "sheet" || control === "encoding";
  return find(ofFile ? `#${holder.closest("#predict") ? "predict" : "table"} .${control}` : `#${control}`);
}

function render(note: Note, holder: HTMLElement): (Node | string)[] {
  return phrasesOf(note.message).map(({ text, control }) => {
    if (!control) return text;
    const onclick = (event: Event): void => {
      event.preventDefault();
      controlOf(control, note, holder)?.focus();
    };
    return element("a", { href: `#${control}`, onclick }, text);
  });
}

export function showNotes(holder: HTMLElement, notes: readonly Note[] = []): void {
  showList(holder, notes, "note", (note) => element("li", {}, ...render(note, holder)));
}

export function showError(holder: HTMLElement, error?: Note): void {
  holder.replaceChildren(...(error ? render(error, holder) : []));
}
