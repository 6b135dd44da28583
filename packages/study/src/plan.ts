/** A plan: datasets × methods × seeds, as JSON. */
import { type OptionValues, type PluginSpec, UsageError, unknownName } from "@quantab/core";
import { z } from "zod";
import { plans } from "./plans.js";
import type { SpaceOverrides } from "./space.js";

/** A plugin by name, with or without options. An option that is set is not tuned. */
export type PlanPart = string | PluginSpec;

/** One way to fit. */
export interface PlanMethod {
  /** What its results are filed under. By default "backbone/objective". */
  readonly name?: string;
  /** Default "paper". */
  readonly preset?: string;
  /** A backbone, or an estimator. */
  readonly backbone?: PlanPart;
  /** The loss. */
  readonly objective?: PlanPart;
  /** The update rule. */
  readonly optimizer?: PlanPart;
  /** The loop's options. */
  readonly training?: OptionValues;
  /** In place of the plan's. */
  readonly trials?: number;
  /** Beside the plan's. */
  readonly search?: SpaceOverrides;
}

/** What a study runs. The defaults are the protocol of Rudenko et al. (2026). */
export interface Plan {
  /** The shipped plan that gives every field that this one leaves out. */
  readonly extends?: string;
  /** For people. */
  readonly description?: string;
  /** Each is a loader's name and options. They run in this order. */
  readonly datasets?: readonly PluginSpec[];
  /** What is compared. */
  readonly methods?: readonly PlanMethod[];
  /** Fields for each method that leaves them out, and options for each that names the same plugin. */
  readonly base?: Omit<PlanMethod, "name" | "trials" | "search">;
  /** For each search; 0 tunes nothing. A pack's search is one run, which selects its members. Default 100. */
  readonly trials?: number;
  /** How many of them are random. Default 20. */
  readonly startupTrials?: number;
  /** A search ends early once its trials have taken this long together. Default: a day. */
  readonly searchSeconds?: number;
  /** Replaces declared search spaces, in the methods that have the option. */
  readonly search?: SpaceOverrides;
  /** The best configuration runs with seeds 0, 1, …, this many. Default 15. */
  readonly seeds?: number;
  /** Also scores the mean prediction of each group of this many consecutive seeds. */
  readonly ensembleSize?: number;
  /** In place of the loaders' splits: shuffled folds of all the rows, each the test part in turn. */
  readonly folds?: {
    /** From 2. */
    readonly count: number;
    /** With a new shuffle each time. Default 1. */
    readonly repeats?: number;
  };
  /** Options for the analysis that goes with each final run. */
  readonly analysis?: OptionValues;
}

type Settled = "datasets" | "methods" | "trials" | "startupTrials" | "searchSeconds" | "seeds";

/** A plan with its defaults filled in. */
export type CheckedPlan = Plan & Required<Pick<Plan, Settled>>;

const count = (least: number, most: number): z.ZodInt => z.int().min(least).max(most);

function planSchema(): z.ZodType<CheckedPlan> {
  const values = z.record(z.string(), z.json());
  const spec = z.object({ name: z.string() }).catchall(z.json());
  const part = z.union([z.string(), spec], 'Expected a name, or {"name": ...} with options').optional();
  const when = z.strictObject({ flag: z.string(), otherwise: z.json() }).optional();
  const [positive, flag] = [z.number().positive(), z.boolean().optional()];
  const space = z
    .discriminatedUnion("kind", [
      z.strictObject({
        kind: z.literal("uniform"),
        low: z.number(),
        high: z.number(),
        step: positive.optional(),
        when,
      }),
      z.strictObject({
        kind: z.literal("log"),
        low: positive,
        high: positive,
        complement: flag,
        floor: flag,
        when,
      }),
      z.strictObject({ kind: z.literal("choice"), values: z.array(z.json()).min(1), when }),
    ])
    .refine(
      (search) => search.kind === "choice" || search.low <= search.high,
      "Expected low to be at most high",
    );
  const search = z.record(z.string(), space.nullable()).optional();
  const trials = count(0, 100_000);
  const base = z.strictObject({
    preset: z.string().optional(),
    backbone: part,
    objective: part,
    optimizer: part,
    training: values.optional(),
  });
  return z
    .strictObject({
      extends: z.string().optional(),
      description: z.string().optional(),
      datasets: z.array(spec).min(1),
      methods: z
        .array(base.extend({ name: z.string().min(1).optional(), trials: trials.optional(), search }))
        .min(1),
      base: base.optional(),
      trials: trials.default(100),
      startupTrials: count(1, 100_000).default(20),
      searchSeconds: positive.default(24 * 3600),
      search,
      seeds: count(1, 10_000).default(15),
      ensembleSize: count(2, 10_000).optional(),
      folds: z.strictObject({ count: count(2, 100), repeats: count(1, 100).optional() }).optional(),
      analysis: values.optional(),
    })
    .refine(({ ensembleSize = 1, seeds }) => ensembleSize <= seeds, {
      path: ["ensembleSize"],
      error: "Expected no more than the number of seeds",
    });
}

/** Checks a plan, or finds a shipped one by name. */
export function checkPlan(plan: Plan | string): CheckedPlan {
  const given = typeof plan === "string" ? { extends: plan } : plan;
  const parent = given?.extends;
  if (typeof parent === "string" && !Object.hasOwn(plans, parent)) {
    throw unknownName("shipped plan", parent, Object.keys(plans));
  }
  const { data, error } = planSchema().safeParse(
    parent === undefined ? given : { ...plans[parent], ...given },
  );
  if (data) return data;
  const mistakes = error.issues.map(
    ({ path, message }) => `${z.core.toDotPath(path) || "The plan"}: ${message}.`,
  );
  throw new UsageError(`The plan is not valid. ${mistakes.slice(0, 5).join(" ")}`, {
    code: "bad_plan",
    mistakes,
  });
}
