//! A policy's rules as rows of cells, which are the same in every language.

use std::collections::BTreeSet;

use messages::{Message, msg};
use model::grid::{self, Notation, output, quoting};
use model::{Field, Policy, Rule};
use serde_json::Value;

use crate::Error;
use crate::error::at;
use crate::layout::{self, Role};
use crate::settings::Rows;

pub struct RuleTable {
    /// The role of each column, and its field if it is an input.
    pub columns: Vec<(Role, Option<Field>)>,
    /// The headings, the rules, and lastly `otherwise`.
    pub rows: Rows,
}

impl RuleTable {
    pub fn new(policy: &Policy) -> Result<Self, Error> {
        let fields = grid::columns(policy);
        let outputs: BTreeSet<_> = policy.thens().flat_map(|then| then.outputs.keys()).collect();

        let single = |role: Role| (role, None, role.heading().unwrap_or_default().to_owned());
        let inputs = fields.iter().map(|field| (Role::Input, Some(field.clone()), layout::name(&field.path)));
        let mut columns: Vec<_> = [Role::Id, Role::Name].map(single).into_iter().chain(inputs).collect();
        columns.extend([Role::Conditions, Role::Outcome].map(single));
        columns.extend(outputs.iter().map(|name| (Role::Output, None, layout::name(name))));
        columns.extend([Role::Message, Role::Description].map(single));

        let prose = |text: &Option<String>| text.as_deref().map(quoting::write).unwrap_or_default();
        let row = |id: String, rule: &Rule| -> Result<Vec<String>, Error> {
            let cells = layout::condition_cells(&rule.when, &fields, &policy.fields)?;
            let outcome = rule.then.outcome.map_or(layout::ABSTAIN.into(), layout::outcome_word);
            let mut row = [vec![id, prose(&rule.name)], cells, vec![outcome]].concat();
            for name in &outputs {
                row.push(
                    constant(rule.then.outputs.get(*name)).map_err(|cause| at(Message::verbatim(&row[0]), cause))?,
                );
            }
            row.extend([prose(&rule.then.message), prose(&rule.description)]);
            Ok(row)
        };
        let otherwise = Rule {
            when: model::Condition::ALWAYS,
            then: policy.otherwise.clone().unwrap_or_default(),
            ..Rule::default()
        };
        let mut rows = vec![columns.iter().map(|(.., heading)| heading.clone()).collect()];
        for rule in &policy.rules {
            rows.push(row(layout::name(&rule.id), rule)?);
        }
        rows.push(row(layout::OTHERWISE.into(), &otherwise)?);

        let mut table = Self { columns: columns.into_iter().map(|(role, field, _)| (role, field)).collect(), rows };
        [Role::Conditions, Role::Description].into_iter().for_each(|role| table.drop_if_empty(role));
        Ok(table)
    }

    fn drop_if_empty(&mut self, role: Role) {
        let column = self.columns.iter().position(|(found, _)| *found == role);
        if let Some(column) = column.filter(|&column| self.rows[1..].iter().all(|row| row[column].is_empty())) {
            self.columns.remove(column);
            self.rows.iter_mut().for_each(|row| _ = row.remove(column));
        }
    }
}

fn constant(value: Option<&Value>) -> Result<String, Message> {
    let Some(value) = value else { return Ok(String::new()) };
    let cell = output::write(value);
    match output::read(&cell, &Notation::default()) {
        Ok(Some(read)) if read == *value => Ok(cell),
        _ => Err(msg!("export-long-output", value = value.to_string())),
    }
}
