import type { Page } from "@playwright/test";

import { expect, expectAccessible, settled, test } from "../support";
import { amount, Canvas, draft } from "../support/canvas";
import type { Server } from "../support/server";

/** Calls a route as the demo's agent. With `data` it posts. */
async function call(server: Server, path: string, data?: object): Promise<Record<string, string>> {
  const headers = { Authorization: `Bearer ${server.token}` };
  const answer = await fetch(server.url + path, { headers, method: data ? "POST" : "GET", body: JSON.stringify(data) });
  return { ...((await answer.json()) as Record<string, string>), http: String(answer.status) };
}

function button(page: Page, name: string) {
  return page.getByRole("button", { name, exact: true });
}

test("one request goes from /decide through the inbox to a redeemed token and its log page", async ({
  page,
  server,
  signIn,
}) => {
  const action = { name: "make_purchase", params: { amount: 2937 } };
  const asked = await call(server, "/decide?token=true", { action, user: { age: 40 } });
  expect(asked).toMatchObject({ decision: "PROMPT_USER", prompt_id: asked.decision_id });
  const heard = call(server, `/api/v1/prompts/${asked.prompt_id}?wait=60`);

  await signIn("operator", "/inbox");
  const card = page.getByRole("article", { name: "make_purchase" }).filter({ hasText: /Amount\s*2,937/ });
  await expect(card).toContainText("Please confirm this large purchase");
  const log = await card.getByRole("link").getAttribute("href");
  await expectAccessible(page);
  const count = page.getByRole("link", { name: "Inbox" }).locator(".count");
  // The demo's instances also enter and leave the Inbox as they time out, so the count is held to the server's.
  const refreshed = page.waitForResponse("/fn/session/get");
  await card.getByRole("button", { name: "Approve" }).click();
  const { inbox } = (await (await refreshed).json()) as { inbox: number };
  await expect(count).toHaveText(`${inbox} waiting for you`);
  await expect(card).toContainText("Your answer");

  const { decision, execution_token: token } = await heard;
  expect(decision).toBe("APPROVE");
  expect(await call(server, "/api/v1/executions", { token })).toMatchObject({ http: "201", action });
  expect(await call(server, "/api/v1/executions", { token })).toMatchObject({ http: "409" });

  await page.goto(log ?? "");
  const followed = page.getByRole("region", { name: "What followed" });
  await expect(followed).toContainText(/Approved by operator.*Token redeemed by agent.*Execution pending/);
  await call(server, `/api/v1/executions/${asked.decision_id}/result`, { status: "success", external_id: "re-4711" });
  await page.reload();
  await expect(followed).toContainText(/Execution succeeded.*External id re-4711/);
  await expectAccessible(page);
});

test("an action is listed through forms, reviewed, and then guards /decide", async ({ page, api, server, signIn }) => {
  const canvas = new Canvas(page);
  await signIn("author", "/catalog");
  await button(page, "Start from the example").click();
  await button(page, "Add an action").click();
  await page.getByLabel("Name", { exact: true }).fill("book_room");
  await page.getByLabel("Risk level").selectOption("Low");
  await page.getByLabel("Allowed roles").fill("employee");
  await expectAccessible(page);
  await button(page, "Save action").click();

  const card = page.getByRole("article", { name: "book_room" });
  await card.getByRole("button", { name: "Add a parameter" }).click();
  await page.getByLabel("Name", { exact: true }).fill("nights");
  await page.getByLabel("Type").selectOption("Whole number");
  await page.getByLabel("Highest value").fill("14");
  await button(page, "Save parameter").click();
  await expect(card).toContainText("a whole number of at most 14, required");
  await canvas.drag("Age", card.locator("header"));
  await canvas.enter("18");
  await expect(page.getByText("Nothing found.")).toBeVisible();
  await expectAccessible(page);
  await expect(page.locator("#saving")).toHaveText("Saved");
  const review = await canvas.send("List the actions");

  await signIn("reviewer", review);
  await expect(page.locator(".impact")).toContainText("This action takes no parameters");
  await expect(page.getByRole("article").filter({ hasText: "book_room" }).last()).toContainText(/Low risk.*Added/);
  await expectAccessible(page);
  const id = Number(review.split("/").pop());
  await api.approve(id);
  await api.post("admin", `/api/v1/changes/${id}/publish`);

  const reason = async (name: string, nights: number, role: string) =>
    (await call(server, "/decide", { action: { name, params: { nights } }, user: { role, age: 18 } })).fallback_reason;
  expect(await reason("book_train", 1, "employee")).toBe("unknown_action");
  expect(await reason("book_room", 15, "employee")).toBe("invalid_params");
  expect(await reason("book_room", 14, "customer")).toBe("role_not_allowed");
  expect(await reason("book_room", 14, "employee")).toBe("no_policy");

  await signIn("author", "/catalog/actions");
  await expect(page.getByRole("heading", { name: "book_room" })).toBeVisible();
  await expectAccessible(page);
  await page.goto(await draft(api, []));
  await expect(await canvas.block("book_room")).toBeVisible();
  await expect(await canvas.block("Nights")).toBeVisible();
});

test("a rate limit and a delegate's target are set on the canvas, reviewed and enforced", async ({
  page,
  api,
  server,
  signIn,
}) => {
  const canvas = new Canvas(page);
  const rules: [object, string][] = [[amount("at_most", 10), "APPROVE"]];
  await signIn("author", await draft(api, rules, { otherwise: { outcome: "DELEGATE_TO_SUB_AGENT" } }));
  await page.getByRole("button", { name: /of “Otherwise”/ }).click();
  await page.getByLabel("Delegate to").fill("treasury-agent");
  await button(page, "Done").click();

  await button(page, "Add a rate limit").click();
  await page.getByLabel("Most approvals").fill("0");
  await button(page, "Save limit").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveText("A limit allows at least 1 approval.");
  await page.getByLabel("Most approvals").fill("2");
  await page.getByLabel("Unit").selectOption("Hours");
  await page.getByLabel("Count", { exact: true }).selectOption("Each User apart");
  await expectAccessible(page);
  await button(page, "Save limit").click();
  await expect(page.getByRole("article", { name: "rate limit 1" })).toContainText("At most 2 approvals in 1 hour");
  expect(await canvas.saved(api)).toMatchObject({ limits: [{ approvals: 2, seconds: 3600, per: "user.id" }] });
  await expectAccessible(page);
  const id = Number((await canvas.send("Limit payments")).split("/").pop());
  await settled(page);
  await expect(page.locator(".edits")).toContainText("at most 2 approvals in 1 hour for each User");

  await api.approve(id);
  await api.post("admin", `/api/v1/changes/${id}/publish`);
  const paying = (user: string, amount = 5) => ({ action: { name: "pay", params: { amount } }, user: { id: user } });
  const outcomes = await Promise.all(["a", "a", "a", "b"].map((user) => api.decide(paying(user))));
  expect(outcomes.sort()).toEqual(["APPROVE", "APPROVE", "APPROVE", "REJECT"]);
  expect(await call(server, "/decide", paying("a", 11))).toMatchObject({ outputs: { target: "treasury-agent" } });
});

test("an admin rotates the signing keys", async ({ page, signIn }) => {
  await signIn("admin", "/admin");
  const keys = page.getByRole("region", { name: "Signing keys" }).getByRole("listitem");
  await expect(keys).toHaveText([/Active/]);
  await button(page, "Rotate keys").click();
  await expect(keys).toHaveText([/Active/, /Verifies only/]);
});
