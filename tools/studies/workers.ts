/**
 * Times one study on one and on two one-thread workers, from its first job to its last result. It starts its
 * own `redis-server`, and needs the build. The server and the coordinator share the workers' cores.
 *
 *     pnpm tool tools/studies/workers.ts [RUNS] [EPOCHS]
 */
import { bench, type Plan } from "quantab";
import { startQuantab } from "../../packages/quantab/src/fixtures/process.js";
import { freePort, killStarted, startRedis } from "../../packages/study/src/fixtures/spawn.js";
import { newFolder, removeFolders } from "../../packages/study/src/fixtures/toy.js";

const [seeds = 6, epochs = 20] = process.argv.slice(2).map(Number);

function planOf(count: number, length: number): Plan {
  const training = { epochs: length, earlyStopping: false };
  const datasets = [{ name: "synthetic", rows: 2500, width: 16 }];
  return { datasets, methods: [{ backbone: "mlp", objective: "adaqr", training }], trials: 0, seeds: count };
}

try {
  const port = await freePort();
  await startRedis(port, "benchmark");
  const url = `redis://:benchmark@127.0.0.1:${port}`;
  const time = async (plan: Plan): Promise<number> => {
    let began = 0;
    const onProgress = (): void => {
      began ||= performance.now();
    };
    await bench(plan, { study: newFolder(), queue: { url }, onProgress });
    return (performance.now() - began) / 1000;
  };
  const seconds: number[] = [];
  for (const workers of [1, 2]) {
    await startQuantab(["worker", "--queue", url, "--threads", "1"]).until(/Taking runs/);
    await time(planOf(3 * workers, 1)); // Warms each worker up.
    seconds.push(await time(planOf(seeds, epochs)));
    console.log(`With ${workers}: ${seeds} runs in ${seconds.at(-1)?.toFixed(2)} s`);
  }
  console.log(`Two workers are ${(seconds[0] / seconds[1]).toFixed(2)} times as fast as one.`);
} finally {
  killStarted();
  removeFolders();
}
