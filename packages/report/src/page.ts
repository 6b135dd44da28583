/** The frame of a page, and the parts that both kinds of report use. */
import type { Warning } from "@quantab/core";
import { type Content, html, type Markup } from "./html.js";
import { STYLE } from "./style.js";

export interface Section {
  readonly title: string;
  readonly body: Content;
}

/** The browser itself refuses any script and any request. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** A whole document. A section that is `false` or `undefined` is left out. */
export function page(title: string, lead: Content, parts: readonly (Section | false | undefined)[]): string {
  const sections = parts.filter((part) => typeof part === "object");
  const links = sections.map(
    (section, position) => html`<a href="#section-${position}">${section.title}</a>`,
  );
  const bodies = sections.map(
    (section, position) =>
      html`<section id="section-${position}"><h2>${section.title}</h2>${section.body}</section>\n`,
  );
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${{ markup: STYLE }}</style>
</head>
<body>
<header><h1>${title}</h1>${lead}${links.length > 1 && html`<nav>${links}</nav>`}</header>
<main>
${bodies}
</main>
</body>
</html>
`.markup;
}

export function warningList(warnings: readonly Warning[] = []): Content {
  return (
    warnings.length > 0 &&
    html`<ul class="warnings">${warnings.map(({ message }) => html`<li>${message}</li>`)}</ul>`
  );
}

/** A table of more rows scrolls under its heads. */
const SHOWN_WHOLE = 40;

/** A table that scrolls within the page. Each row has a name, and then its `td` elements. */
export function table(
  heads: readonly string[],
  rows: readonly { name: string; cells: readonly Markup[] }[],
  names: "cut" | "wrap" = "cut",
): Markup {
  const head = (text: string, scope: string): Markup =>
    html`<th scope="${scope}" title="${text}">${text}</th>`;
  return html`<div class="scroll ${names} ${rows.length > SHOWN_WHOLE ? "long" : ""}" tabindex="0"><table>
<thead><tr>${heads.map((text) => head(text, "col"))}</tr></thead>
<tbody>${rows.map(({ name, cells }) => html`<tr>${head(name, "row")}${cells}</tr>\n`)}</tbody>
</table></div>`;
}

/** A figure, with an aside in small print, such as its interval. */
export function cell(
  text: string | number,
  { aside, style }: { aside?: string; style?: string } = {},
): Markup {
  const content = html`${text}${aside !== undefined && html` <small>${aside}</small>`}`;
  return style ? html`<td class="${style}">${content}</td>` : html`<td>${content}</td>`;
}
