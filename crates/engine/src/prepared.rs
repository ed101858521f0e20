//! A condition that regorus is ready to evaluate: a compiled unit, and what to pass to it.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;
use codegen::rego::units::{self, Parameter, Unit, View};
use model::{Expr, FieldId, ReadFields, Reading, Scalar, Truth, Values, fold_case};
use regorus::Value;

use crate::runner::Runner;

pub struct Prepared {
    runner: Arc<Runner>,
    arguments: Box<[Argument]>,
}

enum Argument {
    Constant(Value),
    Field(FieldId, View),
}

/// What the conditions of one policy share.
#[derive(Default)]
pub struct Preparer {
    runners: HashMap<String, Arc<Runner>>,
    /// By their address. Holding a set keeps another from getting that address.
    sets: HashMap<*const Values, (Arc<Values>, Value)>,
}

impl Preparer {
    pub fn prepare(&mut self, condition: &Expr) -> Result<Prepared> {
        let Unit { text, parameters } = units::unit(condition);
        let runner = match self.runners.entry(text) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let runner = Runner::compile(new.key())?;
                new.insert(Arc::new(runner)).clone()
            }
        };
        let arguments = parameters.into_iter().map(|parameter| match parameter {
            Parameter::Constant(constant) => Argument::Constant(scalar(&constant)),
            Parameter::Set(values) => {
                let known =
                    self.sets.entry(Arc::as_ptr(&values)).or_insert_with(|| (values.clone(), set(&values.items)));
                Argument::Constant(known.1.clone())
            }
            Parameter::Field(field, view) => Argument::Field(field, view),
        });
        Ok(Prepared { runner, arguments: arguments.collect() })
    }
}

impl Prepared {
    pub fn truth(&self, readings: &impl ReadFields) -> Result<Truth> {
        let input = self.arguments.iter().map(|argument| match argument {
            Argument::Constant(value) => value.clone(),
            Argument::Field(field, view) => viewed(&readings[*field], view),
        });
        self.runner.truth(input.collect::<Vec<_>>().into())
    }
}

fn viewed(reading: &Reading, view: &View) -> Value {
    match (reading, view) {
        (Reading::Unreadable, _) => Value::Undefined,
        (_, View::IsMissing) => (*reading == Reading::Missing).into(),
        (Reading::Missing, _) => Value::Undefined,
        (Reading::One(Scalar::Text(text)), View::LowerCased) => fold_case(text).into(),
        (Reading::One(Scalar::Instant(instant)), View::WallTime(window)) => {
            u64::from(units::week_minute(window.wall_time(*instant))).into()
        }
        (Reading::One(value), _) => scalar(value),
        (Reading::Many(items), _) => set(items),
    }
}

fn scalar(scalar: &Scalar) -> Value {
    match scalar {
        Scalar::Bool(value) => (*value).into(),
        Scalar::Text(text) => text.as_str().into(),
        Scalar::Number(number) => number.get().into(),
        Scalar::Date(date) => date.to_string().into(),
        Scalar::Instant(instant) => instant.as_nanosecond().into(),
    }
}

fn set<'a>(items: impl IntoIterator<Item = &'a Scalar>) -> Value {
    items.into_iter().map(scalar).collect::<BTreeSet<_>>().into()
}
