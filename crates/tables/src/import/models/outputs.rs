//! A model's result as the outputs of a rule.

use std::collections::BTreeMap;

use messages::msg;
use model::{Condition, FieldType, Function, Outcome, Term, Then};

use super::builder::{Builder, Built};
use super::objects::own_part;
use super::value::{Items, Json, NULL, Object, Row, Value, child_path};
use crate::error::at;

impl Builder {
    /// The result without what only passed through, and with a card for each choice in it.
    pub fn result_of_rule(&mut self, value: Value) -> Built<Object> {
        match self.with_named_choices(own_part(value), "")? {
            Value::Object(object) => Ok(object),
            _ => Err(msg!("jdm-list-result")),
        }
    }

    /// What one row calculates stays in its rule.
    fn with_named_choices(&mut self, value: Value, path: &str) -> Built<Value> {
        match self.factored(value)? {
            Value::Object(mut object) => {
                for (key, entry) in &mut object.entries {
                    *entry = self.with_named_choices(std::mem::replace(entry, NULL), &child_path(path, key))?;
                }
                Ok(Value::Object(object))
            }
            term @ Value::Term(..) => Ok(term),
            other => self.named(other, path),
        }
    }

    pub fn then(&mut self, result: &Object) -> Built<Then> {
        let mut then = Then::from(Outcome::PromptUser);
        for (key, term) in self.shapes(result, "", self.is_feel())? {
            match term {
                Term::Constant(constant) => _ = then.outputs.insert(key, constant),
                term => _ = then.formulas.insert(key, term),
            }
        }
        Ok(then)
    }

    fn shapes(&mut self, object: &Object, path: &str, shows_nulls: bool) -> Built<BTreeMap<String, Term>> {
        let mut shapes = BTreeMap::new();
        for (key, entry) in object.entries.iter().filter(|(_, entry)| shows_nulls || *entry != NULL) {
            let inner = child_path(path, key);
            self.label = self.label_of(&inner);
            let shape = self.shape(entry, &inner, shows_nulls);
            let shape =
                shape.map_err(|cause| if path.is_empty() { at(msg!("place-value", name = key), cause) } else { cause });
            shapes.insert(key.clone(), shape?);
        }
        Ok(shapes)
    }

    /// Without `shows_nulls`, a null is left out together with its key.
    fn shape(&mut self, value: &Value, path: &str, shows_nulls: bool) -> Built<Term> {
        let null = || Term::Constant(Json::Null);
        let when = |when: Condition, give, otherwise: Option<Term>| match when == Condition::ALWAYS {
            true => give,
            false => Term::When { when: Box::new(when), give: Box::new(give), otherwise: otherwise.map(Box::new) },
        };
        let kind = match value {
            Value::Request(own) if shows_nulls && self.inputs.is_never_sampled(own) => {
                Some(self.inputs.guess(own, FieldType::Text))
            }
            _ => self.kind(value),
        };
        Ok(match value {
            Value::Constant(constant) => Term::Constant(constant.clone()),
            Value::Passed(_) => null(),
            Value::Request(own) if !self.is_feel() || kind.is_none_or(|kind| kind == FieldType::Items) => {
                match shows_nulls && kind.is_some_and(|kind| kind != FieldType::Items) {
                    true => Term::Call(Function::FirstPresent, vec![Term::field(own), null()]),
                    false => Term::Copy(own.clone()),
                }
            }
            Value::Object(object) => {
                let is_sparse = object.is_optional && !self.is_feel();
                // An object that is always there must not vanish with its last entry.
                let is_bare = !object.is_optional && object.entries.iter().all(|(_, entry)| self.is_optional(entry));
                let shapes = self.shapes(object, path, is_bare || shows_nulls && !is_sparse)?;
                let constants = shapes.iter().map(|(key, term)| Some((key.clone(), constant(term)?)));
                let shape = constants.collect::<Option<Json>>().map_or(Term::Object(shapes), Term::Constant);
                if object.is_optional && shows_nulls { when(self.presence(value)?, shape, Some(null())) } else { shape }
            }
            Value::List(rows) if kind.is_none() || rows.is_unconditional() || self.varies(value) => {
                let entry = |Row { when: condition, value, .. }: &Row| {
                    Ok(when(condition.clone(), self.shape(&own_part(value.clone()), path, true)?, None))
                };
                let entries = rows.rows.iter().map(entry).collect::<Built<Vec<_>>>()?;
                let constants = entries.iter().map(constant).collect::<Option<Json>>();
                constants.map_or(Term::Call(Function::Array, entries), Term::Constant)
            }
            Value::Items(items) => self.each_item(items, path)?,
            Value::Cases(rows) if kind.is_none() || self.varies(value) => {
                let mut shape = shows_nulls.then(null);
                let is_blank = |row: &&Row| row.value == NULL;
                for row in rows.rows.iter().rev().skip_while(is_blank) {
                    let give = if row.value == NULL && !shows_nulls {
                        nothing()
                    } else {
                        self.shape(&row.value, path, shows_nulls)?
                    };
                    shape = Some(when(row.when.clone(), give, shape));
                    if shape.as_ref().is_some_and(|shape| shape.levels() > model::limits::VALUE_LEVELS) {
                        return Err(msg!("expression-too-deep", levels = model::limits::VALUE_LEVELS));
                    }
                }
                shape.unwrap_or_else(nothing)
            }
            // Each engine has its own way to write a time.
            Value::Term(_, FieldType::Datetime) | Value::Duration(..) | Value::Function(_) => {
                return Err(msg!("model-result-type"));
            }
            _ => match self.term(value, kind.unwrap_or(FieldType::Text))? {
                Term::Field(path) if self.may_be_missing(&path) && shows_nulls => {
                    Term::Call(Function::FirstPresent, vec![Term::Field(path), null()])
                }
                Term::Field(path) if self.may_be_missing(&path) => Term::Optional(path),
                term => term,
            },
        })
    }

    fn each_item(&mut self, items: &Items, path: &str) -> Built<Term> {
        let keep = matches!(&*items.each, Value::Object(object) if object.base.as_ref() == Some(&items.path));
        let give = self.inside(items, |builder, each| match own_part(each.clone()) {
            Value::Object(own) if keep => builder.shapes(&own, path, false).map(Term::Object),
            _ if keep => Ok(nothing()),
            each => builder.shape(&each, path, true),
        })?;
        let filter = (items.filter != Condition::ALWAYS).then(|| Box::new(items.filter.clone()));
        Ok(Term::Each { items: items.path.clone(), filter, give: Box::new(give), keep })
    }
}

fn nothing() -> Term {
    Term::Object(BTreeMap::new())
}

fn constant(term: &Term) -> Option<Json> {
    if let Term::Constant(constant) = term { Some(constant.clone()) } else { None }
}
