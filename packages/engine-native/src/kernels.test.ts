import { describe, test } from "vitest";
import { kernelChecks } from "./fixtures/checks.js";
import { createNativeEngine } from "./index.js";

const { instructionSets } = createNativeEngine();

describe.each(instructionSets)("on %s", (instructionSet) => {
  for (const check of kernelChecks(instructionSet, false)) test(check.name, check.run);
});

describe("with bfloat16, where the processor has it", () => {
  for (const check of kernelChecks(instructionSets[0], true)) test(check.name, check.run);
});
