/** Tells columns whose words are worth reading from plain categories and from identifiers. */
import { namesIdentifier, wordsOf } from "../identifiers.js";

/** How a column's distinct values are worded. */
interface Wording {
  /** The mean number of words. */
  readonly words: number;
  /** The share of the words that another value has too. */
  readonly shared: number;
  /** How many different words those are. */
  readonly sharedWords: number;
  /** The shares of the values that have no digit, and that also start each word with a capital. */
  readonly digitless: number;
  readonly capitalised: number;
}

const SAMPLE = 1000;
/** From this many words on average, values are sentences. */
const SENTENCE = 6;
/** A column with no more values than this is a list of choices, however long each is. */
const FEW_VALUES = 12;

const PERSON =
  /(^| )(\p{L}*name|nom|nombre|nome|naam|person|customer|client|passenger|patient|employee|student|author|owner|contact|user)$|姓名|氏名|名前|имя|фио/u;
const THING =
  /product|item|title|job|role|position|model|article|goods|listing|dish|desc|comment|review|text/;

/**
 * A word stands between spaces or the marks of a list, and has no digit and no sign of an address. In a script without
 * spaces, a few characters count as one.
 */
function wordsIn(text: string): string[] {
  return text
    .slice(0, 2000)
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}/gu, " $& ")
    .replace(/[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]{1,4}/gu, " $& ")
    .split(/[\s,;|]+/)
    .filter((word) => /[\p{L}\p{So}]/u.test(word) && !/[\p{N}@=_\\]|:\/\//u.test(word))
    .map((word) => word.replace(/\p{P}/gu, ""));
}

function wordingOf(values: readonly string[]): Wording {
  const stride = Math.ceil(values.length / SAMPLE);
  const sample = values.filter((_, i) => i % stride === 0);
  const each = sample.map(wordsIn);
  const counts = new Map<string, number>();
  for (const word of each.flatMap((words) => [...new Set(words.map((own) => own.toLowerCase()))]))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  const sum = (numbers: number[]): number => numbers.reduce((total, own) => total + own, 0);
  const repeated = [...counts.values()].filter((count) => count > 1);
  const digitless = each.filter((_, i) => !/\p{N}/u.test(sample[i]));
  return {
    words: sum(each.map(({ length }) => length)) / sample.length,
    shared: sum(repeated) / sum([...counts.values()]),
    sharedWords: repeated.length,
    digitless: digitless.length / sample.length,
    capitalised:
      digitless.filter((words) => words.every((word) => /^\p{Lu}/u.test(word))).length / sample.length,
  };
}

/** True for many values of many words, which can be no numbers or dates, and so need not be tried as those. */
export function isProse(values: readonly string[]): boolean {
  return values.length > SAMPLE && wordingOf(values).words >= 2 * SENTENCE;
}

/**
 * "text" for sentences and for phrases that seldom repeat; "labels" for a category whose levels share words, as job
 * titles do; otherwise undefined. `filled` counts the rows that are no gap.
 */
export function kindOfText(
  name: string,
  levels: readonly string[],
  filled: number,
): "text" | "labels" | undefined {
  const varied = levels.length > filled / 2;
  if (levels.length <= FEW_VALUES && !varied) return undefined;
  const { words, shared, sharedWords, digitless, capitalised } = wordingOf(levels);
  if (words >= SENTENCE) return "text";
  if (levels.length <= FEW_VALUES || shared < 0.35 || sharedWords < 5 || words < 1.5) return undefined;
  const title = wordsOf(name);
  const ofThings = THING.test(title);
  if (levels.length > 0.9 * filled) {
    const ofPeople = PERSON.test(title) ? digitless > 0.8 : capitalised > 0.8 && words < 3.5;
    return ofThings || !(ofPeople || namesIdentifier(name) || words < 2.5) ? "text" : undefined;
  }
  // A category's levels are stored, and a sentence must not be.
  const hasSentence = levels.some((level) => level.length > 12 && wordsIn(level).length >= SENTENCE + 2);
  return hasSentence ? "text" : "labels";
}
