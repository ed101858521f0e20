import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";

/** Listens on a free loopback port. */
export async function listen(answer?: RequestListener, host = "127.0.0.1"): Promise<[Server, string]> {
  const server = createServer(answer).listen(0, host);
  await once(server, "listening");
  return [server, `${host}:${(server.address() as AddressInfo).port}`];
}

export async function close(server: Server): Promise<void> {
  server.close().closeAllConnections();
  await once(server, "close");
}

/** For a program that must be told its port. */
export async function freeAddress(): Promise<string> {
  const [server, address] = await listen();
  await close(server);
  return address;
}
