import { readFileSync } from "node:fs";
import { defineConfig } from "vitepress";
import { adaptMarkdown, slugify } from "./markdown.js";

const read = (path: string): string => readFileSync(new URL(path, import.meta.url), "utf8");
const icon = `data:image/svg+xml,${encodeURIComponent(read("../../playground/icon.svg"))}`;

export default defineConfig({
  title: "Quantab",
  description: "Regression and classification on tables, with honest uncertainty, in TypeScript.",
  head: [["link", { rel: "icon", href: icon }]],
  srcDir: "build",
  markdown: {
    theme: { light: "github-light-default", dark: "github-dark-default" },
    anchor: { slugify },
    attrs: { disable: true },
    config: adaptMarkdown,
  },
  vite: { build: { chunkSizeWarningLimit: 2000 } },
  themeConfig: {
    logo: { src: icon, alt: "" },
    nav: [
      { text: "Manual", link: "/docs/guide", activeMatch: "^/docs/" },
      { text: "Reference", link: "/reference/", activeMatch: "^/reference/" },
      // It is no page of VitePress's, whose router leaves alone a link that has a target.
      { text: "Playground", link: "/playground/", target: "_self" },
    ],
    sidebar: JSON.parse(read("../build/sidebar.json")),
    outline: [2, 3],
    search: {
      provider: "local",
      options: {
        detailedView: true,
        miniSearch: {
          searchOptions: {
            combineWith: "AND",
            boostDocument: (id: string) => (id.includes("/reference/") ? 0.3 : 1),
          },
        },
        // A result is a whole declaration, and not its "Parameters" or "Returns".
        _render(source, env, md): string {
          const page = md.render(source, env);
          return env.relativePath.startsWith("reference/")
            ? page.replace(/<h([4-6]) [^()]*?<\/h\1>/g, "")
            : page;
        },
      },
    },
  },
});
