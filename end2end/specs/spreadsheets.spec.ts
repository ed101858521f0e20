import { readFile } from "node:fs/promises";

import type { Locator, Page } from "@playwright/test";

import { expect, expectAccessible, type Policy, test } from "../support";
import type { Api } from "../support/api";
import { Canvas } from "../support/canvas";
import { choose, download } from "../support/files";
import { limitRule, limits, TRANSFERS } from "../support/transfers";

const row = (page: Page, number: number): Locator => page.getByRole("rowgroup", { name: `Row ${number}`, exact: true });
const summary = (page: Page): Locator => page.getByRole("region", { name: "What the import changes" });

/** Waits until the last correction has been read, and the file's line says `facts`. */
async function expectRead(page: Page, facts: string | RegExp): Promise<void> {
  await expect(page.locator(".chosen-file").getByRole("status")).toHaveText(facts, { timeout: 30_000 });
}

async function edit(page: Page, cell: string, text: string): Promise<void> {
  await page.getByLabel(cell, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

async function createDraft(page: Page, api: Api): Promise<Policy> {
  await expectRead(page, /rule/);
  await page.getByRole("button", { name: "Create the draft" }).click();
  await page.waitForURL(/drafts\/\d+/);
  return new Canvas(page).saved(api);
}

async function exportAs(page: Page, key: string, format: string): Promise<Buffer> {
  await page.goto(`/policies/${key}`);
  await page.getByRole("button", { name: "Export" }).click();
  const file = await download(page, format);
  await page.goto("/import");
  return file;
}

test("a sheet with a section band, a hidden row and a footnote is mended in the preview", async ({
  page,
  signIn,
  api,
}) => {
  // LibreOffice saved this workbook.
  const workbook = await readFile(new URL("../fixtures/car-loans.xlsx", import.meta.url));
  await signIn("author", "/import");
  await choose(page, "车贷.xlsx", workbook);
  await expect(row(page, 4)).toContainText("When 会员级别 is 白金 and 申请额 is at most 300,000, then Approve");
  await expect(row(page, 6)).toContainText("Hidden in the file");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Create the draft" }).click();
  await expect(page.getByRole("alert")).toContainText("Answer the questions");

  await row(page, 7).getByRole("button", { name: "a row to leave out" }).click();
  await page.getByLabel("Use row 11").uncheck();
  await edit(page, "申请额, row 9", "8万以上");
  await edit(page, "申请额, row 9", "> 8万");
  await expectRead(page, "5 rules · 3 rows left out");
  await choose(page, "车贷.xlsx", workbook);
  await expect(page.getByText("Your corrections to this file were kept.")).toBeVisible();

  const { rules, otherwise } = await createDraft(page, api);
  const [tier, sum, share] = ["会员级别", "申请额", "月供占比"].map((field) => (op: string, value: unknown) => ({
    field,
    op,
    value,
  }));
  expect(rules.map(({ when, then }) => [when, then])).toEqual([
    [share?.("more_than", 0.55), { outcome: "REJECT" }],
    [{ all: [tier?.("is", "白金"), sum?.("at_most", 300_000)] }, { outcome: "APPROVE" }],
    [{ all: [tier?.("is", "白金"), sum?.("more_than", 300_000)] }, { outcome: "PROMPT_USER" }],
    [
      { all: [tier?.("one_of", ["银卡", "普通"]), sum?.("at_most", 80_000), share?.("at_most", 0.4)] },
      { outcome: "APPROVE" },
    ],
    [{ all: [tier?.("is", "普通"), sum?.("more_than", 80_000)] }, { outcome: "PROMPT_USER" }],
  ]);
  expect(otherwise).toEqual({ outcome: "REJECT" });
});

test("columns are corrected, and mends follow their rows into a changed file", async ({ page, signIn, api }) => {
  await signIn("author", "/import");
  await expectAccessible(page);
  const rows = ["Branch limits", "Branch,Sum,Outcome,Why", '12,"1,500",righto,', "13,1,Approve,", "14,-,REJECT,Closed"];
  await choose(page, "Branch limits.csv", rows.join("\r\n"));
  const comma = page.getByRole("group", { name: "What does “1,500” mean in cell B3" });
  await comma.getByRole("button", { name: "1500 (thousands)" }).click();
  await page.getByRole("group", { name: "Which outcome is “righto”" }).getByRole("button", { name: "Approve" }).click();
  await page.getByLabel("Use row 4").uncheck();

  const column = async (heading: string, correct: (form: Locator) => Promise<unknown>) => {
    await page
      .getByRole("columnheader")
      .getByRole("button", { name: new RegExp(`^${heading}`) })
      .click();
    await correct(page.getByRole("dialog", { name: `Column ${heading}` }));
    await page.getByRole("button", { name: "Done" }).click();
  };
  await column("Branch", async (form) => {
    await form.getByLabel("Type").selectOption("Text");
    await form.getByLabel("Name of the field").fill("Office");
    await form.getByLabel("Path in the request").fill("user.office");
    await expectAccessible(page);
  });
  await column("Sum", async (form) => {
    await form.getByLabel("Field", { exact: true }).selectOption("Amount");
    await form.getByLabel("A plain value means").selectOption("is at most");
  });
  await column("Why", (form) => form.getByLabel("This column holds").selectOption("Rule message"));
  await expect(row(page, 3)).toContainText("When Office is 12 and Amount is at most 1,500, then Approve");

  await choose(page, "Branch limits.csv", [...rows.slice(0, 2), "11,-,Reject,", ...rows.slice(2)].join("\r\n"));
  await expect(page.getByLabel("Use row 5")).not.toBeChecked();
  const { key, rules } = await createDraft(page, api);
  const office = (value: string) => ({ field: "user.office", op: "is", value });
  const amount = { field: "action.params.amount", op: "at_most", value: 1500 };
  expect(key).toBe("branch-limits");
  expect(rules).toEqual([
    { id: "rule-1", when: office("11"), then: { outcome: "REJECT" } },
    { id: "rule-2", when: { all: [office("12"), amount] }, then: { outcome: "APPROVE" } },
    { id: "rule-3", when: office("14"), then: { outcome: "REJECT", message: "Closed" } },
  ]);
});

test("a new policy gets its scope, and two bounds their field, in the preview", async ({ page, signIn, api }) => {
  await signIn("author", "/import");
  await choose(page, "bands.csv", "sum min,sum max,Outcome\n1,500,Approve");
  await page.getByRole("button", { name: "sum is at least 1" }).click();
  await page.getByRole("button", { name: "sum is at most 500" }).click();
  await page.getByRole("button", { name: "sum max sum · Number" }).click();
  await expect(page.getByLabel("Field", { exact: true }).locator(":checked")).toHaveText("sum");
  await page.getByLabel("Path in the request").fill("loan.sum");
  await page.getByRole("button", { name: "Done" }).click();
  await page.getByLabel("Applies to the actions").fill("offer_loan");
  await expect(page.getByRole("list", { name: "Notes" })).not.toContainText("applies to every request");
  expect(await createDraft(page, api)).toMatchObject({
    scope: { field: "action.name", op: "is", value: "offer_loan" },
    rules: [{ when: { all: [{ field: "loan.sum" }, { field: "loan.sum" }] } }],
  });
});

test("the encoding, the sheet and the headings are chosen after an error", async ({ page, signIn }) => {
  await signIn("author", "/import");
  await choose(page, "cities.csv", Buffer.from("City,Outcome\nOrléans,Approve", "latin1"));
  await page.getByRole("button", { name: "Western European" }).click();
  await expect(row(page, 2)).toContainText("When City is Orléans");
  await expect(page.getByLabel("Encoding").locator(":checked")).toHaveText("Western European");

  await choose(page, "loans.xlsx", await readFile(new URL("../fixtures/car-loans.xlsx", import.meta.url)));
  await page.getByLabel("Sheet").selectOption("说明");
  await expect(page.getByRole("alert")).toContainText("no rules below the headings");
  await page.getByLabel("Sheet").selectOption("规则");
  await expect(row(page, 3)).toBeVisible();
  await page.getByLabel("Headings", { exact: true }).selectOption({ index: 11 });
  await expect(page.getByRole("alert")).toContainText("A11");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Row 2 has the headings" }).click();
  await expect(row(page, 3)).toContainText("then Reject");
});

test("the one unclear row of 2,000 is found and mended", async ({ page, signIn }) => {
  await signIn("author", "/import");
  const rows = Array.from({ length: 2000 }, (_, at) => `shop-${at},${at === 1700 ? "n/a" : `<= ${at}`},Approve`);
  await choose(page, "shops.csv", ["Shop,Sum,Outcome", ...rows].join("\n"));
  await expectRead(page, "2,000 rules · 1 row to answer");
  expect(await page.getByRole("rowgroup").count()).toBeLessThan(40);
  await page.getByRole("button", { name: "Need an answer" }).click();
  await edit(page, "Sum, row 1702", "<= 5");
  await expectRead(page, "2,000 rules");
});

test("a workbook comes back as the same policy, and its target does not stick", async ({ page, signIn, api }) => {
  await signIn("author", `/policies/${TRANSFERS}`);
  await page.getByRole("button", { name: "Export" }).click();
  await expect(page.getByRole("dialog")).toContainText(/Left out: \d+ guarantees? and \d+ tests/);
  await expectAccessible(page);
  const workbook = await exportAs(page, TRANSFERS, "Excel workbook");
  const target = page.getByLabel("Import as").locator(":checked");
  await choose(page, "limits.xlsx", workbook);
  await expect(target).toHaveText("Next version of Transfer limits");
  await page.getByLabel("Import as").selectOption({ index: 1 });
  await choose(page, "other.csv", "Tier,Outcome\ngold,Approve");
  await expectRead(page, "1 rule");
  await expect(target).toHaveText("A new policy");

  await choose(page, "limits.xlsx", workbook);
  await expect(summary(page)).toContainText("Nothing. The file says the same.");
  expect(await createDraft(page, api)).toEqual(await api.live(TRANSFERS));
});

test("one changed cell of an export is one edited rule in review", async ({ page, signIn, api }) => {
  const fields = [...(limits("", "", []).fields as object[]), { path: "tier", label: "Tier", type: "text" }];
  // Neither the order nor the spelling of these conditions is the one that a table gives.
  const rules = [100, 200, 300].map((limit) => {
    const rule = limitRule(`to-${limit}`, limit);
    return { ...rule, when: { all: [{ not: { field: "tier", op: "none_of", value: [`t${limit}`] } }, rule.when] } };
  });
  await api.publish(limits("pay", "pay", rules, { fields }), "First");
  await signIn("author");
  await choose(page, "pay.csv", (await exportAs(page, "pay", "CSV")).toString().replace("<= 200", "<= 250"));
  await expect(summary(page).getByRole("definition")).toHaveText(["1 edited, 2 unchanged"]);
  await page.getByRole("button", { name: "What changes" }).click();
  await expect(page.locator(".edits ins")).toHaveText(["added: 250"]);
  await expectAccessible(page);
  await createDraft(page, api);
  await new Canvas(page).send("Raise one limit");
  await expect(page.locator(".tally")).toContainText("Unchanged: 2 rules");
});

test("an export that is older than the live version is merged with it", async ({ page, signIn, api }) => {
  const policy = (...most: number[]) =>
    limits(
      "pay",
      "pay",
      most.map((limit, at) => limitRule(`r${at}`, limit)),
    );
  await api.publish(policy(100, 200, 300), "First");
  await signIn("author");
  const file = (await exportAs(page, "pay", "CSV")).toString();
  await api.publish(policy(100, 220, 330), "Second");
  await choose(page, "pay.csv", file.replace("<= 100", "<= 111").replace("<= 300", "<= 333"));
  await expect(page.getByText("exported from version 1. Version 2 has been published since.")).toBeVisible();
  await expect(page.getByRole("radio")).toHaveCount(2);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Create the draft" }).click();
  await expect(page.getByRole("alert")).toContainText("Choose first what to keep");
  await page.getByRole("radio", { name: /The file.*333/ }).check();
  await expect(summary(page)).toContainText("2 edited, 1 unchanged");

  await api.publish(policy(100, 220, 330, 400), "Third, while the preview is open");
  await page.getByRole("button", { name: "Create the draft" }).click();
  await expect(page.getByRole("alert")).toContainText("Another version was published meanwhile");
  await expect(summary(page)).toContainText("2 edited, 2 unchanged");
  expect((await createDraft(page, api)).rules).toEqual(policy(111, 220, 333, 400).rules);
});

test("importing another policy's export into a draft tells of its settings", async ({ page, signIn, api }) => {
  await api.publish(limits("refunds", "refund", [limitRule("a", 5)], { name: "Refunds", priority: 70 }), "First");
  await api.publish(limits("pay", "pay", [limitRule("b", 9)], { name: "Payments" }), "First");
  await signIn("author");
  const file = await exportAs(page, "refunds", "CSV");
  await page.goto(`/drafts/${await api.post<number>("author", "/fn/drafts/create", { source: { live: "pay" } })}`);
  await page.getByRole("button", { name: "More about this draft" }).click();
  await page.getByRole("button", { name: "Import into this draft" }).click();
  await choose(page, "refunds.csv", file);
  await expect(page.getByText("exported from another policy, refunds")).toBeVisible();
  await page.getByLabel("Take the file's settings too").check();
  await expect(summary(page).getByRole("term")).toHaveText(["Rules", "Name", "Priority", "Applies when"]);
  await expectAccessible(page);
  await page.getByLabel("Take the file's settings too").uncheck();
  await expect(summary(page).getByRole("term")).toHaveText(["Rules"]);
  await page.getByRole("button", { name: "Apply these changes" }).click();
  const kept = { name: "Payments", priority: 50, scope: { value: "pay" }, rules: [limitRule("a", 5)] };
  await expect.poll(() => new Canvas(page).saved(api)).toMatchObject(kept);
});
