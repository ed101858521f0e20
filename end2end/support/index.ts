import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";

import { Api, post, type Role } from "./api";
import { type Command, type Server, startServer } from "./server";
import { TRANSFERS } from "./transfers";

export { expect };
export type { Policy, Role, Rule } from "./api";

interface Fixtures {
  /** `test.use({ command: "serve" })` starts from an empty store. */
  command: Command;
  /** Each test has a server of its own. */
  server: Server;
  api: Api;
  /** The address of the demo's open review: it raises the employees' limit, and asks a person about new managers. */
  waiting: string;
  /** Signs the page in as the demo's account for `role`, and opens `path`. */
  signIn: (role: Role, path?: string) => Promise<void>;
  /** Chromium logs each refused call as an error. A test that provokes one names it here first, as `/401/`. */
  allowError: (pattern: RegExp) => void;
}

export const test = base.extend<Fixtures>({
  command: ["demo", { option: true }],
  server: async ({ command }, use) => {
    const server = await startServer(command);
    await use(server);
    await server.stop();
  },
  baseURL: ({ server }, use) => use(server.url),
  api: ({ request, server }, use) => use(new Api(request, server)),
  waiting: async ({ api }, use) => {
    const { open } = await api.post<{ open: { id: number; key: string }[] }>("reviewer", "/fn/reviews/queue");
    await use(`/reviews/${open.find(({ key }) => key === TRANSFERS)?.id}`);
  },
  signIn: ({ page, server }, use) =>
    use(async (role, path = "/") => {
      // A page that is still open would find its sign-in gone.
      await page.goto("about:blank");
      await post(page.request, server, "/fn/session/demo", { role });
      await page.goto(path);
      await settled(page);
    }),
  allowError: [
    async ({ context, server }, use) => {
      const faults: string[] = [];
      const allowed: RegExp[] = [];
      context.on("weberror", (error) => faults.push(`page error: ${error.error().stack}`));
      context.on("console", (message) => {
        if (message.type() === "error" && !allowed.some((pattern) => pattern.test(message.text()))) {
          faults.push(`console error: ${message.text()} at ${message.location().url}`);
        }
      });
      context.on("request", (request) => {
        if (
          request.url().startsWith("http") &&
          ![server.url, server.provider].includes(new URL(request.url()).origin)
        ) {
          faults.push(`request to another host: ${request.url()}`);
        }
      });
      await use((pattern) => allowed.push(pattern));
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

/** Waits until the page has its heading and nothing on it is loading. */
export async function settled(page: Page): Promise<void> {
  await expect(page.locator("h1")).toBeVisible();
  await expect(page.locator(".waiting, .backtest progress")).toHaveCount(0);
}

/** Expects axe to find nothing serious or critical in what is on show, in the light theme and in the dark one. */
export async function expectAccessible(page: Page): Promise<void> {
  const found: string[] = [];
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    // Legacy mode runs in the page itself, and spares opening a second one for each run.
    const axe = new AxeBuilder({ page }).setLegacyMode();
    const { violations } = await (colorScheme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
    const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    found.push(...grave.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`)));
  }
  expect.soft(found, `axe on ${page.url()}`).toEqual([]);
}
