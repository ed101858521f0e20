import { expect, expectAccessible, test } from "../support";
import { choose, download } from "../support/files";

const loans = (key: string, path: string, most: number) => ({
  key,
  name: "Lending",
  fields: [
    { path: "action.name", label: "Action", type: "text" },
    { path, label: "Loan", type: "number" },
  ],
  scope: { field: "action.name", op: "is", value: key },
  rules: [
    {
      id: "small",
      name: "Small loans",
      when: { field: path, op: "at_most", value: most },
      then: { outcome: "APPROVE" },
    },
  ],
});

test.beforeEach(async ({ page, signIn, api }) => {
  await api.publish(loans("offer_loan", "loan.sum", 100), "Small loans");
  const next = { format: 1, kind: "policy", ...loans("offer_loan", "loan.sum", 200) };
  await signIn("author", `/drafts/${await api.post<number>("author", "/fn/drafts/create", { source: { next } })}`);
  await page.getByRole("button", { name: "Batch", exact: true }).click();
});

test("a batch shows the rows that it decides differently, until its matching changes", async ({ page }) => {
  const cases = "Case,Asked\na,50\nb,150\nc,250\nd,n/a";
  await choose(page, "cases.csv", cases);
  await expect(page.getByLabel("Action in every row")).toHaveValue("offer_loan");
  await page.getByLabel("Column for Loan").selectOption("Asked: 50, 150, 250…");
  await expect(page.getByText("1 unreadable")).toBeVisible();
  await choose(page, "cases.csv", `${cases}\ne,`);
  await expect(page.locator(".chosen-file")).toContainText("5 requests");
  await page.getByRole("button", { name: "Run the batch" }).click();

  await expect(page.getByRole("heading", { name: "1 of 5 requests is decided differently" })).toBeFocused();
  await expect(page.getByRole("row", { name: "Small loans" })).toContainText("40.0%");
  await expect(page.getByRole("row", { name: "Loan is 150" })).toContainText(/Reject\s*Approve/);
  await expectAccessible(page);
  const result = (await download(page, "Download as CSV")).toString().split("\r\n");
  expect(result[2]).toMatch(/^3,"b",150,"Approve","Lending","Rule 1: Small loans",.*"Reject",.*"yes"$/);
  expect((await download(page, "Download for Excel")).includes("xl/workbook.xml")).toBe(true);

  await expect(page.getByText("out of date")).toHaveCount(0);
  await page.getByLabel("Column for Loan").selectOption({ index: 1 });
  await expect(page.getByText("The matching has changed since this run.")).toBeVisible();
});

test("a column stays matched when the other live policies take part", async ({ page, api }) => {
  await api.publish(loans("extend_loan", "extension.sum", 10), "Another field called Loan");
  await page.reload();
  await page.getByRole("button", { name: "Batch", exact: true }).click();
  await choose(page, "cases.csv", "Loan\n50\n150");
  await page.getByLabel("Together with the other live policies").check();
  await expect(page.getByLabel("Column for Loan")).toHaveCount(2);
  await page.getByRole("button", { name: "Run the batch" }).click();
  await expect(page.locator("#batch-results")).toBeVisible();
  await expect(page.getByLabel("Column for Loan").first().locator(":checked")).toHaveText(/^Loan/);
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
