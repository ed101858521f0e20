import { expect, test } from "../support";
import { amount, Canvas, draft, isNew } from "../support/canvas";

test("edits survive a lost connection and a reload", async ({ page, api, signIn, allowError }) => {
  const [canvas, name] = [new Canvas(page), page.getByLabel("Name of rule 1")];
  allowError(/ERR_FAILED/);
  await signIn("author", await draft(api, [[isNew, "APPROVE"]]));

  await page.route("**/fn/drafts/save", (route) => route.abort());
  await name.fill("Typed offline");
  await expect(page.getByText("They are kept in this browser")).toBeVisible();
  await page.reload();
  await expect(name).toHaveValue("Typed offline");
  await page.unrouteAll();
  expect((await canvas.saved(api)).rules[0]?.name).toBe("Typed offline");

  // The server stores this one, but its answer is lost.
  await page.route("**/fn/drafts/save", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await name.fill("Answer lost");
  await expect(page.getByText("They are kept in this browser")).toBeVisible();
  await name.fill("Typed on");
  expect((await canvas.saved(api)).rules[0]?.name).toBe("Typed on");
});

test("two people on one draft keep both their edits", async ({ page, context, api, signIn }) => {
  const path = await draft(api, [
    [isNew, "APPROVE"],
    [amount("is", 5), "APPROVE"],
  ]);
  await signIn("author", path);
  const [first, second] = [new Canvas(page), new Canvas(await context.newPage())];
  await second.page.goto(path);
  await expect(second.rule(2)).toBeVisible();

  await page.getByLabel("Name of rule 1").fill("From the first");
  await first.saved(api);
  await second.page.getByLabel("Name of rule 2").fill("From the second");
  await expect(second.page.getByRole("dialog")).toContainText("Nothing has been overwritten");
  expect((await first.saved(api)).rules.map(({ name }) => name)).toEqual(["From the first", undefined]);
  await second.button("Combine both").click();
  expect((await second.saved(api)).rules.map(({ name }) => name)).toEqual(["From the first", "From the second"]);
});
