import { expect, test } from "vitest";
import { cpuQuota } from "./cores.js";

const quotaOf = (groups: string, files: Record<string, string>) =>
  cpuQuota((path) =>
    path === "/proc/self/cgroup" ? groups : (files[path.replace("/sys/fs/cgroup/", "")] ?? ""),
  );

test("a container's quota is its time divided by its period", () => {
  expect(quotaOf("0::/\n", { "cpu.max": "250000 100000\n" })).toBe(2.5);
  const files = { "cpu/cpu.cfs_quota_us": "150000\n", "cpu/cpu.cfs_period_us": "50000\n" };
  expect(quotaOf("5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n", files)).toBe(3);
});

test("the tightest quota above the process counts", () => {
  const files = {
    "a/b/c/cpu.max": "max 100000\n",
    "a/b/cpu.max": "400000 100000\n",
    "a/cpu.max": "200000 100000\n",
  };
  expect(quotaOf("0::/a/b/c\n", files)).toBe(2);
});

test("without a quota or control groups there is no limit", () => {
  expect(quotaOf("1:cpu:/\n", { "cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n" })).toBe(
    Infinity,
  );
  expect(quotaOf("", {})).toBe(Infinity);
});
