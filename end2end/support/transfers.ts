import type { Policy, Rule } from "./api";

/** The demo's policy with three versions. */
export const TRANSFERS = "finance/transfer-limit";
export const AMOUNT = "action.params.amount";

export function transfer(amount: number, user: object = {}): object {
  return {
    action: { name: "transfer_funds", params: { amount, payee: "Harbour Logistics" } },
    user: { role: "manager", is_new: false, age: 41, ...user },
  };
}

export function limitRule(id: string, limit: number, outcome = "APPROVE"): Rule {
  return { id, name: `Limit ${id}`, when: { field: AMOUNT, op: "at_most", value: limit }, then: { outcome } };
}

/** A policy on the amount of one action. */
export function limits(key: string, action: string, rules: Rule[], more: object = {}): Policy {
  const fields = [
    { path: "action.name", label: "Action", type: "text" },
    { path: AMOUNT, label: "Amount", type: "number", min: 0 },
  ];
  return { key, fields, scope: { field: "action.name", op: "is", value: action }, rules, ...more };
}
