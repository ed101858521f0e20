import { expect, expectAccessible, test } from "../support";

test("an author adds a field in a form, and sees where an edited one is used", async ({ page, signIn }) => {
  await signIn("author", "/catalog");
  await page.getByRole("button", { name: "Add a field" }).click();
  await page.getByLabel("Label").fill("Tier");
  await page.getByLabel("Type").selectOption("Choice");
  await page.getByLabel("Path").fill("user.role");
  await page.getByLabel("Values").fill("gold\n silver \n");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add field" }).click();
  await expect(page.getByRole("alert")).toHaveText("The catalog has this path already, as “Role”.");
  await page.getByLabel("Path").fill("user.tier");
  await page.getByRole("button", { name: "Add field" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "user.tier" })).toContainText("gold, silver");

  await page.getByRole("button", { name: "Actions for Payee" }).click();
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Ignore upper and lower case").uncheck();
  await page.getByRole("button", { name: "Save field" }).click();
  await page.getByRole("button", { name: "Uses of Payee" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([
    /Transfer limits.*Live.*Differs from the catalog.*Blocked payees/,
    /Transfer limits.*Change \d+/,
  ]);
  await page.keyboard.press("Escape");

  await page.getByLabel("Search fields and lists").fill("blocked");
  await page.getByRole("button", { name: "Uses of Blocked payees" }).click();
  await expect(page.getByRole("dialog")).toContainText("A blocked payee is always rejected");
});

test("a field's path follows its label until it is edited, and full-width digits are numbers", async ({
  page,
  api,
  signIn,
}) => {
  await signIn("author", "/catalog");
  await page.getByRole("button", { name: "Add a field" }).click();
  const label = page.getByLabel("Label", { exact: true });
  const path = page.getByLabel("Path", { exact: true });
  await label.fill("Order total");
  await expect(path).toHaveValue("order_total");
  await label.fill("订单金额");
  await expect(path).toHaveValue("ding_dan_jin_e");
  await path.fill("loan.total");
  await label.fill("总额");
  await expect(path).toHaveValue("loan.total");

  await page.getByLabel("Type").selectOption("Number");
  await page.getByLabel("Highest value").fill("５０００");
  await page.getByRole("button", { name: "Add field" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const catalog = await api.post<{ field: object }[]>("author", "/fn/catalog/list");
  expect(catalog.map(({ field }) => field)).toContainEqual({
    path: "loan.total",
    label: "总额",
    type: "number",
    max: 5000,
  });
});

test("the action catalog says what an action is, and keeps the focus when one is removed", async ({
  page,
  api,
  signIn,
}) => {
  const document = { format: 1, kind: "catalog", key: "action-catalog" };
  await signIn(
    "author",
    `/drafts/${await api.post<number>("author", "/fn/drafts/create", { source: { new: document } })}`,
  );
  await expect(
    page.getByText("An action is something that a program or an AI agent asks permission to do"),
  ).toBeVisible();
  const add = page.getByRole("button", { name: "Add an action" });
  await add.click();
  await page.getByLabel("Name", { exact: true }).fill("close_account");
  await page.getByRole("button", { name: "Save action" }).click();
  await page.getByRole("button", { name: "Options for close_account" }).click();
  await page.getByRole("button", { name: "Remove", exact: true }).click();
  await expect(add).toBeFocused();
});

test("a pasted request gives fields to confirm", async ({ page, signIn, api }) => {
  await signIn("author", "/catalog");
  await page.getByRole("button", { name: "Paste a sample request" }).click();
  await page.getByRole("textbox", { name: "Sample request" }).fill('{"loan": }');
  await page.getByRole("button", { name: "Find fields" }).click();
  await expect(page.getByRole("alert")).toContainText("line 1 column 10");

  const loan = { termMonths: 12, starts_on: "2027-01-04", note: null, secret: "x" };
  const sample = { action: { name: "offer_loan" }, user: { age: "41" }, loan };
  await page.getByRole("textbox", { name: "Sample request" }).fill(JSON.stringify(sample));
  await page.getByRole("button", { name: "Find fields" }).click();
  const dialog = page.getByRole("dialog", { name: "Confirm the fields found" });
  await expect(dialog).toContainText("user.age is in the catalog as “Age”, which cannot read the sample's value.");
  await expect(dialog).toContainText("loan.note is left out");
  await dialog.getByRole("checkbox", { name: /^Secret/ }).uncheck();
  await dialog.getByRole("button", { name: "Adjust Term months" }).click();
  await dialog.getByLabel("Type").selectOption("Whole number");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Add to catalog" }).click();
  await expect(page.getByRole("heading", { name: "Loan" })).toBeVisible();

  type Entry = { field: { path: string; suggestions?: string[] }; group: string | null };
  const catalog = await api.post<Entry[]>("author", "/fn/catalog/list");
  expect(catalog.filter(({ group }) => group === "Loan").map(({ field }) => field)).toEqual([
    { path: "loan.starts_on", label: "Starts on", type: "date" },
    { path: "loan.termMonths", label: "Term months", type: "integer" },
  ]);
  expect(catalog[0]?.field.suggestions).toEqual(expect.arrayContaining(["transfer_funds", "offer_loan"]));
});
