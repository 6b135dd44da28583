/**
 * A text as the hashes of its words, its pairs of words, and the runs of characters within its words. Stored models
 * hold such hashes, so nothing here may change without a new format version.
 */
import { mix } from "@quantab/tensor/internal";

/** The characters of a cell that are read. */
export const MOST_CHARACTERS = 10_000;

/** What a hash stands for, in its two lowest bits. */
export const [WORD, PAIR, RUN] = [0, 1, 2];

/** A Chinese or Japanese character, an emoji or a telling sign is a word by itself, so pairs need no spaces. */
const [SPACE, LETTER, DIGIT, ALONE] = [1, 2, 3, 4];
const LONGEST_RUN = 4;
const EDGE = 32;

let classes: Uint8Array | undefined;
let found = new Int32Array(0);
let letters = new Int32Array(0);

function classify(point: number): number {
  const character = String.fromCodePoint(point);
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{So}\p{Sc}!?%+#]/u.test(character)) return ALONE;
  return /\p{N}/u.test(character) ? DIGIT : /[\p{L}\p{M}]/u.test(character) ? LETTER : SPACE;
}

/** The part that is read, without case, accents, apostrophes, invisible marks or wide forms. */
export function fold(text: string): string {
  const part = text.slice(0, MOST_CHARACTERS);
  const plain = /[^\n -~]/.test(part)
    ? part
        .normalize("NFKD")
        .replace(/[\u0300-\u036f]|\ufe0f|[\u00ad\ufeff‘’]/g, "")
        .normalize("NFC")
    : part;
  return plain.toLowerCase().replaceAll("'", "");
}

/** A hash of a whole text, under which spellings that differ in case, accents or spacing agree. */
export function hashText(text: string): number {
  const folded = fold(text).trim().replace(/\s+/g, " ");
  let hash = 0;
  for (let i = 0; i < folded.length; i++) hash = step(hash, folded.charCodeAt(i));
  return mix(hash);
}

function step(hash: number, point: number): number {
  const product = Math.imul(hash ^ point, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/**
 * The hashes, with repeats. Runs have from `shortestRun` to 4 characters, a word's two edges counting as one each.
 * The next call overwrites the result.
 */
export function ngrams(text: string, shortestRun: number): Int32Array {
  const folded = fold(text);
  classes ??= new Uint8Array(0x110000);
  if (letters.length < folded.length + 2) {
    letters = new Int32Array(2 * folded.length + 2);
    found = new Int32Array(6 * letters.length);
  }
  letters[0] = EDGE;
  let [count, length, kind, previous] = [0, 0, SPACE, 0];
  for (let i = 0; i <= folded.length; i++) {
    const point = i < folded.length ? (folded.codePointAt(i) as number) : EDGE;
    if (point > 0xffff) i++;
    classes[point] ||= classify(point);
    if (length > 0 && (classes[point] !== kind || kind === ALONE)) {
      let word = 1;
      for (let j = 1; j <= length; j++) word = step(word, letters[j]);
      found[count++] = (mix(word) << 2) | WORD;
      if (previous !== 0) found[count++] = (mix(step(mix(previous), word)) << 2) | PAIR;
      letters[length + 1] = EDGE;
      // A run that holds both edges would be the word again.
      for (let size = shortestRun; size <= LONGEST_RUN && size <= length + 1 && length > 1; size++) {
        for (let start = 0; start + size <= length + 2; start++) {
          let run = 2;
          for (let j = start; j < start + size; j++) run = step(run, letters[j]);
          found[count++] = (mix(run) << 2) | RUN;
        }
      }
      previous = word;
      length = 0;
    }
    kind = classes[point];
    if (kind !== SPACE) letters[++length] = point;
  }
  return found.subarray(0, count);
}
