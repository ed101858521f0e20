import { expect, test } from "../support";
import { transfer, TRANSFERS } from "../support/transfers";

test("any two versions are compared, and an old one is restored as a draft", async ({ page, signIn }) => {
  await signIn("author");
  await page.getByLabel("Search policies").fill("TRANSFER");
  await expect(page.getByRole("row")).toHaveCount(2);
  await page.getByRole("link", { name: "Transfer limits" }).click();
  await page.getByRole("button", { name: "Guarantees" }).click();
  await expect(page.getByText("Proved", { exact: true })).toHaveCount(2);
  await page.getByRole("button", { name: "Rego" }).click();
  await expect(page.getByRole("region", { name: "Generated Rego" })).toContainText("package");

  await page.getByRole("button", { name: "Actions for v3" }).click();
  await page.getByRole("button", { name: "Compare with v2" }).click();
  await expect(page.locator("article.rule").first()).toContainText(/Blocked payees.*Approve.*Reject/);
  await page.getByLabel("From").selectOption({ label: "v3: Reject blocked payees" });
  await expect(page.locator(".impact")).toContainText("Proved: every request is decided as before.");
  await page.getByLabel("To", { exact: true }).selectOption({ label: "v1: First transfer limits" });
  await expect(page.getByRole("heading", { name: "1 guarantee removed" })).toBeVisible();

  await page.getByRole("button", { name: "Actions for v1" }).click();
  await page.getByRole("button", { name: "Restore as a draft" }).click();
  await expect(page).toHaveURL(/\/drafts\/\d+$/);
  await page.goto(page.url().replace("drafts", "reviews"));
  await page.getByRole("button", { name: "Show the whole policy" }).click();
  await expect(page.getByText("1 edited, 1 removed, 1 unchanged")).toBeVisible();
  await page.getByRole("button", { name: "Discard" }).click();
  await page.getByRole("button", { name: "Discard the draft" }).click();
  await expect(page.getByText("It was discarded, and changed nothing.")).toBeVisible();
});

test("retiring a policy goes through review", async ({ page, signIn, api }) => {
  await signIn("author", `/policies/${TRANSFERS}`);
  await page.getByRole("button", { name: "More actions" }).click();
  await page.getByRole("button", { name: "Propose to retire it" }).click();
  await expect(page.getByRole("heading", { name: "2 guarantees removed" })).toBeVisible();
  await page.getByRole("button", { name: "Send for review" }).click();
  await page.getByLabel("What does this change do?").fill("Stop all transfers");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Sent by author")).toBeVisible();
  expect(await api.decide(transfer(5))).toBe("APPROVE");

  const id = Number(page.url().split("/").pop());
  await api.approve(id);
  await api.post("admin", `/api/v1/changes/${id}/publish`);
  await page.getByRole("link", { name: "Transfer limits", exact: true }).click();
  await expect(page.getByRole("heading", { name: "This policy is retired" })).toBeVisible();
  expect(await api.decide(transfer(5))).toBe("REJECT");
});
