import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { expect, expectAccessible, type Policy, test } from "../support";

const KEY = "finance/transfer-limit";

async function choose(page: Page, name: string, content: string | Buffer): Promise<void> {
  await page.getByLabel("Choose a file").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
}

async function download(page: Page, button: string): Promise<Buffer> {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: button }).click();
  return readFile(await (await started).path());
}

async function createDraft(page: Page): Promise<number> {
  await page.getByRole("button", { name: "Create the draft" }).click();
  await page.waitForURL(/drafts\/\d+/);
  return Number(page.url().split("/").pop());
}

test("a workbook comes back as a next version that decides the same", async ({ page, signIn, api }) => {
  await signIn("author", `/policies/${KEY}`);
  await page.getByRole("button", { name: "Export" }).click();
  await expect(page.getByRole("dialog")).toContainText(/Left out: \d+ guarantees? and \d+ tests/);
  await expectAccessible(page);
  const workbook = await download(page, "Excel workbook");

  await page.goto("/import");
  await choose(page, "limits.xlsx", workbook);
  await expect(page.getByLabel("Import as").locator(":checked")).toHaveText("Next version of Transfer limits");
  await expect(page.locator(".chosen-file")).toContainText(/\d rules/);
  const id = await createDraft(page);

  const { document } = await api.post<{ document: Policy }>("author", "/fn/drafts/get", { id });
  expect(document).toEqual(await api.live(KEY));
});

test("the author answers questions and corrects columns before a draft is made", async ({ page, signIn, api }) => {
  await signIn("author", "/import");
  await expectAccessible(page);
  const rows = ["Branch limits", "Branch,Sum,Outcome,Why", '12,"<= 1,500",allow,', "14,-,REJECT,Closed"];
  await choose(page, "Branch limits.csv", rows.join("\r\n"));

  const comma = page.getByRole("group", { name: "What does “<= 1,500” mean in cell B3" });
  await expect(comma).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Create the draft" }).click();
  await expect(page.getByRole("alert")).toContainText("Answer the questions");

  await comma.getByRole("button", { name: "at most 1,500", exact: true }).click();
  await page.getByRole("group", { name: "Which outcome is “allow”" }).getByRole("button", { name: "Approve" }).click();
  await page.getByLabel("Type of Branch").selectOption("Text");
  await page.getByLabel("Field of Sum").selectOption("Amount");
  await page.getByLabel("Role of Why").selectOption("Rule message");
  await expect(page.locator(".chosen-file")).toContainText("2 rules");
  const id = await createDraft(page);

  const { document } = await api.post<{ document: Policy }>("author", "/fn/drafts/get", { id });
  const branch = (value: string) => ({ field: "Branch", op: "is", value });
  const amount = { field: "action.params.amount", op: "at_most", value: 1500 };
  expect(document.key).toBe("branch-limits");
  expect(document.rules).toEqual([
    { id: "rule-1", when: { all: [branch("12"), amount] }, then: { outcome: "APPROVE" } },
    { id: "rule-2", when: branch("14"), then: { outcome: "REJECT", message: "Closed" } },
  ]);
});

test.describe("with a draft that raises a limit", () => {
  test.beforeEach(async ({ page, signIn, api }) => {
    const policy = {
      key: "loans",
      fields: [
        { path: "action.name", label: "Action", type: "text" },
        { path: "loan.sum", label: "Loan", type: "number" },
      ],
      scope: { field: "action.name", op: "is", value: "grant_loan" },
      rules: [{ id: "small", when: { field: "loan.sum", op: "at_most", value: 100 }, then: { outcome: "APPROVE" } }],
    };
    await api.publish(policy, "Small loans");
    const id = await api.post<number>("author", "/fn/drafts/create", { source: { live: "loans" } });
    await signIn("author", `/drafts/${id}`);
    await page.getByRole("button", { name: "More about this draft" }).click();
    await page.getByRole("button", { name: "Import into this draft" }).click();
    await choose(page, "rules.csv", "Rule name;Loan;Outcome\nSmall loans;≤ 200;Approve");
    await expect(page.getByRole("region", { name: "Preview" })).toContainText("at most 200");
    await page.getByRole("button", { name: "Replace the rules" }).click();
    await page.getByRole("button", { name: "Batch", exact: true }).click();
  });

  test("a batch shows the rows that it decides differently", async ({ page }) => {
    await choose(page, "cases.csv", "Case,Asked\na,50\nb,150\nc,250\nd,n/a");
    await expect(page.getByLabel("Action in every row")).toHaveValue("grant_loan");
    await page.getByLabel("Column for Loan").selectOption("Asked: 50, 150, 250…");
    await expect(page.getByText("1 unreadable")).toBeVisible();
    await page.getByRole("button", { name: "Run the batch" }).click();

    await expect(page.getByRole("heading", { name: "1 of 4 requests is decided differently" })).toBeFocused();
    await expect(page.getByRole("row", { name: "Small loans" })).toContainText("50.0%");
    await expect(page.getByRole("row", { name: "Loan is 150" })).toContainText(/Reject\s*Approve/);
    await expectAccessible(page);
    const result = (await download(page, "Download the result")).toString().split("\r\n");
    expect(result[2]).toMatch(/^3,"b",150,"Approve","loans",.*"Reject",.*"yes"$/);
  });

  test("a long batch shows its progress and can be cancelled", async ({ page }) => {
    await choose(page, "many.csv", "Loan\n" + "150\n".repeat(60_000));
    await expect(page.locator(".chosen-file")).toContainText("60,000 requests", { timeout: 60_000 });
    await page.getByRole("button", { name: "Run the batch" }).click();
    await expect(page.getByRole("progressbar")).toBeVisible();
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(page.getByText("The batch was cancelled.")).toBeAttached({ timeout: 60_000 });
    await expect(page.locator("#batch-results")).toHaveCount(0);
  });
});
