/** Where the queue's server is. The password is parted from the rest here, and goes only to the client. */
import { isIP } from "node:net";
import { UsageError } from "@quantab/core";

/** A Redis or Valkey server. */
export interface QueueOptions {
  /** `redis://user:password@host:port/database`, of which only the host is needed; `rediss://` for TLS. */
  readonly url: string;
  /** For a URL that holds none. */
  readonly password?: string;
}

export interface Address {
  /** Safe to show. */
  readonly label: string;
  /** For ioredis. */
  readonly client: {
    host: string;
    port: number;
    db: number;
    username?: string;
    password?: string;
    tls?: object;
  };
}

export function parseQueue({ url, password }: QueueOptions): Address {
  try {
    const parsed = new URL(url);
    const { protocol, host, hostname, pathname, search, hash } = parsed;
    // An "@" past the host means that a "/", "?" or "#" in the password cut it short.
    if (/^rediss?:$/.test(protocol) && hostname && /^(\/\d*)?$/.test(pathname + search + hash)) {
      const name = hostname.replace(/^\[|\]$/g, "");
      const client = {
        host: name,
        port: Number(parsed.port || 6379),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(parsed.username) || undefined,
        password: decodeURIComponent(parsed.password) || password,
        // Hosted servers route by the name in the handshake, which Node sends only when told to.
        ...(protocol === "rediss:" && { tls: isIP(name) ? {} : { servername: name } }),
      };
      return { label: `${protocol}//${host}${pathname}`, client };
    }
  } catch {
    // The parser's own error quotes the URL.
  }
  throw new UsageError(
    "The queue's URL must look like redis://host:6379 or rediss://user:password@host:6379/0, with any " +
      "punctuation in the password percent-encoded. It is not shown here, as it may hold a password.",
    { code: "bad_queue" },
  );
}
