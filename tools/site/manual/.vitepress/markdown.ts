/** Makes pages that were written as plain Markdown read well on the site. */
import type { MarkdownRenderer } from "vitepress";

/** A table with a longer cell than this holds prose, and not figures. With two columns, half of it is enough. */
const LONGEST_FIGURE = 40;

/** As GitHub names a heading, so that a link works in both places. */
export function slugify(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");
}

export function adaptMarkdown(md: MarkdownRenderer): void {
  const { rules } = md.renderer;
  const fence = rules.fence as NonNullable<typeof rules.fence>;
  rules.fence = (tokens, position, ...rest) => {
    const { info } = tokens[position];
    const file = /\bfile=(\S+)/.exec(info)?.[1];
    tokens[position].info = info.split(" ")[0];
    const code = fence(tokens, position, ...rest);
    return file
      ? `<figure class="file"><figcaption>${md.utils.escapeHtml(file)}</figcaption>${code}</figure>`
      : code;
  };

  // The theme lets only fenced code scroll.
  rules.code_block = rules.fence;

  // Vue would take {{ for the start of an expression.
  for (const name of ["text", "code_inline"] as const) {
    const rule = rules[name] as NonNullable<typeof rules.text>;
    rules[name] = (...given) => rule(...given).replaceAll("{{", "&#123;&#123;");
  }

  // On a phone, a table of prose becomes a list, in which a cell has its column's head unless that goes without saying.
  rules.table_open = (tokens, start) => {
    const end = tokens.findIndex(({ type }, position) => position > start && type === "table_close");
    const heads: string[] = [];
    let [cells, longest] = [0, 0];
    for (const [position, token] of tokens.slice(start, end).entries()) {
      const parts = tokens[start + position + 1].children ?? [];
      const text = parts.map(({ type, content }) => (type === "html_inline" ? "" : content)).join("");
      if (token.type === "th_open") heads.push(text);
      if (token.type !== "td_open") continue;
      const head = heads[cells++ % heads.length];
      if (heads.length > 2 && !/^(Meaning|Description|)$/.test(head)) token.attrSet("data-head", head);
      longest = Math.max(longest, text.length);
    }
    const prose =
      longest > (heads.length > 2 ? LONGEST_FIGURE : LONGEST_FIGURE / 2) ||
      heads.some((head) => /^(Type|Meaning)$/.test(head));
    return `<table tabindex="0" class="${prose ? "prose" : "figures"}">`;
  };
}
