//! Objects: reading a key, setting one, and laying one object over another as GoRules does.

use messages::{Message, msg};
use model::{Condition, FieldType, limits};

use super::builder::{Builder, Built};
use super::value::{Items, NULL, Object, Row, Rows, Value, child_path};
use crate::import::logic::present;

/// What a value that turns out to be null does to the one beneath it.
#[derive(Clone, Copy, PartialEq)]
pub enum Null {
    /// It is an empty cell, or no row applied.
    Keeps,
    Removes,
}

impl Builder {
    pub fn member(&mut self, value: &Value, key: &str) -> Built<Value> {
        let inside = |path: &str| match key.contains('.') || key.is_empty() {
            true => Err(msg!("model-key", key = key)),
            false => Ok(child_path(path, key)),
        };
        Ok(match value {
            Value::Object(object) if let Some(entry) = object.get(key) => entry.clone(),
            Value::Request(path) if self.inputs.kind(path) == Some(FieldType::Items) => {
                let items = Value::Items(self.items(path)?);
                self.member(&items, key)?
            }
            Value::Request(path) | Value::Object(Object { base: Some(path), .. })
                if !self.is_feel() || self.kind(value).is_none() =>
            {
                self.request(inside(path)?)
            }
            Value::Passed(path) => {
                self.inputs.see(&inside(path)?);
                Value::Passed(inside(path)?)
            }
            Value::Cases(rows) if self.kind(value).is_none() => {
                rows.map(|row| self.member(&row.value, key))?.into_cases()
            }
            _ if !self.is_feel() || *value == NULL => NULL,
            Value::List(rows) => rows.map(|row| self.member(&row.value, key))?.into_list(),
            Value::Items(items) => {
                Value::Items(Items { each: Box::new(self.member(&items.each, key)?), ..items.clone() })
            }
            Value::Object(_) => return Err(msg!("model-unknown-name", name = key)),
            _ => self.property(value, key)?,
        })
    }

    /// Sets `path` in `object`. Each dot goes one level down.
    pub fn insert(&mut self, object: &mut Object, path: &str, value: Value) -> Built<()> {
        if path.split('.').count() > limits::OUTPUT_LEVELS {
            return Err(msg!("expression-too-deep", levels = limits::OUTPUT_LEVELS));
        }
        self.spend(1 + object.entries.len() / 16)?;
        let Some((key, rest)) = path.split_once('.') else {
            object.set(path, value);
            return Ok(());
        };
        let mut inner = match object.get(key).cloned() {
            None => Object::default(),
            Some(Value::Object(inner)) => inner,
            Some(Value::Request(base)) => Object::over(&base),
            Some(_) => return Err(msg!("model-set-inside", key = key)),
        };
        self.insert(&mut inner, rest, value)?;
        object.set(key, self.counted(Value::Object(inner))?);
        Ok(())
    }

    /// A choice among objects as one object, whose entries are choices.
    pub fn factored(&mut self, value: Value) -> Built<Value> {
        let Value::Cases(rows) = &value else { return Ok(value) };
        let rows = rows.map(|row| self.factored(row.value.clone()))?;
        let objects: Vec<_> =
            rows.values().filter_map(|it| if let Value::Object(object) = it { Some(object) } else { None }).collect();
        let Some(base) = objects.first().map(|first| first.base.clone()) else { return Ok(value) };
        let is_alike = |value: &Value| match value {
            Value::Object(object) => object.base == base,
            Value::Passed(path) => base.as_ref() == Some(path),
            other => *other == NULL && base.is_none(),
        };
        if !rows.values().all(is_alike) || base.is_some() && self.has_gap(&rows) {
            return Ok(value);
        }
        let is_optional = self.is_optional(&value);
        let mut factored = Object { base, entries: Vec::new(), is_optional };
        for (key, _) in objects.iter().flat_map(|object| &object.entries) {
            self.spend(1 + factored.entries.len() / 16)?;
            if factored.get(key).is_none() {
                let entry = rows.map(|row| Ok::<_, Message>(beneath(&row.value, key)))?.into_cases();
                let entry = self.counted(entry)?;
                factored.entries.push((key.clone(), self.factored(entry)?));
            }
        }
        Ok(Value::Object(factored))
    }

    /// `patch` laid over `old`. Objects are merged key by key, and anything else replaces.
    pub fn merged(&mut self, old: Value, patch: Value, null: Null) -> Built<Value> {
        let merged = match (old, patch) {
            (old, patch) if old == patch => old,
            (old, Value::Passed(path)) => self.passed_over(old, &path)?,
            (old, Value::Cases(rows)) if rows.values().any(is_object) => {
                let mut rows = rows.map(|row| self.merged(old.clone(), row.value.clone(), null))?;
                rows.rows.extend((null == Null::Keeps && self.has_gap(&rows)).then(|| Row::always(old)));
                rows.into_cases()
            }
            (Value::Cases(mut rows), patch @ Value::Object(_)) => {
                rows.rows.extend(self.has_gap(&rows).then(|| Row::always(NULL)));
                rows.map(|row| self.merged(row.value.clone(), patch.clone(), null))?.into_cases()
            }
            (Value::Request(base) | Value::Passed(base), Value::Object(patch)) => {
                self.merged_objects(Object::over(&base), patch, null)?
            }
            (Value::Object(old), Value::Object(patch)) => self.merged_objects(old, patch, null)?,
            (Value::Object(old), Value::Request(base)) if self.inputs.kind(&base).is_none() => {
                self.merged_objects(old, Object::over(&base), null)?
            }
            (old, patch) if null == Null::Keeps && patch == NULL => old,
            (old, Value::Cases(rows)) if null == Null::Keeps && old != NULL => {
                let mut rows = rows.map(|row| self.merged(old.clone(), row.value.clone(), null))?;
                rows.rows.extend(self.has_gap(&rows).then(|| Row::always(old)));
                rows.into_cases()
            }
            (old, patch) if null == Null::Keeps && old != NULL && self.is_optional(&patch) && !is_object(&patch) => {
                Value::choice(self.presence(&patch)?, patch, old)
            }
            (_, patch) => patch,
        };
        self.counted(merged)
    }

    fn merged_objects(&mut self, mut old: Object, patch: Object, null: Null) -> Built<Value> {
        if let Some(base) = &patch.base {
            if old.base.as_ref().is_some_and(|own| own != base) {
                return Err(msg!("model-two-objects", path = base));
            }
            for (key, entry) in old.entries.iter_mut().filter(|(key, _)| patch.get(key).is_none()) {
                *entry = self.passed_over(entry.clone(), &child_path(base, key))?;
            }
            old.base = Some(base.clone());
        }
        let is_only_sent = old.entries.is_empty() && old.base.as_ref().is_some_and(|base| !base.is_empty());
        old.is_optional = (old.is_optional || is_only_sent) && patch.is_optional;
        let old_base = old.base.clone();
        for (key, entry) in patch.entries {
            self.spend(1 + old.entries.len() / 16)?;
            let passed = || old_base.as_ref().map_or(NULL, |base| Value::Passed(child_path(base, &key)));
            let beneath = old.get(&key).cloned().unwrap_or_else(passed);
            old.set(&key, self.merged(beneath, entry, null)?);
        }
        Ok(Value::Object(old))
    }

    /// `value` once another branch of the graph has laid the request's own value at `path` over it.
    fn passed_over(&mut self, value: Value, path: &str) -> Built<Value> {
        match value {
            Value::Object(object) => return self.merged_objects(object, Object::over(path), Null::Keeps),
            _ if value.path() == Some(path) => {}
            _ if value == NULL => return Ok(Value::Passed(path.into())),
            _ if self.inputs.sampled(path).iter().any(|sent| !sent.is_null()) => {
                let sent = self.request(path.into());
                return self.fallback(sent, value);
            }
            _ => self.forbid(path),
        }
        Ok(value)
    }

    /// The entries of an object, as a list of those that are there.
    pub fn entries(&mut self, value: Value, give: fn(String, Value) -> Value) -> Built<Value> {
        let Value::Object(object) = self.factored(value)? else { return Err(msg!("model-open-object")) };
        match object.base.as_deref() {
            Some(base) if base.is_empty() || self.inputs.sampled(base).iter().any(|sent| !sent.is_null()) => {
                return Err(msg!("model-open-object"));
            }
            Some(base) => self.forbid(base),
            None => {}
        }
        let mut rows = Vec::new();
        for (key, entry) in object.entries {
            let entry = own_part(entry);
            let is_left_out = object.is_optional || object.base.is_some();
            let when = if is_left_out { self.presence(&entry)? } else { Condition::ALWAYS };
            rows.push(Row::new(when, give(key, entry)));
        }
        Ok(Rows::of(rows).into_list())
    }
}

fn is_object(value: &Value) -> bool {
    match value {
        Value::Cases(rows) => rows.values().any(is_object),
        other => matches!(other, Value::Object(_)),
    }
}

/// What an object has at `key`, without counting that as a use of the request.
fn beneath(object: &Value, key: &str) -> Value {
    match object {
        Value::Object(object) if let Some(entry) = object.get(key) => entry.clone(),
        Value::Passed(base) | Value::Object(Object { base: Some(base), .. }) => Value::Passed(child_path(base, key)),
        _ => NULL,
    }
}

/// `value` without what only passes through from the request.
pub fn own_part(value: Value) -> Value {
    match value {
        Value::Passed(_) => NULL,
        Value::Cases(Rows { table, rows }) => {
            let rows: Vec<_> = rows.into_iter().map(|row| Row { value: own_part(row.value), ..row }).collect();
            match &rows[..] {
                [first, last]
                    if last.value == NULL && first.value.path().is_some_and(|path| first.when == present(path)) =>
                {
                    first.value.clone()
                }
                _ => Rows { table, rows }.into_cases(),
            }
        }
        Value::Object(Object { base: Some(path), entries, .. }) if entries.is_empty() && !path.is_empty() => {
            Value::Request(path)
        }
        Value::Object(object) => {
            let entries = object.entries.into_iter().map(|(key, entry)| (key, own_part(entry))).collect();
            Value::Object(Object { base: None, entries, is_optional: object.is_optional })
        }
        other => other,
    }
}
