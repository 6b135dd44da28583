/**
 * Markup in which text cannot become a tag: everything put into the template is escaped unless it is markup
 * too.
 */

/** HTML that is safe to insert as it is. */
export interface Markup {
  readonly markup: string;
}

/** What the template takes. `false` and `undefined` leave nothing, so that a part can be conditional. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template tag. Put values between tags or in quoted attributes, and nowhere else. */
export function html(literals: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return { markup: literals.map((literal, position) => literal + serialise(values[position])).join("") };
}

function serialise(content: Content): string {
  if (content === false || content === undefined) return "";
  if (typeof content !== "object")
    return String(content).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return "markup" in content ? content.markup : content.map(serialise).join("");
}
