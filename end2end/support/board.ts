import { expect, type Locator, type Page } from "@playwright/test";

import type { Api } from "./api";
import { Canvas, point } from "./canvas";

/** A machine document, as far as the tests look into one. */
export interface Machine {
  key: string;
  initial: string;
  states: { id: string; position?: [number, number]; [more: string]: unknown }[];
  transitions: { id: string; from: string; event: string; to: string; [more: string]: unknown }[];
  [more: string]: unknown;
}

/** A machine's diagram and its editor. */
export class Board extends Canvas {
  readonly diagram: Locator;
  readonly form: Locator;
  readonly panel: Locator;

  constructor(page: Page) {
    super(page);
    this.diagram = page.getByRole("group", { name: "State diagram" });
    this.form = page.getByRole("dialog", { name: /^Edit the (state|arrow|guarantee)$/ });
    this.panel = page.locator(".panel");
  }

  state(name: string): Locator {
    return this.diagram.locator(".node").filter({ has: this.page.locator("b").getByText(name, { exact: true }) });
  }

  arrow(event: string): Locator {
    return this.diagram.locator(".event").filter({ has: this.page.locator("b").getByText(event, { exact: true }) });
  }

  /** Types into the first box of the form that has just opened. */
  async name(label: "Name" | "Event", text: string): Promise<void> {
    await expect(this.form.getByLabel(label, { exact: true })).toBeFocused();
    await this.page.keyboard.type(text);
  }

  async done(): Promise<void> {
    await this.form.getByRole("button", { name: "Done", exact: true }).click();
    await expect(this.form).toHaveCount(0);
  }

  /** Presses at one point and lets go at another. */
  async stroke(from: [number, number], to: [number, number]): Promise<void> {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 6 });
    await this.page.mouse.up();
  }

  /** Drags from the edge of one state into another, and names the event. The form stays open. */
  async connect(from: string, event: string, to: string): Promise<void> {
    await this.stroke(await point(this.state(from), [0.85, 1.08]), await point(this.state(to)));
    await this.name("Event", event);
  }

  async machine(api: Api): Promise<Machine> {
    return (await this.saved(api)) as unknown as Machine;
  }
}

/** Makes a draft of a new machine, and gives the editor's path. */
export async function machineDraft(api: Api, machine: object = {}): Promise<string> {
  const document = { format: 1, kind: "machine", key: "flow", ...machine };
  return `/drafts/${await api.post<number>("author", "/fn/drafts/create", { source: { new: document } })}`;
}

/** Transitions written as "from event to". */
export function transitions(...lines: string[]): Machine["transitions"] {
  return lines.map((line, index) => {
    const [from = "", event = "", to = ""] = line.split(" ");
    return { id: `t${index + 1}`, from, event, to };
  });
}
