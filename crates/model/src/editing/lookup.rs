//! Taking the rules of an imported file as the rows of a lookup table.

use std::collections::BTreeMap;
use std::sync::Arc;

use messages::{Message, msg};
use serde_json::Value;

use super::Edit;
use crate::meaning::{Condition, Field, FieldType, Outcome, Policy, Row, Settings, Table, TableMatch, Term, Then};

impl Policy {
    /// The edit that replaces the rows of a table with the rules of `file`. Each output becomes the result that has
    /// its name, or else a new one.
    pub fn import_rows(&self, table: &str, file: &Policy, offered: &[Field]) -> Result<Edit, Message> {
        let old = self.table(table).ok_or_else(|| msg!("lookup-gone"))?;
        if !file.tables.is_empty() || file.thens().any(Then::is_calculated) {
            return Err(msg!("lookup-whole-model"));
        }
        // A file without an outcome column gives every rule this one.
        if file.rules.iter().any(|rule| rule.then.outcome != Some(Outcome::PromptUser)) {
            return Err(msg!("lookup-has-outcomes"));
        }
        let mut outputs = BTreeMap::<_, Vec<_>>::new();
        for (name, value) in file.thens().flat_map(|then| &then.outputs).filter(|(_, value)| !value.is_null()) {
            outputs.entry(name).or_default().push(value);
        }
        if outputs.is_empty() {
            return Err(msg!("lookup-no-results"));
        }

        let mut next = self.clone();
        // The file knows a calculated field only by its name and type.
        let read = Vec::from_iter(file.fields.iter().map(|it| Field::find(offered, &it.path).unwrap_or(it).clone()));
        next.use_definitions(read.clone(), Vec::new());
        let own = Vec::from_iter(self.table_fields(table));
        let mut results = BTreeMap::new();
        for (&name, values) in &outputs {
            let named = own.iter().find(|field| field.path == *name || field.label().eq_ignore_ascii_case(name));
            let found = named.or(own.first().filter(|_| own.len() == 1 && outputs.len() == 1));
            let field = match (found, column_type(values, old.mode)) {
                (_, None) => return Err(msg!("lookup-mixed-results", name = name)),
                (Some(&field), Some(kind)) if holds(field.kind, kind) => field.clone(),
                (Some(&field), Some(kind)) if !self.reads(&field.path) => {
                    Field { label: field.label.clone(), table: field.table.clone(), ..Field::new(&field.path, kind) }
                }
                (Some(field), _) => return Err(msg!("lookup-other-type", name = name, kind = field.kind.label())),
                (None, Some(kind)) => Field { table: Some(table.into()), ..next.fresh_field(name, kind, offered) },
            };
            next.apply(Edit::PutField(field.clone()));
            results.insert(name, field);
        }
        let settings = |then: &Then| -> Settings {
            let given = then.outputs.iter().filter(|(_, value)| !value.is_null());
            given
                .filter_map(|(name, value)| Some((results.get(name)?.path.clone(), Term::Constant(value.clone()))))
                .collect()
        };

        // The file's lists get names of their own here, as those of pasted rules do.
        let mut rules = Vec::from_iter(file.rules.iter().map(|rule| (**rule).clone()));
        next.use_lists_of(&mut rules, file.lists.clone());
        let rows = rules.into_iter().zip(1..).map(|(rule, number)| {
            let scope = (file.scope != Condition::ALWAYS).then(|| file.scope.clone());
            let when = crate::grid::all(scope.into_iter().chain([rule.when]));
            Arc::new(Row { id: format!("row-{number}"), name: rule.name, when, set: settings(&rule.then) })
        });
        let otherwise = file.otherwise.as_ref().map(settings).filter(|given| !given.is_empty());
        let table =
            Table { rules: rows.collect(), otherwise: otherwise.unwrap_or(old.otherwise.clone()), ..old.clone() };

        let mut edits = vec![Edit::UseFields(read.clone()), Edit::PutTable(table)];
        let lists = next.lists.iter().filter(|(name, _)| !self.lists.contains_key(*name));
        edits.extend(lists.map(|(name, entries)| Edit::PutList { name: name.clone(), entries: entries.to_vec() }));
        // The result with which a new table starts goes, unless the file fills it.
        let is_idle = |field: &&&Field| !self.sets(&field.path) && results.values().all(|it| it.path != field.path);
        edits.extend(own.iter().filter(is_idle).map(|field| Edit::RemoveField(field.path.clone())));
        edits.extend(results.into_values().map(Edit::PutField));
        Ok(Edit::Many(edits))
    }
}

/// `None` if no field can hold all of them.
fn column_type(values: &[&Value], mode: TableMatch) -> Option<FieldType> {
    let all = |is: fn(&Value) -> bool| values.iter().all(|value| is(value));
    match mode {
        _ if all(Value::is_number) => Some(FieldType::Number),
        _ if all(|value| value.as_array().is_some_and(|all| all.iter().all(Value::is_string))) => Some(FieldType::List),
        TableMatch::All => all(Value::is_string).then_some(FieldType::List),
        TableMatch::First if all(Value::is_boolean) => Some(FieldType::Boolean),
        // A slip among numbers must not quietly make text of them all.
        TableMatch::First => all(Value::is_string).then_some(FieldType::Text),
    }
}

fn holds(field: FieldType, cells: FieldType) -> bool {
    field.family() == cells || cells == FieldType::Text && matches!(field, FieldType::Date | FieldType::Datetime)
}
