/** What a workbook's sheets share (ECMA-376, part 1, section 18). */
import type { Parts } from "./archive.js";
import { type NumberFormat, numberFormat } from "./number-format.js";
import { unescaped, visit } from "./xml.js";

export interface Sheet {
  readonly name: string;
  /** Of its part in the archive. */
  readonly path: string;
  readonly hidden: boolean;
}

export interface Workbook {
  /** Those that hold cells, as a chart's sheet does not. */
  readonly sheets: readonly Sheet[];
  readonly strings: readonly string[];
  /** By a cell's style. */
  readonly formats: readonly NumberFormat[];
  /** Whether days count from 1904, as on old Macs. */
  readonly from1904: boolean;
}

export function readWorkbook(part: Parts): Workbook {
  const links = new Map<string | undefined, { kind: string | undefined; path: string }>();
  visit(part("xl/_rels/workbook.xml.rels"), {
    open(_, { Id, Type, Target }) {
      if (!Target) return;
      links.set(Id, {
        kind: Type?.split("/").at(-1),
        path: Target.startsWith("/") ? Target.slice(1) : `xl/${Target}`,
      });
    },
  });
  const partOf = (kind: string): string => {
    const link = [...links.values()].find((other) => other.kind === kind);
    return part(link?.path ?? `xl/${kind}.xml`, "");
  };

  const sheets: Sheet[] = [];
  let from1904 = false;
  visit(part("xl/workbook.xml"), {
    open(element, attributes) {
      const { name = "", state = "visible", date1904 } = attributes;
      if (element === "workbookPr") from1904 ||= date1904 === "1" || date1904 === "true";
      if (element !== "sheet") return;
      const link = links.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]);
      if (link?.kind === "worksheet")
        sheets.push({ name: unescaped(name), path: link.path, hidden: state !== "visible" });
    },
  });

  const strings: string[] = [];
  visit(partOf("sharedStrings"), {
    close(element, text) {
      if (element === "si") strings.push(unescaped(text));
    },
  });
  return { sheets, strings, formats: readFormats(partOf("styles")), from1904 };
}

function readFormats(styles: string): NumberFormat[] {
  const codes = new Map<number, string | undefined>();
  const formats: NumberFormat[] = [];
  let list: string | undefined;
  visit(styles, {
    open(element, { numFmtId = 0, formatCode }) {
      const id = Number(numFmtId);
      if (element === "numFmts" || element === "cellXfs") list = element;
      else if (element === "numFmt" && list === "numFmts") codes.set(id, formatCode);
      else if (element === "xf" && list === "cellXfs") formats.push(numberFormat(id, codes.get(id)));
    },
    close(element) {
      if (element === list) list = undefined;
    },
  });
  return formats;
}
