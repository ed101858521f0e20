//! The part of a policy that regorus can load quickly and represent exactly. For most policies that is all of it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use model::{Clock, CompiledPolicy, CompiledRow, CompiledRule, CompiledThen, Formula, Match, Origin, Request, TableId};
use serde_json::Value;

/// The most rules, rows, tests and terms that are loaded, counted together. Loading cannot be interrupted.
const MAX_SIZE: usize = 4_000;
/// How much of that the rows of tables may take.
const MAX_ROWS_SIZE: usize = MAX_SIZE / 2;
/// A rule's outputs count as one test for each so many bytes.
const OUTPUT_BYTES_PER_TEST: usize = 64;
/// How long the search for the rules, or the rows, that decide the requests may take.
const SEARCH_TIME: Duration = Duration::from_millis(500);
/// regorus parses no literal that is nested much deeper.
const MAX_OUTPUT_DEPTH: usize = 20;
/// regorus may round a number that is written with more characters.
const MAX_NUMBER_CHARS: usize = 15;

/// `None` if the scope and the formulas alone are too large.
pub fn for_regorus(policy: &Arc<CompiledPolicy>, actions: &[Request], clock: Clock) -> Option<Arc<CompiledPolicy>> {
    let policy =
        &if rows_size(policy) <= MAX_ROWS_SIZE { policy.clone() } else { sample_rows(policy, actions, clock)? };
    let formulas = policy.vocabulary.calculated().iter().filter_map(|&id| match policy.vocabulary.origin(id) {
        Origin::Formula(formula) => Some(formula),
        _ => None,
    });
    let formulas = terms_size(formulas.chain(policy.otherwise.iter().flat_map(formulas_of)));
    let budget = MAX_SIZE.checked_sub(policy.applies.tests().len() + formulas + rows_size(policy))?;
    let rules = if policy.rules.iter().map(size).sum::<usize>() <= budget {
        policy.rules.clone()
    } else {
        sample_rules(policy, actions, clock, budget)
    };
    let mut sample = CompiledPolicy { rules, ..CompiledPolicy::clone(policy) };
    sample.rules.iter_mut().map(|rule| &mut rule.then).chain(&mut sample.otherwise).for_each(drop_inexact_outputs);
    Some(Arc::new(sample))
}

/// The rules that decide `actions`, and then as many others as fit, in the policy's order.
fn sample_rules(policy: &CompiledPolicy, actions: &[Request], clock: Clock, budget: usize) -> Vec<CompiledRule> {
    let deciding =
        searched(actions).filter_map(|action| match policy.first_match(&policy.vocabulary.read(action, clock))? {
            Match::Rule(index, _) => Some(index),
            Match::UnknownScope | Match::Otherwise => None,
        });
    let chosen = fitting(deciding.chain(0..policy.rules.len()), budget, |index| size(&policy.rules[index]));
    chosen.into_iter().map(|index| policy.rules[index].clone()).collect()
}

/// The policy with only the rows that count for `actions`, and then as many of each table's first rows as fit.
fn sample_rows(policy: &CompiledPolicy, actions: &[Request], clock: Clock) -> Option<Arc<CompiledPolicy>> {
    let tables = policy.vocabulary.tables();
    let counting = searched(actions).flat_map(|action| {
        let values = policy.vocabulary.read(action, clock);
        let counted = |table| values.rows(TableId(table)).unwrap_or_default().iter().map(move |&row| (row, table));
        Vec::from_iter((0..tables.len()).flat_map(counted))
    });
    let others = tables.iter().enumerate().flat_map(|(table, it)| (0..it.rows.len()).map(move |row| (row, table)));
    let wanted = counting.chain(BTreeSet::from_iter(others));
    let mut source = policy.source.clone();
    source.tables = tables.iter().map(|table| table.source.clone()).collect();
    source.tables.iter_mut().for_each(|table| table.rules.clear());
    for (row, table) in fitting(wanted, MAX_ROWS_SIZE, |(row, table)| row_size(&tables[table].rows[row])) {
        source.tables[table].rules.push(tables[table].rows[row].source.clone());
    }
    source.compile().ok().map(Arc::new)
}

/// As many of `actions` as there is time for.
fn searched(actions: &[Request]) -> impl Iterator<Item = &Request> {
    let started = Instant::now();
    actions.iter().take_while(move |_| started.elapsed() < SEARCH_TIME)
}

/// Takes each of `wanted` in turn if it still fits.
fn fitting<T: Copy + Ord>(
    wanted: impl Iterator<Item = T>,
    mut budget: usize,
    size: impl Fn(T) -> usize,
) -> BTreeSet<T> {
    let mut chosen = BTreeSet::new();
    for one in wanted {
        if let Some(left) = budget.checked_sub(size(one))
            && chosen.insert(one)
        {
            budget = left;
        }
    }
    chosen
}

fn size(rule: &CompiledRule) -> usize {
    let output_bytes = serde_json::to_vec(&rule.then.outputs).map_or(0, |json| json.len());
    1 + rule.when.tests().len() + terms_size(formulas_of(&rule.then)) + output_bytes / OUTPUT_BYTES_PER_TEST
}

fn rows_size(policy: &CompiledPolicy) -> usize {
    policy.vocabulary.tables().iter().flat_map(|table| &table.rows).map(row_size).sum()
}

fn row_size(row: &CompiledRow) -> usize {
    1 + row.when.tests().len() + terms_size(row.set.iter().map(|(_, formula)| formula))
}

fn terms_size<'a>(formulas: impl Iterator<Item = &'a Formula>) -> usize {
    formulas.map(codegen::rego::term_size).sum()
}

fn formulas_of(then: &CompiledThen) -> impl Iterator<Item = &Formula> {
    then.formulas.iter().flat_map(|formulas| formulas.all())
}

/// OPA returns any output as it was written, and regorus does not.
fn drop_inexact_outputs(then: &mut CompiledThen) {
    if !then.outputs.values().all(|value| is_exact(value, MAX_OUTPUT_DEPTH)) {
        Arc::make_mut(&mut then.outputs).retain(|_, value| is_exact(value, MAX_OUTPUT_DEPTH));
    }
}

fn is_exact(value: &Value, depth: usize) -> bool {
    let is_exact_inside = |inner| depth > 0 && is_exact(inner, depth - 1);
    match value {
        Value::Number(number) => number.as_str().len() <= MAX_NUMBER_CHARS && !number.as_str().contains(['e', 'E']),
        Value::Array(items) => items.iter().all(is_exact_inside),
        Value::Object(entries) => entries.values().all(is_exact_inside),
        Value::Null | Value::Bool(_) | Value::String(_) => true,
    }
}
