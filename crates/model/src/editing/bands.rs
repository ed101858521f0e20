//! Lines of a scorecard that cut one field's range into bands, so that each limit is typed once.

use std::sync::Arc;

use messages::{Message, msg};
use serde_json::Value;

use super::Edit;
use crate::meaning::{Condition, Field, Lists, Op, Operand, Row, Rule, Table, Test, parse_instant};

/// Lines that follow each other, of which exactly one applies to any value.
#[derive(Clone, Debug, PartialEq)]
pub struct Bands {
    pub table: String,
    pub field: String,
    /// A value on a limit belongs to the band below it, and not to the one above.
    pub includes_upper: bool,
    /// From the lowest band to the highest.
    pub rows: Vec<Arc<Row>>,
    /// Between each band and the next. `None` until it is typed.
    pub limits: Vec<Option<Value>>,
}

impl Table {
    /// Every run of its rows that forms bands.
    pub fn bands(&self) -> Vec<Bands> {
        (0..self.rules.len()).filter_map(|start| Bands::starting(&self.id, &self.rules[start..])).collect()
    }

    /// The edit that adds two bands of `field` at the end, and the id of the upper one.
    pub fn add_bands(&self, field: &Field) -> (Edit, String) {
        let rows = self.fresh_row_ids().take(2).map(|id| Arc::new(Row { id, ..Row::default() })).collect();
        let bands = Bands {
            table: self.id.clone(),
            field: field.path.clone(),
            includes_upper: false,
            rows,
            limits: vec![None],
        };
        // The empty line with which a scorecard starts is no longer wanted.
        let empty = self.rules.iter().filter(|row| row.when == Condition::Blank && row.set.is_empty());
        let remove = Edit::RemoveRules { ids: empty.map(|row| row.id.clone()).collect() };
        let insert = Edit::InsertRules { rules: bands.rules(), before: None, fields: Vec::new(), lists: Lists::new() };
        (
            Edit::Many(vec![Edit::UseFields(vec![field.clone()]), bands.edit(vec![remove, insert])]),
            bands.rows[1].id.clone(),
        )
    }
}

impl Bands {
    fn starting(table: &str, rows: &[Arc<Row>]) -> Option<Self> {
        let Condition::Test(first) = &rows.first()?.when else { return None };
        let includes_upper = [Op::LessThan, Op::AtMost].iter().position(|op| *op == first.op)? == 1;
        let field = first.field.clone();
        let mut bands = Self { table: table.into(), field, includes_upper, rows: Vec::new(), limits: Vec::new() };
        for (index, row) in rows.iter().enumerate() {
            bands.rows.push(row.clone());
            if index > 0 && row.when == bands.condition(index) {
                return Some(bands);
            }
            bands.limits.push(row.when.tests().last()?.value().cloned());
            if row.when != bands.condition(index) {
                return None;
            }
        }
        None
    }

    pub fn condition(&self, band: usize) -> Condition {
        let [above, below] = if self.includes_upper { [Op::MoreThan, Op::AtMost] } else { [Op::AtLeast, Op::LessThan] };
        let test = |op, limit: &Option<Value>| {
            Condition::Test(Test { field: self.field.clone(), op, operand: limit.clone().map(Operand::Value) })
        };
        let lower = band.checked_sub(1).and_then(|limit| self.limits.get(limit)).map(|limit| test(above, limit));
        crate::grid::all(lower.into_iter().chain(self.limits.get(band).map(|limit| test(below, limit))))
    }

    /// Moves the limit above `band`. It must stay between its neighbours, or some values would get points twice.
    pub fn set_limit(&self, band: usize, limit: Option<Value>) -> Result<Edit, Message> {
        let mut next = self.clone();
        if let Some(old) = next.limits.get_mut(band) {
            *old = limit;
        }
        let limits = Vec::from_iter(next.limits.iter().flatten());
        if limits.windows(2).any(|pair| !is_below(pair[0], pair[1])) {
            return Err(msg!("bands-out-of-order"));
        }
        Ok(next.written())
    }

    pub fn set_includes_upper(&self, includes_upper: bool) -> Edit {
        Self { includes_upper, ..self.clone() }.written()
    }

    /// Cuts `band` in two at a limit that is still to be typed. Gives the id of the new, upper half too.
    pub fn split(&self, band: usize, table: &Table) -> (Edit, String) {
        let id = table.fresh_row_ids().next().unwrap_or_default();
        let mut next = self.clone();
        next.limits.insert(band, None);
        next.rows.insert(band + 1, Arc::new(Row { id: id.clone(), ..Row::default() }));
        let following = table.rules.iter().skip_while(|row| row.id != self.rows[band].id).nth(1);
        let rules = vec![Rule { id: id.clone(), ..Rule::default() }];
        let before = following.map(|row| row.id.clone());
        let insert = Edit::InsertRules { rules, before, fields: Vec::new(), lists: Lists::new() };
        (self.edit(vec![insert, Edit::ReplaceRules(next.rules())]), id)
    }

    /// Its values join the band below, or the one above if it is the lowest. One band alone becomes a plain line.
    pub fn remove(&self, band: usize) -> Edit {
        let mut next = self.clone();
        let remove = Edit::RemoveRules { ids: vec![next.rows.remove(band).id.clone()] };
        next.limits.remove(band.saturating_sub(1));
        let widened = if next.limits.is_empty() { Vec::new() } else { next.rules() };
        self.edit(vec![remove, Edit::ReplaceRules(widened)])
    }

    fn rules(&self) -> Vec<Rule> {
        let rule = |(band, row): (usize, &Arc<Row>)| Rule { when: self.condition(band), ..Rule::from(&**row) };
        self.rows.iter().enumerate().map(rule).collect()
    }

    fn written(&self) -> Edit {
        self.edit(vec![Edit::ReplaceRules(self.rules())])
    }

    fn edit(&self, edits: Vec<Edit>) -> Edit {
        Edit::InTable { table: self.table.clone(), edit: Box::new(Edit::Many(edits)) }
    }
}

/// For two numbers, two dates or two instants.
fn is_below(low: &Value, high: &Value) -> bool {
    let order =
        |value: &'_ Value| (value.as_f64(), value.as_str().and_then(parse_instant), value.as_str().map(String::from));
    order(low) < order(high)
}
