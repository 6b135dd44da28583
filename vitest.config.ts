import { defineConfig } from "vitest/config";

const roots = "{packages,tools}/**";
const project = (name: string, include: string, exclude: string[] = []) => ({
  extends: true as const,
  test: { name, include: [include], exclude: ["**/node_modules/**", "**/dist/**", ...exclude] },
});

export default defineConfig({
  // Tests import each package's source, not its build.
  ssr: { resolve: { conditions: ["quantab-source"] } },
  test: {
    maxWorkers: "100%",
    testTimeout: 240_000,
    hookTimeout: 120_000,
    projects: [
      // Needs only Node and a C++ compiler.
      project("quick", `${roots}/*.test.ts`, ["**/*.{ci,slow}.test.ts"]),
      // Needs a server, a browser or a library that `.ci/run` installs.
      project("ci", `${roots}/*.ci.test.ts`),
      // Takes minutes; `.ci/full` runs it.
      project("slow", `${roots}/*.slow.test.ts`),
    ],
  },
});
