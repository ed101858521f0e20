//! Values that keep arriving missing or unreadable.

use messages::{Message, msg};
use model::{
    Clock, Condition, Decision, Edit, Field, FieldType, Op, Outcome, Policy, Reason, Request, Test, TestCase, request,
    sentence,
};
use serde_json::{Value, json};
use wire::{Insight, InsightKind, Result};

use super::cases::Cases;
use super::context::{InsightContext, MIN_CASES, SAMPLED_INSIGHTS, ranked};
use super::fallbacks::undecided_rule;
use crate::live::part_title;

/// The most unlisted values that a draft adds to a choice.
const NEW_CHOICES: usize = 5;

/// What is wrong with a value. Each has its own remedy.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    /// A rule needed it.
    Missing,
    /// The scope needed it, so no rule is asked.
    MissingFromScope,
    /// Text that a choice does not list.
    Unlisted,
    Malformed,
}

impl InsightContext<'_> {
    pub(crate) async fn unreadable(&self) -> Result<Vec<Insight>> {
        let mut counts: Vec<(_, &Policy, &Field, usize)> = Vec::new();
        for hit in self.hits.iter().filter(|hit| hit.cause.reason == Some(Reason::UnreadableInput)) {
            let Some(policy) = self.policy(&hit.policy) else { continue };
            // The remedies are for a value that is sent, and not for a calculated one or an item's.
            let sent = policy.fields.iter().filter(|field| !field.is_calculated());
            for field in sent.filter(|field| hit.cause.fields.contains(&field.path)) {
                match counts.iter_mut().find(|known| known.1.key == policy.key && known.2.path == field.path) {
                    Some((.., count)) => *count += hit.count,
                    None => counts.push((self.filter(hit), policy, field, hit.count)),
                }
            }
        }
        let mut insights = Vec::new();
        for (filter, policy, field, count) in counts.into_iter().filter(|it| it.3 >= MIN_CASES) {
            if insights.len() >= SAMPLED_INSIGHTS {
                break;
            }
            let cases = self.cases(&filter, Some(&field.path), count).await?;
            let tested = self.tested_faults(policy, field);
            let cases = cases.only(|request, decision| !tested.contains(&self.fault(field, request, decision)));
            let Some((how, proposal, edit)) = self.remedy(policy, field, &cases).filter(|_| cases.count >= MIN_CASES)
            else {
                continue;
            };
            let rejected = msg!("insight-unreadable", requests = cases.counted());
            insights.push(Insight {
                kind: InsightKind::Unreadable,
                title: part_title(Message::verbatim(policy.name()), sentence::field_label(field)),
                finding: Message::sentences([rejected.capitalized(), how]),
                proposal,
                filter,
                key: policy.key.clone(),
                revision: self.live.revision,
                edit,
            });
        }
        Ok(insights)
    }

    fn fault(&self, field: &Field, request: &Request, decision: &Decision) -> Fault {
        match request::get(request, &field.path) {
            None if decision.rule_id.is_some() => Fault::Missing,
            None => Fault::MissingFromScope,
            Some(Value::String(_)) if field.kind == FieldType::Choice && !self.mask.hides(&field.path) => {
                Fault::Unlisted
            }
            Some(_) => Fault::Malformed,
        }
    }

    /// The faults whose only remedy is a test, and for which the policy already has one.
    fn tested_faults(&self, policy: &Policy, field: &Field) -> Vec<Fault> {
        let compiled = self.live.compiled(&policy.key).policy;
        let faults = policy.tests.iter().filter_map(|test| {
            let decision = compiled.as_ref()?.decide(&test.input, Clock::Fixed(jiff::Timestamp::now()))?;
            decision.fields.contains(&field.path).then(|| self.fault(field, &test.input, &decision))
        });
        faults.filter(|fault| matches!(fault, Fault::MissingFromScope | Fault::Malformed)).collect()
    }

    /// How the value mostly arrives, what the draft does about it, and that edit.
    fn remedy(&self, policy: &Policy, field: &Field, cases: &Cases) -> Option<(Message, Message, Edit)> {
        let faults = cases.actions.iter().map(|(request, decision)| self.fault(field, request, decision));
        let (fault, _) = *ranked(faults).first()?;
        let cases = cases.only(|request, decision| self.fault(field, request, decision) == fault);
        let example = cases.requests().next()?;
        let is_hidden = self.mask.hides(&field.path);
        let as_test = |how: Message, name: Message| {
            let mut input = Request::new();
            for Field { path, .. } in
                policy.fields.iter().filter(|it| !it.is_calculated() && !self.mask.hides(&it.path))
            {
                request::set(&mut input, path, request::get(example, path).cloned());
            }
            if is_hidden && fault == Fault::Malformed {
                // No field can read this, so it stands in for the sensitive value.
                request::set(&mut input, &field.path, Some(json!({})));
            }
            let test = TestCase { name: name.render(self.language), input, expect: Outcome::Reject };
            let proposal = msg!("insight-add-test");
            (how, proposal, Edit::AddTests(vec![test]))
        };
        Some(match fault {
            Fault::Missing => (
                msg!("insight-missing"),
                msg!("insight-add-first-rule"),
                undecided_rule(
                    Condition::Test(Test { field: field.path.clone(), op: Op::IsMissing, operand: None }),
                    policy.rules.first().map(|rule| rule.id.clone()),
                ),
            ),
            Fault::MissingFromScope => as_test(
                msg!("insight-missing-from-scope"),
                msg!("insight-test-missing", field = sentence::field_label(field)),
            ),
            Fault::Unlisted => {
                let unlisted = ranked(cases.requests().filter_map(|it| request::get(it, &field.path)?.as_str()));
                let unlisted = Vec::from_iter(unlisted.into_iter().take(NEW_CHOICES).map(|(text, _)| text.to_owned()));
                let quoted = Message::or(unlisted.iter().map(|text| msg!("insight-quoted", text = text)));
                let values = field.offered().iter().cloned().chain(unlisted).collect();
                (
                    msg!("insight-unlisted", values = quoted),
                    msg!("insight-list-value"),
                    Edit::PutField(Field { values: Some(values), ..field.clone() }),
                )
            }
            Fault::Malformed => {
                let how = match request::get(example, &field.path).filter(|_| !is_hidden) {
                    Some(value) => msg!("insight-malformed-value", value = value.to_string()),
                    None => msg!("insight-malformed"),
                };
                as_test(how, msg!("insight-test-unreadable", field = sentence::field_label(field)))
            }
        })
    }
}
