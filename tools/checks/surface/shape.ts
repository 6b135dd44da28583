/** TypeScript's types as plain data, so that a release's can be kept without its sources. */
import ts from "typescript";

/** A string is a primitive, a literal as JSON, or "unknown" for a generic type with no constraint. */
export type Shape = string | Reference | Union | Foreign | Structure;

/** A key of the table of named types: the name, and "#2" and so on for a generic type's later instances. */
export interface Reference {
  readonly ref: string;
}

export interface Union {
  readonly or: readonly Shape[];
}

/** A type of the language or of a dependency, such as `Promise` or an array. */
export interface Foreign {
  readonly is: string;
  readonly of?: readonly Shape[];
}

/** An object, a function, or both. An optional field has "undefined" in its union. */
export interface Structure {
  readonly fields?: Readonly<Record<string, Shape>>;
  readonly index?: Shape;
  readonly calls?: readonly Signature[];
  readonly constructs?: readonly Signature[];
}

export interface Signature {
  readonly takes: readonly Shape[];
  readonly rest?: Shape;
  readonly gives: Shape;
}

const PRIMITIVE =
  ts.TypeFlags.String |
  ts.TypeFlags.Number |
  ts.TypeFlags.BigInt |
  ts.TypeFlags.BooleanLiteral |
  ts.TypeFlags.Null |
  ts.TypeFlags.Undefined |
  ts.TypeFlags.Void |
  ts.TypeFlags.Never |
  ts.TypeFlags.ESSymbol;

/** Describes types, and enters each named one in `named` when it first meets it. */
export function createDescriber(
  checker: ts.TypeChecker,
  named: Record<string, Shape>,
): (type: ts.Type) => Shape {
  const keys = new Map<ts.Type, string>();

  function describe(type: ts.Type): Shape {
    // A sentence, such as an option's description, is no promise.
    if (type.isLiteral()) return `${type.value}`.includes(" ") ? "string" : JSON.stringify(type.value);
    if (type.flags & PRIMITIVE) return checker.typeToString(type);
    if (type.flags & ts.TypeFlags.NonPrimitive) return {};
    if (type.flags & ts.TypeFlags.TemplateLiteral) return "string";
    const constraint = checker.getBaseConstraintOfType(type);
    if (type.isIntersection() && constraint && constraint.flags & PRIMITIVE) return describe(constraint);
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.UnionOrIntersection))) {
      const bounded = type.flags & (ts.TypeFlags.TypeParameter | ts.TypeFlags.Conditional);
      return bounded && constraint ? describe(constraint) : "unknown";
    }
    const symbol = [type.aliasSymbol, type.symbol].find(
      (each) =>
        each &&
        each.flags & (ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Interface | ts.SymbolFlags.Class) &&
        isOurs(each),
    );
    if (!symbol) return expand(type);
    let key = keys.get(type);
    if (!key) {
      const name = type.getConstructSignatures().length > 0 ? `typeof ${symbol.name}` : symbol.name;
      key = name;
      for (let count = 2; key in named; count++) key = `${name}#${count}`;
      keys.set(type, key);
      named[key] = "unknown";
      named[key] = expand(type);
    }
    return { ref: key };
  }

  function expand(type: ts.Type): Shape {
    if (type.isUnion()) return { or: type.types.map(describe) };
    const parts = (): Shape[] => checker.getTypeArguments(type as ts.TypeReference).map(describe);
    if (checker.isTupleType(type)) return { is: "tuple", of: parts() };
    if (type.symbol?.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class) && !isOurs(type.symbol)) {
      const generic = (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
      const count = generic ? (type as ts.TypeReference).target.typeParameters?.length : 0;
      return { is: type.symbol.name, ...(count && { of: parts().slice(0, count) }) };
    }
    const fields = type
      .getProperties()
      .filter(isPublic)
      .map((field) => [field.name, describe(checker.getTypeOfSymbol(field))]);
    const index = type.getStringIndexType();
    const [calls, constructs] = [type.getCallSignatures(), type.getConstructSignatures()];
    return {
      ...(fields.length > 0 && { fields: Object.fromEntries(fields) }),
      ...(index && { index: describe(index) }),
      ...(calls.length > 0 && { calls: calls.map(signatureOf) }),
      ...(constructs.length > 0 && { constructs: constructs.map(signatureOf) }),
    };
  }

  function signatureOf(signature: ts.Signature): Signature {
    const takes: Shape[] = [];
    let rest: Shape | undefined;
    for (const parameter of signature.parameters) {
      const declaration = parameter.valueDeclaration as ts.ParameterDeclaration;
      const type = checker.getTypeOfSymbol(parameter);
      if (declaration.dotDotDotToken) rest = describe(type.getNumberIndexType() ?? checker.getUnknownType());
      else takes.push(declaration.initializer ? { or: ["undefined", describe(type)] } : describe(type));
    }
    return { takes, ...(rest && { rest }), gives: describe(signature.getReturnType()) };
  }

  return describe;
}

function isOurs({ declarations = [] }: ts.Symbol): boolean {
  return !declarations.some((node) => node.getSourceFile().fileName.includes("/node_modules/"));
}

function isPublic(field: ts.Symbol): boolean {
  const { name, valueDeclaration: node } = field;
  if (/^(#|__@|prototype$)/.test(name) || field.getJsDocTags().some((tag) => tag.name === "internal"))
    return false;
  return !node || !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier);
}
