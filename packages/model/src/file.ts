/**
 * The model file: safetensors, whose metadata has `format` ("quantab"), `version`, `model` (the description,
 * as JSON) and `checksum`.
 */
import {
  DataError,
  type HostTensors,
  isQuantabError,
  type Json,
  listNames,
  type PluginSpec,
  type Stored,
} from "@quantab/core";
import { MOST_SCORES } from "@quantab/evaluation/calibration";
import {
  aimSchema,
  type Calibrations,
  classCalibrationSchema,
  measuresFor,
} from "@quantab/evaluation/tasks/internal";
import { checkSchema, type Schema } from "@quantab/preprocessing";
// By its file: the package has only a `main` field, which a bundler for a neutral platform does not read.
import { type Profile, profileSchema } from "@quantab/preprocessing/internal";
import crc from "crc-32/crc32.js";
import * as z from "zod/mini";
import type { GapEffects } from "./gaps.js";
import { packTensors, unpackTensors } from "./packing.js";
import type { PluginVersion } from "./plugins.js";
import { type FileTensors, readHeader, readTensors, writeSafetensors } from "./safetensors.js";
import type { Summary } from "./summary.js";
import { type Aliases, byFolder, withoutRepeats, withRepeats } from "./tensor-names.js";

/** The format versions that are read. What changes after a release needs a new one. */
const VERSIONS = ["1", "2"];

/** One term of the blend. `state` and its tensors are the estimator's or, without one, those of all the networks. */
export interface Part {
  readonly estimator?: PluginSpec;
  readonly state: Json;
  readonly share: number;
}

/** What a model has learnt. Version 1 holds a single part, whose fields stand here in place of `parts`. */
export interface Ensemble extends Partial<Omit<Part, "share">> {
  readonly parts?: readonly Part[];
  /** Whether the blend stops at zero. */
  readonly nonNegative?: boolean;
  readonly plugins?: readonly PluginVersion[];
  /** Whether its numbers are rounded, so that a file packs them. */
  readonly packed?: boolean;
  readonly tensors: HostTensors;
}

export interface Contents extends Ensemble, Calibrations {
  readonly target: string;
  /** The labels, for classification. */
  readonly classes?: readonly string[];
  readonly schema: Schema;
  readonly gaps?: GapEffects;
  readonly profile?: Profile;
  readonly summary: Summary;
}

/** Each part with its own tensors, in whichever version. */
export function partsOf({ parts, estimator, state = null, tensors }: Ensemble): (Part & Stored)[] {
  if (!parts) return [{ estimator, state, tensors, share: 1 }];
  const folders = byFolder(tensors);
  return parts.map((part, i) => ({ ...part, tensors: folders.get(`part${i}`) ?? {} }));
}

export function writeModel({ tensors: all, ...description }: Contents): Uint8Array {
  const { tensors: own, aliases } = description.parts
    ? withoutRepeats(all)
    : { tensors: all, aliases: undefined };
  const tensors = description.packed ? packTensors(own) : own;
  const model = JSON.stringify({ ...description, aliases });
  const checksum = checksumOf(model, tensors);
  return writeSafetensors(tensors, {
    format: "quantab",
    version: description.parts ? "2" : "1",
    model,
    checksum,
  });
}

export function readModel(bytes: Uint8Array): Contents {
  const header = asModelError(() => readHeader(bytes));
  const { format, version, model = "", checksum } = header.metadata;
  if (format !== "quantab") {
    const message = "This is a safetensors file, but no Quantab model. Give the file that `fit` wrote.";
    throw new DataError(message, { code: "not_a_model" });
  }
  if (!VERSIONS.includes(version)) {
    throw new DataError(
      `The model has format version ${version}, and this Quantab reads up to version ${VERSIONS.at(-1)}. Upgrade Quantab.`,
      { code: "unknown_version", version },
    );
  }
  const tensors = asModelError(() => readTensors(bytes, header, true));
  if (checksumOf(model, tensors) !== checksum) throw damaged("its checksum does not match");
  return checked(() => {
    const { aliases, ...description } = parseDescription(JSON.parse(model));
    return { ...description, tensors: withRepeats(unpackTensors(tensors), aliases) };
  });
}

/** Runs something that reads a model's stored state, and blames the file if that fails. */
export function checked<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    if (isQuantabError(cause)) throw cause;
    const { issues = [] } = cause as Partial<z.core.$ZodError>;
    const keys = [
      ...new Set(issues.flatMap((issue) => (issue.code === "unrecognized_keys" ? issue.keys : []))),
    ];
    if (keys.length === 0) throw damaged("its description does not fit its contents", cause);
    const message = `The model holds ${listNames(keys)}, which this Quantab does not know. Upgrade Quantab.`;
    throw new DataError(message, { code: "unknown_key", keys }, { cause });
  }
}

function damaged(why: string, cause?: unknown): DataError {
  const message = `The model file is damaged: ${why}. Copy it again, or fit the model again.`;
  return new DataError(message, { code: "damaged_model" }, { cause });
}

/** The container's errors, reworded for someone who meant to open a model. */
function asModelError<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    if (!isQuantabError(cause) || cause.code === "truncated") throw cause;
    const message = `This is no Quantab model. ${cause.message} Give the file that \`fit\` wrote.`;
    throw new DataError(message, { code: "not_a_model" }, { cause });
  }
}

/** CRC-32 of the description, then of each tensor's name, type, shape and bytes. It finds accidents, not forgeries. */
function checksumOf(model: string, tensors: FileTensors): string {
  // Text goes the way of the bytes, so that V8 has one loop to optimise.
  const encoder = new TextEncoder();
  let sum = crc.buf(encoder.encode(model));
  for (const name of Object.keys(tensors).sort()) {
    const { shape, data } = tensors[name];
    sum = crc.buf(encoder.encode(`${name} ${data.constructor.name} ${shape}`), sum);
    sum = crc.buf(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), sum);
  }
  return (sum >>> 0).toString(16);
}

function parseDescription(json: unknown): Omit<Contents, "tensors"> & { aliases?: Aliases } {
  const [text, number] = [z.string(), z.number()];
  const size = number.check(z.nonnegative());
  const estimator = z.optional(z.looseObject({ name: text }));
  const description = z
    .strictObject({
      target: text,
      classes: z.optional(z.array(text).check(z.minLength(1))),
      schema: z.unknown(),
      estimator,
      state: z.optional(z.unknown()),
      parts: z.optional(
        z
          .array(
            z.strictObject({
              estimator,
              state: z.unknown(),
              share: number.check(z.positive(), z.maximum(2)),
            }),
          )
          .check(z.minLength(1)),
      ),
      aliases: z.optional(z.record(text, text)),
      packed: z.optional(z.boolean()),
      nonNegative: z.optional(z.boolean()),
      plugins: z.optional(z.array(z.strictObject({ kind: text, name: text, version: text }))),
      calibration: z.optional(
        z.strictObject({
          rows: z.int().check(z.positive()),
          adaptive: size,
          contrast: size.check(z.maximum(4)),
          typical: size,
          constant: size,
          scores: z.array(number).check(z.minLength(1), z.maxLength(MOST_SCORES)),
          nonNegative: z.boolean(),
          holdsPrediction: z.optional(z.boolean()),
        }),
      ),
      classCalibration: z.optional(z.unknown()),
      metric: z.optional(text),
      aim: z.optional(z.unknown()),
      gaps: z.optional(z.strictObject({ columns: z.array(z.tuple([size, size])), all: size })),
      profile: z.optional(z.unknown()),
      summary: z.strictObject({
        preset: text,
        seed: number,
        rows: size,
        heldOut: text,
        heldOutRows: size,
        validationError: size,
        baselineError: size,
        curve: z.array(size),
        members: z.array(
          z.strictObject({ label: text, position: size, share: size, epoch: size, error: size }),
        ),
        dropped: z.array(z.strictObject({ name: text, reason: text })),
        notes: z.array(text),
      }),
    })
    .parse(json);
  z.optional(classCalibrationSchema(description.classes?.length ?? 0)).parse(description.classCalibration);
  z.optional(aimSchema(description.classes?.length ?? 1)).parse(description.aim);
  z.optional(z.enum(Object.keys(measuresFor(description.classes)))).parse(description.metric);
  const { columns } = checkSchema(description.schema);
  z.optional(profileSchema(columns.length)).parse(description.profile);
  if (description.gaps && description.gaps.columns.length !== columns.length)
    throw new RangeError("The gaps do not fit the schema.");
  return json as Omit<Contents, "tensors">;
}
