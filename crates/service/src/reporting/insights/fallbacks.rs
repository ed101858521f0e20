//! Requests that no rule was written for.

use messages::{Message, count, msg};
use model::request::{self, ACTION_NAME};
use model::{
    Condition, Edit, Field, FieldType, Key, Lists, Op, Part, Policy, Reason, Rule, Spot, Then, sample, sentence,
};
use serde_json::Value;
use wire::{Filter, Insight, InsightKind, Result};

use super::cases::Cases;
use super::context::{InsightContext, MIN_CASES, SAMPLED_INSIGHTS, percent, ranked};
use super::coverage::range;
use crate::live::{otherwise_title, part_title};
use crate::reporting::statistics::Hit;

/// The share of a policy's decisions that must have matched no rule.
const PERCENT: usize = 20;

impl InsightContext<'_> {
    pub(crate) async fn fallbacks(&self) -> Result<Vec<Insight>> {
        let total = |key: &str| self.hits.iter().filter(|hit| hit.policy == key).map(|hit| hit.count).sum::<usize>();
        let mut insights = Vec::new();
        for hit in self.hits.iter().filter(|hit| hit.count >= MIN_CASES) {
            match (hit.cause.reason, self.policy(&hit.policy)) {
                _ if insights.len() >= SAMPLED_INSIGHTS => break,
                (Some(Reason::NoPolicy), _) => insights.extend(self.without_policy(hit).await?),
                (Some(Reason::NoRuleMatched), Some(policy)) if hit.count * 100 >= total(&hit.policy) * PERCENT => {
                    insights.extend(self.without_rule(hit, policy, total(&hit.policy)).await?);
                }
                _ => {}
            }
        }
        Ok(insights)
    }

    async fn without_rule(&self, hit: &Hit, policy: &Policy, total: usize) -> Result<Option<Insight>> {
        let filter = self.filter(hit);
        let cases = self.cases(&filter, None, hit.count).await?;
        if cases.count < MIN_CASES || hit.count * cases.percent_left < total * PERCENT {
            return Ok(None);
        }
        let finding = match cases.is_all {
            true => msg!(
                "insight-unmatched-share",
                part = count(cases.count),
                whole = count(total),
                percent = percent(cases.count, total)
            ),
            false => msg!("insight-unmatched", requests = cases.counted()),
        };
        let when = self.in_common(policy, &cases).unwrap_or(Condition::ALWAYS);
        let proposal = match when == Condition::ALWAYS {
            true => msg!("insight-add-last-rule"),
            false => msg!("insight-add-last-rule-when", condition = sentence::condition(&when, &policy.fields)),
        };
        Ok(Some(Insight {
            kind: InsightKind::Fallbacks,
            revision: self.live.revision,
            title: part_title(Message::verbatim(policy.name()), otherwise_title()),
            finding,
            proposal,
            filter,
            key: policy.key.clone(),
            edit: undecided_rule(when, None),
        }))
    }

    /// The value that most of the `cases` share, or else the range of a number. Fields of the scope are left out.
    fn in_common(&self, policy: &Policy, cases: &Cases) -> Option<Condition> {
        let is_open = |field: &&Field| !self.mask.hides(&field.path) && policy.scope.paths().all(|it| it != field.path);
        let fields = || policy.fields.iter().filter(|field| !field.is_calculated()).filter(is_open);
        let values = |field: &Field| -> Vec<&Value> {
            let given = cases.requests().filter_map(|request| request::get(request, &field.path));
            given.filter(|value| sample::reads(field, value)).collect()
        };
        let named = fields().filter(|field| matches!(field.kind.family(), FieldType::Text | FieldType::Boolean));
        let favourites = named.filter_map(|field| {
            let (value, count) = ranked(values(field).into_iter().map(Value::to_string)).into_iter().next()?;
            Some((field, value.parse::<Value>().ok()?, count))
        });
        let favourite =
            favourites.filter(|(.., count)| count * 3 >= cases.actions.len()).max_by_key(|(.., count)| *count);
        let mut numbers = fields().filter(|field| field.kind.family() == FieldType::Number);
        let first_range = || numbers.find_map(|field| range(field, &values(field)));
        favourite.map(|(field, value, _)| Condition::test(&field.path, Op::Is, value)).or_else(first_range)
    }

    /// One for each action that often comes, and that no live policy is about.
    async fn without_policy(&self, hit: &Hit) -> Result<Vec<Insight>> {
        let filter = self.filter(hit);
        let cases = self.cases(&filter, None, hit.count).await?;
        let names = cases.requests().filter_map(|request| request::get(request, ACTION_NAME)?.as_str());
        let frequent = ranked(names.filter(|_| !self.mask.hides(ACTION_NAME)));
        let insights = frequent.into_iter().filter(|&(_, count)| count >= MIN_CASES).filter_map(|(name, _)| {
            let own = cases.only(|request, _| request::get(request, ACTION_NAME).is_some_and(|it| it == name));
            let key = Key::from_name(name).filter(|key| self.live.document(key).is_none())?;
            let action = Field {
                label: Some(msg!("fields-action").render(self.language)),
                ..Field::new(ACTION_NAME, FieldType::Text)
            };
            let scope = Spot { part: Part::Scope, path: Vec::new() };
            Some(Insight {
                kind: InsightKind::Fallbacks,
                revision: self.live.revision,
                title: msg!("insight-no-policy-title", name = name),
                finding: msg!("insight-no-policy", requests = own.counted()),
                proposal: msg!("insight-new-policy"),
                filter: Filter { field: Some(ACTION_NAME.into()), value: Some(name.into()), ..filter.clone() },
                key,
                edit: Edit::Many(vec![
                    Edit::Describe { name: Some(sentence::default_label(name)), description: None },
                    Edit::UseFields(vec![action]),
                    Edit::SetCondition { at: scope, condition: Condition::test(ACTION_NAME, Op::Is, name) },
                ]),
            })
        });
        Ok(insights.take(SAMPLED_INSIGHTS).collect())
    }
}

/// Adds a rule without an outcome, which keeps the draft from review until its author has chosen one.
pub fn undecided_rule(when: Condition, before: Option<String>) -> Edit {
    let rules = vec![Rule { when, then: Then::default(), ..Rule::default() }];
    Edit::InsertRules { rules, before, fields: Vec::new(), lists: Lists::new() }
}
