//! Puts the policy of a model together.

use std::sync::Arc;

use messages::msg;
use model::{Condition, Field, NOW, Policy, Rule, Term, json};

use super::builder::{Builder, Built};
use super::checks::CAN_BE_READ;
use crate::error::from_library;
use crate::import::logic::{and, conjuncts};

impl Builder {
    /// `start` with `rules`, and the fields and tables that they need. What else it has keeps the fields that it reads.
    pub fn policy(&mut self, rules: Vec<Rule>, start: Policy) -> Built<Policy> {
        let (checks, scope) = self.checks(&rules);
        let numbered = |(rule, number)| Arc::new(Rule { id: format!("rule-{number}"), ..rule });
        let checks =
            checks.into_iter().zip(1..).map(|(rule, number)| Arc::new(Rule { id: format!("check-{number}"), ..rule }));
        let own_scope = conjuncts(&start.scope).iter().filter(|part| part.paths().all(|path| path != CAN_BE_READ));
        let mut policy = Policy {
            scope: and(own_scope.cloned().chain([scope])),
            rules: checks.chain(rules.into_iter().zip(1_usize..).map(numbered)).collect(),
            fields: std::mem::take(&mut self.values),
            tables: std::mem::take(&mut self.tables),
            ..start.clone()
        };
        let is_new = |field: &&Field| policy.field(&field.path).is_none() && self.inputs.field(&field.path).is_none();
        let kept: Vec<_> = start.fields.iter().filter(is_new).cloned().collect();
        policy.fields.extend(kept);
        let kept: Vec<_> = start.tables.iter().filter(|table| policy.table(&table.id).is_none()).cloned().collect();
        policy.tables.extend(kept);

        let read = policy
            .conditions()
            .flat_map(Condition::paths)
            .chain(policy.thens().flat_map(|then| then.terms()).flat_map(Term::paths));
        let needed =
            policy.definitions().needed(read.chain(policy.limits.iter().filter_map(|limit| limit.per.as_deref())));
        policy.fields.retain(|field| needed.contains(&field.path));
        policy.tables.retain(|table| policy.fields.iter().any(|field| field.table.as_ref() == Some(&table.id)));
        for table in &mut policy.tables {
            let rows = table.rules.iter_mut().map(|row| &mut Arc::make_mut(row).set);
            rows.chain([&mut table.otherwise]).for_each(|set| set.retain(|path, _| needed.contains(path)));
        }

        let sent = needed.iter().map(String::as_str).filter(|path| *path != NOW && policy.field(path).is_none());
        let mut inputs = self.inputs.fields(&sent.collect::<Vec<_>>());
        for input in &mut inputs {
            if policy.fields.iter().any(|value| value.label() == input.label()) {
                input.label = Some(msg!("model-label-sent", label = input.label()).text());
            }
        }
        policy.fields.splice(0..0, inputs);
        // Numbers were kept as the model wrote them.
        let mut written = serde_json::to_value(&policy).map_err(from_library)?;
        json::tidy_numbers(&mut written);
        serde_json::from_value(written).map_err(from_library)
    }
}
