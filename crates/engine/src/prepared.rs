//! A condition that regorus is ready to evaluate: a compiled unit, and what to pass to it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, Mutex};

use anyhow::{Result, ensure};
use codegen::rego::units::{self, Parameter, Unit, View};
use model::{Expr, FieldId, IpRanges, Predicate, ReadFields, Reading, Scalar, Truth, Values, fold_case};
use regorus::Value;

use crate::unit::{CompiledUnit, lock};

/// All policies share the sets of up to this size, which then stay in the CPU's cache.
const MAX_SHARED_SET: usize = 32;

/// One set of constants, as the model holds it and as a regorus value.
type Set = (Arc<Values>, Value);

pub struct PreparedCondition {
    /// The condition, with the shared copies of its sets.
    pub condition: Expr,
    unit: Arc<CompiledUnit>,
    arguments: Box<[Argument]>,
}

enum Argument {
    Constant(Value),
    Field(FieldId, View),
}

/// What the conditions of one policy share.
#[derive(Default)]
pub struct Preparer {
    /// Keyed by address. The entry keeps its set alive, so no other set can get that address.
    sets: HashMap<*const Values, (Arc<Values>, Set)>,
}

impl Preparer {
    pub fn prepare(&mut self, condition: &Expr) -> Result<PreparedCondition> {
        let Unit { text, parameters } = units::unit(condition);
        let mut condition = condition.clone();
        self.share_sets(&mut condition);
        let arguments = parameters.into_iter().map(|parameter| match parameter {
            Parameter::Constant(constant) => Argument::Constant(scalar(&constant)),
            Parameter::Set(values) => Argument::Constant(self.set(&values).1.clone()),
            Parameter::Field(field, view) => Argument::Field(field, view),
        });
        Ok(PreparedCondition { condition, arguments: arguments.collect(), unit: CompiledUnit::of(text)? })
    }

    fn share_sets(&mut self, expr: &mut Expr) {
        match expr {
            Expr::All(parts) | Expr::Any(parts) => parts.iter_mut().for_each(|part| self.share_sets(part)),
            Expr::Not(part) => self.share_sets(part),
            Expr::Test(_, Predicate::OneOf(values) | Predicate::NoneOf(values)) => *values = self.set(values).0.clone(),
            Expr::Test(..) => {}
        }
    }

    fn set(&mut self, values: &Arc<Values>) -> &Set {
        &self.sets.entry(Arc::as_ptr(values)).or_insert_with(|| (values.clone(), shared(values))).1
    }
}

fn shared(values: &Arc<Values>) -> Set {
    static SETS: LazyLock<Mutex<HashMap<Arc<Values>, Value>>> = LazyLock::new(Mutex::default);
    if values.items.len() > MAX_SHARED_SET {
        return (values.clone(), set(&values.items));
    }
    let mut sets = lock(&SETS);
    // Sets that no policy uses any more are dropped before the table grows.
    if sets.len() == sets.capacity() {
        sets.retain(|values, _| Arc::strong_count(values) > 1);
        let kept = sets.len();
        sets.reserve(kept);
    }
    let entry = sets.entry(values.clone());
    (entry.key().clone(), entry.or_insert_with(|| set(&values.items)).clone())
}

impl PreparedCondition {
    /// Fails unless regorus finds the condition `expected` too. One without a test has nothing to recheck.
    pub fn confirm(&self, expected: Truth, readings: &impl ReadFields) -> Result<()> {
        if self.arguments.is_empty() {
            return Ok(());
        }
        let input = self.arguments.iter().map(|argument| match argument {
            Argument::Constant(value) => value.clone(),
            Argument::Field(field, view) => viewed(&readings[*field], view),
        });
        let found = self.unit.truth(input.collect::<Vec<_>>().into())?;
        ensure!(found == expected || self.is_beyond_doubles(readings), "regorus finds it {found:?}, not {expected:?}");
        Ok(())
    }

    /// regorus is given the double that is nearest to a fraction. Where that is also what a test compares it with,
    /// regorus cannot tell which is larger, and the exact answer stands.
    fn is_beyond_doubles(&self, readings: &impl ReadFields) -> bool {
        let nearest = |id: FieldId| viewed(&readings[id], &View::Value);
        let is_fraction = |id: FieldId| matches!(readings[id], Reading::Exact(_));
        self.condition.tests().into_iter().any(|(id, predicate)| {
            let is_tied = |constant: &Scalar| is_fraction(id) && scalar(constant) == nearest(id);
            match predicate {
                Predicate::Compare(_, constant) => is_tied(constant),
                Predicate::Between(low, high) => is_tied(low) || is_tied(high),
                Predicate::OneOf(values) | Predicate::NoneOf(values) => values.items.iter().any(is_tied),
                Predicate::CompareOther { other, .. } => {
                    (is_fraction(id) || is_fraction(*other)) && nearest(id) == nearest(*other)
                }
                _ => false,
            }
        })
    }
}

fn viewed(reading: &Reading, view: &View) -> Value {
    match (reading, view) {
        (Reading::Unreadable, _) => Value::Undefined,
        (_, View::IsMissing) => (*reading == Reading::Missing).into(),
        (Reading::Missing | Reading::Items(_), _) => Value::Undefined,
        (Reading::One(Scalar::Text(text)), View::LowerCased) => fold_case(text).into(),
        (Reading::One(Scalar::Text(text)), View::AmongRanges(ranges)) => {
            among(ranges, text).unwrap_or(Value::Undefined)
        }
        (Reading::One(Scalar::Instant(instant)), View::WallTime(window)) => {
            u64::from(units::week_minute(window.wall_time(*instant))).into()
        }
        (Reading::One(value), _) => scalar(value),
        (Reading::Exact(fraction), _) => fraction.to_f64().into(),
        (Reading::Many(items), View::LowerCased) => {
            let lowered = items.iter().filter_map(Scalar::as_text).map(|text| Value::from(fold_case(text)));
            lowered.collect::<BTreeSet<_>>().into()
        }
        (Reading::Many(items), _) => set(items),
    }
}

/// `None` if `text` is no address.
fn among(ranges: &IpRanges, text: &str) -> Option<Value> {
    const NO_ADDRESSES: (u128, u128) = (1, 0);
    let address = IpRanges::address(text)?;
    let begun = &ranges.spans[..ranges.spans.partition_point(|&(first, _)| first <= address)];
    let (first, last) = begun.last().copied().unwrap_or(NO_ADDRESSES);
    Some(Vec::from([first, address, last].map(Value::from)).into())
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
