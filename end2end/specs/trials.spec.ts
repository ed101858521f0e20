import { expect, expectAccessible, settled, test } from "../support";
import { amount } from "../support/canvas";

/** It approves payments up to `most`, asks about those up to `asked`, and rejects the rest. */
const payments = (most: number, asked: number) => ({
  key: "pay",
  name: "Payments",
  fields: [
    { path: "action.name", label: "Action", type: "text" },
    { path: "action.params.amount", label: "Amount", type: "number" },
    { path: "payer", label: "Payer", type: "text" },
  ],
  scope: { field: "action.name", op: "is", value: "pay" },
  rules: [
    { id: "small", when: amount("at_most", most), then: { outcome: "APPROVE" } },
    { id: "large", when: amount("at_most", asked), then: { outcome: "PROMPT_USER" } },
  ],
});
const paying = (sum: number, payer = "a") => ({ action: { name: "pay", params: { amount: sum } }, payer });

test("a backtest and a shadow count the traffic that was sent", async ({ page, api, signIn }) => {
  await api.publish(payments(100, 400), "First");
  const sums = Array.from({ length: 60 }, (_, at) => (at * 37) % 500);
  await Promise.all(sums.map((sum) => api.decide(paying(sum))));
  const between = (low: number, high: number) => sums.filter((sum) => sum > low && sum <= high).length;
  const [approved, rejected] = [between(100, 250), between(300, 400)];

  await signIn("reviewer", `/reviews/${await api.propose(payments(250, 300), "Ask less")}`);
  const backtest = page.getByRole("group", { name: "Backtest" });
  await backtest.getByLabel("Backtest over").selectOption("Last 24 hours");
  await expect(backtest).toContainText(/^Counts are from [\d,]+ logged requests/);
  const worth = sums.filter((sum) => sum > 100 && sum <= 250).reduce((total, sum) => total + sum);
  await expect(page.locator(".sums li")).toContainText([
    `Newly approved${approved} requests, worth ${worth.toLocaleString("en")}`,
    `Newly rejected${rejected} requests`,
  ]);
  await expect(page.locator(".impact")).toContainText(/People would be asked \d+ times a day, in place of \d+/);
  const rows = page.locator(".consequence");
  await expect(rows).toHaveText([
    new RegExp(`above 100, up to 250.*\\D${approved} requests`),
    new RegExp(`above 300, up to 400.*\\D${rejected} requests`),
  ]);
  await rows
    .first()
    .getByRole("button", { name: `${approved} requests` })
    .click();
  await rows.first().getByRole("button", { name: "Show more" }).click();
  const samples = await rows.first().locator(".sample").allInnerTexts();
  expect(samples).toHaveLength(approved);
  for (const sample of samples) {
    expect(sums.filter((sum) => sum > 100 && sum <= 250)).toContain(Number(/Amount is (\d+)/.exec(sample)?.[1]));
  }

  const shadow = page.getByRole("region", { name: "Shadow" });
  await expect(shadow).toContainText("No request has arrived");
  expect([await api.decide(paying(222)), await api.decide(paying(1))]).toEqual(["PROMPT_USER", "APPROVE"]);
  await expect(shadow).toContainText(/disagrees on 1 of 2 requests.*Amount is 222.*Ask a person.*Approve/);
  await expectAccessible(page);
});

test("a canary takes a share, is named by its decisions, and is promoted", async ({ page, api, signIn }) => {
  await api.publish(payments(100, 400), "First");
  const id = await api.propose(payments(250, 400), "Approve more");
  await api.approve(id);
  await signIn("admin", `/reviews/${id}`);
  await page.getByRole("button", { name: "Start a canary" }).click();
  await page.getByLabel("Share of requests").fill("50");
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Choose the field");
  await page.getByLabel("Split by").selectOption("Payer (payer)");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Start", exact: true }).click();
  const canary = page.getByRole("region", { name: "Canary" });
  await expect(canary).toContainText("It decides 50% of requests, by Payer");

  const ask = () => Promise.all(Array.from({ length: 40 }, (_, payer) => api.decide(paying(200, `p-${payer}`))));
  const approved = (await ask()).filter((outcome) => outcome === "APPROVE").length;
  await page.reload();
  await expectAccessible(page);
  await canary.getByRole("link", { name: `See its ${approved} decisions` }).click();
  await expect(page.locator(".decisions tbody tr").filter({ hasText: /Approve.*Canary/ })).toHaveCount(approved);
  await page.getByRole("link", { name: "pay", exact: true }).first().click();
  await page.getByRole("link", { name: `Canary: change ${id}` }).click();
  // A backtest that is still running when the change is published is refused.
  await expect(canary).toBeVisible();
  await settled(page);

  await canary.getByRole("button", { name: "Promote" }).click();
  await expect(page.getByText("It was published as v2.")).toBeVisible();
  expect(new Set(await ask())).toEqual(new Set(["APPROVE"]));
});

test("the review of a rate limit counts the requests that it would stop", async ({ page, api, signIn }) => {
  await api.publish(payments(100, 400), "First");
  const send = async (payers: string[]) => {
    for (const payer of payers) await api.decide(paying(5, payer));
  };
  await send(["a", "a", "b", "a", "a", "b"]);
  const limits = [{ approvals: 2, seconds: 3600, per: "payer" }];
  await signIn("reviewer", `/reviews/${await api.propose({ ...payments(100, 400), limits }, "Limit each payer")}`);
  await expect(page.locator(".sums li")).toHaveText([/^No longer approved2 requests/]);
  await expect(page.locator(".particular")).toContainText("at most 2 approvals in 1 hour for each Payer");
  const row = page.locator(".consequence");
  await row.getByRole("button", { name: "2 requests" }).click();
  await expect(row.locator(".sample")).toHaveText([/Payer is a.*Approve.*Reject/, /Payer is a.*Approve.*Reject/]);

  await send(["c", "c", "c"]);
  await expect(page.getByRole("region", { name: "Shadow" })).toContainText("disagrees on 1 of 3 requests");
  await expectAccessible(page);
});
