/** Puts values on the page, always as text. */
import { figure } from "quantab/internal";

export function find<Kind extends HTMLElement = HTMLElement>(selector: string): Kind {
  return document.querySelector(selector) as Kind;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: readonly (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const counted = (count: number, noun: string): string =>
  `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

const FIRST_ITEMS = 12;
/** Few enough to lay out without a stall. */
const MORE_ITEMS = 100;

/** Fills `holder` with the first items as a list, and a button that says how many others there are and adds them. */
export function showList<Item>(
  holder: HTMLElement,
  items: readonly Item[],
  noun: string,
  render: (item: Item) => HTMLLIElement,
): void {
  const list = element("ul", {});
  const more = element("button", { type: "button", className: "more" });
  const add = (count: number): HTMLElement => {
    const added = items.slice(list.children.length, list.children.length + count).map(render);
    list.append(...added);
    const left = items.length - list.children.length;
    more.hidden = left === 0;
    more.textContent =
      left > MORE_ITEMS
        ? `Show ${MORE_ITEMS} more of ${counted(left, noun)}`
        : `Show ${counted(left, `more ${noun}`)}`;
    return added[0];
  };
  add(FIRST_ITEMS);
  more.onclick = () => Object.assign(add(MORE_ITEMS), { tabIndex: -1 }).focus();
  holder.replaceChildren(...(items.length > 0 ? [list, more] : []));
}

/** Makes a link save `blob`, or nothing. */
export function offer(link: HTMLAnchorElement, blob?: Blob, name = ""): void {
  URL.revokeObjectURL(link.href);
  if (blob) Object.assign(link, { href: URL.createObjectURL(blob), download: name });
  else link.removeAttribute("href");
}

/** Letters and digits with hyphens between, which every file system takes. */
export function fileNameOf(text: string): string {
  return (text.slice(0, 60).match(/[\p{L}\p{N}]+/gu) ?? ["table"]).join("-").toLowerCase();
}
