import { expect, expectAccessible, test } from "../support";

test("a reviewer switches an advisory off and adds another, and reviews follow", async ({ page, waiting, signIn }) => {
  await signIn("reviewer", waiting);
  await expect(page.locator(".checks")).toContainText("This rule singles out minors.");

  await page.getByRole("link", { name: "Advisories" }).click();
  const minors = page.getByRole("switch", { name: "This rule singles out minors." });
  await minors.click();
  await expect(minors).not.toBeChecked();
  await page.getByRole("button", { name: "Add an advisory" }).click();
  await page.getByLabel("Title").fill("This rule singles out young adults.");
  await page.getByLabel("Why it matters").fill("They have their own limits.");
  await page.getByLabel("Suggested step").fill("Check with the risk team.");
  await page.getByLabel("Shown on").selectOption("A rule that singles out values below a limit");
  await page.getByLabel("Words that name the field").fill("age, years");
  await page.getByLabel("Limit", { exact: true }).fill("25");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save advisory" }).click();
  await expect(page.getByRole("article").last()).toContainText("values below 25 of a field named “age” or “years”");

  await page.goBack();
  await expect(page.locator(".checks")).toContainText(/young adults.*Check with the risk team.*Advisory on rule 3/);
  await expect(page.locator(".checks")).not.toContainText("singles out minors");
});
