import { expect, expectAccessible, test } from "../support";
import { Canvas } from "../support/canvas";

const deposit = (amount: number) => ({
  action: { name: "grant_vip_access", params: { amount } },
  user: { is_new: true },
});

test("a rule is dragged together, reviewed, published, changed and rolled back", async ({ page, api, signIn }) => {
  const canvas = new Canvas(page);
  const decisions = (...amounts: number[]) => Promise.all(amounts.map((amount) => api.decide(deposit(amount))));
  const approveAndPublish = async (review: string) => {
    await canvas.button("Approve").click();
    await expect(page.getByRole("list", { name: "Progress" }).locator("[aria-current]")).toContainText("Approved");
    await signIn("admin", review);
    await canvas.button("Publish").click();
    await expect(page.getByText("It is in force now")).toBeVisible();
  };

  await page.goto("/");
  await page.getByRole("button", { name: /author/i }).click();
  await page.getByRole("link", { name: "New policy" }).click();
  await page.getByLabel("Name", { exact: true }).fill("VIP on first deposit");
  await expectAccessible(page);
  await canvas.button("Open the canvas").click();
  await expect(canvas.button("Send for review")).toBeDisabled();

  await canvas.drag("grant_vip_access", canvas.scope);
  await canvas.drag("Is new", canvas.rule(1));
  await canvas.drag("Amount", canvas.rule(1).getByRole("button", { name: "Add a condition" }));
  await canvas.enter("500");
  await canvas.drag("Approve", canvas.rule(1));

  await canvas.request.getByLabel("Is new").selectOption("yes");
  await expect(canvas.rule(1).getByRole("img", { name: "Unknown" })).toHaveCount(1);
  await expect(canvas.result).toContainText("Rule 1 needs a readable Amount");
  await canvas.request.getByLabel("Amount").fill("499.99");
  await expect(canvas.rule(1).getByRole("img", { name: "Not met" })).toHaveCount(1);
  await expect(canvas.result).toContainText("No rule matched");
  await expect(canvas.result).toContainText("Would be approved if Amount were at least 500");
  await canvas.request.getByLabel("Amount").fill("700");
  await expect(canvas.rule(1)).toContainText("Decides the request you are trying", { useInnerText: true });
  await canvas.button("Save as test").click();
  expect((await canvas.saved(api)).tests).toMatchObject([{ expect: "APPROVE", input: { now: expect.any(String) } }]);
  await expectAccessible(page);

  await canvas.button("Rego").click();
  await expect(
    page.locator(".code .comment").filter({ hasText: "Is new is yes and Amount is at least 500" }),
  ).toBeVisible();
  await expectAccessible(page);
  const first = await canvas.send("Grant VIP on a first deposit of 500");

  await signIn("reviewer", first);
  await expect(page.locator(".impact")).toContainText("Newly approved");
  await expect(page.locator("article.rule")).toContainText(/Amount\s*is at least\s*500/);
  await canvas.button("Comment on rule 1").click();
  await page.getByLabel("Your comment on this rule").fill("Matches the campaign's terms.");
  await page.getByRole("button", { name: "Add comment" }).first().click();
  await expect(page.getByText("Matches the campaign's terms.").first()).toBeVisible();
  expect(await decisions(500)).toEqual(["REJECT"]);
  await approveAndPublish(first);
  expect(await decisions(500, 499.99)).toEqual(["APPROVE", "REJECT"]);

  await signIn("author", "/policies/vip-on-first-deposit");
  await canvas.button("Edit").click();
  await canvas
    .rule(1)
    .getByRole("button", { name: /^Amount/ })
    .click();
  await canvas.enter("600");
  const second = await canvas.send("Ask for 600");

  await signIn("reviewer", second);
  await expect(page.locator(".consequence").first()).toContainText(/Approve.*Reject.*Amount is .*500.*600/);
  await expect(page.locator(".impact")).toContainText("Proved: nothing changes but what is listed below.");
  await approveAndPublish(second);
  expect(await decisions(600, 500)).toEqual(["APPROVE", "REJECT"]);

  await page.getByRole("link", { name: "VIP on first deposit" }).click();
  await canvas.button("Undo the latest publish").click();
  await page.getByLabel("Reason").fill("The campaign promised 500.");
  await canvas.button("Undo now").click();
  await expect.poll(() => decisions(500, 499.99)).toEqual(["APPROVE", "REJECT"]);
});
