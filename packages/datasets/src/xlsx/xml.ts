import { Parser } from "htmlparser2";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Elements are named without their namespace's prefix. */
export interface Visitor {
  open?(name: string, attributes: Attributes): void;
  /** `text` is what the element's values (`v`) and texts (`t`) held since the last cell or shared string began. */
  close?(name: string, text: string): void;
}

/** Walks a part of a workbook, without building its tree. */
export function visit(xml: string, visitor: Visitor): void {
  const local = (name: string): string => name.slice(name.indexOf(":") + 1);
  let [text, inText, inPhonetics] = ["", false, false];
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const name = local(tag);
        if (name === "c" || name === "si") text = "";
        // Japanese text carries its reading, which is no part of the cell.
        if (name === "rPh") inPhonetics = true;
        inText = (name === "v" || name === "t") && !inPhonetics;
        visitor.open?.(name, attributes);
      },
      ontext(piece) {
        if (inText) text += piece;
      },
      onclosetag(tag) {
        const name = local(tag);
        if (name === "rPh") inPhonetics = false;
        inText = false;
        visitor.close?.(name, text);
      },
    },
    { xmlMode: true },
  );
  // XML has one line end; a carriage return that is meant is escaped.
  parser.end(xml.replace(/\r\n?/g, "\n"));
}

/** A workbook writes a character that XML lacks as _x000D_. */
export function unescaped(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
