import type { Plan } from "./plan.js";
import { regressionPlans } from "./regression-plans.js";
import { testTimePlans } from "./test-time-plans.js";

/** The shipped plans, by name. */
export const plans: Readonly<Record<string, Plan>> = { ...regressionPlans, ...testTimePlans };
