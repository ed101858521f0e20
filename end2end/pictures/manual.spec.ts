// Takes the manual's screenshots from the demo.

import { join } from "node:path";

import type { Page } from "@playwright/test";

import { expect, settled, test } from "../support";
import { Board } from "../support/board";
import { AMOUNT, Canvas, draft, point } from "../support/canvas";

test.use({ viewport: { width: 1440, height: 900 }, timezoneId: "Asia/Shanghai" });

async function shoot(page: Page, name: string): Promise<void> {
  await expect(page.getByText(/^(Checking|Saving…)$/).filter({ visible: true })).toHaveCount(0);
  await page.screenshot({ path: join(import.meta.dirname, `../../docs/images/${name}.png`) });
}

test("the editor", async ({ page, api, signIn }) => {
  const canvas = new Canvas(page);
  const id = await api.post<number>("author", "/fn/drafts/create", { source: { live: "finance/transfer-limit" } });
  await signIn("author", `/drafts/${id}`);
  await canvas.request.getByLabel("Role").selectOption("employee");
  await canvas.request.getByLabel("Amount").fill("72,000");
  await canvas.request.getByLabel("Payee").fill("Harbour Logistics");
  await canvas.request.getByLabel("Time").fill("2026-03-10T10:30");
  await expect(canvas.result).toContainText("Would be approved");
  await page.mouse.move(...(await point(canvas.button("Is new"))));
  await page.mouse.down();
  await page.mouse.move(...(await point(canvas.rule(1).locator(".slot"), [0.45, 0.3])), { steps: 4 });
  await shoot(page, "editor");
  await page.keyboard.press("Escape");
  await page.mouse.up();

  await canvas.button("Clear").click();
  await canvas.button("Options for rule 3").click();
  await canvas.button("Duplicate").first().click();
  await canvas.button("Select none").click();
  await page.getByLabel("Name of rule 4").fill("Second look for managers");
  await canvas
    .rule(4)
    .getByRole("button", { name: /^Amount/ })
    .click();
  await canvas.enter("100,000");
  await canvas.drag(canvas.button("Ask a person"), canvas.rule(4));
  await canvas.button("1 error to fix").click();
  await shoot(page, "finding");

  await canvas.button("Table").click();
  await canvas.button("Full width").click();
  await page.locator("#cell-3-2").click();
  await shoot(page, "table");
});

test("an import", async ({ page, signIn }) => {
  await signIn("author", "/import");
  await page.getByLabel("Choose a file").setInputFiles(join(import.meta.dirname, "../fixtures/car-loans.xlsx"));
  await expect(page.getByText("Hidden in the file")).toBeVisible();
  await shoot(page, "import");
});

test("a review", async ({ page, signIn }) => {
  await signIn("reviewer", "/reviews");
  await page.getByRole("link", { name: /80,000/ }).click();
  await expect(page.locator(".impact")).toBeVisible();
  await settled(page);
  await expect(page.getByText("Counts are from")).toBeVisible();
  await shoot(page, "review");
  await page.locator("button.replay").first().click();
  await shoot(page, "backtest");
});

test("the log", async ({ page, api, signIn }) => {
  await signIn("author", "/decisions?policy=support%2Frefunds");
  await expect(page.locator(".bars")).toBeVisible();
  await shoot(page, "decisions");
  const action = { name: "withdraw_funds", params: { amount: 700_000 } };
  const user = { id: "u-1042", email: "u-1042@example.com", is_vip: true };
  const { decision_id: id } = await api.asAgent<{ decision_id: string }>("/decide", { action, user });
  await page.goto(`/decisions/${id}`);
  await expect(page.locator(".verdict")).toBeVisible();
  await shoot(page, "decision");
});

test("a machine", async ({ page, api, signIn }) => {
  const board = new Board(page);
  const id = await api.post<number>("author", "/fn/drafts/create", { source: { live: "support/refund" } });
  await signIn("author", `/drafts/${id}`);
  await board.connect("Awaiting classification", "auto_refund", "Approved");
  await board.done();
  await expect(board.panel).toContainText("Step through");
  await shoot(page, "machine");
});

test("values", async ({ page, api, signIn }) => {
  const canvas = new Canvas(page);
  const number = (path: string, label: string, more = {}) => ({ path, label, type: "number", ...more });
  const line = (field: string, op: string, value: number, score: number, reasons: string) => ({
    id: field,
    when: { field, op, value },
    set: { score, reasons },
  });
  const fields = [
    { path: "action.name", label: "Action", type: "text" },
    AMOUNT,
    number("card.limit", "Daily limit", { min: 1 }),
    { path: "card.opened", label: "Opened", type: "date" },
    number("days", "Account age", { show: { unit: "days" }, formula: { elapsed: "days", from: "card.opened" } }),
    number("share", "Share of limit", {
      show: "percent",
      formula: { divide: [{ field: AMOUNT.path }, { field: "card.limit" }] },
    }),
    number("score", "Risk score", { table: "risk" }),
    { path: "reasons", label: "Reasons", type: "list", table: "risk", order: { by: "score" } },
  ];
  const rules = [
    line("days", "less_than", 7, 25, "New account"),
    line("share", "more_than", 0.8, 30, "Near the limit"),
  ];
  const risky = { id: "rule-1", name: "Risky", when: { field: "score", op: "at_least", value: 50 } };
  const policy = {
    name: "Card payments",
    fields,
    tables: [{ id: "risk", match: "all", rules }],
    rules: [
      { ...risky, then: { outcome: "PROMPT_USER" } },
      {
        id: "rule-2",
        name: "Within the limit",
        when: { field: "share", op: "at_most", value: 1 },
        then: { outcome: "APPROVE" },
      },
    ],
  };
  await signIn("author", await draft(api, [], policy));
  await canvas.request.getByLabel("Amount").fill("1,640");
  await canvas.request.getByLabel("Daily limit").fill("2,000");
  await canvas.request.getByLabel("Opened").fill("2026-03-07");
  await canvas.request.getByLabel("Time").fill("2026-03-10T20:00");
  await expect(canvas.result).toContainText(/Ask a person.*Risky/);
  await expect(page.getByText("The score is always")).toBeVisible();
  await page.getByLabel("Formula of Share of limit").focus();
  await shoot(page, "values");
});
