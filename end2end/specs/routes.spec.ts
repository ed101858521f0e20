import { expect, expectAccessible, type Role, settled, test } from "../support";
import { TRANSFERS } from "../support/transfers";

const pages = (waiting: string): [Role, string, string][] => [
  ["author", "/", "Policies"],
  ["author", `/policies/${TRANSFERS}`, "Transfer limits"],
  ["author", `/compare/3/1/${TRANSFERS}`, "Compare v3 with v1"],
  ["author", "/catalog", "Catalog"],
  ["reviewer", "/reviews", "Reviews"],
  ["reviewer", waiting, "Raise the employee limit to 80,000"],
  ["reviewer", "/advisories", "Advisories"],
  ["operator", "/decisions", "Decisions"],
  ["operator", "/insights", "Insights"],
  ["operator", `/evidence/3/${TRANSFERS}`, "Evidence: Transfer limits, version 3"],
  ["operator", "/audit", "Audit"],
  ["admin", "/admin", "Admin"],
  ["admin", "/admin/fleet", "OPA fleet"],
  ["admin", "/admin/webhooks", "Webhooks"],
  ["admin", "/reviews/eight", "Page not found"],
];

test("every page loads from its address, has a title and is accessible in both themes", async ({
  page,
  waiting,
  signIn,
}) => {
  for (const [role, path, title] of pages(waiting)) {
    await signIn(role, path);
    await expect(page).toHaveTitle(`${title} · Policy Canvas`);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expectAccessible(page);
  }
});

test("a chosen theme outlasts a reload", async ({ page, signIn }) => {
  await signIn("operator");
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("button", { name: "Dark" }).click();
  await page.reload();
  await settled(page);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("a page that cannot load says why, and offers a way on", async ({ page, context, signIn, allowError }) => {
  allowError(/404|403|ERR_INTERNET_DISCONNECTED/);
  await signIn("operator");
  await context.setOffline(true);
  await page.getByRole("link", { name: "Decisions" }).click();
  await expect(page.getByRole("alert")).toContainText("Check your connection");
  await context.setOffline(false);
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByRole("link", { name: "transfer_funds" }).first().click();
  await expect(page.getByRole("complementary").getByRole("term")).toContainText(["Action", "Amount"]);

  await page.goto("/reviews/999");
  await expect(page.getByRole("alert")).toContainText("There is no change 999.");
  await page.goto("/admin");
  await expect(page.getByRole("alert")).toContainText("admin role");
});

test("assets are compressed as the browser asks, and cached for good", async ({ page, request }) => {
  await page.goto("/");
  const sheet = (await page.locator("link[rel=stylesheet]").getAttribute("href")) ?? "";
  for (const [asked, given] of [
    ["gzip, br", "br"],
    ["gzip, br;q=0", "gzip"],
    ["identity", undefined],
  ] as const) {
    const answer = await request.get(sheet, { headers: { "Accept-Encoding": asked } });
    expect(answer.headers()["content-encoding"]).toBe(given);
    expect(answer.headers()["cache-control"]).toContain("immutable");
    expect(await answer.text()).toContain("--accent");
  }
});
