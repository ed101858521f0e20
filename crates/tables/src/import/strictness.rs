//! Makes the rules of a DMN table reject wherever a DMN engine gives an error.

use std::sync::Arc;

use messages::{Message, count, msg};
use model::{Condition, Field, Op, Outcome, Policy, Rule, Then, fresh_name, grid};
use serde_json::Value;

use super::logic::{NEVER, and, conjuncts, missing, or};
use super::syntax::HitPolicy;
use super::table::{Column, Table};
use super::{ImportOptions, Role, kinds, overlap};

/// Changes the rules, and gives what the scope has to ask besides.
pub fn apply(
    table: &Table,
    policy: &mut Policy,
    options: &ImportOptions,
    notes: &mut Vec<Message>,
) -> Result<Condition, Message> {
    let Some(hit_policy) = table.hit_policy.filter(|_| options.results.is_none()) else { return Ok(Condition::ALWAYS) };
    let overlaps = overlaps(hit_policy, policy)?;
    let scope = readable(table, policy, options);
    for (rule, line) in policy.rules.iter_mut().zip(&table.rules) {
        if let Some(column) = table.with_role(Role::Output).find(|column| !is_allowed(table, column, &rule.then)) {
            notes.push(msg!("note-output-not-allowed", place = table.place(line, column)));
            Arc::make_mut(rule).then = Outcome::Reject.into();
        }
    }
    if let Some(&(first, second)) = overlaps.first() {
        let [first, second] = [first, second].map(|index| table.rules[index].number);
        notes.push(msg!("note-overlaps", first = first, second = second, others = count(overlaps.len() - 1)));
        let both =
            |&(first, second): &(usize, usize)| and([first, second].map(|index| policy.rules[index].when.clone()));
        let rule = Rule {
            id: fresh_name("overlap", |id| policy.rule_index(id).is_some()),
            name: Some(msg!("model-rule-overlap", table = policy.name()).text()),
            when: or(overlaps.iter().map(both)),
            then: Outcome::Reject.into(),
            ..Rule::default()
        };
        policy.rules.insert(0, Arc::new(rule));
    }
    Ok(scope)
}

/// The rules that can apply together and may not: any two under UNIQUE, and two that disagree under ANY.
fn overlaps(hit_policy: HitPolicy, policy: &Policy) -> Result<Vec<(usize, usize)>, Message> {
    if !matches!(hit_policy, HitPolicy::Unique | HitPolicy::Any) {
        return Ok(Vec::new());
    }
    let rules = &policy.rules;
    let domains = |path: &str| policy.field(path).cloned();
    let matter = |a: usize, b: usize| hit_policy == HitPolicy::Unique || rules[a].then != rules[b].then;
    let mut pairs = overlap::pairs(&Vec::from_iter(rules.iter().map(|rule| &rule.when)), &domains, matter)?;
    pairs.retain(|&(a, b)| {
        overlap::is_possible(&and([&policy.scope, &rules[a].when, &rules[b].when].map(Clone::clone)), &domains)
    });
    Ok(pairs)
}

fn is_allowed(table: &Table, column: &Column, then: &Then) -> bool {
    let Some((value, kind)) = then.outputs.get(&column.name).and_then(|it| Some((it, kinds::of_constant(it)?))) else {
        return true;
    };
    let field = Field::new("value", kind);
    column.allowed.iter().all(|allowed| {
        let allowed = table.read(allowed, &field, &table.notation).unwrap_or(NEVER);
        overlap::is_possible(&and([Condition::test("value", Op::Is, value.clone()), allowed]), &|_| Some(field.clone()))
    })
}

/// A value that its field does not allow cannot be read, but only a test on it shows that. This tests each such field
/// that a request could get past, in place of what an earlier import of the table put into the scope.
fn readable(table: &Table, policy: &mut Policy, options: &ImportOptions) -> Condition {
    let restricted = table.with_role(Role::Input).filter(|column| !column.allowed.is_empty());
    let mut parts = Vec::new();
    for field in restricted.filter_map(|column| Some(&column.typed.as_ref()?.field)) {
        if let Some(old) = options.onto.as_ref().and_then(|old| old.field(&field.path)).and_then(allowed) {
            let is_old = |part: &&Condition| **part == old || **part == or([missing(&field.path), old.clone()]);
            policy.scope =
                grid::all(conjuncts(&policy.scope).iter().filter(|part| !is_old(part)).cloned().collect::<Vec<_>>());
        }
        let tests = |rule: &Arc<Rule>| {
            Vec::from_iter(rule.when.tests().into_iter().filter(|it| it.field == field.path).map(|it| it.op))
        };
        let is_tested = table.otherwise.is_none() && policy.rules.iter().all(|rule| !tests(rule).is_empty());
        let may_be_missing = policy.rules.iter().flat_map(tests).any(Op::is_presence);
        let absent = if may_be_missing { missing(&field.path) } else { NEVER };
        parts.extend(allowed(field).filter(|_| !is_tested).map(|test| or([absent, test])));
    }
    and(parts)
}

/// A test that every readable value of `field` passes.
fn allowed(field: &Field) -> Option<Condition> {
    let (op, value) = match (field.values.clone(), field.min.clone(), field.max.clone()) {
        (Some(values), ..) => (Op::OneOf, Value::from(values)),
        (_, Some(min), Some(max)) => (Op::Between, vec![min, max].into()),
        (_, Some(min), None) => (Op::AtLeast, min.into()),
        (_, None, max) => (Op::AtMost, max?.into()),
    };
    Some(Condition::test(&field.path, op, value))
}
