/** The command's messages name its flags. On the page, they name the controls that stand for those. */

export type Control = "task" | "time" | "gaps" | "sheet" | "encoding" | "type" | "copies";

/** Part of a message. One with a control is a link to it. */
export interface Phrase {
  readonly text: string;
  readonly control?: Control;
}

/** What the command says, and what the page says in its place. */
const ADVICE: readonly (readonly [flagged: string, plain: string, link?: string, control?: Control])[] = [
  ["with --encoding", "under ", "Encoding", "encoding"],
  ["with --sheet", "under ", "Sheet", "sheet"],
  ["with --time", "under ", "Time column", "time"],
  ["when fitting, with --gaps", "under ", "Gap marks", "gaps"],
  ["add --task classification", "", "set Task to Classes", "task"],
  ["leave out --task classification", "", "set Task to Numbers", "task"],
  ["name it as categorical", "", "set its type to Category", "type"],
  ["ignore it", "", "set its type to Ignore", "type"],
  ["Ignore it", "", "Set its type to Ignore", "type"],
  ["Rename it in the input", "Rename it in the file, or ", "do not copy the columns", "copies"],
  [", or give validation rows of your own", ""],
];

/** Users' names and cells stand in quotes, and are matched first so that they stay as they are. */
const PARTS = new RegExp(`("(?:[^"\\\\]|\\\\.)*"|${ADVICE.map(([flagged]) => flagged).join("|")})`);

export function phrasesOf(message: string): Phrase[] {
  return message.split(PARTS).flatMap((part): Phrase[] => {
    const [, text = part, link, control] = ADVICE.find(([flagged]) => flagged === part) ?? [];
    return link ? [{ text }, { text: link, control }] : [{ text }];
  });
}
