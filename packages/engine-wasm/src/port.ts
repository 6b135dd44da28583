/** The line to a station: on a worker of Node or of a browser, or on this thread. */
import { type Reply, type Request, serve } from "./station.js";

export interface Port {
  post(request: Request, transfer?: ArrayBuffer[]): void;
  /** Whether it keeps a process of Node alive. */
  hold(busy: boolean): void;
  close(): void;
}

export type Opener = (hear: (reply: Reply) => void, fail: (error: Error) => void) => Port;

export function onWorkers(script: string): Opener {
  // Asked for and not imported, so that one bundle serves every runtime.
  const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
  if (threads) {
    return (hear, fail) => {
      const url = new URL(`data:text/javascript,${encodeURIComponent(script)}`);
      const worker = new threads.Worker(url, { execArgv: [] }).on("message", hear).on("error", fail);
      return {
        post: (request, transfer) => worker.postMessage(request, transfer),
        hold: (busy) => (busy ? worker.ref() : worker.unref()),
        close: () => worker.terminate(),
      };
    };
  }
  return (hear, fail) => {
    // In Firefox 153, a worker that starts another hangs for good about one time in thirty.
    if (!globalThis.document && globalThis.navigator?.userAgent.includes("Firefox/"))
      throw new Error("Firefox cannot be trusted to start a worker from a worker.");
    const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    const worker = new Worker(url, { type: "module" });
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = (event) => {
      event.preventDefault();
      fail(new Error(event.message || "A worker of the wasm engine did not start."));
    };
    return {
      post: (request, transfer = []) => worker.postMessage(request, transfer),
      hold() {},
      close() {
        worker.terminate();
        URL.revokeObjectURL(url);
      },
    };
  };
}

/** The event loop gets a turn this often. One for each request would cost 4 ms in a browser. */
const TURN_MS = 25;

/** For where no worker can start, as under a strict content security policy. */
export const onThisThread: Opener = (hear, fail) => {
  const handle = serve(hear);
  let [queue, since] = [Promise.resolve(), performance.now()];
  const deliver = async (request: Request): Promise<void> => {
    if (performance.now() - since > TURN_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      since = performance.now();
    }
    // Not awaited, so that a cancellation can reach the job.
    handle(request).catch(fail);
  };
  return {
    post(request) {
      queue = queue.then(() => deliver(request));
    },
    hold() {},
    close() {},
  };
};
