import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { afterAll, afterEach, beforeEach, expect, test, vi } from "vitest";
import { runPlan } from "../bench.js";
import { freePort, killStarted, startRedis, startToy } from "../fixtures/spawn.js";
import { line, newFolder, PLAN, removeFolders, timeless, toyRequest, toyTrainer } from "../fixtures/toy.js";
import { databasePath } from "../folder.js";
import { hashDataset } from "../hash.js";
import type { Plan } from "../plan.js";
import { encodeDataset, fetchDataset, sendDataset } from "./shipment.js";
import { runWorker } from "./worker.js";

const PASSWORD = "open-sesame";
const ONE: Plan = { datasets: [{ name: "line" }], methods: [{}], trials: 0, seeds: 2 };
let port: number;
let url: string;
let server: Awaited<ReturnType<typeof startRedis>>;

beforeEach(async () => {
  port = await freePort();
  url = `redis://:${PASSWORD}@127.0.0.1:${port}`;
  server = await startRedis(port, PASSWORD);
});
afterEach(killStarted);
afterAll(removeFolders);

async function localRun(plan: Plan) {
  const folder = newFolder();
  await runPlan(toyRequest(folder, { plan }));
  return timeless(folder);
}

/** Has a worker in this process serve the queue until `study` ends. */
async function served<T>(study: Promise<T>, trainer = toyTrainer()): Promise<T> {
  const stop = new AbortController();
  const worker = runWorker({ queue: { url }, trainer, concurrency: 2, signal: stop.signal });
  return study.finally(() => {
    stop.abort();
    return worker;
  });
}

test("results equal a local run's though a worker, the server and the coordinator are each killed", async () => {
  const folder = newFolder();
  const doomed = startToy({ url, delayMs: 60_000 });
  const first = startToy({ folder, url });
  await doomed.until(/^start /m);
  await doomed.kill();
  const [, orphan] = doomed.output.match(/^(start .*)$/m) as string[];
  const worker = startToy({ url, delayMs: 100 });
  await worker.until((output) => output.includes(orphan));

  await server.kill();
  await first.until(/Lost the queue/);
  server = await startRedis(port, PASSWORD);
  const reached = Number(first.output.match(/(?<=^done )\d+/gm)?.at(-1));
  await first.until((output) => Number(output.match(/(?<=^done )\d+/gm)?.at(-1)) >= reached + 3);
  expect(await first.kill()).toBeNull();

  const second = startToy({ folder, url });
  expect(await second.ended).toBe(0);
  expect(timeless(folder)).toEqual(await localRun(PLAN));
  const written =
    [doomed, worker, first, second].map(({ output }) => output).join() + readFileSync(databasePath(folder));
  expect(written).toContain(`redis://127.0.0.1:${port}`);
  expect(written).not.toContain(PASSWORD);
});

test("a job that always fails is tried three times, is reported, and blocks nothing", async () => {
  const plan = { ...ONE, methods: [{ objective: "broken" }, {}], seeds: 1 };
  const [folder, onRun] = [newFolder(), vi.fn()];
  const summary = await served(runPlan(toyRequest(folder, { plan, queue: { url } })), toyTrainer({ onRun }));
  expect(summary).toMatchObject({ results: 1, failures: [{ method: "net/broken", error: "It is broken." }] });
  expect(onRun).toHaveBeenCalledTimes(3 + 1);
  expect(timeless(folder)).toEqual(await localRun(plan));
});

test("a verdict that arrives while the coordinator is away is stored later, and not run again", async () => {
  const [folder, stop] = [newFolder(), new AbortController()];
  const onRun = vi.fn(() => stop.abort());
  const request = toyRequest(folder, { plan: ONE, queue: { url } });
  const twice = runPlan({ ...request, signal: stop.signal }).catch(() => runPlan(request));
  expect(await served(twice, toyTrainer({ onRun, delayMs: 20 }))).toMatchObject({ ran: 2, results: 2 });
  expect(onRun).toHaveBeenCalledTimes(2);
});

test("a worker with another plugin or release refuses, and leaves the job for one that fits", async () => {
  const study = runPlan(toyRequest(newFolder(), { plan: ONE, queue: { url } }));
  const worker = (trainer) => runWorker({ queue: { url }, trainer, concurrency: 1 });
  await expect(worker(toyTrainer({ version: "2" }))).rejects.toThrow(
    "version 1 of objective plain, and it has 2",
  );
  await expect(worker({ ...toyTrainer(), version: "9" })).rejects.toThrow(
    "version 0 of quantab, and it has 9",
  );
  const lacking = { ...toyTrainer(), parts: () => toyTrainer().parts({ objective: "other" }) };
  await expect(worker(lacking)).rejects.toThrow(/There is no objective "other".*--plugin/);
  expect(await served(study)).toMatchObject({ results: 2, failures: [] });
});

test("a worker refuses a job in the first release's format, and says so", async () => {
  const connection = new Redis(url);
  const queue = new Queue("quantab", { connection });
  const data = { key: "quantab:study:hash", hash: "hash" };
  await queue.add("run", { job: { config: {}, seed: 0 }, versions: { quantab: "0" }, data });
  await expect(runWorker({ queue: { url }, trainer: toyTrainer(), concurrency: 1 })).rejects.toThrow(
    "version 1 of the queue's format, and it has 2",
  );
  expect(await queue.getWaitingCount()).toBe(1);
  await queue.close();
  connection.disconnect();
});

test("a worker refuses data that do not have the job's hash, and lost data are sent again", async () => {
  const study = runPlan(toyRequest(newFolder(), { plan: ONE, queue: { url } }));
  const redis = new Redis(url);
  const key = await vi.waitUntil(
    async () => (await redis.llen("bull:quantab:wait")) && (await redis.keys("quantab:*"))[0],
    20_000,
  );
  await redis.hset(key, 0, encodeDataset(await line({ slope: 5 }).load()));
  await expect(runWorker({ queue: { url }, trainer: toyTrainer(), concurrency: 1 })).rejects.toThrow("hash");
  await redis.del(key);
  redis.disconnect();
  expect(await served(study)).toMatchObject({ results: 2, failures: [] });
});

test("a wrong password and a missing server are explained at once, without the password", async () => {
  const failure = (queue) =>
    runPlan(toyRequest(newFolder(), { queue })).catch((error) => inspect(error, { depth: 9 }));
  const bare = `redis://127.0.0.1:${port}`;
  expect(await failure({ url: bare })).toContain("did not accept the user and password");
  expect(await failure({ url: bare, password: "guess" })).toMatch(/^(?!.*guess).*did not accept/s);
  await server.kill();
  expect(await failure({ url })).toMatch(/^(?!.*sesame).*Cannot use the queue .*ECONNREFUSED/s);
});

test("a study runs over TLS, and only with a certificate that it trusts", async () => {
  const [keys, folder] = [newFolder(), newFolder()];
  const [key, certificate] = ["key.pem", "certificate.pem"].map((name) => join(keys, name));
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost".split(" ");
  execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "pipe" });
  await server.kill();
  const files = ["--tls-key-file", key, "--tls-cert-file", certificate];
  await startRedis(0, PASSWORD, ["--tls-port", String(port), "--tls-auth-clients", "no", ...files]);

  url = `rediss://:${PASSWORD}@localhost:${port}`;
  await expect(runPlan(toyRequest(folder, { plan: ONE, queue: { url } }))).rejects.toThrow(/self.signed/);
  const trust = { NODE_EXTRA_CA_CERTS: certificate };
  startToy({ url }, trust);
  expect(await startToy({ folder, url, plan: ONE }, trust).ended).toBe(0);
  expect(timeless(folder)).toEqual(await localRun(ONE));
});

test("a dataset of several pieces arrives whole, or not at all", async () => {
  const values = new Float64Array(2_500_000).map((_, row) => row);
  const train = { rows: values.length, columns: [{ name: "y", kind: "number" as const, values }] };
  const [dataset, redis] = [{ ...(await line().load()), train }, new Redis(url)];
  await sendDataset(redis, "large", dataset);
  expect(hashDataset(await fetchDataset(redis, "large"))).toBe(hashDataset(dataset));
  await redis.hdel("large", "2");
  expect(await fetchDataset(redis, "large")).toBeUndefined();
  redis.disconnect();
});
