import { expect, type Page } from "@playwright/test";

/** Names of products, formats and units, which Chinese text keeps as they are. */
const NAMES = [
  ...["Open Policy Agent", "Policy Canvas", "Standard Webhooks", "JSON Lines", "Webhook", "Slack", "Excel", "XState"],
  ...["AI", "API", "CSV", "DMN", "ID", "JDM", "JSON", "OPA", "Rego", "SCXML", "SHA-256", "UTC", "XLSX"],
  ...["GoRules", "ES", "Ctrl", "Asia/Shanghai"], // Values that are offered as examples: a key, an action, and the text that the solver makes up for a request.
  ...["promo/vip", "grant_loan", "example"],
];

/** The keys of a document whose values are our own codes. A page that showed one would be leaking an inner word. */
const CODES = new Set(["op", "outcome", "expect", "never", "kind", "type", "risk_level", "days"]);
/** The keys whose values are prose. In the stores that these tests use it is Chinese, so English there is a fault. */
const PROSE = new Set(["name", "label", "title", "description", "message"]);
/** The keys whose objects have keys that a user chose. */
const NAMED = new Set(["lists", "outputs", "formulas", "properties"]);
/** The keys under which everything, with its keys, is a user's. */
const DATA = new Set(["input", "data", "request"]);

/** Everything that users wrote in `value`, which is a document or holds requests. */
export function writtenIn(value: unknown, key = "", isData = false): string[] {
  if (typeof value === "string") {
    const isUsers = PROSE.has(key) ? /\p{Script=Han}/u.test(value) : !CODES.has(key);
    return isData || isUsers ? [value] : [];
  }
  if (Array.isArray(value)) {
    return value.flatMap((item) => writtenIn(item, key, isData));
  }
  const inData = isData || DATA.has(key);
  return Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([name, inner]) => {
    const isInnerId = name === "id" && ["rules", "transitions", "guarantees", "limits"].includes(key);
    return [...(inData || NAMED.has(key) ? [name] : []), ...(isInnerId ? [] : writtenIn(inner, name, inData))];
  });
}

/** Each text that a person can read or hear, leaving out code and what is marked as being in another language. */
function textsOnShow(): string[] {
  const isProse = (element: Element | null) => !element?.closest("code, pre, noscript, script, .avatar, [lang=en]");
  const texts = [document.title];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (isProse(walker.currentNode.parentElement)) {
      texts.push(walker.currentNode.textContent ?? "");
    }
  }
  for (const element of [...document.body.querySelectorAll("*")].filter(isProse)) {
    for (const name of ["title", "placeholder", "aria-label", "aria-description", "alt", "label", "data-label"]) {
      texts.push(element.getAttribute(name) ?? "");
    }
    for (const pseudo of ["::before", "::after"]) {
      texts.push(/^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1] ?? "");
    }
  }
  return [...new Set(texts)];
}

/** Finds English on Chinese pages. A message id that is shown raw, or a code such as `at_least`, counts as English. */
export class EnglishFinder {
  private readonly allowed: RegExp;

  /** `usersText` is what people wrote. It is overlooked only where the whole of one such text stands. */
  constructor(usersText: string[]) {
    // A field that ignores letter case shows its values in lower case.
    const lowered = usersText.map((text) => text.toLowerCase());
    const texts = [...new Set([...usersText, ...lowered, ...NAMES])].filter((text) => /[a-z]/i.test(text));
    const escaped = texts.sort((a, b) => b.length - a.length).map((text) => text.replace(/[^\w\s]/g, "\\$&"));
    this.allowed = new RegExp(`(?<![A-Za-z_-])(?:${escaped.join("|")})(?![A-Za-z_-])`, "g");
  }

  /** The words that are left. Addresses, versions, cells, single letters and long ids with digits are no words. */
  wordsIn(text: string): string[] {
    const rest = text.replace(/https?:\S+|…\w{6}|\b(?=[\w-]*\d)[\w-]{16,}/g, " ").replace(this.allowed, " ");
    return (rest.match(/[A-Za-z][\w-]+/g) ?? []).filter((word) => !/^[vA-Z]\d+$/.test(word));
  }

  async expectNone(page: Page, place = page.url()): Promise<void> {
    const texts = await page.evaluate(textsOnShow);
    const found = texts.filter((text) => this.wordsIn(text).length > 0);
    const report = found.map((text) => `${this.wordsIn(text).join(" ")} ← ${text}`);
    expect.soft(report, `English on ${place}`).toEqual([]);
  }
}
