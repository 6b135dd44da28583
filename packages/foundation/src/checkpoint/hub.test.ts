/** Every request here goes to a server that the test itself starts. */
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Progress } from "@quantab/core";
import { referenceEngine } from "@quantab/tensor/internal";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { defineFoundationModel } from "../estimator.js";
import { fixturePath } from "../fixtures/noise.js";
import { fitContext, sample, scratchFolder } from "../fixtures/tables.js";
import { tabiclFamily } from "../models/tabicl.js";
import { sha256OfFile } from "./file.js";
import { cachePaths, fetchFromHub, type HubFile } from "./hub.js";

const source = fixturePath("tiny-regressor.ckpt");
const bytes = readFileSync(source);
const file: HubFile = {
  repository: "owner/model",
  revision: "abc123",
  name: "weights.ckpt",
  bytes: bytes.length,
  sha256: sha256OfFile(source),
};

async function serve(answer: RequestListener): Promise<{ url: string; requests: IncomingMessage[] }> {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  vi.stubEnv("HF_ENDPOINT", url);
  return { url, requests };
}

const whole: RequestListener = (_, response) => response.end(bytes);

function cachedFiles(): string[] {
  const cache = process.env.HF_HUB_CACHE as string;
  const paths = readdirSync(cache, { recursive: true, encoding: "utf8" });
  return paths.filter((path) => statSync(join(cache, path)).isFile()).sort();
}

beforeEach(() => {
  for (const name of ["HF_TOKEN", "HF_HUB_OFFLINE", "HF_HOME", "HUGGINGFACE_HUB_CACHE"]) vi.stubEnv(name, "");
  vi.stubEnv("HF_HUB_CACHE", scratchFolder());
});
afterEach(() => vi.unstubAllEnvs());

test("downloads once, with progress, into the hub's layout", async () => {
  const { requests } = await serve(whole);
  const fractions: number[] = [];
  const path = await fetchFromHub(file, { onProgress: (fraction) => fractions.push(fraction) });
  expect(readFileSync(path).equals(bytes)).toBe(true);
  expect(fractions.at(-1)).toBe(1);
  expect(cachedFiles()).toEqual([
    join("models--owner--model", "blobs", file.sha256),
    join("models--owner--model", "snapshots", "abc123", "weights.ckpt"),
  ]);
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  expect(await fetchFromHub(file)).toBe(path);
  expect(requests.map(({ url }) => url)).toEqual(["/owner/model/resolve/abc123/weights.ckpt"]);
});

test("sends the token to the hub, and not on to its storage", async () => {
  const storage = await serve(whole);
  const hub = await serve((_, response) => response.writeHead(302, { location: storage.url }).end());
  vi.stubEnv("HF_TOKEN", "hf_made_up");
  await fetchFromHub(file);
  expect(hub.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer hf_made_up"]);
  expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test.each<[string, RequestListener, RegExp]>([
  ["a refusal", (_, response) => response.writeHead(403).end(), /answered 403/],
  ["a short body", (_, response) => response.end(bytes.subarray(1)), /not \d+ bytes long/],
  ["a long body", (_, response) => response.end(Buffer.concat([bytes, bytes])), /not \d+ bytes long/],
  ["other bytes", (_, response) => response.end(Buffer.alloc(bytes.length)), /wrong SHA-256/],
])("%s is a clear error, and leaves nothing in the cache", async (_, answer, reason) => {
  await serve(answer);
  const error = await fetchFromHub(file).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "download_failed", message: expect.stringMatching(reason) });
  expect(error.message).toContain("--checkpoint");
  expect(cachedFiles()).toEqual([]);
});

test.each<[string, RequestListener]>([
  ["a cut line", (_, response) => response.write(bytes.subarray(0, 999), () => response.destroy())],
  ["silence", (_, response) => response.write(bytes.subarray(0, 999))],
  ["a rate limit", (_, response) => response.writeHead(429, { "retry-after": "0" }).end()],
])("after %s it starts again, and keeps only the whole file", async (name, mishap) => {
  const { requests } = await serve((...exchange) => (requests.length === 1 ? mishap : whole)(...exchange));
  if (name === "silence") vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "0.3");
  expect(sha256OfFile(await fetchFromHub(file))).toBe(file.sha256);
  expect(cachedFiles()).toHaveLength(2);
});

test("a signal stops the download, and leaves nothing in the cache", async () => {
  await serve((_, response) => response.write(bytes.subarray(0, 999)));
  const controller = new AbortController();
  const download = fetchFromHub(file, { signal: controller.signal, onProgress: () => controller.abort() });
  await expect(download).rejects.toThrow(/it was stopped/);
  expect(cachedFiles()).toEqual([]);
});

test("offline, it asks nobody", async () => {
  const { requests } = await serve(whole);
  vi.stubEnv("HF_HUB_OFFLINE", "true");
  await expect(fetchFromHub(file)).rejects.toThrow(/HF_HUB_OFFLINE is set/);
  expect(requests).toEqual([]);
});

test("a cached file that has gone bad is replaced, even by two callers at once", async () => {
  await serve(whole);
  writeFileSync(await fetchFromHub(file), "rot");
  const paths = await Promise.all([fetchFromHub(file), fetchFromHub(file)]);
  expect(paths.map(sha256OfFile)).toEqual([file.sha256, file.sha256]);
  expect(cachedFiles()).toHaveLength(2);
});

test("the cache is under HF_HOME unless HF_HUB_CACHE names it", () => {
  vi.stubEnv("HF_HOME", "home");
  expect(cachePaths(file)[0].startsWith(process.env.HF_HUB_CACHE as string)).toBe(true);
  vi.stubEnv("HF_HUB_CACHE", "");
  expect(cachePaths(file)[0]).toBe(join("home", "hub", "models--owner--model", "blobs", file.sha256));
});

test("fit downloads on first use, and a model from another machine finds the file in the cache", async () => {
  await serve(whole);
  const files = { regression: file, classification: file };
  const estimator = defineFoundationModel({ ...tabiclFamily, weights: { kind: "open", files } })({
    views: 1,
  });
  const train = sample("hub", 8, 1, ([x]) => x);
  const reports: Partial<Progress>[] = [];
  const { state, tensors } = await estimator.fit(
    fitContext(train, { report: (progress) => reports.push(progress) }),
  );
  expect(reports).toContainEqual({ phase: "downloading TabICL v2", fraction: 1 });

  const elsewhere = JSON.parse(JSON.stringify(state));
  expect(existsSync(elsewhere.checkpoint.path)).toBe(true);
  elsewhere.checkpoint.path = join(scratchFolder(), "gone");
  const predictor = estimator.restore({ state: elsewhere, tensors }, { engine: referenceEngine() });
  expect(predictor.estimate(train.table, { spread: false }).values).toHaveLength(8);
});
