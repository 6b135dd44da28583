/** What a program can import from the packages. */
import ts from "typescript";
import { createDescriber, type Shape } from "./shape.js";

export interface Exports {
  /** By specifier and name, such as "quantab/browser fit". */
  readonly values: Readonly<Record<string, Shape>>;
  readonly types: Readonly<Record<string, Shape>>;
  /** What references point to. */
  readonly named: Readonly<Record<string, Shape>>;
}

/** `entries` gives each specifier's source file. */
export function readExports(entries: Readonly<Record<string, string>>, options: ts.CompilerOptions): Exports {
  const program = ts.createProgram(Object.values(entries), options);
  const checker = program.getTypeChecker();
  const [values, types, named]: Record<string, Shape>[] = [{}, {}, {}];
  const describe = createDescriber(checker, named);
  for (const [specifier, path] of Object.entries(entries)) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(path) as ts.SourceFile);
    if (!module) continue;
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const key = `${specifier} ${exported.name}`;
      if (symbol.flags & ts.SymbolFlags.Type) types[key] = describe(checker.getDeclaredTypeOfSymbol(symbol));
      if (symbol.flags & ts.SymbolFlags.Value && !exported.declarations?.some(ts.isTypeOnlyExportDeclaration))
        values[key] = describe(checker.getTypeOfSymbol(symbol));
    }
  }
  return { values, types, named };
}
