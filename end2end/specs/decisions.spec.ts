import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { expect, expectAccessible, settled, test } from "../support";
import { Canvas } from "../support/canvas";
import { TRANSFERS } from "../support/transfers";

async function downloaded(page: Page, button: string): Promise<string> {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: button }).click();
  return readFile(await (await download).path(), "utf8");
}

test("a decision is found, explained, exported and tried", async ({ page, api, signIn }) => {
  const user = { role: "manager", id: "50% & more", email: "private@example.com" };
  for (const amount of [777, 300_777]) {
    await api.decide({ action: { name: "transfer_funds", params: { amount, payee: "Somebody" } }, user });
  }
  await signIn("author", "/decisions");
  const [rows, chart] = [page.locator(".decisions tbody tr"), page.getByRole("region", { name: "Outcomes over time" })];
  await expect(chart).toContainText("Outcomes by the day");
  await expect(rows.filter({ hasText: "Asked by generated-traffic" }).first()).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("When").selectOption("Last 24 hours");
  await expect(chart).toContainText("Outcomes by the hour");
  await page.getByLabel("Policy").selectOption("Transfer limits");
  await page.getByLabel("Value").fill("50% & MORE");
  await page.keyboard.press("Enter");
  await expect(rows).toHaveText([/Reject.*Transfer limits · Otherwise/, /Approve.*Transfer limits · Managers/]);
  await page.getByLabel("Rule").selectOption("3. Managers");
  await expect(rows).toHaveCount(1);
  await page.reload();
  await expect(rows).toHaveCount(1);
  await expect(page.getByLabel("Rule").locator(":checked")).toHaveText("3. Managers");

  await page.getByRole("button", { name: "Export" }).click();
  const lines = (await downloaded(page, "What is found, as CSV")).trim().split("\r\n");
  expect(lines).toHaveLength(2);
  expect(lines[1]).toMatch(/"Approve".*"managers".*777/);
  expect(lines[1]).not.toContain("private@");

  await rows.getByRole("link").click();
  const marks = async (rule: number) => {
    const found = await page
      .getByRole("article", { name: `Rule ${rule}` })
      .getByRole("img")
      .all();
    return Promise.all(found.map((mark) => mark.getAttribute("aria-label")));
  };
  await expect(page.locator(".verdict")).toContainText("Rule 3 is true");
  expect([await marks(1), (await marks(2)).slice(0, 2), await marks(3)]).toEqual([
    ["Not met"],
    ["Not met", "Met"],
    ["Met", "Met"],
  ]);
  await expect(page.getByRole("complementary")).toContainText(/Email\s*••••••/);
  await expectAccessible(page);
  const address = page.url();

  await page.getByRole("button", { name: "Open in Try it" }).click();
  const canvas = new Canvas(page);
  await expect(canvas.request.getByLabel("Amount")).toHaveValue("777");
  await expect(canvas.result).toContainText("Managers");
  const { rules } = await api.post<{ rules: { managers: number } }>("author", "/fn/decisions/hits", { key: TRANSFERS });
  await expect(canvas.rule(3)).toContainText(`${rules.managers} hits`);
  await expect(canvas.rule(1)).toContainText("No hits");
  await expectAccessible(page);

  await signIn("reviewer", address);
  await expect(page.getByRole("complementary")).toContainText("private@example.com");
});

test("an export heeds a value that is only typed, and a search names what it skipped", async ({
  page,
  api,
  signIn,
}) => {
  const request = { action: { name: "make_purchase", params: { amount: 2400 } }, user: { id: "typed-only", age: 40 } };
  await api.decide(request);
  await signIn("author", "/decisions");
  const rows = page.locator(".decisions tbody tr");
  await page.getByLabel("Outcome", { exact: true }).selectOption("Ask a person");
  await expect(rows.filter({ hasText: /Approved by generated-traffic/ }).first()).toBeVisible();
  await expect(page.getByRole("note")).toHaveCount(0);

  await page.getByLabel("Value").fill("typed-only");
  await page.getByRole("button", { name: "Export" }).click();
  expect((await downloaded(page, "What is found, as JSON Lines")).trim().split("\n")).toHaveLength(1);
  await expect(rows).toHaveText([/make_purchase.*Waiting for a person/]);
  await expect(page.getByRole("note")).toContainText("Sensitive fields were not searched: Email.");
  await expectAccessible(page);

  await signIn("reviewer", page.url());
  await expect(rows).toHaveCount(1);
  await expect(page.getByRole("note")).toHaveCount(0);
});

test.describe("where midnight is not on an hour of UTC", () => {
  test.use({ timezoneId: "Asia/Kolkata" });

  test("the chart counts what the same filter finds", async ({ page, signIn }) => {
    await signIn("operator", "/decisions");
    const chart = page.getByRole("region", { name: "Outcomes over time" });
    const sum = (numbers: string[]) => numbers.reduce((total, text) => total + Number(text.replace(/\D/g, "")), 0);
    const charted = async () => sum(await chart.locator("li b").allTextContents());
    const found = async () => {
      const lines = await page.request.get(`/api/v1/decisions.jsonl${new URL(page.url()).search}`);
      return (await lines.text()).trim().split("\n").length;
    };
    for (const place of [0, 2, 4]) {
      await page.getByLabel("When").selectOption("Last 7 days");
      await expect.poll(charted).toBe(await found());
      const bar = chart.locator(".bars > div").nth(place);
      const counted = sum(((await bar.getAttribute("title")) ?? "").split("\n").slice(1));
      await bar.click();
      await expect(chart).toContainText("Outcomes by the hour");
      expect([await charted(), await found()]).toEqual([counted, counted]);
    }
  });
});

test("a plan shows each step, and the policies that lost", async ({ page, api, signIn }) => {
  const plan_steps = [{ tool: "search_docs" }, { tool: "withdraw_funds", params: { amount: 700_000 } }];
  const context = { environment: "production", shares_personal_data: false };
  const request = { plan_steps, context, user: { id: "u-1", is_vip: true } };
  const { decision_id: id } = await api.asAgent<{ decision_id: string }>("/decide", request);
  await signIn("operator", `/decisions/${id}`);
  await page.getByRole("button", { name: /withdraw_funds/ }).click();
  await expect(page.getByRole("list", { name: "Policies that lost" })).toContainText(/Reject.*priority, 85, is lower/);
  await expect(page.getByRole("button", { name: "Open in Try it" })).toHaveCount(0);
  await expectAccessible(page);
});

test("an insight opens a draft, and a field is marked as sensitive", async ({ page, api, signIn }) => {
  await signIn("author", "/decisions");
  await page.getByRole("link", { name: "Insights" }).click();
  const idle = page.getByRole("article", { name: "Transfer limits · Blocked payees" });
  await expect(idle).toContainText("It made none");
  await expect(page.getByRole("article", { name: "Refunds · Otherwise" }).first()).toContainText("People accepted");
  await expectAccessible(page);
  const unreadable = page.getByRole("article", { name: "Transfer limits · Role" });
  await expect(unreadable).toContainText("“contractor”");
  await unreadable.getByRole("button", { name: "Open a prepared draft" }).click();
  await new Canvas(page).request.getByLabel("Role").selectOption("contractor");
  expect(JSON.stringify(await api.live(TRANSFERS))).not.toContain("contractor");

  await page.goto("/catalog");
  await page.getByRole("button", { name: "Payee is sensitive" }).click();
  await expect(page.getByRole("button", { name: "Payee is sensitive" })).toHaveCount(0);
  await signIn("reviewer", "/catalog");
  await expect(page.getByRole("button", { name: "Payee is sensitive" })).toHaveAttribute("aria-pressed", "true");
  await expectAccessible(page);

  await signIn("admin", "/admin");
  await page.getByLabel("Days to keep decisions").fill("7");
  await expect(page.getByText("older than 7 days, for good")).toBeVisible();
  await page.getByRole("button", { name: "Save settings" }).click();
  await expect.poll(() => api.post("admin", "/fn/settings/get")).toMatchObject({ retention_days: 7 });
});

test("the evidence for a version prints whole, and its hash is that of the download", async ({ page, signIn }) => {
  await signIn("operator", `/policies/${TRANSFERS}`);
  await page.getByRole("button", { name: "Actions for v2" }).click();
  await page.getByRole("button", { name: "Evidence for an auditor" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Evidence: Transfer limits, version 2");
  await settled(page);
  const evidence = page.locator(".evidence");
  await expect(evidence).toContainText(
    /Written by\s*author.*Approved by\s*reviewer.*Published by\s*admin.*From .* until .*Version 3 replaced it/,
  );
  await expect(evidence).toContainText(/Approve\s*Reject\s*Role is employee .* Time is not during/);
  await expect(evidence).toContainText("Proved: More than 200,000 is never approved");
  await expect(evidence).toContainText("Managers: When Role is manager and Amount is at most 200,000, then Approve");
  const hash = createHash("sha256").update(await downloaded(page, "Download the document"));
  await expect(evidence).toContainText(`SHA-256 ${hash.digest("hex")}`);
  await expectAccessible(page);

  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("navigation")).toBeHidden();
  expect(await page.locator(".sheet").evaluate((sheet) => sheet.scrollHeight - sheet.clientHeight)).toBe(0);
});
