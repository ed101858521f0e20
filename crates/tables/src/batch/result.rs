//! The decided rows as a file to download. Policies, rules and fields have the names that the pages give them.

use std::collections::HashMap;
use std::sync::Arc;

use messages::{Message, msg, t};
use model::sentence::{self, LineTrace, ValueTrace};
use model::{CompiledPolicy, Decision, Field, FieldType, Key, Policy, Reason, TableMatch};
use rust_xlsxwriter::{self as xlsx, FormatBorder, Workbook, XlsxError};

use super::Batch;
use crate::Error;
use crate::export::Format;
use crate::sheet::csv::{self, escape_formula};

pub(super) enum Entry {
    Text(String),
    Number(f64),
}

/// The policies of one side, with the place of each of their rules.
pub(super) struct Names<'a>(HashMap<&'a Key, (&'a Policy, HashMap<&'a str, usize>)>);

impl<'a> Names<'a> {
    pub fn new(policies: &'a [Arc<CompiledPolicy>]) -> Self {
        let entry = |compiled: &'a Arc<CompiledPolicy>| {
            let policy: &Policy = &compiled.source;
            (&policy.key, (policy, policy.rules.iter().map(|rule| rule.id.as_str()).zip(0..).collect()))
        };
        Self(policies.iter().map(entry).collect())
    }

    /// The outcome, the policy, the rule, the message and the outputs.
    pub fn cells(&self, decision: &Decision) -> [Message; 5] {
        let found = decision.policy_id.as_ref().and_then(|key| self.0.get(key));
        let place = found.zip(decision.rule_id.as_deref()).and_then(|((_, places), id)| places.get(id));
        let policy = found.map(|(policy, _)| *policy);
        let rule = match (policy.zip(place), decision.fallback_reason) {
            (Some((policy, &place)), _) => match &policy.rules[place].name {
                Some(name) => msg!("result-named-rule", number = place + 1, name = name),
                None => msg!("result-rule", number = place + 1),
            },
            (_, Some(Reason::NoPolicy)) => msg!("result-no-policy"),
            (_, None | Some(Reason::NoRuleMatched)) => msg!("otherwise"),
            _ => Message::default(),
        };
        let fields = policy.map_or(&[][..], |policy| &policy.fields[..]);
        let unread = decision.fields.iter().map(|path| sentence::label(path, fields));
        let message = match decision.fields[..] {
            [] => Message::verbatim(decision.message.clone().unwrap_or_default()),
            _ => msg!("result-unreadable", fields = Message::list(unread)),
        };
        let outputs = Message::clauses(decision.outputs.iter().map(|(name, given)| sentence::output(name, given)));
        [decision.decision.label(), Message::verbatim(policy.map_or("", Policy::name)), rule, message, outputs]
    }
}

/// A column for each value that a policy calculates, and after a table's value one for the lines that gave it.
pub(super) struct ValueColumns<'a>(Vec<(&'a Field, bool)>);

impl<'a> ValueColumns<'a> {
    pub fn new(policy: &'a Policy) -> Self {
        let has_lines = |field: &Field| {
            let table = policy.definitions().table_of(field);
            table.is_some_and(|table| table.mode == TableMatch::First || field.kind != FieldType::List)
        };
        let shown = policy.fields.iter().filter(|field| field.is_calculated() && !field.is_inline());
        Self(shown.map(|field| (field, has_lines(field))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn headings(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|(field, has_lines)| {
            let label = sentence::field_label(field);
            [label.text()].into_iter().chain(has_lines.then(|| t!("result-lines-of", value = label)))
        })
    }

    /// A number stays a number, so that a spreadsheet can calculate with it.
    pub fn cells(&self, values: Vec<ValueTrace>) -> impl Iterator<Item = Entry> {
        self.0.iter().zip(values).flat_map(|((_, has_lines), ValueTrace { value, shown, why_none, lines, .. })| {
            let number = value.and_then(|value| value.as_f64());
            let value = number.map_or_else(|| Entry::Text(why_none.unwrap_or(shown).text()), Entry::Number);
            let lines = has_lines.then(|| Entry::Text(Message::clauses(lines.iter().map(LineTrace::summary)).text()));
            [value].into_iter().chain(lines)
        })
    }
}

impl Batch {
    /// With `compares`, the live decision follows the draft's.
    pub(super) fn result_headings(&self, values: &ValueColumns, compares: bool) -> Vec<String> {
        let mut headings = vec![t!("result-row")];
        headings.extend(self.preview.columns.iter().map(|column| column.title.text()));
        headings.extend(self.preview.columns.is_empty().then(|| t!("result-request")));
        headings.extend(values.headings());
        headings.extend([
            t!("result-draft-outcome"),
            t!("result-draft-policy"),
            t!("result-draft-rule"),
            t!("result-draft-message"),
            t!("result-draft-outputs"),
        ]);
        if compares {
            headings.extend([
                t!("result-live-outcome"),
                t!("result-live-policy"),
                t!("result-live-rule"),
                t!("result-live-message"),
                t!("result-live-outputs"),
                t!("result-is-changed"),
            ]);
        }
        headings
    }

    /// The number and the cells of the request at `index`, as the file has them.
    pub(super) fn echo(&self, index: usize) -> Vec<Entry> {
        let line = &self.lines[index];
        let whole = self.preview.columns.is_empty().then_some(0);
        let entry = |column| {
            let text = line.edited.get(&column).map_or(line.text(column), String::as_str);
            // Only what a spreadsheet gives back digit for digit is a number, which an id such as 007 is not.
            let number =
                text.parse::<f64>().ok().filter(|it| it.is_finite() && it.to_string() == text && text.len() < 12);
            number.map_or_else(|| Entry::Text(text.into()), Entry::Number)
        };
        let columns = self.preview.columns.iter().map(|column| column.index).chain(whole);
        [Entry::Number(line.number as f64)].into_iter().chain(columns.map(entry)).collect()
    }
}

pub(super) fn write(
    headings: &[String],
    rows: impl Iterator<Item = Vec<Entry>>,
    format: Format,
) -> Result<Vec<u8>, Error> {
    match format {
        Format::Csv => {
            let cell = |entry| match entry {
                Entry::Text(text) => escape_formula(&text),
                Entry::Number(number) => f64::to_string(&number),
            };
            let headings = headings.iter().map(|heading| escape_formula(heading)).collect();
            let rows = rows.map(|row| row.into_iter().map(cell).collect());
            let mut out = csv::MARK.to_vec();
            csv::write(&mut out, &[headings].into_iter().chain(rows).collect::<Vec<Vec<String>>>())?;
            Ok(out)
        }
        Format::Xlsx => {
            workbook(headings, rows).map_err(|error| msg!("result-too-large", error = error.to_string()).into())
        }
    }
}

fn workbook(headings: &[String], rows: impl Iterator<Item = Vec<Entry>>) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name(t!("result-sheet"))?.set_freeze_panes(1, 1)?;
    let bold = xlsx::Format::new().set_bold().set_background_color("#EEF0F4").set_border_bottom(FormatBorder::Thin);
    for (heading, column) in headings.iter().zip(0..) {
        sheet.write_string_with_format(0, column, heading, &bold)?;
    }
    let mut last = 0;
    for row in rows {
        last += 1;
        for (entry, column) in row.into_iter().zip(0..) {
            match entry {
                Entry::Text(text) => sheet.write_string(last, column, text)?,
                Entry::Number(number) => sheet.write_number(last, column, number)?,
            };
        }
    }
    sheet.autofilter(0, 0, last, headings.len() as u16 - 1)?.autofit();
    book.save_to_buffer()
}
