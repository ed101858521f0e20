import type { Page } from "@playwright/test";

import { expect, expectAccessible, test } from "../support";
import type { Api } from "../support/api";
import { AMOUNT, limitRule, limits } from "../support/transfers";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const step = (page: Page) => page.getByRole("list", { name: "Progress" }).locator("[aria-current]");
const gifts = (most: number, more: object = {}) => limits("gifts", "gift", [limitRule("a", most)], more);
const gift = (amount: number) => ({ action: { name: "gift", params: { amount } } });

/** With a limit of 10 live, a change to 20 that an admin can publish. */
async function approvedChange(api: Api, more: object = {}): Promise<number> {
  await api.publish(gifts(10), "First");
  const id = await api.propose(gifts(20, more), "Allow more");
  await api.approve(id);
  return id;
}

async function startCanary(page: Page): Promise<void> {
  await button(page, "Start a canary").click();
  await page.getByLabel("Split by").selectOption(`Amount (${AMOUNT})`);
  await button(page, "Start").click();
  await expect(button(page, "Promote")).toBeVisible();
}

test("Publish on a page left open does not put live what it does not show", async ({
  page,
  api,
  signIn,
  allowError,
}) => {
  const id = await approvedChange(api);
  await signIn("admin", `/reviews/${id}`);
  await api.publish(limits("few", "gift", [limitRule("a", 15)], { priority: 90, otherwise: null }), "Allow a few");
  await api.approve(id);

  allowError(/409/);
  await button(page, "Publish").click();
  await expect(page.getByRole("alert")).toContainText("no longer what you saw");
  expect(await api.decide(gift(20))).toBe("REJECT");
  await expect(page.locator(".consequence").first()).toContainText("If no other policy prevails");
  await button(page, "Publish").dblclick({ delay: 150 });
  await expect(step(page)).toContainText("Live");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a canary is neither restarted nor ended unawares", async ({ page, api, signIn, allowError }) => {
  const id = await approvedChange(api);
  await signIn("admin", `/reviews/${id}`);
  await startCanary(page);
  await api.post("admin", "/fn/canary/stop", { id: 1 });
  allowError(/409/);
  await button(page, "Change the share").click();
  await button(page, "Save").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("The canary has ended");
  await button(page, "Cancel").click();
  await startCanary(page);

  await signIn("admin", "/policies/gifts");
  await button(page, "Undo the latest publish").click();
  await expect(page.getByRole("dialog")).toContainText("Undoing stops it at once");

  await signIn("author", `/reviews/${id}`);
  await button(page, "Withdraw").click();
  await expect(page.getByRole("dialog")).toContainText(/10% of requests. Withdrawing stops it at once/);
  await expectAccessible(page);
  await button(page, "Withdraw the change").click();
  await expect(page.getByText("Its canary has ended.")).toBeVisible();
});

test("a policy that is not valid today is not called live, and Publish warns of the gap", async ({
  page,
  api,
  signIn,
}) => {
  const id = await approvedChange(api, { valid_from: "2099-07-01T12:00:00Z" });
  await signIn("admin", `/reviews/${id}`);
  await expect(page.getByText("Publishing this leaves a gap.")).toBeVisible();
  await button(page, "Publish").click();
  await expect(page.getByRole("dialog")).toContainText(/v1 stops deciding at once.*until \d Jul 2099/);
  expect(await api.decide(gift(5))).toBe("APPROVE");
  await button(page, "Publish anyway").click();
  await expect(page.getByText(/^Published. It decides nothing until/)).toBeVisible();
  await expect(step(page)).toContainText("Published");
  await expect(page.locator(".version").first()).toContainText(/Starts \d Jul 2099/);

  await page.goto("/policies/gifts");
  await expect(page.getByText("This policy is not in force.")).toBeVisible();
  await page.getByRole("button", { name: "Actions for v2" }).click();
  await page.getByRole("button", { name: "Evidence for an auditor" }).click();
  await expect(page.locator(".evidence")).toContainText("Not yet. It is valid from 2099-07-01");

  await api.publish(limits("old", "old", [], { valid_until: "2001-01-01T00:00:00Z" }), "Long ago");
  await page.goto("/");
  await expect(page.getByRole("row", { name: /^gifts/ })).toContainText(/v2 starts \d Jul 2099/);
  await expect(page.getByRole("row", { name: /^old/ })).toContainText("v1 expired");
});
