/** How many threads this process can keep busy. */

/** The cores that the process may run on, or fewer where a container's CPU quota would throttle them. */
export function availableCores(): number {
  // Asked for and not imported, so that a browser's bundle can hold this file.
  const os = globalThis.process?.getBuiltinModule?.("node:os");
  if (!os) return globalThis.navigator?.hardwareConcurrency || 1;
  return Math.max(1, Math.min(os.availableParallelism(), Math.floor(cpuQuota(readOrEmpty))));
}

/**
 * The tightest quota, in cores, of this process's control group and those above it; Infinity for none. Node 20
 * does not count it. `read` gives a file's text, or "" if there is none.
 */
export function cpuQuota(read: (path: string) => string): number {
  const quotas = read("/proc/self/cgroup")
    .split("\n")
    .flatMap((line) => {
      const [, controllers, group] = /^\d+:([^:]*):(\/.*)$/.exec(line) ?? [];
      if (group === undefined) return [];
      // Version 2 has no list of controllers, and holds "QUOTA PERIOD" in one file.
      if (controllers === "")
        return lineage(group).map((path) => read(`/sys/fs/cgroup${path}/cpu.max`).split(" "));
      if (!controllers.split(",").includes("cpu")) return [];
      return lineage(group).map((path) =>
        ["quota", "period"].map((name) => read(`/sys/fs/cgroup/cpu${path}/cpu.cfs_${name}_us`)),
      );
    })
    .map(([quota, period]) => Number(quota) / Number(period));
  return Math.min(...quotas.filter((cores) => cores > 0));
}

/** The group and its ancestors. A container may see its own group as the root, which is "". */
function lineage(group: string): string[] {
  return group.length <= 1 ? [""] : [group, ...lineage(group.slice(0, group.lastIndexOf("/")))];
}

export function readOrEmpty(path: string): string {
  try {
    return process.getBuiltinModule("node:fs").readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
