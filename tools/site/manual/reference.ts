/** The typed reference as Markdown, by TypeDoc: a page for each path that can be imported. */
import { join } from "node:path";
import {
  Application,
  Converter,
  type DeclarationReflection,
  type ProjectReflection,
  ReflectionKind,
  type TypeDocOptions,
} from "typedoc";
import { load, type PluginOptions } from "typedoc-plugin-markdown";
import ts from "typescript";
import { listEntryPoints } from "../../release/workspace.js";
import type { PageLink } from "../pages.js";
import { tabulateFields } from "./fields.js";

const MARKDOWN: PluginOptions = {
  entryFileName: "index",
  excludeScopesInPaths: true,
  hidePageHeader: true,
  hideBreadcrumbs: true,
  useCodeBlocks: true,
  expandParameters: true,
  sanitizeComments: true,
  indexFormat: "table",
  parametersFormat: "table",
  interfacePropertiesFormat: "table",
  classPropertiesFormat: "table",
  typeAliasPropertiesFormat: "table",
  typeDeclarationFormat: "table",
  propertyMembersFormat: "table",
  tableColumnSettings: { hideInherited: true, hideModifiers: true, hideOverrides: true },
};

/** Throws if there was a warning. */
export async function writeReference(out: string): Promise<PageLink[]> {
  const entries = listEntryPoints()
    .filter(({ specifier }) => !specifier.endsWith("/internal"))
    .sort((a, b) => (a.specifier.replace("@", "~") < b.specifier.replace("@", "~") ? -1 : 1));
  const options: TypeDocOptions = {
    ...MARKDOWN,
    plugin: [load],
    name: "Reference",
    out,
    router: "module",
    tsconfig: join(import.meta.dirname, "tsconfig.reference.json"),
    entryPoints: entries.map(({ source }) => source),
    readme: "none",
    validation: { notDocumented: true, invalidLink: true, invalidPath: true, notExported: false },
    packagesRequiringDocumentation: entries.map(({ owner }) => owner.name),
    // Properties are left to `checkFields`.
    requiredToBeDocumented: ["Variable", "Function", "Class", "Interface", "Method", "Accessor", "TypeAlias"],
    groupOrder: ["Functions", "Variables", "Classes", "Interfaces", "*", "References"],
    sort: ["source-order"],
    sortEntryPoints: false,
    excludeInternal: true,
    excludeExternals: true,
    disableSources: true,
    useFirstParagraphOfCommentAsSummary: true,
    // `pnpm typecheck` does that.
    skipErrorChecking: true,
    logLevel: "Warn",
  };
  const app = await Application.bootstrapWithPlugins(options);

  const nodes = new Map<DeclarationReflection, ts.Node>();
  app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection: DeclarationReflection) => {
    const node = context.getSymbolFromReflection(reflection)?.declarations?.[0];
    if (node && reflection.kindOf([ReflectionKind.Variable, ReflectionKind.TypeAlias]))
      nodes.set(reflection, node);
    // The checker would spell out all of what Partial<TrainingOptions> stands for.
    if (node && ts.isPropertySignature(node) && node.type?.getText().startsWith("Partial<"))
      reflection.type = app.converter.convertType(context.withScope(reflection), node.type);
    // A module is named as users import it.
    if (node && reflection.kindOf(ReflectionKind.Module)) {
      const file = join(node.getSourceFile().fileName);
      reflection.name = entries.find(({ source }) => source === file)?.specifier ?? reflection.name;
    }
  });

  const project = await app.convert();
  if (project) {
    app.validate(project);
    checkFields(app, project);
    for (const [reflection, node] of nodes) await tabulateFields(reflection, node);
    await app.generateOutputs(project);
  }
  if (app.logger.hasErrors() || app.logger.hasWarnings())
    throw new Error("The reference has the faults above.");
  return entries.map(({ specifier }) => ({
    text: specifier,
    link: `/reference/${specifier.replace("@quantab/", "")}`,
  }));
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
