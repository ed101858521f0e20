import { expect, expectAccessible, test } from "../support";
import { Canvas } from "../support/canvas";
import { choose } from "../support/files";

const rates = {
  hitPolicy: "first",
  passThrough: true,
  inputs: [{ id: "tier", field: "customer.tier" }],
  outputs: [{ id: "rate", field: "feeRate" }],
  rules: [{ tier: "'gold'", rate: "1" }, { rate: "3" }],
};

/** A table of rates, and then `last`. */
function graph(last: { type: string; content: unknown }): string {
  return JSON.stringify({
    nodes: [
      { id: "in", type: "inputNode" },
      { id: "rates", name: "Rates", type: "decisionTableNode", content: rates },
      { id: "last", name: "Fee", ...last },
    ],
    edges: [
      { sourceId: "in", targetId: "rates" },
      { sourceId: "rates", targetId: "last" },
    ],
  });
}

test("a graph is previewed with its values, and a result gives the outcome", async ({ page, signIn, api }) => {
  const expressions = [
    { key: "feeAmount", value: "amount * feeRate / 100" },
    { key: "verdict", value: "$.feeAmount > 10 ? 'dear' : 'cheap'" },
  ];
  await signIn("author", "/import");
  await choose(page, "Graph fees.json", graph({ type: "expressionNode", content: { expressions } }));
  const values = page.getByRole("region", { name: "Calculated values" });
  await expect(values).toContainText("Fee amount");
  await values.getByText("Rates", { exact: true }).click();
  await expect(values.getByText("Customer tier is gold")).toBeVisible();

  await page.getByLabel("The outcome comes from").selectOption({ label: "Verdict" });
  await page.getByLabel("cheap").selectOption({ label: "Approve" });
  await expect(page.getByRole("region", { name: "Rules" })).toContainText("Verdict is cheap");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Create the draft" }).click();
  await page.waitForURL(/drafts\/\d+/);
  const policy = await new Canvas(page).saved(api);
  expect(policy.rules).toMatchObject([{ then: { outcome: "APPROVE" } }, { then: { outcome: "PROMPT_USER" } }]);
});

test("one table is taken out of a graph that is refused", async ({ page, signIn }) => {
  await signIn("author", "/import");
  await choose(page, "Scripted fees.json", graph({ type: "functionNode", content: "" }));
  await page
    .getByRole("group", { name: /it runs JavaScript/ })
    .getByRole("button", { name: "Rates" })
    .click();
  await expect(page.locator(".chosen-file").getByRole("status")).toHaveText("2 rules");
  await page.getByLabel("Import", { exact: true }).selectOption({ label: "The whole model" });
  await expect(page.getByRole("group", { name: /it runs JavaScript/ })).toBeVisible();
});
