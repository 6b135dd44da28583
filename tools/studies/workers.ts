/**
 * Times one study on one and on two one-thread workers, from its first job to its last result. It starts its
 * own `redis-server`, and needs the build. The server and the coordinator share the workers' cores.
 *
 *     pnpm tool tools/studies/workers.ts [RUNS] [EPOCHS]
 */
import { mean } from "@quantab/core";
import { bench, type Plan } from "quantab";
import { startQuantab } from "../../packages/quantab/src/fixtures/process.js";
import { freePort, killStarted, startRedis } from "../../packages/study/src/fixtures/spawn.js";
import { newFolder, removeFolders } from "../../packages/study/src/fixtures/toy.js";
import { readStudy } from "../../packages/study/src/store.js";

const [seeds = 4, epochs = 20] = process.argv.slice(2).map(Number);

function planOf(count: number, length: number): Plan {
  const training = { epochs: length, earlyStopping: false };
  const datasets = [{ name: "synthetic", rows: 2500, width: 16 }];
  return { datasets, methods: [{ backbone: "mlp", objective: "adaqr", training }], trials: 0, seeds: count };
}

try {
  const port = await freePort();
  await startRedis(port, "benchmark");
  const url = `redis://:benchmark@127.0.0.1:${port}`;
  const time = async (plan: Plan): Promise<{ elapsed: number; perRun: number }> => {
    const study = newFolder();
    let began = 0;
    const onProgress = (): void => {
      began ||= performance.now();
    };
    await bench(plan, { study, queue: { url }, onProgress });
    const elapsed = (performance.now() - began) / 1000;
    return { elapsed, perRun: mean(readStudy(study).results.map((result) => result.seconds)) };
  };
  const times: number[] = [];
  for (const workers of [1, 2]) {
    await startQuantab(["worker", "--queue", url, "--threads", "1"]).until(/Taking runs/);
    await time(planOf(3 * workers, 1)); // Warms each worker up.
    const { elapsed, perRun } = await time(planOf(seeds, epochs));
    times.push(elapsed);
    // The busy share is what the queue costs; a slower run is what the machine does with two at once.
    const busy = Math.round((100 * seeds * perRun) / (workers * elapsed));
    console.log(
      `With ${workers}: ${elapsed.toFixed(2)} s in all, ${perRun.toFixed(2)} s a run, busy ${busy}% of the time`,
    );
  }
  console.log(`Two workers are ${(times[0] / times[1]).toFixed(2)} times as fast as one.`);
} finally {
  killStarted();
  removeFolders();
}
