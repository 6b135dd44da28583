import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { emptyFolder } from "../checks/fixtures/shell.js";
import { findDeadLinks } from "./links.js";
import { copyManual } from "./pages.js";

function folderOf(files) {
  const folder = emptyFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const REPOSITORY = {
  "README.md":
    "# Home\nSee [a](docs/a.md).\n| [b](docs/b.md) |\n| [a](docs/a.md) |\n| [c](CONTRIBUTING.md) |",
  "CONTRIBUTING.md": "# Contributing",
  "docs/a.md": "# A\n[`b`](b.md#end) [home](../README.md) [run](../run.py) `f[0](x)`\n```js\nf[0](x)\n```",
  "docs/b.md": "# B",
  "docs/added.md": "# Added",
  "run.py": "pass",
};

test("pages come in the order of the README's table, a new one last, and bring the files that they link to", () => {
  const out = emptyFolder();
  const titles = copyManual(out, folderOf(REPOSITORY)).map(({ text }) => text);
  expect(titles).toEqual(["Home", "B", "A", "Contributing", "Added"]);
  expect(readFileSync(join(out, "docs/a.md"), "utf8")).toBe(
    "# A\n[`b`](/docs/b.md#end) [home](/index.md) [run](/files/run.py.txt) `f[0](x)`\n```js\nf[0](x)\n```",
  );
  expect(readFileSync(join(out, "public/files/run.py.txt"), "utf8")).toBe("pass");
});

test("a link to a page that the repository lacks is refused", () => {
  const root = folderOf({ ...REPOSITORY, "docs/b.md": "[gone](gone.md)" });
  expect(() => copyManual(emptyFolder(), root)).toThrow("docs/b.md links to docs/gone.md");
});

test("a link is dead if its file or its heading is absent, or if it ignores the base path", () => {
  const alive = ["/base/", "../index.html#top", "b.png", "https://example.org/x"];
  const dead = ["/index.html", "/base/#bottom", "#top", "c.png"];
  const page = [...alive, ...dead].map((link) => `<a href="${link}">`).join("");
  const site = folderOf({ "index.html": '<h1 id="top">', "docs/a.html": page, "docs/b.png": "" });
  expect(findDeadLinks(site, "/base/")).toEqual(dead.map((link) => `docs/a.html: ${link}`));
});
