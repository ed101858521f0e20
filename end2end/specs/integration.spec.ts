import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { text } from "node:stream/consumers";

import { OPAClient } from "@open-policy-agent/opa";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { Webhook } from "standardwebhooks";

import { expect, expectAccessible, test } from "../support";
import { close, freeAddress, listen } from "../support/listen";

const purchase = (amount: number) => ({
  action: { name: "make_purchase", params: { amount } },
  user: { age: 40 },
});

test("an agent started with the page's configuration shows up, and follows a publish", async ({
  page,
  api,
  server,
  signIn,
  waiting,
}, info) => {
  await signIn("admin", "/admin");
  await page.getByRole("link", { name: "OPA fleet" }).click();
  await expect(page.getByText("No agent has reported yet")).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "Refunds" }).first()).toContainText("OPA cannot");
  await page.getByRole("button", { name: "Connect an agent" }).click();
  const file = info.outputPath("opa.yaml");
  await writeFile(file, await page.getByRole("group", { name: "OPA's configuration" }).locator("code").innerText());
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  const env = { ...process.env, POLICY_CANVAS_TOKEN: server.token, OPA_NAME: "payments-1" };
  const options = ["--server", "--skip-version-check", "--config-file", file, "--addr", await freeAddress()];
  const opa = spawn("opa", ["run", ...options], { cwd: info.outputDir, env, stdio: "ignore" });
  try {
    const row = page.getByRole("row").filter({ hasText: "payments-1" });
    await expect(row).toContainText("Up to date");
    await expectAccessible(page);
    const id = Number(waiting.split("/").at(-1));
    await api.approve(id);
    const { revision } = await api.post<{ revision: number }>("admin", `/api/v1/changes/${id}/publish`);
    await expect(row.getByRole("cell", { name: `${revision}`, exact: true })).toBeVisible();
  } finally {
    opa.kill("SIGKILL");
    await once(opa, "close");
  }
});

test("a review says what a fleet cannot do", async ({ page, request, server, signIn, waiting }) => {
  const headers = { Authorization: `Bearer ${server.token}` };
  await expect(await request.get("/bundles/live.tar.gz", { headers })).toBeOK();
  await signIn("admin", waiting);
  await expect(page.locator("section").filter({ hasText: "In an OPA fleet" })).toContainText("cannot ask a person");
});

test("OPA's own client for TypeScript works unchanged", async ({ server }) => {
  const client = new OPAClient(server.url, { headers: { Authorization: `Bearer ${server.token}` } });
  expect(await client.evaluate("policy_canvas/decision", purchase(20))).toMatchObject({ decision: "APPROVE" });
  expect(await client.evaluate("policy_canvas/decision/outputs/ask", purchase(2400))).toBe("buyer");
  expect(await client.evaluate("policy_canvas/decision/decision")).toBe("REJECT");
  expect(await client.evaluate("somebody/else", purchase(20))).toBeUndefined();
  const batch = await client.evaluateBatch("policy_canvas/decision/decision", { a: purchase(20) }, { fallback: true });
  expect(batch).toEqual({ a: "APPROVE" });
});

test("an admin adds a webhook, sees it fail, and then sees it delivered", async ({ page, api, signIn }) => {
  const got: [string, Record<string, string>][] = [];
  let status = 503;
  const [receiver, address] = await listen((request, response) => {
    void text(request).then((body) => {
      got.push([body, request.headers as Record<string, string>]);
      response.writeHead(status).end();
    });
  });
  await signIn("admin", "/admin/webhooks");
  await page.getByRole("button", { name: "Add a webhook" }).click();
  await page.getByLabel("Address").fill(`http://${address}/hook`);
  await page.getByLabel("Published").uncheck();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add webhook" }).click();
  const secret = await page.getByRole("group", { name: "The secret" }).locator("code").innerText();
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Send a test" }).click();
  await expect(page.getByRole("row", { name: "Test" })).toContainText("it answered 503");
  await expectAccessible(page);
  status = 200;
  const { prompt_id } = await api.asAgent<{ prompt_id: string }>("/decide", purchase(2400));
  await expect(page.getByRole("row").filter({ hasText: "Delivered" })).toHaveCount(2);
  const messages = got.map(([body, headers]) => new Webhook(secret).verify(body, headers));
  expect(messages).toContainEqual(expect.objectContaining({ data: expect.objectContaining({ prompt_id }) }));

  await page.getByRole("button", { name: "Actions for" }).click();
  await page.getByText("Remove", { exact: true }).click();
  await page.getByRole("button", { name: "Remove webhook" }).click();
  await expect(page.getByText("No webhooks yet")).toBeVisible();
  await close(receiver);
});

test("the OpenAPI document is valid, and real answers fit its schemas", async ({ page, api, signIn, waiting }) => {
  await signIn("reviewer");
  const get = async <T = object>(path: string) => (await (await page.request.get(path)).json()) as T;
  const document = await get<Record<string, unknown>>("/api/openapi.json");
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(() => validator.resolveRefs()).not.toThrow();

  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, "api");
  const decided = await api.asAgent<{ decision_id: string }>("/decide", purchase(2400));
  for (const [schema, answer] of Object.entries({
    Decided: decided,
    DecisionRecord: await get(`/api/v1/decisions/${decided.decision_id}`),
    Snapshot: await get("/api/v1/documents"),
    Review: await get(waiting.replace("/reviews", "/api/v1/changes")),
    Error: await get("/api/v1/changes/999"),
  })) {
    const fits = ajv.compile({ $ref: `api#/components/schemas/${schema}` });
    expect(fits(answer), `${schema}: ${ajv.errorsText(fits.errors)}`).toBe(true);
    expect(fits({}), `${schema} asks for nothing`).toBe(false);
  }
});

test("the API reference is open to all, and leads from a route to its types", async ({ page }) => {
  await page.goto("/api/docs");
  await page.getByRole("link", { name: "post /decide" }).click();
  const route = page.locator("#decide");
  await expect(route).toContainText("Role: agent");
  await expectAccessible(page);
  await route.getByRole("link", { name: "Decided" }).click();
  await expect(page.locator("#type-Decided").getByRole("row", { name: "decision_id" })).toBeInViewport();
});
