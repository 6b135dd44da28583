/** The manual and the typed reference, by TypeDoc. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  Application,
  Converter,
  type DeclarationReflection,
  PageEvent,
  type ProjectReflection,
  ReflectionKind,
} from "typedoc";
import { listEntryPoints, ROOT } from "../release/workspace.js";

const PLAYGROUND = "playground/index.html";

/** The manual's pages, in the order in which the README links to them. */
function manualPages(): string[] {
  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  const place = (name: string): number => readme.lastIndexOf(`(docs/${name})`) >>> 0;
  const names = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  return [...names.sort((a, b) => place(a) - place(b)).map((name) => `docs/${name}`), "CONTRIBUTING.md"];
}

/** Whether it went without a warning. */
export async function buildReference(out: string): Promise<boolean> {
  const entries = listEntryPoints().filter(({ specifier }) => !specifier.endsWith("/internal"));
  const pages = manualPages().map((page) => join(ROOT, page));
  const app = await Application.bootstrap({
    name: "Quantab",
    tsconfig: join(ROOT, "tools/site/tsconfig.reference.json"),
    entryPoints: entries.map(({ source }) => source).sort(),
    projectDocuments: pages,
    readme: join(ROOT, "README.md"),
    customCss: join(ROOT, "tools/site/theme.css"),
    favicon: join(ROOT, "tools/site/playground/icon.svg"),
    navigationLinks: { Playground: PLAYGROUND },
    highlightLanguages: [
      "bash",
      "console",
      "cpp",
      "csv",
      "javascript",
      "json",
      "python",
      "typescript",
      "yaml",
    ],
    validation: { notDocumented: true, invalidLink: true, invalidPath: true, notExported: false },
    packagesRequiringDocumentation: entries.map(({ owner }) => owner.name),
    // Properties are left to `checkFields`.
    requiredToBeDocumented: ["Variable", "Function", "Class", "Interface", "Method", "Accessor", "TypeAlias"],
    sortEntryPoints: false,
    headings: { readme: false, document: false },
    excludeInternal: true,
    disableSources: true,
    useFirstParagraphOfCommentAsSummary: true,
    hideGenerator: true,
    searchInDocuments: true,
    // `pnpm typecheck` does that.
    skipErrorChecking: true,
    logLevel: "Warn",
  });

  // A module is named as users import it, and a page by its heading.
  app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection: DeclarationReflection) => {
    if (!reflection.kindOf(ReflectionKind.Module)) return;
    const file = context.getSymbolFromReflection(reflection)?.declarations?.[0].getSourceFile().fileName;
    reflection.name =
      entries.find(({ source }) => file && join(file) === source)?.specifier ?? reflection.name;
  });
  app.converter.on(Converter.EVENT_CREATE_DOCUMENT, (_, document) => {
    document.name = /^# (.+)/.exec(document.content[0]?.text ?? "")?.[1] ?? document.name;
  });
  // TypeDoc leaves the toolbar's link as it is given, on pages of any depth.
  app.renderer.on(PageEvent.END, (page) => {
    const up = "../".repeat(page.url.split("/").length - 1);
    page.contents = page.contents?.replaceAll(`href="${PLAYGROUND}"`, `href="${up}${PLAYGROUND}"`);
  });

  const project = await app.convert();
  if (!project) return false;
  app.validate(project);
  checkFields(app, project);
  await app.generateDocs(project, out);
  return !app.logger.hasErrors() && !app.logger.hasWarnings();
}

/** TypeDoc's own check would also want a comment on each part of an inferred type, such as an option's bounds. */
function checkFields(app: Application, project: ProjectReflection): void {
  for (const field of project.getReflectionsByKind(ReflectionKind.Property)) {
    if (
      field.parent?.kindOf(ReflectionKind.ClassOrInterface) &&
      !field.hasComment() &&
      !field.flags.isExternal
    ) {
      app.logger.warn(`${field.getFriendlyFullName()} has no doc comment.`);
    }
  }
}
