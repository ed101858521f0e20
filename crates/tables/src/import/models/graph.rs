//! A GoRules graph: what flows along each edge, and on which condition.

use std::collections::HashMap;
use std::rc::Rc;

use messages::msg;
use model::{Condition, Function, Term};

use super::builder::{Builder, Built, NOTHING};
use super::nodes::{Action, Edge, Flow, Step, Transform};
use super::objects::Null;
use super::value::{NULL, Object, Row, Rows, Scope, Value, child_path};
use super::walk;
use crate::error::at;
use crate::import::logic::{NEVER, and, conjuncts, not, or};
use crate::import::syntax::{Expr, HitPolicy};

/// When a node or an edge is reached, and what it gives then.
#[derive(Clone)]
struct Reached {
    name: Rc<str>,
    when: Condition,
    value: Value,
}

impl Builder {
    pub fn graph(&mut self, flow: &Flow) -> Built<Value> {
        for (path, label) in &flow.labels {
            self.inputs.name(path, label);
        }
        let mut nodes: HashMap<usize, Reached> = HashMap::new();
        let mut edges = vec![NEVER; flow.edges.len()];
        for &index in &flow.order {
            let step = &flow.steps[index];
            let reached = self.node(flow, index, &nodes, &mut edges);
            nodes.insert(index, reached.map_err(|cause| at(msg!("place-node", name = &step.name), cause))?);
        }
        let ends: Vec<_> = (0..flow.steps.len()).filter(|&at| nodes.contains_key(&at) && flow.is_end(at)).collect();
        let is_output = |at: &usize| matches!(flow.steps[*at].action, Action::Output(_));
        let mut ways = self.combinations(&ends.iter().map(|end| nodes[end].when.clone()).collect::<Vec<_>>())?;
        ways.iter_mut().for_each(|(_, taken)| *taken = taken.iter().map(|&at| ends[at]).collect());
        // The engine stops at the first output node that it gets to, which depends on the way through all switches.
        if ways.iter().any(|(_, taken)| taken.len() > 1 && taken.iter().any(is_output)) {
            ways = self.combinations(&edges)?;
            for (_, taken) in &mut ways {
                self.spend(flow.edges.len() * flow.steps.len())?;
                *taken = walk::ends(flow, taken);
            }
        }
        let rows = ways.into_iter().map(|(when, taken)| self.joined(when, taken.iter().map(|end| &nodes[end])));
        let rows = rows.collect::<Built<_>>()?;
        Ok(self.shortened(rows).into_cases())
    }

    fn node(
        &mut self,
        flow: &Flow,
        index: usize,
        nodes: &HashMap<usize, Reached>,
        edges: &mut [Condition],
    ) -> Built<Reached> {
        let step = &flow.steps[index];
        self.enter(&step.name);
        // The first edge wins where two bring the same key.
        let incoming = flow
            .incoming(index)
            .rev()
            .map(|(at, edge)| Reached { when: edges[at].clone(), ..nodes[&edge.from].clone() });
        let incoming: Vec<_> = incoming.collect();
        let (when, input) = match &incoming[..] {
            [] => (Condition::ALWAYS, Value::Object(Object::over(""))),
            [only] => (only.when.clone(), only.value.clone()),
            _ => self.gathered_input(&incoming, flow.is_end(index) && matches!(step.action, Action::Output(_)))?,
        };
        let input = self.counted(input)?;
        let mut scope = Scope::default();
        if let Some(earlier) = &step.reads {
            let entry = |at: &usize| {
                (flow.steps[*at].name.clone(), Value::choice(nodes[at].when.clone(), nodes[at].value.clone(), NULL))
            };
            let entries = earlier.iter().map(entry).collect();
            scope.bind("$nodes", self.counted(Value::Object(Object { entries, ..Object::default() }))?);
        }
        let scope = rooted(&scope, input.clone());
        let mut branches = HashMap::new();
        let value = self.guarded(when.clone(), |builder| {
            let value = match &step.action {
                _ if when == NEVER => NULL,
                Action::Input(schema) | Action::Output(schema) => builder.validate(&input, schema).map(|()| input)?,
                Action::Switch { is_first, statements } => {
                    branches = builder.branches(statements, *is_first, &scope)?;
                    input
                }
                Action::Compute(transform) => builder.transform(step, transform, input, &scope)?,
            };
            builder.required.append(&mut builder.risks);
            Ok(value)
        })?;
        for (at, Edge { handle, .. }) in flow.outgoing(index) {
            let branch = match step.action {
                Action::Switch { .. } => {
                    handle.as_ref().and_then(|handle| branches.get(handle)).unwrap_or(&NEVER).clone()
                }
                _ => Condition::ALWAYS,
            };
            edges[at] = and([when.clone(), branch]);
            self.spend(edges[at].tests().len())?;
        }
        let name = match (&step.action, &incoming[..]) {
            (Action::Output(_) | Action::Switch { .. }, [only]) => only.name.clone(),
            _ => self.part.as_str().into(),
        };
        Ok(Reached { name, when, value })
    }

    fn branches(
        &mut self,
        statements: &[(String, Expr)],
        is_first: bool,
        scope: &Scope,
    ) -> Built<HashMap<String, Condition>> {
        let mut branches = HashMap::new();
        let mut open = Condition::ALWAYS;
        for (id, statement) in statements {
            let applies = self.guarded(open.clone(), |builder| builder.applies(statement, scope))?;
            self.spend(open.tests().len())?;
            branches.insert(id.clone(), and([open.clone(), applies.clone()]));
            if is_first {
                open = and([open, not(applies)]);
            }
        }
        Ok(branches)
    }

    fn gathered_input(&mut self, incoming: &[Reached], is_result: bool) -> Built<(Condition, Value)> {
        let conditions: Vec<_> = incoming.iter().map(|edge| edge.when.clone()).collect();
        let mut rows = Vec::new();
        for (when, taken) in self.combinations(&conditions)?.into_iter().filter(|(_, taken)| !taken.is_empty()) {
            rows.push(self.joined(when, taken.iter().map(|&at| &incoming[at]))?);
        }
        if let Some(last) = rows.last_mut() {
            last.when = Condition::ALWAYS;
        }
        let when = or(conditions);
        let when = if self.is_possible(&not(when.clone())) { when } else { Condition::ALWAYS };
        let value = self.shortened(rows).into_cases();
        Ok((when, if is_result { value } else { self.factored(value)? }))
    }

    /// The values of `parts`, each laid over those before it.
    fn joined<'a>(&mut self, when: Condition, parts: impl Iterator<Item = &'a Reached>) -> Built<Row> {
        let mut row = Row::new(when, NULL);
        for part in parts {
            row.value = match row.name.replace(part.name.clone()) {
                None => part.value.clone(),
                Some(_) => self.merged(row.value, part.value.clone(), Null::Keeps)?,
            };
        }
        Ok(row)
    }

    /// Each set of `conditions` that can hold together while the rest do not. The first whose condition holds is the one.
    fn combinations(&mut self, conditions: &[Condition]) -> Built<Vec<(Condition, Vec<usize>)>> {
        const MOST: usize = 256;
        let mut ways = vec![(Condition::ALWAYS, Condition::ALWAYS, Vec::new())];
        for (at, condition) in conditions.iter().enumerate() {
            for (known, shown, taken) in std::mem::take(&mut ways) {
                let [holds, fails] = [condition.clone(), not(condition.clone())].map(|it| and([known.clone(), it]));
                self.spend(holds.tests().len().pow(2))?;
                let with = [taken.clone(), vec![at]].concat();
                match (self.is_possible(&holds), self.is_possible(&fails)) {
                    (true, true) => {
                        ways.extend([(holds, and([shown.clone(), condition.clone()]), with), (fails, shown, taken)])
                    }
                    (true, false) => ways.push((known, shown, with)),
                    (false, _) => ways.push((known, shown, taken)),
                }
            }
            if ways.len() > MOST {
                return Err(msg!("model-too-many-ways", most = MOST));
            }
        }
        Ok(ways.into_iter().map(|(_, shown, taken)| (shown, taken)).collect())
    }

    /// `rows` without the tests that only repeat that no earlier row applies.
    fn shortened(&self, mut rows: Vec<Row>) -> Rows {
        const MOST: usize = 32;
        let mut open = Condition::ALWAYS;
        for row in rows.iter_mut().take(MOST) {
            let mut parts = conjuncts(&row.when).to_vec();
            for at in (0..parts.len().min(MOST)).rev() {
                let part = parts.remove(at);
                if self.is_possible(&and([open.clone(), not(part.clone())].into_iter().chain(parts.clone()))) {
                    parts.insert(at, part);
                }
            }
            row.when = and(parts);
            open = and([open, not(row.when.clone())]);
        }
        Rows::of(rows)
    }

    fn transform(&mut self, step: &Step, transform: &Transform, input: Value, scope: &Scope) -> Built<Value> {
        let Transform { subject, output_path, is_loop, passes_through, .. } = transform;
        let subject = subject.as_ref().map_or(Ok(input.clone()), |subject| self.evaluate(subject, scope))?;
        let path = output_path.as_deref().unwrap_or_default();
        let (mut result, mut null) = match is_loop {
            false => self.compute(transform, &rooted(scope, subject), path, step.gives_rules)?,
            true => {
                let each = self.transformed(&subject, &mut |builder, item| {
                    let (result, null) = builder.compute(transform, &rooted(scope, item.clone()), path, false)?;
                    let result = if *passes_through { builder.over_input(item.clone(), result, null)? } else { result };
                    Ok((Condition::ALWAYS, builder.factored(result)?))
                });
                (each?, Null::Removes)
            }
        };
        if output_path.is_some() {
            let mut outer = Object::default();
            null = if self.is_optional(&result) { Null::Removes } else { null };
            self.insert(&mut outer, path, result)?;
            result = Value::Object(outer);
        }
        if *passes_through { self.over_input(input, result, null) } else { Ok(result) }
    }

    /// Where no row applies, the input passes through as it is.
    fn over_input(&mut self, input: Value, mut result: Value, null: Null) -> Built<Value> {
        if let Value::Cases(rows) = &mut result {
            rows.rows.extend((!rows.has_default()).then(|| Row::always(Value::Object(Object::default()))));
        }
        let merged = if result == NULL { input } else { self.merged(input, result, null)? };
        self.factored(merged)
    }

    /// What a table or a list of expressions gives, and what its nulls do to the values that pass through.
    fn compute(&mut self, transform: &Transform, scope: &Scope, path: &str, gives_rules: bool) -> Built<(Value, Null)> {
        let start = self.values.len();
        let computed = match &transform.logic {
            Expr::Table(table) => {
                let value = self.table(table, scope)?;
                let removes =
                    transform.passes_through && (sets_null(&value) || !path.is_empty() && self.is_optional(&value));
                match removes || gives_rules || table.hit_policy == HitPolicy::Collect {
                    true => (value, Null::Removes),
                    false => (self.named(value, path)?, Null::Keeps),
                }
            }
            Expr::Object(entries, _) => {
                let mut object = Object::default();
                for (key, entry) in entries {
                    let so_far = self.counted(Value::Object(object.clone()))?;
                    let value = self.entry_of_node(&child_path(path, key), entry, &scope.with("$", so_far))?;
                    self.insert(&mut object, key, value)?;
                }
                (Value::Object(object), Null::Removes)
            }
            other => (self.evaluate(other, scope)?, Null::Removes),
        };
        // The engine works out every value, also one that nothing reads, and fails if that does.
        let fallible = self.values[start..].iter().filter(|field| field.label.is_some());
        let fallible = fallible.filter(|field| self.facts[&field.path].terms.iter().flat_map(Term::walk).any(may_fail));
        let needs: Vec<_> = fallible.map(|field| self.need(&field.path)).collect();
        self.readable.extend(needs);
        Ok(computed)
    }

    /// A formula has no value without those that it needs, so checking it is simpler than checking them.
    fn entry_of_node(&mut self, path: &str, expression: &Expr, scope: &Scope) -> Built<Value> {
        let (start, hidden, values) = (self.risks.len(), self.hidden_risks, self.values.len());
        let value = self.bound(path, expression, scope)?;
        let is_new = |path: &&str| self.values[values..].iter().any(|field| field.path == *path);
        let risks = &self.risks[start..];
        let is_plain = hidden == self.hidden_risks && risks.iter().all(|risk| risk.path != NOTHING);
        if let Some(own) = value.path().filter(is_new).filter(|_| is_plain && !risks.is_empty()) {
            self.risks.truncate(start);
            self.readable.push(self.need(own));
        }
        Ok(value)
    }
}

fn rooted(scope: &Scope, root: Value) -> Scope {
    Scope { root: Some(Rc::new(root)), ..scope.clone() }
}

/// Whether a cell of a table may be null, which is not the same as an empty cell.
fn sets_null(result: &Value) -> bool {
    fn is_null(cell: &Value) -> bool {
        match cell {
            Value::Cases(rows) => rows.table.is_none() && rows.values().any(is_null),
            other => *other == NULL || sets_null(other),
        }
    }
    match result {
        Value::Cases(rows) => rows.values().any(sets_null),
        Value::Object(object) => object.entries.iter().any(|(_, cell)| is_null(cell)),
        _ => false,
    }
}

fn may_fail(term: &Term) -> bool {
    match term {
        Term::Call(Function::Divide | Function::Modulo, parts) => !matches!(parts.last(), Some(Term::Constant(_))),
        Term::Call(function, _) => matches!(function, Function::Number | Function::Part | Function::Datetime),
        other => matches!(other, Term::Over { .. }),
    }
}
