import type { Locator, Page } from "@playwright/test";

import { expect, expectAccessible, type Policy, test } from "../support";
import { AMOUNT, Canvas, draft } from "../support/canvas";

const FIELDS = [
  { path: "action.name", label: "Action", type: "text" },
  AMOUNT,
  { path: "card.limit", label: "Card limit", type: "number", min: 1 },
  { path: "card.opened", label: "Card issued", type: "datetime" },
  { path: "card.zone", label: "Card zone", type: "text" },
  {
    path: "basket",
    label: "Basket",
    type: "items",
    fields: [
      { path: "aisle", label: "Aisle", type: "text" },
      { path: "cost", label: "Item cost", type: "number" },
    ],
  },
];
const SHARE = { divide: [{ field: AMOUNT.path }, { field: "card.limit" }] };

const card = (page: Page, name: string) => page.getByRole("article", { name, exact: true });
const line = (page: Page, number: number) => page.getByRole("group", { name: `Line ${number}`, exact: true });
const formula = (page: Page, value: string) => page.getByLabel(`Formula of ${value}`);

/** Types over the name of the value that was just added. */
async function name(page: Page, text: string): Promise<void> {
  await expect(page.locator("input.name:focus")).toBeVisible();
  await page.keyboard.type(text);
  await page.keyboard.press("Tab");
}

async function tabTo(page: Page, control: Locator): Promise<void> {
  await expect(async () => {
    await page.keyboard.press("Tab");
    expect(await control.evaluate((element) => element === document.activeElement)).toBe(true);
  }).toPass({ intervals: [0] });
}

function expectCards(policy: Policy): void {
  const filter = { field: "basket.aisle", op: "is", value: "gift card" };
  expect(policy.fields).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ path: "card_age", formula: { elapsed: "days", from: "card.opened" } }),
      expect.objectContaining({ path: "share_of_limit", type: "number", show: "percent", formula: SHARE }),
      { path: "#items", type: "boolean", formula: { over: "basket", take: "any", where: filter } },
    ]),
  );
  const set = (points: number, reason: string) => ({ card_risk: points, reasons_for_card_risk: reason });
  expect(policy).toMatchObject({
    tables: [
      {
        match: "all",
        rules: [
          { when: { field: "card_age", op: "less_than", value: 7 }, set: set(25, "New card") },
          { when: { field: "share_of_limit", op: "more_than", value: 0.8 }, set: set(30, "Close to the limit") },
          { when: { field: "#items", op: "is", value: true }, set: set(20, "Gift cards") },
        ],
      },
    ],
    rules: [{ when: { field: "card_risk", op: "at_least", value: 50 } }],
  });
}

test("values are built by dragging and tried, and a changed weight is reviewed", async ({ page, api, signIn }) => {
  const [canvas, dialog] = [new Canvas(page), page.getByRole("dialog")];
  await signIn("author", await draft(api, [[{}, "PROMPT_USER"]], { fields: FIELDS }));
  await expect(page.getByRole("heading", { name: "Values", exact: true })).toHaveCount(0);
  const add = async (block: string, called: string) => {
    await canvas.drag(block, canvas.scope);
    await name(page, called);
  };
  const score = async (number: number, reason: string, points: string) => {
    await line(page, number).getByLabel("Reason of").fill(reason);
    await line(page, number).getByLabel("Points of").fill(points);
    await page.keyboard.press("Enter");
  };
  const compare = async (field: string, comparison: string, value: string) => {
    await canvas.drag(field, canvas.button("Add a line"));
    await dialog.getByLabel("Comparison").selectOption({ label: comparison });
    await dialog.getByLabel("Value", { exact: true }).focus();
    await canvas.enter(value);
  };

  await add("Time since", "Card age");
  await canvas.drag("Card issued", card(page, "Card age").getByLabel("From"));
  await add("Formula", "Share of limit");
  await canvas.drag("Amount", formula(page, "Share of limit"));
  await page.keyboard.type(" / ");
  await canvas.drag("Card limit", formula(page, "Share of limit"));
  await expect(card(page, "Share of limit").locator(".chip")).toHaveText([/Amount/, /Card limit/]);
  await canvas.button("Options for Share of limit").click();
  await canvas.button("Format and settings…").click();
  await dialog.getByLabel("Show as").selectOption({ index: 1 });
  await canvas.button("Save field").click();

  await add("Scorecard", "Card risk");
  await compare("Card age", "is less than", "7");
  await score(1, "New card", "25");
  await compare("Share of limit", "is more than", "80%");
  await score(2, "Close to the limit", "+30");
  await canvas.drag("Basket", canvas.button("Add a line"));
  await dialog.getByRole("button", { name: "Aisle" }).click();
  await canvas.enter("gift card");
  await score(3, "Gift cards", "20");
  await canvas.drag("Card risk", canvas.rule(1));
  await canvas.enter("50");
  expectCards(await canvas.saved(api));
  await expect(line(page, 3)).toContainText(/Any item in Basket.*has.*Aisle.*is.*gift card/);
  await expect(card(page, "Card risk")).toContainText("The score is always from 0 to 75");

  await canvas.request.getByLabel("Amount").fill("1,640");
  await canvas.request.getByLabel("Card limit").fill("2000");
  await expect(card(page, "Share of limit").locator("output")).toHaveText("82%");
  await expect(line(page, 2).getByRole("img", { name: "Met", exact: true })).toBeVisible();
  await expectAccessible(page);

  await api.publish({ ...(await canvas.saved(api)), key: "cards" }, "Score card payments");
  const next = { source: { live: "cards" } };
  await signIn("author", `/drafts/${await api.post<number>("author", "/fn/drafts/create", next)}`);
  await score(1, "New card", "15");
  await signIn("reviewer", await canvas.send("Trust new cards more"));
  await expect(page.getByRole("deletion").filter({ hasText: "25" })).toBeVisible();
  await expect(page.getByRole("insertion").filter({ hasText: "15" })).toBeVisible();
  await expect(page.locator("#page")).toContainText(/Card risk.*Ask a person.*Reject.*Card age is below 7 days/);
  await canvas.button("Approve").click();
  await expect(page.getByRole("list", { name: "Progress" }).locator("[aria-current]")).toContainText("Approved");
});

test("the same values are built by keyboard", async ({ page, api, signIn }) => {
  const [canvas, dialog, keys] = [new Canvas(page), page.getByRole("dialog"), page.keyboard];
  await signIn("author", await draft(api, [[{}, "PROMPT_USER"]], { fields: FIELDS }));
  const put = async (block: string, place: string) => {
    await (await canvas.block(block)).press("Enter");
    await expect(async () => {
      if (!(await page.locator("#announcement").innerText()).endsWith(place)) {
        await keys.press("ArrowDown");
      }
      await expect(page.locator("#announcement")).toContainText(place, { timeout: 50 });
    }).toPass({ intervals: [0] });
    await keys.press("Enter");
  };
  const add = async (block: string, called: string) => {
    await put(block, "As a new value");
    await name(page, called);
  };
  const score = async (number: number, reason: string, points: string) => {
    await tabTo(page, line(page, number).getByLabel("Reason of"));
    await keys.type(reason);
    await keys.press("Tab");
    await keys.type(`${points}\n`);
  };
  const compare = async (field: string, comparison: string, value: string) => {
    await put(field, "In a new line of Card risk");
    await dialog.getByLabel("Comparison").pressSequentially(comparison);
    await tabTo(page, dialog.getByLabel("Value", { exact: true }));
    await canvas.enter(value);
  };

  await add("Time since", "Card age");
  await put("Card issued", "As “From” in Card age");
  await add("Formula", "Share of limit");
  await expect(formula(page, "Share of limit")).toBeFocused();
  await keys.type("=amount / card li");
  await expect(page.getByRole("option", { name: "Card limit", selected: true })).toBeVisible();
  await expectAccessible(page);
  await keys.press("Enter");
  await keys.press("Tab");
  await keys.press("Enter");
  await canvas.button("Format and settings…").press("Enter");
  await dialog.getByLabel("Show as").press("ArrowDown");
  await canvas.button("Save field").press("Enter");

  await add("Scorecard", "Card risk");
  await compare("Card age", "is less", "7");
  await score(1, "New card", "25");
  await compare("Share of limit", "is more", "80");
  await score(2, "Close to the limit", "30");
  await put("Aisle", "In a new line of Card risk");
  await canvas.enter("gift card");
  await score(3, "Gift cards", "20");
  await put("Card risk", "In rule 1");
  await canvas.enter("50");
  expectCards(await canvas.saved(api));
});

test("a formula shows its fault in place and loses nothing, and bands share their limits", async ({
  page,
  api,
  signIn,
}) => {
  const canvas = new Canvas(page);
  const fields = [
    ...FIELDS,
    { path: "share", label: "Share", type: "number", formula: SHARE },
    { path: "points", label: "Points", type: "number", table: "t" },
  ];
  const tables = [{ id: "t", match: "all", rules: [] }];
  await signIn(
    "author",
    await draft(api, [[{ field: "share", op: "at_most", value: 1 }, "APPROVE"]], { fields, tables }),
  );
  await formula(page, "Share").press("End");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("Limmit + 1");
  await expect(card(page, "Share").locator(".fault:not(:empty)")).toHaveText("Limmit");
  await expect(formula(page, "Share")).toHaveAccessibleDescription(/There is no field called “Limmit”/);
  await canvas.saved(api);
  await page.reload();
  await expect(formula(page, "Share")).toHaveValue("[Amount] ÷ Limmit + 1");
  await expect(canvas.button("Send for review")).toBeDisabled();

  await canvas.button("Options for Share").click();
  await canvas.button("Delete").click();
  await expect(page.locator(".toast")).toContainText("still used by Rule 1");

  await canvas.drag("Amount", canvas.button("Add bands"));
  await expect(page.getByLabel("Lower limit of line 2")).toBeFocused();
  await page.keyboard.type("100\n");
  await canvas.button("Options for line 2 of Points").click();
  await canvas.button("Split this band in two").click();
  await page.getByLabel("Lower limit of line 3").fill("50");
  await page.keyboard.press("Enter");
  await expect(line(page, 3).getByRole("alert")).toContainText("higher than the one before");
  await page.getByLabel("Lower limit of line 3").fill("500");
  await page.keyboard.press("Enter");
  const bound = (op: string, value: number) => ({ field: AMOUNT.path, op, value });
  const whens = [
    bound("less_than", 100),
    { all: [bound("at_least", 100), bound("less_than", 500)] },
    bound("at_least", 500),
  ];
  expect(await canvas.saved(api)).toMatchObject({ tables: [{ rules: whens.map((when) => ({ when })) }] });
});

test("a lookup table is typed, imported and shared", async ({ page, api, signIn }) => {
  const [canvas, dialog] = [new Canvas(page), page.getByRole("dialog")];
  await signIn("author", await draft(api, [], { fields: FIELDS }));
  await canvas.drag("Lookup table", canvas.scope);
  await name(page, "Zone fee");
  await canvas.drag("Card zone", card(page, "Zone fee").locator(".lookup-empty"));
  await canvas.grid.getByRole("gridcell").first().click();
  await page.keyboard.type("north");
  await page.keyboard.press("Tab");
  await page.keyboard.type("=Amount * 2%\n");
  await page.getByLabel("Zone fee if no row applies").fill("9");
  await page.keyboard.press("Enter");
  const row = {
    when: { field: "card.zone", op: "is", value: "north" },
    set: { zone_fee: { multiply: [{ field: AMOUNT.path }, 0.02] } },
  };
  expect(await canvas.saved(api)).toMatchObject({
    tables: [{ match: "first", rules: [row], otherwise: { zone_fee: 9 } }],
  });
  await expectAccessible(page);

  const rows = Array.from({ length: 300 }, (_, index) => `zone${index},${index}`);
  await canvas.button("Import a file").click();
  const buffer = Buffer.from(["Card zone,Zone fee", ...rows].join("\n"));
  await dialog.locator("input[type=file]").setInputFiles({ name: "fees.csv", mimeType: "text/csv", buffer });
  await expect(dialog).toContainText("300 rules");
  await canvas.button("Replace the rows").click();
  await expect(canvas.grid).toHaveAttribute("aria-rowcount", "301");
  expect(await canvas.grid.getByRole("row").count()).toBeLessThan(60);
  await canvas.button("Back to the cards").click();
  await canvas.request.getByLabel("Card zone").fill("zone250");
  await expect(card(page, "Zone fee").locator("output")).toHaveText("250");
  await expect(card(page, "Zone fee").locator(".hit")).toContainText("zone250");

  await canvas.button("Options for Zone fee").click();
  await canvas.button("Share through the catalog").click();
  await expect(page.locator(".toast")).toContainText("Shared");
  await signIn("author", await draft(api, [[{}, "APPROVE"]], { key: "other" }));
  await canvas.drag("Zone fee", canvas.rule(1));
  await canvas.enter("5");
  await expect(card(page, "Zone fee")).toContainText("300 rows");
  await expect(canvas.button("Send for review")).toBeEnabled();
});
