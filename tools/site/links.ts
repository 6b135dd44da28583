/** The links of a built site that lead to no file, or to no place in their page. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** `base` is the path under which `folder` is served, with a slash at each end. */
export function findDeadLinks(folder: string, base: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".html"),
  );
  const pages = new Map(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
  const valuesOf = (page: string, attribute: string): Set<string> => {
    const pattern = new RegExp(`<[^<>]* (?:${attribute})="([^"]+)"`, "g");
    return new Set(Array.from(page.matchAll(pattern), ([, value]) => value));
  };
  const ids = new Map([...pages].map(([name, page]) => [name, valuesOf(page, "id")]));

  const isDead = (link: string, from: string): boolean => {
    const { protocol, pathname, hash } = new URL(link, `file://${base}${from}`);
    if (protocol !== "file:") return false;
    const name = decodeURIComponent(pathname.replace(/\/$/, "/index.html").slice(base.length));
    if (!pathname.startsWith(base) || !existsSync(join(folder, name))) return true;
    return hash !== "" && ids.get(name)?.has(decodeURIComponent(hash.slice(1))) === false;
  };
  return [...pages].flatMap(([name, page]) =>
    [...valuesOf(page, "href|src")].filter((link) => isDead(link, name)).map((link) => `${name}: ${link}`),
  );
}
