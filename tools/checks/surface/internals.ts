/** A public declaration must not name a type that only an `/internal` subpath exports, since that has no page. */
import ts from "typescript";

/** `entries` gives each specifier's source file, those of `/internal` included. */
export function findInternalMentions(
  entries: Readonly<Record<string, string>>,
  options: ts.CompilerOptions,
): string[] {
  const program = ts.createProgram(Object.values(entries), options);
  const checker = program.getTypeChecker();
  const resolve = (symbol: ts.Symbol): ts.Symbol =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const [published, internal] = [new Set<ts.Symbol>(), new Set<ts.Symbol>()];
  for (const [specifier, path] of Object.entries(entries)) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(path) as ts.SourceFile);
    for (const exported of module ? checker.getExportsOfModule(module) : []) {
      if (specifier.endsWith("/internal")) internal.add(resolve(exported));
      else if (!exported.declarations?.some(isHidden)) published.add(resolve(exported));
    }
  }
  const faults = new Set<string>();
  for (const owner of published) {
    const visit = (node: ts.Node): void => {
      if (ts.isBlock(node) || isHidden(node)) return;
      if (ts.isVariableDeclaration(node) && node.type) {
        visit(node.type);
        return;
      }
      const name = ts.isTypeReferenceNode(node)
        ? node.typeName
        : ts.isExpressionWithTypeArguments(node) && node.expression;
      const symbol = name && checker.getSymbolAtLocation(name);
      if (symbol && internal.has(resolve(symbol)) && !published.has(resolve(symbol)))
        faults.add(`${owner.name} mentions ${symbol.name}, which only /internal exports.`);
      ts.forEachChild(node, visit);
    };
    owner.declarations?.forEach(visit);
  }
  return [...faults];
}

/** Whether the reference leaves it out. */
function isHidden(node: ts.Node): boolean {
  const name = ts.getNameOfDeclaration(node as ts.Declaration);
  return (
    (name && ts.isPrivateIdentifier(name)) ||
    ts.getJSDocTags(node).some(({ tagName }) => tagName.text === "internal")
  );
}
