import type { Locator, Page } from "@playwright/test";

import { test as base, expect, expectAccessible, type Role, settled } from "../support";
import type { Api } from "../support/api";
import { EnglishFinder, writtenIn } from "../support/chinese";
import { startServer } from "../support/server";
import { TRANSFERS } from "../support/transfers";

const PASSWORD = "lantern orchard pebble";

// A demo that is started in Chinese has Chinese names, summaries and comments. The only Latin text that its users
// wrote is keys, paths and values, so little can be mistaken for ours.
const test = base.extend({
  server: async ({ command }, use) => {
    const server = await startServer(command, { POLICY_CANVAS_LANG: "zh-CN" });
    await use(server);
    await server.stop();
  },
});
test.use({ locale: "zh-CN", timezoneId: "Asia/Shanghai" });

function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("button", { name, exact: true });
}

interface Template {
  kind: string;
}

async function chineseTemplates(page: Page): Promise<Template[]> {
  const headers = { Origin: new URL(page.url()).origin, "Accept-Language": "zh-CN" };
  return (await (await page.request.post("/fn/documents/templates", { data: {}, headers })).json()) as Template[];
}

/** What the demo's users wrote: account names, documents and logged requests. */
async function writtenInDemo(api: Api, page: Page): Promise<string[]> {
  const documents = await chineseTemplates(page);
  const live = await api.post<object[]>("author", "/fn/documents/live");
  const catalog = await api.post<object[]>("author", "/fn/catalog/list");
  const log = await (await page.request.get("/api/v1/decisions.jsonl")).text();
  const requests = log
    .trim()
    .split("\n")
    .map((line) => ({ request: (JSON.parse(line) as { request: object }).request }));
  const accounts = ["author", "reviewer", "admin", "operator", "agent", "generated-traffic"];
  return [...accounts, ...writtenIn([documents, live, catalog, requests])];
}

/** Reads a page, each of its tabs, and the menus and dialogs that the `openers` open. */
async function read(page: Page, finder: EnglishFinder, openers: (string | RegExp)[][] = []): Promise<void> {
  const check = async (state: string) => {
    await expect(page.locator(".waiting, .spinner").filter({ visible: true })).toHaveCount(0);
    await finder.expectNone(page, `${new URL(page.url()).pathname} ${state}`);
  };
  await settled(page);
  await check("");
  for (const names of openers) {
    for (const name of names) {
      await button(page, name).last().click();
      await expect(page.getByRole("dialog").last()).toBeVisible();
      await check(String(name));
    }
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toHaveCount(0);
  }
  // The side panel's tabs come last on the page, and some views hide them.
  const tabs = page.locator(":is(.tabs, .switch) > button");
  for (const name of (await tabs.allTextContents()).reverse()) {
    const tab = tabs.filter({ hasText: name.replace(/\d.*/, ""), visible: true });
    if (await tab.count()) {
      await tab.last().click();
      await check(name);
    }
  }
}

test("the finder tells English and inner words from what users wrote", () => {
  const finder = new EnglishFinder(
    writtenIn({ label: "Amount", rules: [{ id: "rule-2", op: "at_least", value: "gold" }] }),
  );
  const texts = ["等级是 gold（v2，JSON）", "Amount", "golden", "at_least", "rule-2", "t4", "steps-heading"];
  expect(texts.filter((text) => finder.wordsIn(text).length === 0)).toEqual(["等级是 gold（v2，JSON）"]);
});

test("no page has English left on it", async ({ page, api, signIn, waiting, allowError }) => {
  allowError(/404|403/);
  await page.goto("/");
  await read(page, new EnglishFinder([]));
  await signIn("author");
  const written = await writtenInDemo(api, page);
  const finder = new EnglishFinder(written); // Advisories look for words in both languages, and their page lists those.
  const { entries } = await api.post<{ entries: { matches: object }[] }>("author", "/fn/advisories/get");
  const advisoryFinder = new EnglishFinder([...written, ...writtenIn(entries.map(({ matches }) => matches))]);
  const { items } = await api.post<{ items: { info: { id: string; machine: string } }[] }>(
    "operator",
    "/fn/instances/inbox",
  );
  const { id: instance, machine } = items[0]?.info ?? { id: "", machine: "" };
  const decided = async (request: object) =>
    `/decisions/${(await api.asAgent<{ decision_id: string }>("/decide", request)).decision_id}`;
  const unreadable = await decided({ action: { name: "transfer_funds" } });
  const plan = await decided({ plan_steps: [{ tool: "search_docs" }, { tool: "withdraw_funds" }] });
  const approved = await decided({
    action: { name: "transfer_funds", params: { amount: 500, payee: "港湾物流" } },
    user: { role: "manager" },
  });

  const pages: Record<Role, [path: string, ...openers: (string | RegExp)[][]][]> = {
    author: [
      ["/", [/^账号/, "修改密码"]],
      [`/policies/${TRANSFERS}`, ["导出"], ["更多操作"], ["“v2”的操作"]],
      [`/compare/3/1/${TRANSFERS}`],
      ["/machines"],
      ["/catalog", ["添加字段"], ["粘贴示例请求"], ["“金额”的使用情况"]],
      ["/catalog/actions"],
      ["/new"],
      ["/draw"],
      ["/import"],
      ["/insights"],
      ["/nowhere"],
    ],
    reviewer: [["/reviews"], [waiting, ["要求修改"]], ["/advisories", ["添加风险提示"]]],
    operator: [
      ["/decisions", ["导出"]],
      [unreadable],
      [plan],
      [approved],
      ["/inbox"],
      [`/machines/${machine}`],
      [`/instances/${instance}`],
      [`/evidence/3/${TRANSFERS}`],
      [`/evidence/1/${machine}`],
      ["/audit"],
    ],
    admin: [
      ["/admin", ["添加账号"], [/API 令牌$/], ["“author”的操作", "修改角色"]],
      ["/admin/fleet", ["接入节点"]],
      ["/admin/webhooks", ["添加 Webhook"]],
      [`/policies/${TRANSFERS}`, ["回滚最近一次发布"]],
    ],
  };
  for (const [role, paths] of Object.entries(pages)) {
    await signIn(role as Role);
    for (const [path, ...openers] of paths) {
      await page.goto(path);
      if (path === "/catalog/actions") {
        // The demo has no action catalog, so this is a page that cannot load.
        await expect(page.getByRole("alert")).toBeVisible();
        await finder.expectNone(page);
      } else {
        await read(page, path === "/advisories" ? advisoryFinder : finder, openers);
      }
    }
  }
});

test("no editor has English left in it, and nor has the review of its draft", async ({ page, api, signIn }) => {
  await signIn("author");
  // Table cells are written the same way in every language, so that they can be pasted to and from spreadsheets.
  const cellSyntax = ["in list", "during Mon–Fri"]; // The key of the machine's copy, and requests that the solver makes from the demo's prefixes.
  const values = ["copy", "hr/example", "it/example"];
  const finder = new EnglishFinder([...(await writtenInDemo(api, page)), ...cellSyntax, ...values]);
  const documents = await chineseTemplates(page);
  const first = (kind: string) => documents.find((document) => document.kind === kind);
  const drafts: [source: object, ...openers: (string | RegExp)[][]][] = [
    [{ live: TRANSFERS }, ["添加频率限制"], ["从示例提取"], [/^规则 1 的结果/], ["规则 1 的选项"], ["更多草稿操作"]],
    [{ new: { ...first("machine"), key: "copy" } }, ["开放操作"]],
    [{ new: first("catalog") }, ["添加操作"], ["添加参数"]],
  ];
  for (const [source, ...openers] of drafts) {
    const id = await api.post<number>("author", "/fn/drafts/create", { source });
    await page.goto(`/drafts/${id}`);
    await read(page, finder, openers);
    await page.goto(`/reviews/${id}`);
    await read(page, finder);
  }
});

test("a person's choice of language outlasts the browser's", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByRole("group", { name: "语言" })).toContainText("由 AI 模型生成");
  await button(page, "English").click();
  await page.getByRole("button", { name: /^Operator/ }).click();
  await expect(page).toHaveTitle("Policies · Policy Canvas");
  await page.getByRole("button", { name: "Account" }).click();
  await expect(page.getByText("model-made")).toHaveCount(0);
  await button(page, "简体中文").click();
  await expect(page).toHaveTitle("策略 · Policy Canvas");
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
});

test.describe("on an empty store", () => {
  test.use({ command: "serve" });

  test("the steps lead the first admin to a published rule and a logged decision", async ({ page, server, api }) => {
    const finder = new EnglishFinder(["refund", "tui-kuan-shen-pi", "tui_kuan_jin_e", "action.name"]);
    const dialog = page.getByRole("dialog");
    const nextStep = page.getByRole("region", { name: "让你的第一条规则生效" }).locator("[aria-current]");
    const guide = page.getByRole("region", { name: "创建第一条规则的步骤" });
    const enter = async (value: string) => {
      await dialog.getByLabel("值", { exact: true }).fill(value);
      await page.keyboard.press("Enter");
    };
    const switchTo = async (name: string) => {
      await button(page, /^账号/).click();
      await button(page, "退出登录").click();
      await page.getByLabel("用户名").fill(name);
      await page.getByLabel("密码").fill(PASSWORD);
      await button(page, "登录").click();
      await page.getByRole("link", { name: "策略", exact: true }).click();
    };

    await page.goto(`/setup?token=${server.token}`);
    await page.getByLabel("用户名").fill("李梅");
    await page.getByLabel("密码").fill(PASSWORD);
    await finder.expectNone(page);
    await button(page, "创建管理员").click();
    await button(nextStep, "由我担任编写者").click();
    await button(nextStep, "添加评审人").click();
    await dialog.getByLabel("用户名").fill("王强");
    await dialog.getByLabel("初始密码").fill(PASSWORD);
    await button(dialog, "添加").click();
    await expect(nextStep).toContainText("创建策略");
    await finder.expectNone(page);
    await expectAccessible(page);

    await nextStep.getByRole("link").click();
    await page.getByLabel("名称", { exact: true }).fill("退款审批");
    await button(page, "打开画布").click();
    await button(guide, "填写操作名称").click();
    await enter("refund");
    await button(guide, "创建字段").click();
    await dialog.getByLabel("显示名称").fill("退款金额");
    await dialog.getByLabel("类型").selectOption("数字");
    await button(dialog, "添加字段").click();
    await button(guide, "选择字段").click();
    await dialog.getByRole("button", { name: "退款金额" }).click();
    await dialog.getByLabel("比较方式").selectOption("不超过");
    await enter("５００");
    await button(guide, "选择结果").click();
    await dialog.getByRole("radio", { name: "通过" }).check();
    await button(dialog, "完成").click();
    await finder.expectNone(page);
    await button(guide, "发起评审").click();
    await page.getByLabel("摘要").fill("小额退款自动通过");
    await button(dialog, "提交").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("小额退款自动通过");

    await switchTo("王强");
    await nextStep.getByRole("link", { name: "评审这项变更" }).click();
    await expect(page.locator("article.rule")).toContainText(/退款金额\s*不超过\s*500/);
    await finder.expectNone(page);
    await button(page, "批准").click();
    await expect(page.getByText("管理员现在可以将它发布为 v1。")).toBeVisible();

    await switchTo("李梅");
    await nextStep.getByRole("link", { name: "打开变更" }).click();
    await button(page, "发布").click();
    await expect(page.getByText("已发布。现已生效。")).toBeVisible();
    await page.getByRole("link", { name: "策略", exact: true }).click();
    await button(nextStep, "为程序获取令牌").click();
    await dialog.getByLabel("程序名称").fill("支付服务");
    await button(dialog, "创建令牌").click();
    const token = await dialog.getByRole("group", { name: "令牌" }).locator("code").innerText();
    await expect(dialog).toContainText('"tui_kuan_jin_e":');
    await finder.expectNone(page);
    const refund = (amount: number) => api.decide({ action: { name: "refund" }, tui_kuan_jin_e: amount }, token);
    expect([await refund(501), await refund(500)]).toEqual(["REJECT", "APPROVE"]);
    await page.keyboard.press("Escape");
    await expect(nextStep).toHaveCount(0);

    await page.getByRole("link", { name: "决策日志" }).click();
    await expect(page.locator(".decisions tbody tr")).toHaveText([/通过.*退款审批/, /拒绝/]);
    await finder.expectNone(page);
    await page.getByRole("link", { name: "refund" }).first().click();
    await expect(page.locator(".verdict")).toContainText("命中了规则 1。");
    await expect(page.getByRole("complementary")).toContainText(/退款金额\s*500/);
    await finder.expectNone(page);
  });
});
