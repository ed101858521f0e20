import { expect, expectAccessible, test } from "../support";
import { Canvas, draft } from "../support/canvas";

const basket = {
  path: "basket",
  label: "Basket",
  type: "items",
  fields: [
    { path: "price", label: "Price", type: "number" },
    { path: "parts", label: "Parts", type: "items", fields: [{ path: "code", label: "Code", type: "text" }] },
  ],
};
const fields = [
  { path: "action.name", label: "Action", type: "text" },
  { path: "limit", label: "Daily limit", type: "number" },
  { path: "discount", label: "Discount", type: "number", show: "percent" },
  { path: "country", label: "Country", type: "text" },
  { path: "allowed", label: "Allowed countries", type: "list" },
  basket,
  {
    path: "total",
    label: "Total",
    type: "number",
    formula: { over: "basket", take: "sum", of: { field: "basket.price" } },
  },
  { path: "score", label: "Risk score", type: "integer", table: "risk" },
];
const lines = [
  { id: "a", name: "Large discount", when: { field: "discount", op: "more_than", value: 0.2 }, set: { score: 25 } },
  { id: "b", name: "Over the limit", when: { field: "total", op: "more_than", other: "limit" }, set: { score: 30 } },
];
const scored = { fields, tables: [{ id: "risk", match: "all", rules: lines }], otherwise: { outcome: "APPROVE" } };
const risky = { field: "score", op: "at_least", value: 50 };

test("items and percentages are tried, explained and kept as a test", async ({ page, api, signIn }) => {
  const canvas = new Canvas(page);
  const item = (number: number) => canvas.request.getByRole("group", { name: `Item ${number}` }).first();
  await signIn("author", await draft(api, [[risky, "PROMPT_USER"]], scored));
  await canvas.request.getByLabel("Daily limit").fill("100");
  await expect(canvas.request.getByLabel("Risk score")).toHaveCount(0);
  await canvas.request.getByLabel("Discount").fill("0.43");
  await expect(canvas.request).toContainText("could mean 43% or 0.43%");
  await canvas.request.getByLabel("Discount").fill("43");
  await canvas.button("Basket: Not given").click();
  await expect(canvas.request.getByLabel("Discount")).toHaveValue("43%");

  for (const [index, price] of ["1", "60", "70"].entries()) {
    await canvas.button("Add an item").last().click();
    await item(index + 1)
      .getByLabel("Price")
      .fill(price);
  }
  await canvas.button("Remove item 1").click();
  await item(2).getByRole("button", { name: "Parts: Not given" }).click();
  await item(2).getByRole("button", { name: "Add an item" }).click();
  await item(2).getByLabel("Code").fill("x1");
  await expect(canvas.result).toContainText("Over the limit (+30), Large discount (+25)");
  await expect(page.getByRole("region", { name: "Calculated values" })).toContainText("130");
  await expectAccessible(page);

  await canvas.button("Save as test").click();
  const input = { discount: 0.43, basket: [{ price: 60 }, { price: 70, parts: [{ code: "x1" }] }] };
  expect((await canvas.saved(api)).tests).toMatchObject([{ expect: "PROMPT_USER", input }]);
  await canvas.button("Clear").click();
  await canvas.button(/^Tests/).click();
  await canvas.button(/^Try “/).click();
  await expect(canvas.button("Basket: 2 items")).toBeVisible();
});

test("a message and an output hold calculated values", async ({ page, api, signIn }) => {
  const canvas = new Canvas(page);
  await signIn("author", await draft(api, [[risky, "PROMPT_USER"]], scored));
  await canvas.button(/^Ask a person of/).click();
  await page.getByLabel("Message to the caller").fill("Your score is ");
  await page.getByLabel("Value to show in the message").selectOption("Risk score");
  await canvas.button("Insert").click();
  await canvas.button(/^Add an output/).click();
  await page.getByLabel("Output name").fill("fee");
  await canvas.button("Calculate this output").click();
  await page.getByLabel("Output formula").fill("Total * 2%");
  await canvas.button("Done").click();
  expect((await canvas.saved(api)).rules[0]?.then).toMatchObject({
    message: "Your score is {Risk score}",
    message_values: { "Risk score": { field: "score" } },
    formulas: { fee: { multiply: [{ field: "total" }, 0.02] } },
  });
});

test("a field is tested against another field's list, and against IP ranges", async ({ page, api, signIn }) => {
  const canvas = new Canvas(page);
  const when = async () => (await canvas.saved(api)).rules[0]?.when;
  await signIn(
    "author",
    await draft(api, [[{ field: "country", op: "one_of", value: ["XA"] }, "REJECT"]], { fields: fields.slice(0, 5) }),
  );
  await canvas
    .rule(1)
    .getByRole("button", { name: /^Country/ })
    .click();
  await canvas.button("Another field").click();
  await page.getByLabel("Other field").selectOption("Allowed countries");
  expect(await when()).toEqual({ field: "country", op: "one_of", other: "allowed" });

  await page.getByLabel("Comparison").selectOption({ label: "is in IP range" });
  await page.getByRole("textbox", { name: "Values" }).fill("10.0.0.0/8\n10.0.0.300");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("10.0.0.300");
  await page.getByRole("textbox", { name: "Values" }).fill("10.0.0.0/8\n::1");
  expect(await when()).toEqual({ field: "country", op: "in_ip_range", value: ["10.0.0.0/8", "::1"] });
});

test("a sample gives an items field, whose own fields can be changed", async ({ page, api, signIn }) => {
  const canvas = new Canvas(page);
  await signIn("author", await draft(api, []));
  await canvas.button("From a sample").click();
  await page.getByRole("dialog").getByRole("textbox").fill('{"lines": [{"rate": 0.2}, {"sku": "a"}]}');
  await canvas.button("Find fields").click();
  await canvas.button("Adjust Lines").click();
  await canvas.button("Remove Sku").click();
  await canvas.button("Adjust Rate").click();
  await page.getByLabel("Highest value").fill("1");
  await page.getByLabel("Show as").selectOption("A percentage");
  await expect(page.getByLabel("Highest value")).toHaveValue("100%");
  await expectAccessible(page);
  await canvas.button("Add to catalog").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const catalog = await api.post<{ field: { path: string } }[]>("author", "/fn/catalog/list", {});
  expect(catalog.find(({ field }) => field.path === "lines")?.field).toMatchObject({
    type: "items",
    fields: [{ path: "rate", type: "number", show: "percent", max: 1 }],
  });
});
