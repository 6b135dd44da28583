/** The repository's Markdown as the site's pages. */
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "../release/workspace.js";

export interface PageLink {
  readonly text: string;
  readonly link: string;
}

/** Code, in which nothing is a link; or else a link's path within the repository, and its fragment. */
const LINK = /^ *(`{3,})[\s\S]*?^ *\1$|`[^`\n]*`|\]\(([^\s:#)]+)(#[^\s)]*)?\)/gm;

/**
 * Copies the pages to `out`, and to its `public` the other files that they link to. Gives the pages in the
 * order of the README's table; those that it lacks come last.
 */
export function copyManual(out: string, root = ROOT): PageLink[] {
  const read = (page: string): string => readFileSync(join(root, page), "utf8");
  const readme = read("README.md");
  const place = (page: string): number => readme.lastIndexOf(`](${page})`) >>> 0;
  const docs = readdirSync(join(root, "docs")).flatMap((name) =>
    name.endsWith(".md") ? `docs/${name}` : [],
  );
  const pages = ["README.md", ...[...docs, "CONTRIBUTING.md"].sort((a, b) => place(a) - place(b))];

  const addressOf = (path: string, from: string): string => {
    if (pages.includes(path)) return path === "README.md" ? "/index.md" : `/${path}`;
    if (!statSync(join(root, path), { throwIfNoEntry: false })?.isFile())
      throw new Error(`${from} links to ${path}, which is no file of the repository.`);
    // So that a browser shows source as text, and takes none of it for a page.
    const address = `/files/${path}${/\.(png|svg|csv|json)$/.test(path) ? "" : ".txt"}`;
    cpSync(join(root, path), join(out, "public", address));
    return address;
  };

  mkdirSync(join(out, "docs"), { recursive: true });
  return pages.map((page) => {
    const text = read(page).replace(LINK, (whole, _, path?: string, fragment = "") =>
      path ? `](${addressOf(posix.join(posix.dirname(page), path), page)}${fragment})` : whole,
    );
    const link = addressOf(page, page);
    writeFileSync(join(out, link), text);
    return { text: /^# (.+)/m.exec(text)?.[1] ?? page, link };
  });
}
