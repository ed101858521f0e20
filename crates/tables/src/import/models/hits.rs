//! A decision table, under each hit policy.

use std::rc::Rc;

use messages::{Message, msg};
use model::{Condition, Op, Take, json};

use super::builder::{Builder, Built, Need};
use super::inputs::words;
use super::value::{NULL, Object, Row, Rows, Scope, Value, child_path};
use crate::error::at;
use crate::import::logic::{NEVER, and, not, or};
use crate::import::overlap;
use crate::import::syntax::{DecisionTable, Expr, HitPolicy, OutputColumn, TableRow};

/// How GoRules marks a column of a first-hit table that gathers the values of all rows that apply.
const GATHERS: &str = "[]";

impl Builder {
    pub fn table(&mut self, table: &DecisionTable, scope: &Scope) -> Built<Value> {
        let (scope, scopes) = self.subjects(table, scope)?;
        let mut rows = Rows { table: Some(words(&table.name).into()), rows: Vec::new() };
        for row in &table.rows {
            rows.rows.push(self.row(table, row, &scopes, &scope)?);
        }
        self.check_results(table, &rows, &scope)?;
        match table.hit_policy {
            HitPolicy::Unique | HitPolicy::Any => self.forbid_overlaps(table, &rows)?,
            HitPolicy::Priority | HitPolicy::OutputOrder => rows.rows = by_priority(table, rows.rows)?,
            _ => {}
        }
        let defaults =
            table.outputs.iter().map(|column| column.default.as_ref().map(|it| (msg!("place-defaults"), it)));
        let has_default = table.outputs.iter().any(|column| column.default.is_some());
        let default = has_default.then(|| self.result(table, defaults, &scope)).transpose()?;
        let gathered = match table.hit_policy {
            HitPolicy::Aggregate(take) => self.aggregate(take, &rows.clone().into_list())?,
            HitPolicy::Collect | HitPolicy::RuleOrder | HitPolicy::OutputOrder => rows.clone().into_list(),
            _ if table.outputs.iter().any(|column| column.name.ends_with(GATHERS)) => {
                return self.gathering(table, rows);
            }
            _ => {
                rows.rows.extend(default.map(Row::always));
                return Ok(rows.into_cases());
            }
        };
        let is_never_null = matches!(table.hit_policy, HitPolicy::Collect | HitPolicy::Aggregate(Take::Count));
        if default.is_none() && (is_never_null || self.is_optional(&gathered)) || !self.has_gap(&rows) {
            return Ok(gathered);
        }
        Ok(Value::choice(self.any_applies(&rows)?, gathered, default.unwrap_or(NULL)))
    }

    /// The scope of the results, and that of the cells of each input column.
    fn subjects(&mut self, table: &DecisionTable, scope: &Scope) -> Built<(Scope, Vec<Scope>)> {
        self.spend(scope.names.len() * table.inputs.len())?;
        // Camunda's tables name the request's values in their headings and nowhere else.
        let mut scope = scope.clone();
        for path in table.inputs.iter().filter_map(|(subject, _)| subject.as_ref()?.path()) {
            let name = path.split('.').next().unwrap_or_default();
            if self.is_feel()
                && scope.root.is_none()
                && !scope.names.contains_key(name)
                && !scope.names.contains_key(&path)
            {
                scope.bind(name, self.request(name.into()));
            }
        }
        let mut scopes = Vec::new();
        for (index, (subject, allowed)) in table.inputs.iter().enumerate() {
            let is_used = !allowed.is_empty() || table.rows.iter().any(|row| row.tests[index].is_some());
            // A column of GoRules whose field is `$` has whole conditions in its cells.
            let is_used = is_used && *subject != Some(Expr::Name(self.language.subject().into()));
            let Some(subject) = subject.as_ref().filter(|_| is_used) else {
                scopes.push(scope.clone());
                continue;
            };
            let start = self.risks.len();
            let value =
                self.evaluate(subject, &scope).map_err(|cause| at(msg!("place-input", number = index + 1), cause))?;
            self.risks.truncate(start);
            self.restrict(&value, allowed, &subject.path().unwrap_or_else(|| table.name.clone()), &scope)?;
            scopes.push(scope.with(self.language.subject(), value));
        }
        Ok((scope, scopes))
    }

    fn row(&mut self, table: &DecisionTable, row: &TableRow, scopes: &[Scope], scope: &Scope) -> Built<Row> {
        let mut tests = Vec::new();
        for ((place, test), scope) in
            row.tests.iter().zip(scopes).filter_map(|(test, scope)| Some((test.as_ref()?, scope)))
        {
            let guard = and(tests.iter().cloned());
            tests.push(self.guarded(guard, |it| it.applies(test, scope)).map_err(|cause| at(place.clone(), cause))?);
        }
        // GoRules passes over a row whose result fails.
        let outer = std::mem::take(&mut self.guards);
        let start = self.risks.len();
        let results = row.results.iter().map(|cell| cell.as_ref().map(|(place, result)| (place.clone(), result)));
        let value = self.result(table, results, scope);
        self.guards = outer;
        let risks = self.risks.split_off(start);
        if !self.is_feel() {
            tests.push(self.survives(&risks));
            let guard = and(self.guards.iter().cloned());
            let unexpected = risks.into_iter().filter(|risk| !self.may_be_missing(&risk.path));
            let needs: Vec<_> = unexpected.map(|risk| Need { when: and([guard.clone(), risk.when]), ..risk }).collect();
            self.required.extend(needs);
        }
        Ok(Row { name: row.description.as_deref().map(Rc::from), when: and(tests), value: value? })
    }

    fn result<'a>(
        &mut self,
        table: &DecisionTable,
        cells: impl Iterator<Item = Option<(Message, &'a Expr)>>,
        scope: &Scope,
    ) -> Built<Value> {
        let mut object = Object::default();
        for (column, cell) in table.outputs.iter().zip(cells) {
            let value =
                cell.map(|(place, cell)| self.evaluate(cell, scope).map_err(|cause| at(place, cause))).transpose()?;
            match (value, self.is_feel()) {
                (value, true) if table.outputs.len() == 1 => return Ok(value.unwrap_or(NULL)),
                (value, true) => object.set(&column.name, value.unwrap_or(NULL)),
                (Some(value), false) if column.name.ends_with(GATHERS) && table.hit_policy == HitPolicy::First => {
                    object.set(&column.name, value);
                }
                (Some(value), false) => self.insert(&mut object, column.name.trim_end_matches(GATHERS), value)?,
                (None, false) => {}
            }
        }
        Ok(Value::Object(object))
    }

    /// The first row gives the plain columns, and all rows that apply give those that gather.
    fn gathering(&mut self, table: &DecisionTable, mut rows: Rows) -> Built<Value> {
        let mut lists = Vec::new();
        for name in table.outputs.iter().map(|column| &column.name).filter(|name| name.ends_with(GATHERS)) {
            let mut list = Rows { table: rows.table.clone(), rows: Vec::new() };
            for row in &mut rows.rows {
                let Value::Object(object) = &mut row.value else { continue };
                let value = object.entries.extract_if(.., |(key, _)| key == name).last().map(|(_, value)| value);
                list.rows.extend(value.map(|value| Row { name: row.name.clone(), when: row.when.clone(), value }));
            }
            lists.push((name.trim_end_matches(GATHERS).trim_end(), list.into_list()));
        }
        let applies = if self.has_gap(&rows) { self.any_applies(&rows)? } else { Condition::ALWAYS };
        let mut object = match self.factored(rows.into_cases())? {
            Value::Object(object) => object,
            _ => Object::default(),
        };
        for (path, list) in lists {
            self.insert(&mut object, path, Value::choice(applies.clone(), list, NULL))?;
        }
        Ok(Value::Object(object))
    }

    fn any_applies(&mut self, rows: &Rows) -> Built<Condition> {
        let count = self.aggregate(Take::Count, &rows.clone().into_list())?;
        self.compare(Op::AtLeast, &count, &Value::constant(1))
    }

    /// Rejects where a row applies whose result is not among the values that its column lists.
    fn check_results(&mut self, table: &DecisionTable, rows: &Rows, scope: &Scope) -> Built<()> {
        let is_first = table.hit_policy == HitPolicy::First;
        for column in table.outputs.iter().filter(|column| !column.allowed.is_empty()) {
            for (index, row) in rows.rows.iter().enumerate() {
                let value =
                    if table.outputs.len() == 1 { row.value.clone() } else { self.member(&row.value, &column.name)? };
                let is_listed = |tests: &Expr| {
                    let listed = tests.listed().zip(value.literal());
                    listed.is_some_and(|(listed, value)| listed.iter().any(|it| json::equal(it, value)))
                };
                if value == NULL || column.allowed.iter().all(is_listed) {
                    continue;
                }
                self.spend(index)?;
                let earlier = rows.rows[..if is_first { index } else { 0 }].iter().map(|row| not(row.when.clone()));
                let name = child_path(&table.name, &column.name);
                let name = name.trim_end_matches('.');
                let guard = and(earlier.chain([row.when.clone()]));
                self.guarded(guard, |builder| builder.restrict(&value, &column.allowed, name, scope))?;
            }
        }
        Ok(())
    }

    /// Rejects where two rows apply that may not: any two under UNIQUE, and two that disagree under ANY.
    fn forbid_overlaps(&mut self, table: &DecisionTable, rows: &Rows) -> Built<()> {
        let rows = &rows.rows;
        let is_unique = table.hit_policy == HitPolicy::Unique;
        let conditions: Vec<_> = rows.iter().map(|row| &row.when).collect();
        let matter = |a: usize, b: usize| is_unique || rows[a].value != rows[b].value;
        let mut overlaps = Vec::new();
        for (a, b) in overlap::pairs(&conditions, &|path| self.domain(path), matter)? {
            let differ = if is_unique { Condition::ALWAYS } else { self.differ(&rows[a].value, &rows[b].value) };
            overlaps.push(and([rows[a].when.clone(), rows[b].when.clone(), differ]));
        }
        self.fault(or(overlaps), msg!("model-rule-overlap", table = words(&table.name)));
        Ok(())
    }

    /// Values that cannot be compared are taken to differ.
    fn differ(&mut self, one: &Value, other: &Value) -> Condition {
        match (one, other) {
            _ if one == other => NEVER,
            (Value::Object(one), Value::Object(other)) if one.entries.len() == other.entries.len() => {
                or(one.entries.iter().map(|(key, value)| self.differ(value, other.get(key).unwrap_or(&NULL))))
            }
            _ => self.compare(Op::IsNot, one, other).unwrap_or(Condition::ALWAYS),
        }
    }
}

/// The earlier a row's results stand among the allowed values, from left to right, the earlier the row.
fn by_priority(table: &DecisionTable, rows: Vec<Row>) -> Built<Vec<Row>> {
    let order = |column: &OutputColumn| column.allowed.first().and_then(Expr::listed);
    let orders: Vec<_> = table.outputs.iter().map(order).collect();
    if orders.iter().all(Option::is_none) {
        return Err(msg!("dmn-priority-order"));
    }
    let rank = |(order, cell): (&Vec<_>, &Option<(Message, Expr)>)| {
        let Some((place, result)) = cell else { return Ok(usize::MAX) };
        let value = result.constant().ok_or_else(|| at(place.clone(), msg!("dmn-priority-rank")))?;
        Ok(order.iter().position(|listed| *listed == value).unwrap_or(usize::MAX))
    };
    let ranks = |row: &TableRow| {
        orders.iter().zip(&row.results).filter_map(|(order, cell)| Some((order.as_ref()?, cell))).map(rank).collect()
    };
    let ranks = table.rows.iter().map(ranks).collect::<Built<Vec<Vec<_>>>>()?;
    let mut ranked: Vec<_> = ranks.into_iter().zip(rows).collect();
    ranked.sort_by(|(first, _), (second, _)| first.cmp(second));
    Ok(ranked.into_iter().map(|(_, row)| row).collect())
}
