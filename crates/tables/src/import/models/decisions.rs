//! A DMN model: its inputs with their types, and each decision after those that it needs.

use std::rc::Rc;

use messages::{Message, msg};
use model::{Condition, Field, FieldType};

use super::boxes::{Diagram, Part, Type};
use super::builder::{Builder, Built};
use super::value::{NULL, Object, Scope, Value, child_path};
use crate::error::at;
use crate::import::dmn::field_type;
use crate::import::logic::{and, not};
use crate::import::syntax::{DecisionTable, Expr};

impl Builder {
    pub fn diagram(&mut self, diagram: &Diagram) -> Built<Value> {
        let mut scope = Scope::default();
        for (name, kind) in &diagram.inputs {
            self.declare(name, kind);
            let value = self.request(name.clone());
            self.keep_to(&value, kind, name).map_err(|cause| at(msg!("place-value", name = name), cause))?;
            scope.bind(name, value);
        }
        for (path, label, kind) in &diagram.headings {
            label.iter().for_each(|label| self.inputs.name(path, label));
            let is_sent = diagram.inputs.is_empty() || scope.names.contains_key(path.split('.').next().unwrap_or(path));
            kind.filter(|_| is_sent).into_iter().for_each(|kind| self.inputs.suggest(path, kind));
        }
        if diagram.inputs.is_empty() && diagram.parts.iter().any(|part| table_of(part).is_none()) {
            scope.root = Some(Rc::new(Value::Object(Object::over(""))));
        }

        let is_alone = diagram.parts.iter().filter(|part| part.result.is_some()).count() == 1;
        let mut results = Object::default();
        for part in &diagram.parts {
            self.enter(&part.name);
            let in_part = |cause| at(part.place.clone(), cause);
            if let Some(table) = table_of(part).filter(|table| is_alone && table.hit_policy.gives_one()) {
                return self.lone_table(part, table, &scope).map_err(in_part);
            }
            let value = self.decide(part, &scope).map_err(in_part)?;
            self.spend(scope.names.len())?;
            self.alias(part, &value, &mut scope)?;
            results.entries.extend(part.result.as_ref().map(|_| (part.name.clone(), value.clone())));
            scope.bind(&part.name, value);
        }
        Ok(Value::Object(results))
    }

    fn decide(&mut self, part: &Part, scope: &Scope) -> Built<Value> {
        let value = self.bound(&part.name, &part.logic, scope)?;
        let Some(kind) = &part.result else { return Ok(value) };
        // FEEL turns a list of one entry into that entry, and the other way round, where a type asks for it.
        let is_list = matches!(value, Value::List(_) | Value::Items(_)) || self.kind(&value) == Some(FieldType::List);
        let value = match (value, field_type(&kind.base)) {
            (Value::List(rows), Some(_)) if rows.rows.len() == 1 && rows.is_unconditional() => rows.into_cases(),
            (value, Some(wanted))
                if is_list && table_of(part).is_none()
                    || !is_list && self.kind(&value).is_some_and(|it| it != wanted.family()) =>
            {
                return Err(msg!("model-wrong-type", kind = wanted.label()));
            }
            (value, _)
                if kind.entries.is_some() && !is_list && self.kind(&value).is_some_and(|it| it != FieldType::Items) =>
            {
                let is_there = if self.is_optional(&value) { self.presence(&value)? } else { Condition::ALWAYS };
                Value::choice(is_there, Value::list([value]), NULL)
            }
            (value, _) => value,
        };
        self.keep_to(&value, kind, &part.name)?;
        Ok(value)
    }

    /// Its rows become the rules, and its columns the outputs.
    fn lone_table(&mut self, part: &Part, table: &DecisionTable, scope: &Scope) -> Built<Value> {
        let value = self.table(table, scope)?;
        part.result.iter().try_for_each(|kind| self.keep_to(&value, kind, &part.name))?;
        let result = |value: &Value| {
            Value::Object(Object { entries: vec![(part.name.clone(), value.clone())], ..Object::default() })
        };
        Ok(match &value {
            _ if table.outputs.len() > 1 => value,
            Value::Cases(rows) => Value::Cases(rows.map(|row| Ok::<_, Message>(result(&row.value)))?),
            other => result(other),
        })
    }

    /// Camunda reads the result of a decision by its id, or by the names of its outputs.
    fn alias(&mut self, part: &Part, value: &Value, scope: &mut Scope) -> Built<()> {
        let outputs = table_of(part).map_or(&[][..], |table| &table.outputs);
        let mut aliases: Vec<_> = part.id.iter().map(|id| (id, value.clone())).collect();
        for column in outputs.iter().filter(|column| !column.name.is_empty()) {
            aliases.push((
                &column.name,
                if outputs.len() == 1 { value.clone() } else { self.member(value, &column.name)? },
            ));
        }
        for (name, value) in aliases {
            if !scope.names.contains_key(name) {
                scope.bind(name, value);
            }
        }
        Ok(())
    }

    fn declare(&mut self, path: &str, kind: &Type) {
        let inner = kind.entries.as_deref().unwrap_or(kind);
        let listed = inner.allowed.iter().find_map(Expr::listed);
        let values = listed.and_then(|listed| listed.iter().map(|it| it.as_str().map(String::from)).collect());
        let field = match (field_type(&inner.base), kind.entries.is_some()) {
            (_, true) if !inner.components.is_empty() => Some(Field::new(path, FieldType::Items)),
            (Some(FieldType::Text), true) => Some(Field::new(path, FieldType::List)),
            (Some(FieldType::Text), _) if values.is_some() => {
                Some(Field { values, ..Field::new(path, FieldType::Choice) })
            }
            (Some(kind), false) => Some(Field::new(path, kind)),
            _ => None,
        };
        match field {
            Some(field) => self.inputs.declare(field),
            None if inner.components.is_empty() && !["", "Any", "context"].contains(&inner.base.as_str()) => {
                let entries = if kind.entries.is_some() { "list of " } else { "" };
                self.inputs.refuse(path, format!("{entries}{}", inner.base));
            }
            None => {}
        }
        inner.components.iter().for_each(|(key, component)| self.declare(&child_path(path, key), component));
    }

    /// Rejects where `value` is not among those that `kind` allows.
    fn keep_to(&mut self, value: &Value, kind: &Type, name: &str) -> Built<()> {
        if !is_restricted(kind) || *value == NULL {
            return Ok(());
        }
        if let Value::Cases(rows) = value {
            let mut open = Condition::ALWAYS;
            for row in &rows.rows {
                self.spend(open.tests().len())?;
                self.guarded(and([open.clone(), row.when.clone()]), |builder| builder.keep_to(&row.value, kind, name))?;
                open = and([open, not(row.when.clone())]);
            }
            return Ok(());
        }
        let is_list = matches!(value, Value::List(_) | Value::Items(_));
        match kind.entries.as_deref().or(is_list.then_some(kind)) {
            Some(entries) if !is_list && self.kind(value) == Some(FieldType::List) => {
                for tests in &entries.allowed {
                    let fails = self.some(value, false, &mut |it, entry| {
                        it.passes(entry.clone(), tests, &Scope::default()).map(not)
                    })?;
                    self.fault(fails, msg!("model-rule-not-allowed", label = self.label_of(name)));
                }
            }
            Some(entries) => {
                self.transformed(value, &mut |it, entry| {
                    it.keep_to(entry, entries, name).map(|()| (Condition::ALWAYS, NULL))
                })?;
            }
            None => {
                self.restrict(value, &kind.allowed, name, &Scope::default())?;
                for (key, component) in kind.components.iter().filter(|(_, component)| is_restricted(component)) {
                    let inner = self.member(value, key).unwrap_or(NULL);
                    self.keep_to(&inner, component, &child_path(name, key))?;
                }
            }
        }
        Ok(())
    }
}

fn is_restricted(kind: &Type) -> bool {
    let inside = kind.components.iter().map(|(_, component)| component).chain(kind.entries.as_deref());
    !kind.allowed.is_empty() || inside.into_iter().any(is_restricted)
}

fn table_of(part: &Part) -> Option<&DecisionTable> {
    if let Expr::Table(table) = &part.logic { Some(table) } else { None }
}
