import { expect, expectAccessible, test } from "../support";
import { amount, Canvas, draft, isNew } from "../support/canvas";

test("a finding shows on its card, with an example and a fix that undo takes back", async ({ page, api, signIn }) => {
  const [canvas, shadowed] = [new Canvas(page), page.getByRole("article").locator("[data-code=shadowed-rule]")];
  await signIn(
    "author",
    await draft(api, [
      [amount("at_most", 200), "APPROVE"],
      [amount("at_most", 300), "PROMPT_USER"],
    ]),
  );
  await canvas
    .rule(2)
    .getByRole("button", { name: /^Amount/ })
    .click();
  await canvas.enter("100");
  await expect(canvas.rule(2)).toContainText("This rule can never decide.");
  await expect(canvas.button("Send for review")).toBeDisabled();
  await canvas.button("1 error to fix").click();
  await expectAccessible(page);

  await shadowed.getByRole("button", { name: "Try the example" }).click();
  await expect(canvas.rule(1)).toContainText("Decides the request you are trying", { useInnerText: true });
  await expect(canvas.rule(2).getByRole("img", { name: "Met", exact: true })).toBeVisible();

  await shadowed.getByRole("button", { name: "Move above rule 1" }).click();
  await expect(canvas.button("Send for review")).toBeEnabled();
  expect((await canvas.saved(api)).rules.map(({ id }) => id)).toEqual(["r2", "r1"]);
  await canvas.button("Undo").click();
  await expect(shadowed).toBeVisible();
});

test("a guarantee is built from blocks, broken and then proved", async ({ page, api, signIn }) => {
  const [canvas, guarantee] = [new Canvas(page), page.getByRole("article", { name: "guarantee 1" })];
  await signIn("author", await draft(api, [[isNew, "APPROVE"]]));
  await canvas.button("Add a guarantee").click();
  await canvas.drag("Another action", guarantee.locator(".slot"));
  await canvas.enter("pay");
  await canvas.drag("Amount", guarantee.locator(".slot"));
  await canvas.enter("1,000");
  await expect(guarantee.getByText("Broken", { exact: true })).toBeVisible();
  await guarantee.getByRole("button", { name: "Try the example" }).click();
  await expect(canvas.result.locator(".outcome")).toHaveText("Approve");

  await canvas.drag("Amount", canvas.rule(1).locator(".slot"));
  await page.getByLabel("Comparison").selectOption({ label: "is less than" });
  await page.getByLabel("Value", { exact: true }).fill("1000");
  await expect(guarantee.getByText("Proved", { exact: true })).toBeVisible();
});

test("suggested tests cover every rule, and fail when a limit moves", async ({ page, api, signIn }) => {
  const [canvas, panel] = [new Canvas(page), page.getByRole("complementary", { name: "Trying and checking" })];
  await signIn(
    "author",
    await draft(api, [
      [amount("at_most", 200), "APPROVE"],
      [isNew, "PROMPT_USER"],
    ]),
  );
  await canvas.button(/^Tests/).click();
  await expect(panel).toContainText("0 of 2 rules decide a test");
  await canvas.button("Suggest tests").click();
  await expect(panel).toContainText("2 of 2 rules decide a test");

  await canvas
    .rule(1)
    .getByRole("button", { name: /^Amount/ })
    .click();
  await canvas.enter("199");
  await expect(panel).toContainText("Fails: must be approved");
  await expect(canvas.button("Send for review")).toBeDisabled();
  await expectAccessible(page);
  await canvas.button("Expect that instead").click();
  await expect(canvas.button("Send for review")).toBeEnabled();
});

test("a failing test names the rule that decided, and its author chooses what it expects", async ({
  page,
  api,
  signIn,
}) => {
  const canvas = new Canvas(page);
  const row = page.locator(".test");
  await signIn(
    "author",
    await draft(api, [
      [amount("at_most", 200), "APPROVE"],
      [amount("at_most", 900), "PROMPT_USER"],
    ]),
  );
  await canvas.request.getByLabel("Amount").fill("500");
  await expect(canvas.result.locator(".outcome")).toHaveText("Ask a person");
  await canvas.result.getByLabel("Outcome that the test expects").selectOption("Reject");
  await canvas.button("Save as test").click();
  await canvas.button(/^Tests/).click();
  await expect(row).toContainText(/Fails: must be rejected, but is .*Rule 2 .*decided it/);

  await row.getByLabel("Outcome that test 1 expects").selectOption("Approve");
  await expect(row).toContainText("Fails: must be approved");
  expect((await canvas.saved(api)).tests).toMatchObject([{ expect: "APPROVE" }]);
});

test("inside “none of”, the test that fails the rule has the cross", async ({ page, api, signIn }) => {
  const canvas = new Canvas(page);
  const mark = (field: string) => canvas.rule(1).locator(".cond", { hasText: field }).locator(".mark");
  await signIn("author", await draft(api, [[{ not: { any: [isNew, amount("more_than", 100)] } }, "APPROVE"]]));
  await canvas.request.getByLabel("Is new").selectOption("yes");
  await canvas.request.getByLabel("Amount").fill("5");
  await expect(canvas.result).toContainText("No rule matched");
  await expect(mark("Is new")).toHaveClass("mark error");
  await expect(mark("Is new")).toHaveAccessibleName("True, but it must not be");
  await expect(mark("Amount")).toHaveClass("mark ok");
});

test("an overlap of two rejections shows only on request, and claims no other result", async ({
  page,
  api,
  signIn,
}) => {
  const rules = [isNew, amount("more_than", 9)].map((when, at) => ({
    id: `rule-${at + 1}`,
    when,
    then: { outcome: "REJECT", message: `Reason ${at + 1}` },
  }));
  await signIn("author", await draft(api, [], { rules }));
  const canvas = new Canvas(page);
  await canvas.button("Checks").click();
  await expect(page.getByLabel("Show 2 notes")).toBeVisible();
  await expect(canvas.rule(2).locator(".remark")).toHaveCount(0);
  await page.getByLabel("Show 2 notes").check();
  await expect(canvas.rule(2)).toContainText("get the same outcome with another message");
});

test("a warning is accepted once, and the reviewer sees why", async ({ page, api, signIn }) => {
  const [canvas, warning] = [new Canvas(page), page.locator(".remarks [data-code=advisory]")];
  await signIn("author", await draft(api, [[isNew, "REJECT"]], { otherwise: { outcome: "APPROVE" } }));
  await warning.getByRole("button", { name: "Accept…" }).click();
  await page.getByLabel("Why it should stay as it is").fill("This is a deny list");
  await expectAccessible(page);
  await canvas.button("Accept").click();
  await expect(warning).toHaveCount(0);

  await canvas.button("Checks").click();
  await page.getByText("1 accepted warning").click();
  await page.locator(".accepted").getByRole("button", { name: "Withdraw" }).click();
  await expect(warning).toBeVisible();
  await canvas.button("Undo").click();
  await expect(warning).toHaveCount(0);

  await canvas.send("Block new users");
  await expect(page.locator(".checks")).toContainText("Accepted because: “This is a deny list”");
});
