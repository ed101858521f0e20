// How the editor's speed depends on the size of a policy. It prints figures and asserts none of them.

import type { Page } from "@playwright/test";

import { expect, test } from "../support";
import { amount, Canvas, draft, isNew, point } from "../support/canvas";

const SIZES = [50, 5000];
const SAMPLES = 15;

interface Probe {
  paints: number[];
  longTasks: number;
}

/** Notes the time from each key press and each drop to the end of the frame that shows it, and counts long tasks. */
function probe(): void {
  const state: Probe = { paints: [], longTasks: 0 };
  Object.assign(window, { probe: state });
  const time = ({ timeStamp }: Event) =>
    requestAnimationFrame(() => setTimeout(() => state.paints.push(performance.now() - timeStamp)));
  addEventListener("keydown", time, true);
  addEventListener("pointerup", time, true);
  new PerformanceObserver((found) => (state.longTasks += found.getEntries().length)).observe({ type: "longtask" });
}

/** What the probe has noted since the last call. */
async function take(page: Page): Promise<Probe> {
  await page.waitForTimeout(120);
  return page.evaluate(() => {
    const state = (window as unknown as { probe: Probe }).probe;
    const noted = { paints: state.paints.splice(0), longTasks: state.longTasks };
    state.longTasks = 0;
    return noted;
  });
}

/** The median time to paint of the last event of `act`. */
async function median(page: Page, act: (turn: number) => Promise<void>): Promise<number> {
  const times: number[] = [];
  for (let turn = 0; turn < SAMPLES; turn++) {
    await act(turn);
    times.push((await take(page)).paints.at(-1) ?? NaN);
  }
  return times.sort((a, b) => a - b)[SAMPLES >> 1] ?? NaN;
}

async function longTasksWhileScrolling(canvas: Canvas): Promise<number> {
  const { page } = canvas;
  await expect(page.locator("#saving")).toHaveText("Saved");
  await expect(page.locator(".finding-list .spinner")).toBeHidden({ timeout: 120_000 });
  await page.mouse.move(...(await point(page.getByRole("region", { name: "Canvas" }))));
  await take(page);
  for (const step of [...Array<number>(40).fill(120), ...Array<number>(40).fill(-120)]) {
    await page.mouse.wheel(0, step);
    await page.waitForTimeout(30);
  }
  return (await take(page)).longTasks;
}

test("the editor at two sizes", async ({ page, api, signIn }) => {
  test.setTimeout(900_000);
  const [canvas, keys, figures] = [new Canvas(page), page.keyboard, new Map<string, number[]>()];
  const note = (what: string, figure: number) => figures.set(what, [...(figures.get(what) ?? []), figure]);
  await page.addInitScript(probe);

  for (const size of SIZES) {
    const band = (at: number) => ({ all: [isNew, amount("between", [at * 100, at * 100 + 99])] });
    const rules = Array.from({ length: size }, (_, at): [object, string] => [
      band(at),
      at % 2 ? "APPROVE" : "PROMPT_USER",
    ]);
    await signIn("author", await draft(api, rules, { key: `pay-${size}` }));
    await canvas.button(/^Checks/).click();

    await canvas
      .rule(2)
      .getByRole("button", { name: /^Amount/ })
      .click();
    await page.getByLabel("From").press("End");
    note("Cards, key press (ms)", await median(page, (turn) => keys.press(turn % 2 ? "0" : "Backspace")));
    await keys.type("0\n");
    note(
      "Cards, drop (ms)",
      await median(page, () => canvas.drag(canvas.button("Move rule 2"), canvas.rule(1), [0.5, 0.2])),
    );
    note("Cards, long tasks while scrolling", await longTasksWhileScrolling(canvas));

    await canvas.button("Table").click();
    await page.locator("#cell-0-0").click();
    note(
      "Table, key press that edits a cell (ms)",
      await median(page, (turn) => keys.type(`${turn}\n`, { delay: 50 })),
    );
    const first = canvas.grid.getByRole("row").nth(1);
    await canvas.grid.press("Control+Home");
    note("Table, drop (ms)", await median(page, () => canvas.drag(canvas.button("Move rule 2"), first, [0.1, 0.1])));
    note("Table, long tasks while scrolling", await longTasksWhileScrolling(canvas));
  }

  console.log(`| What | ${SIZES.map((size) => `${size} rules`).join(" | ")} | Ratio |\n| --- | --- | --- | --- |`);
  for (const [what, [small = NaN, large = NaN]] of figures) {
    const ratio = what.endsWith("(ms)") ? (large / small).toFixed(2) : "";
    console.log(`| ${what} | ${small.toFixed(0)} | ${large.toFixed(0)} | ${ratio} |`);
  }
});

test("what the first page downloads", async ({ page }) => {
  const loading = page.waitForResponse(/app_bg\.wasm$/);
  await page.goto("/");
  const wasm = await loading;
  const { "content-encoding": encoding, "cache-control": caching } = wasm.headers();
  const megabytes = (await wasm.request().sizes()).responseBodySize / 1e6;
  console.log(`The first page's wasm: ${megabytes.toFixed(2)} MB as ${encoding}, ${caching}`);
});
