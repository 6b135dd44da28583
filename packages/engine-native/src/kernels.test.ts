import { describe, test } from "vitest";
import { engineChecks } from "../../tensor/src/fixtures/suite.js";
import { createNativeEngine } from "./index.js";

describe.each(createNativeEngine().instructionSets)("on %s", (instructionSet) => {
  const engine = createNativeEngine({ instructionSet, threads: 3, bfloat16: false });
  for (const check of engineChecks(engine)) test(check.name, check.run);
});
