//! What the author is shown of a model's policy.

use messages::{Message, msg};
use model::{Field, Outcome, Policy, Table, TableMatch, sentence};

use super::builder::{Builder, Built};
use super::checks::CAN_BE_READ;
use super::rules::{Ruled, outcome_of, word};
use crate::error::at;
use crate::import::logic::conjuncts;
use crate::import::{ImportOptions, ModelPreview, Preview, PreviewInput, PreviewValue, assemble};
use crate::sheet::no_such_heading;

const SHOWN_LINES: usize = 50;

impl Builder {
    pub fn preview(&self, mut policy: Policy, ruled: Ruled, options: &ImportOptions) -> Built<Preview> {
        let Ruled { words, deciding, mut doubts, .. } = ruled;
        if let Some(path) = options.types.keys().find(|path| !options.lenient && policy.field(path).is_none()) {
            doubts.problems.push(no_such_heading(path));
        }
        let has_scope = conjuncts(&policy.scope).iter().any(|part| part.paths().any(|path| path != CAN_BE_READ));
        if let Err(cause) = assemble::limit_to_actions(&mut policy, has_scope, options) {
            doubts.problems.push(at(msg!("place-actions"), cause.message()));
        }
        if let Some(problem) = assemble::problems(&policy, |_| None).into_iter().next() {
            return Err(problem);
        }

        let input = |field: Field| {
            let is_open = self.inputs.is_guessed(&field.path) || options.types.contains_key(&field.path);
            PreviewInput { is_guessed: is_open && self.inputs.field(&field.path).is_some(), field }
        };
        let inputs: Vec<_> =
            Field::flattened(&policy.fields).into_iter().filter(|it| !it.is_calculated()).map(input).collect();
        let guessed = inputs.iter().filter(|input| input.is_guessed && !options.types.contains_key(&input.field.path));
        let guesses = guessed.map(|it| msg!("note-guessed-type", path = &it.field.path, kind = it.field.kind.label()));
        let asks = options.outcomes.is_empty().then(|| msg!("note-model-outcome"));
        let general = [
            asks,
            Some(msg!("note-model-missing")),
            (!has_scope && options.onto.is_none()).then(|| msg!("note-no-scope")),
        ];
        let notes = guesses.chain(general.into_iter().flatten()).collect();

        let rule =
            |rule: &model::Rule| (rule.then.outcome.unwrap_or(Outcome::Reject), sentence::rule(rule, &policy.fields));
        let outcomes =
            deciding.iter().flat_map(|path| &words[path]).map(|it| (word(it), outcome_of(it, options))).collect();
        let model = ModelPreview {
            inputs,
            values: values(&policy),
            rules: policy.rules.iter().take(SHOWN_LINES).map(|it| rule(it)).collect(),
            results: words.keys().map(|path| (path.clone(), self.label_of(path))).collect(),
            deciding,
        };
        Ok(Preview {
            name: policy.name().into(),
            has_scope,
            rule_count: policy.rules.len(),
            policy: doubts.is_empty().then_some(policy),
            model: Some(model),
            outcomes,
            notes,
            doubts,
            ..Preview::default()
        })
    }
}

/// Each formula and each table, in the order in which the model works them out.
fn values(policy: &Policy) -> Vec<PreviewValue> {
    let is_first =
        |field: &Field, table: &Table| policy.table_fields(&table.id).next().is_some_and(|it| it.path == field.path);
    let value = |field: &Field| match (&field.formula, field.table.as_ref().and_then(|id| policy.table(id))) {
        (Some(formula), _) if !field.is_inline() => Some(PreviewValue {
            name: sentence::field_label(field),
            kind: msg!("model-kind-formula"),
            summary: sentence::term(formula, &policy.fields),
            rows: Vec::new(),
            more: 0,
        }),
        (_, Some(table)) if is_first(field, table) => Some(table_value(table, &policy.fields)),
        _ => None,
    };
    policy.fields.iter().filter_map(value).collect()
}

fn table_value(table: &Table, fields: &[Field]) -> PreviewValue {
    let rows = table.rules.iter().take(SHOWN_LINES).map(|row| sentence::row(table, row, fields));
    let otherwise = Some(&table.otherwise).filter(|set| !set.is_empty());
    let otherwise = otherwise.map(|set| msg!("model-otherwise", values = sentence::settings(table, set, fields)));
    let kind: Message = if table.mode == TableMatch::First { msg!("model-kind-first") } else { msg!("model-kind-all") };
    let given = fields.iter().filter(|field| field.table.as_ref() == Some(&table.id)).map(sentence::field_label);
    let summary = msg!("model-gives", values = Message::and(given));
    let more = table.rules.len().saturating_sub(SHOWN_LINES);
    PreviewValue {
        name: sentence::table_name(table, fields),
        kind,
        summary,
        rows: rows.chain(otherwise).collect(),
        more,
    }
}
