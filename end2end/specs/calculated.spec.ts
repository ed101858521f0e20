import { expect, expectAccessible, test } from "../support";
import { choose, download } from "../support/files";

const field = (path: string) => ({ field: path });
const line = (id: string, path: string, value: number, points: number, reason: string) => ({
  id,
  when: { field: path, op: "more_than", value },
  set: { points, reasons: reason },
});

const orders = {
  key: "shop/orders",
  name: "Orders",
  fields: [
    { path: "action.name", label: "Action", type: "text" },
    { path: "buyer.budget", label: "Budget", type: "number", show: { money: "$" } },
    { path: "cart", label: "Cart", type: "items", fields: [{ path: "cost", label: "Cost", type: "number" }] },
    {
      path: "sum",
      label: "Cart total",
      type: "number",
      show: { money: "$" },
      formula: { over: "cart", take: "sum", of: field("cart.cost") },
    },
    {
      path: "share",
      label: "Share of budget",
      type: "number",
      show: "percent",
      formula: { divide: [field("sum"), field("buyer.budget")] },
    },
    { path: "points", label: "Risk score", type: "integer", table: "risk" },
    { path: "reasons", label: "Reasons", type: "list", table: "risk", order: { by: "points" } },
  ],
  tables: [
    {
      id: "risk",
      match: "all",
      rules: [line("large", "sum", 500, 25, "Large order"), line("close", "share", 0.8, 30, "Close to the budget")],
    },
  ],
  scope: { field: "action.name", op: "is", value: "check_out" },
  rules: [
    {
      id: "risky",
      when: { field: "points", op: "at_least", value: 50 },
      then: { outcome: "PROMPT_USER", message: "Uses {share}", message_values: { share: field("share") } },
    },
  ],
  otherwise: { outcome: "APPROVE" },
};

test("a decision shows each value with its lines, and masks those that rest on a sensitive one", async ({
  page,
  signIn,
  api,
}) => {
  await api.publish(orders, "Score orders");
  const request = { action: { name: "check_out" }, buyer: { budget: 1000 }, cart: [{ cost: 800 }, { cost: 20.5 }] };
  const { decision_id } = await api.asAgent<{ decision_id: string }>("/decide", request);
  await signIn("operator", `/decisions/${decision_id}`);
  const values = page.getByRole("list", { name: "Calculated values" });
  await expect(values).toContainText(
    /Cart total\s*\$820\.50.*82\.05%.*55\s*Close to the budget.*\+30\s*Large order.*\+25/,
  );
  await expect(page.getByText("Uses 82.05%")).toBeVisible();
  await expectAccessible(page);

  await api.post("author", "/fn/sensitive/set", { path: "buyer.budget", sensitive: true });
  await page.reload();
  await expect(values).toContainText(/\$820\.50\s*Share of budget\s*••••••\s*Risk score\s*••••••/);
  await expect(page.getByRole("main")).not.toContainText(/82\.05|Close to the budget/);
});

test("a batch asks only for what a request holds, and shows what each row works out to", async ({
  page,
  signIn,
  api,
}) => {
  const next = { format: 1, kind: "policy", ...orders };
  await api.publish(orders, "Score orders");
  await signIn("author", `/drafts/${await api.post<number>("author", "/fn/drafts/create", { source: { next } })}`);
  await page.getByRole("button", { name: "Batch", exact: true }).click();
  await choose(page, "orders.csv", "Budget,Cost\n1000,800; 20.5\n0,5\n1000,");
  await expect(page.getByLabel("Column for Cost of each item in Cart")).toBeVisible();
  await expect(page.getByLabel("Column for Risk score")).toHaveCount(0);
  await page.getByRole("button", { name: "Run the batch" }).click();

  const rows = page.getByRole("region", { name: "Calculated values" }).getByRole("row");
  await expect(rows.nth(1)).toContainText(/Ask a person.*\$820\.50.*55\s*Close to the budget \(\+30\)/);
  await expect(rows.nth(2)).toContainText("It divides by zero.");
  await expectAccessible(page);
  expect((await download(page, "Download as CSV")).toString()).toContain(
    '"Close to the budget (+30); Large order (+25)"',
  );
});
