import type { Locator, Page } from "@playwright/test";

import { expect, expectAccessible, test } from "../support";
import { AMOUNT, limitRule, limits, transfer, TRANSFERS } from "../support/transfers";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const step = (page: Page) => page.getByRole("list", { name: "Progress" }).locator("[aria-current]");
const card = (page: Page, name: string) => page.locator("article.rule", { has: page.getByRole("heading", { name }) });
const showWhole = (page: Page) => page.getByRole("button", { name: "Show the whole policy" }).click();

test("a change is commented on, sent back, approved, published and undone", async ({ page, waiting, signIn, api }) => {
  const newManager = transfer(15_000, { is_new: true });
  await signIn("reviewer", "/reviews");
  await page.getByRole("table", { name: "Waiting for you" }).getByRole("link").click();
  await expect(page).toHaveTitle("Raise the employee limit to 80,000 · Policy Canvas");
  await expect(page.locator(".sums li").first()).toContainText(/^Newly approved\d+ requests?, worth/);
  await expect(card(page, "Employees").locator(".lenient").first()).toContainText(/Reject.*Approve.*50,000.*80,000/);
  await expect(page.locator(".impact footer").first()).toContainText("Proved: nothing changes but what is listed");
  await expect(page.locator("#page")).not.toContainText("OPA");
  await button(page, "2 open comments on rule 2").click();
  await expect(card(page, "Employees")).toBeInViewport();
  await expect(card(page, "Employees").getByRole("deletion")).toContainText("50,000");
  await expect(card(page, "Employees").getByRole("insertion")).toContainText("80,000");

  await button(page, "Comment on rule 3").click();
  await expect(page.getByLabel("Your comment on this rule")).toBeFocused();
  await page.keyboard.type("<b>Who</b> answers these?");
  await button(page, "Add comment").click();
  await expect(card(page, "New users").locator(".post")).toContainText("<b>Who</b> answers these?");
  await button(page, "Request changes").click();
  await page.getByLabel("What should change?").fill("Say who answers.");
  await button(page, "Send back").click();
  await expect(step(page)).toContainText("Draft");

  await signIn("author", waiting);
  await expect(page.getByText("Say who answers.")).toBeVisible();
  await showWhole(page);
  await button(page, "Guarantees").click();
  await button(page, "1 open comment on rule 3").click();
  await expect(card(page, "New users")).toBeInViewport();
  await card(page, "New users").getByRole("button", { name: "Resolve" }).click();
  await expect(card(page, "New users")).toContainText("Resolved");
  await button(page, "Send for review").click();
  await button(page, "Send").click();
  await expect(step(page)).toContainText("In review");
  await expect(button(page, "Approve")).toHaveCount(0);
  await expect(page.locator(".approvals")).toContainText("reviewer role");

  await signIn("reviewer", waiting);
  await showWhole(page);
  await page.getByRole("button", { name: "Rego" }).click();
  await page.getByRole("region", { name: "Changed Rego" }).evaluate((code) => code.scrollIntoView());
  await expect(page.locator(".code-line.plus", { hasText: "80000" })).toBeVisible();
  await button(page, "Approve").click();
  await expect(step(page)).toContainText("Approved");
  expect(await api.decide(newManager)).toBe("APPROVE");

  await signIn("admin", waiting);
  await button(page, "Publish").click();
  await expect(step(page)).toContainText("Live");
  expect(await api.decide(newManager)).toBe("PROMPT_USER");

  await page.getByRole("link", { name: "Transfer limits", exact: true }).click();
  await button(page, "Undo the latest publish").click();
  await page.getByLabel("Reason").fill("Too many questions");
  await button(page, "Undo now").click();
  await expect(page.getByText("Live v5")).toBeVisible();
  expect(await api.decide(newManager)).toBe("APPROVE");
  await expect(page.locator(".version", { hasText: "Raise the employee limit" })).toContainText("Undone");
  await page.getByRole("link", { name: "Raise the employee limit to 80,000" }).click();
  await expect(step(page)).toContainText("Undone");
  await expect(page.getByText(/admin took it back on .*Too many questions/)).toBeVisible();
  await page.getByRole("button", { name: "Actions for v4" }).click();
  await page.getByRole("button", { name: "Evidence for an auditor" }).click();
  await expect(page.locator(".evidence")).toContainText(/was undone.*Too many questions.*Version 5 undid it/);
  await expect(card(page, "Employees").locator(".lenient").first()).toContainText(/Reject.*Approve.*50,000.*80,000/);
  await expect(page.locator(".evidence")).toContainText(
    /on rule “New users[^”]*”: <b>Who<.b> answers these\? \(resolved\)/,
  );
  await page.getByRole("link", { name: "Audit" }).click();
  await expect(page.getByRole("row").nth(1)).toContainText(/admin.*Undid a publish.*Too many questions/);
});

test("a weakened guarantee comes first, and every kind of edit is marked in place", async ({ page, signIn, api }) => {
  const policy = await api.live(TRANSFERS);
  const [blocked, employees, managers] = policy.rules;
  const lists = Object.entries(policy.lists as Record<string, string[]>);
  const id = await api.propose(
    {
      ...policy,
      priority: 60,
      lists: Object.fromEntries(lists.map(([name, entries]) => [name, [...entries.slice(0, -1), "New Payee"]])),
      rules: [blocked!, managers!, { ...employees!, then: { outcome: "PROMPT_USER" } }],
      otherwise: null,
      guarantees: (policy.guarantees as { id: string }[]).filter(({ id }) => id === "blocked"),
      tests: [],
    },
    "Loosen up",
  );
  await signIn("reviewer", `/reviews/${id}`);
  await expect(page.getByRole("heading", { level: 2 }).first()).toHaveText(
    "1 guarantee removed and 1 guarantee changed",
  );
  await expect(page.locator(".weakened")).toContainText("It reads the list Blocked payees, which changed.");
  await expect(page.locator(".particulars").getByRole("deletion")).toHaveText([/85/]);
  await expect(page.locator(".particulars").getByRole("insertion")).toHaveText([/60/]);
  await expect(page.locator(".edits .cond", { hasText: "Blocked payees" })).toContainText(/− Example.*\+ New Payee/);
  await expect(page.getByText(/^\d+ tests changed$/)).toBeVisible();
  await expect(page.getByText(/^Moved from \d$/)).toHaveCount(1);
  await expect(card(page, "Employees").getByRole("deletion")).toContainText("Approve");
  await expect(page.getByRole("insertion").filter({ hasText: "leave it to the other policies" })).toBeVisible();
  await expectAccessible(page);
});

test("an approval lapses when the live set moves, and a stale change is brought up to date", async ({
  page,
  waiting,
  signIn,
  api,
}) => {
  const id = await api.propose(limits("gifts", "gift", [limitRule("a", 100)]), "Allow gifts");
  await api.approve(id);
  const cap = limits("small-gifts", "gift", [limitRule("a", 10, "PROMPT_USER")], { priority: 90, otherwise: null });
  await api.publish(cap, "Ask about small gifts");
  await signIn("admin", `/reviews/${id}`);
  await expect(page.getByText("This needs approving again.")).toBeVisible();
  await expect(button(page, "Publish")).toHaveCount(0);
  await page.getByRole("link", { name: "Policies" }).click();
  await api.approve(id);
  await api.post("admin", `/api/v1/changes/${id}/publish`);
  await page.reload();
  await expect(page.locator(".overrides")).toContainText(/small-gifts.*gifts.*Ask a person/);

  await api.publish({ ...(await api.live(TRANSFERS)), priority: 86 }, "Raise the priority");
  await signIn("author", waiting);
  await expect(page.getByText("Out of date.")).toBeVisible();
  await expect(page.locator(".edits")).toContainText("Is new");
  await expect(page.locator(".edits")).not.toContainText("Priority");
  await button(page, "Bring up to date").click();
  await button(page, "Send for review").click();
  await button(page, "Send").click();
  await expect(page.getByText("Replaces live v4")).toBeVisible();
  await button(page, "Withdraw").click();
  await expect(step(page)).toContainText("Draft");
});

test("a reviewer cannot approve what has changed since they looked", async ({ page, signIn, api, allowError }) => {
  await api.publish(limits("gifts", "gift", [limitRule("a", 5)]), "Allow tiny gifts");
  const id = await api.propose(limits("gifts", "gift", [limitRule("a", 100)]), "Allow gifts");
  await signIn("reviewer", `/reviews/${id}`);
  await api.publish(limits("few", "gift", [limitRule("a", 7)], { priority: 90, otherwise: null }), "Allow a few");
  allowError(/409/);
  await button(page, "Approve").click();
  await expect(page.getByRole("alert")).toContainText("no longer what you saw");
  await expect(page.locator(".consequence").first()).toContainText("If no other policy prevails");
  await button(page, "Approve").click();
  await expect(step(page)).toContainText("Approved");
});

test("one edit among 5,000 rules is found at once, and only what is in view is drawn", async ({
  page,
  signIn,
  api,
}) => {
  test.slow();
  const rule = (number: number, outcome = "APPROVE") => ({
    id: `r${number}`,
    when: { field: AMOUNT, op: "is", value: number },
    then: { outcome },
  });
  const rules = Array.from({ length: 5000 }, (_, index) => rule(index + 1));
  await api.publish(limits("big", "bulk", rules), "Many rules");
  const id = await api.propose(limits("big", "bulk", rules.with(2499, rule(2500, "PROMPT_USER"))), "One edit");
  await signIn("reviewer", `/reviews/${id}`);
  await expect(page.locator("article.rule h3")).toHaveText(["r2500"]);
  await page.getByRole("button", { name: "Unchanged: 4,999 rules and Otherwise" }).click();
  await expect(card(page, "r1").first()).toBeVisible();
  expect(await page.locator("article.rule").count()).toBeLessThan(40);
  await page.getByLabel("Search rules").fill("4,321");
  await expect(page.locator("article.rule h3")).toHaveText(["r4321"]);
});

test("a review fits a phone, and can be approved on one", async ({ page, waiting, signIn }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await signIn("reviewer", waiting);
  await expect(page.getByRole("heading", { name: "What will be decided differently" })).toBeInViewport();
  const top = async (found: Locator) => (await found.boundingBox())!.y;
  expect(await top(card(page, "Employees"))).toBeLessThan(await top(button(page, "Approve")));
  await showWhole(page);
  for (const tab of ["Rego", "Tests", "Guarantees", "Rules"]) {
    await page.getByRole("group", { name: "Show the edit as" }).getByRole("button", { name: tab }).click();
    await expect(page.locator(".edits .card:not(.folded)").first()).toBeVisible();
    const overflow = await page.locator("html, #page").evaluateAll((all) => all.map((one) => one.scrollWidth));
    expect(overflow).toEqual([375, 375]);
  }
  await expectAccessible(page);
  await button(page, "Approve").click();
  await expect(step(page)).toContainText("Approved");
});

/** Risky countries go to a person before large amounts are rejected, and blocked ones are never approved. */
function screening(risky: string[], blocked: string[], limit = 100) {
  const inList = (list: string) => ({ field: "country", op: "one_of", list });
  const large = { field: AMOUNT, op: "more_than", value: 1000 };
  const policy = limits("screening", "send", [
    { id: "blocked", name: "Blocked countries", when: inList("Blocked"), then: { outcome: "REJECT" } },
    { id: "risky", name: "Risky countries", when: inList("Risky"), then: { outcome: "PROMPT_USER" } },
    { id: "large", name: "Large amounts", when: large, then: { outcome: "REJECT" } },
    limitRule("small", limit),
  ]);
  return {
    ...policy,
    fields: [...(policy.fields as object[]), { path: "country", label: "Country", type: "text" }],
    lists: { Risky: risky, Blocked: blocked },
    guarantees: [{ id: "g", when: { all: [policy.scope, inList("Blocked")] }, never: ["APPROVE"] }],
  };
}

test("a list's edit shows on its rule, and an author makes the move that a warning offers", async ({
  page,
  signIn,
  api,
}) => {
  await api.publish(screening(["XH"], ["XS"]), "First");
  const id = await api.propose(screening(["XH", "XA"], ["XS", "XB"]), "Two more countries");
  await signIn("author", `/reviews/${id}`);
  await expect(page.locator("article.rule h3")).toHaveText(["Risky countries", "Blocked countries"]);
  await expect(card(page, "Blocked countries")).toContainText(/List edited.*\+ XB.*XB is now rejected/);
  await expect(page.locator(".weakened")).toHaveCount(0);
  await expect(page.getByRole("group", { name: "Backtest" })).toContainText(/Counts are from|No logged requests/);

  const weaker = card(page, "Risky countries").locator(".lenient");
  await expect(weaker.first()).toContainText(/Reject.*Ask a person.*Country is XA.*Large amounts/);
  await weaker.first().getByRole("button", { name: "Details" }).click();
  await expect(weaker.first().locator(".exactly")).toContainText(/Example.*Country is XA/);
  await expectAccessible(page);

  await page.getByRole("region", { name: "Suggested move" }).getByRole("button").click();
  await expect(step(page)).toContainText("Draft");
  await expect(page.getByText(/^Moved from \d$/)).toHaveCount(1);
  await expect(page.getByRole("region", { name: "Suggested move" })).toHaveCount(0);
});

test("a second round shows what changed since the reviewer last looked", async ({ page, signIn, api }) => {
  await api.publish(screening(["XH"], ["XS"]), "First");
  const id = await api.propose(screening(["XH"], ["XS", "XB"], 900), "Raise the limit");
  const since = page.getByRole("region", { name: "Since your last review" });
  const looked = page.waitForResponse(/reviews\/look/);
  await signIn("reviewer", `/reviews/${id}`);
  await looked;
  await expect(since).toHaveCount(0);

  const document = { format: 1, kind: "policy", ...screening(["XH"], ["XS", "XB"], 750) };
  await api.post("author", "/fn/drafts/save", { id, document, counter: 0, attempt: { editor: 1, number: 1 } });
  await api.post("author", "/fn/drafts/send", { id, counter: 1, summary: "Raise the limit less" });
  await page.reload();
  await expect(since).toContainText("“Limit small” went from 900 to 750.");
  await since.getByRole("button", { name: "Show only that" }).click();
  await expect(page.locator("article.rule h3")).toHaveText(["Limit small"]);
  await expect(card(page, "Limit small").locator(".consequence")).toContainText(/Approve.*Reject.*750.*900/);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Show the whole change" }).first().click();
  await expect(page.locator("article.rule h3")).toHaveText(["Limit small", "Blocked countries"]);
});

test("a changed weight, formula and lookup row each read as that edit", async ({ page, signIn, api }) => {
  const scoring = (points: number, factor: number, fee: number) => {
    const policy = limits("scoring", "lend", [
      { id: "risky", name: "Risky", when: { field: "score", op: "at_least", value: 50 }, then: { outcome: "REJECT" } },
    ]);
    const line = (id: string, field: string, value: number, score: number) => ({
      id,
      name: id,
      when: { field, op: "more_than", value },
      set: { score },
    });
    const fees = Array.from({ length: 200 }, (_, at) => ({
      id: `branch-${at}`,
      when: { field: "branch", op: "is", value: `B${at}` },
      set: { fee: at === 150 ? fee : 1 },
    }));
    return {
      ...policy,
      fields: [
        ...(policy.fields as object[]),
        { path: "debts", label: "Debts", type: "integer" },
        { path: "branch", label: "Branch", type: "text" },
        { path: "score", label: "Risk score", type: "integer", table: "risk" },
        { path: "fee", label: "Fee", type: "number", table: "fees", if_missing: 0 },
        { path: "cost", label: "Cost", type: "number", formula: { multiply: [{ field: "fee" }, factor] } },
      ],
      tables: [
        {
          id: "risk",
          match: "all",
          rules: [line("Large", AMOUNT, 500, points), line("Indebted", "debts", 2, 30), line("Sunk", "debts", 9, 40)],
        },
        { id: "fees", match: "first", rules: fees },
      ],
      otherwise: { outcome: "APPROVE", formulas: { cost: { field: "cost" } } },
    };
  };
  await api.publish(scoring(25, 2, 1), "First");
  await signIn("reviewer", `/reviews/${await api.propose(scoring(15, 2, 1), "Weigh the amount less")}`);
  await expect(page.locator("article.rule h3")).toHaveText(["Risk score"]);
  await expect(page.locator(".table-line")).toHaveText([/Large.*Amount.*500.*removed: \+25.*added: \+15/]);
  await expect(card(page, "Risk score").locator(".lenient")).toContainText(/Reject.*Approve.*Risky/);
  await expectAccessible(page);

  await page.goto(`/reviews/${await api.propose(scoring(25, 3, 9), "Charge more")}`);
  await expect(card(page, "Cost").locator(".definition")).toHaveText("Fee × removed: 2added: 3");
  await expect(card(page, "Fee").locator(".table-line")).toHaveText([/B150.*removed: 1.*added: 9/]);
  await button(page, "Show 199 unchanged rows").click();
  await expect(card(page, "Fee").locator(".table-line").first()).toContainText("B0");

  await page.goto("/policies/scoring");
  await expect(page.locator("article.calculation h3")).toHaveText(["Risk score", "Fee", "Cost"]);
});
