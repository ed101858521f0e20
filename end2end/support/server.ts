import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const BINARY = process.env.POLICY_CANVAS_BINARY ?? join(import.meta.dirname, "../../target/debug/policy-canvas");

export type Command = "demo" | "serve";

export interface Server {
  url: string;
  /** From `demo`, the agent's API token. From `serve`, the token in the link for creating the first admin. */
  token: string;
  /** Another origin that the browser may go to. */
  provider?: string;
  stop(): Promise<void>;
}

/** Starts the real binary with a store of its own, on a free loopback port unless `variables` name one. */
export async function startServer(command: Command, variables: Record<string, string> = {}): Promise<Server> {
  const data = await mkdtemp(join(tmpdir(), "policy-canvas-test-"));
  const store = command === "serve" ? ["--data", data] : [];
  const env = { ...process.env, POLICY_CANVAS_LISTEN: "127.0.0.1:0", ...variables };
  const child = spawn(BINARY, [command, ...store], { env, stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  await once(child, "spawn").catch(() => {
    throw new Error(`${BINARY} did not start. Run \`cargo build\`, or set POLICY_CANVAS_BINARY.`);
  });
  const closed = once(child, "close");
  const stop = async () => {
    child.kill();
    await closed;
    await rm(data, { recursive: true });
  };

  let url: string | undefined;
  for await (const line of createInterface({ input: child.stdout })) {
    url ??= /http:\S+/.exec(line)?.[0];
    const token = /(?:Bearer |token=)([^\s']+)/.exec(line)?.[1];
    if (url && token) {
      return { url, token, provider: variables.POLICY_CANVAS_OIDC_ISSUER, stop };
    }
  }
  await stop();
  throw new Error(`policy-canvas ${command} ended before it was ready:\n${log}`);
}
