//! Prompts that people nearly always answer in the same way.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use messages::{Language, Message, count, msg};
use model::{
    Answer, Clock, CompiledPolicy, Condition, Decision, Document, Edit, Lists, Outcome, Policy, Reason, Request, Rule,
    catalog, request, sentence,
};
use serde::Deserialize;
use wire::{Filter, Insight, InsightKind, PromptStatus, Result, Revision};

use super::context::{InsightContext, MIN_CASES, in_force, percent};
use super::coverage::{Coverage, coverage};
use crate::live::DocumentSet;
use crate::masking::Mask;
use crate::reporting::tally::counted_since;

const PERCENT: usize = 85;
/// The newest answers that are counted, as far as their requests fit into a few MiB.
const ANSWERS: u32 = 50_000;

#[derive(Deserialize)]
struct Row {
    status: PromptStatus,
    at: Timestamp,
    revision: Revision,
    request: Request,
    answer: Answer,
}

/// An action that a person was asked about, by a rule that still asks about it.
struct Answered {
    request: Request,
    at: Timestamp,
    revision: Revision,
    is_accepted: bool,
}

impl InsightContext<'_> {
    pub(crate) async fn prompts(&self) -> Result<Vec<Insight>> {
        let query = sql!(
            "SELECT status, at, revision, request, answer FROM prompts JOIN decisions ON decisions.id = prompts.id
             WHERE answered_at >= $1 AND canary IS NULL ORDER BY answered_at DESC LIMIT $2",
            counted_since(),
            ANSWERS,
        );
        let (rows, _) = query.some::<Row>(&mut *self.store.read().await?).await?;
        let live = self.live.clone();
        let group = move || {
            let mut asking = BTreeMap::new();
            for (asked, answered) in rows.into_iter().filter_map(|row| still_asked(&live, row)) {
                let place = (asked.policy_id.clone(), asked.rule_id.clone());
                asking.entry(place).or_insert((asked, Vec::new())).1.push(answered);
            }
            Ok(Vec::from_iter(asking.into_values().filter(|(_, answers)| answers.len() >= MIN_CASES)))
        };
        let mut asking = self.analyses.run(group).await?;
        for (asked, answers) in &mut asking {
            let policy = asked.policy_id.as_ref().and_then(|key| self.policy(key.as_str()));
            if let Some((policy, oldest)) = policy.zip(answers.iter().map(|answer| answer.revision).min()) {
                let since = self.unwidened_since(policy, asked.rule_id.as_deref(), oldest).await?;
                answers.retain(|answer| answer.revision >= since);
            }
        }
        let live = self.live.clone();
        let mask = self.mask.clone();
        let language = self.language;
        let find =
            move || Ok(asking.iter().filter_map(|(asked, all)| settled(&live, &mask, asked, all, language)).collect());
        self.analyses.run(find).await
    }
}

fn still_asked(live: &DocumentSet, Row { status, at, revision, request, answer }: Row) -> Option<(Decision, Answered)> {
    let single = request::single(&request, answer.candidate.or(answer.step).unwrap_or(0))?;
    let asked = live.engine.replay(&single, Clock::Fixed(at)).decision;
    let request = catalog::admit(live.policies(), &single).ok()?.into_owned();
    let is_accepted = status == PromptStatus::Approved;
    let is_same = (&asked.policy_id, &asked.rule_id) == (&answer.decision.policy_id, &answer.decision.rule_id);
    (is_same && asked.decision == Outcome::PromptUser)
        .then_some((asked, Answered { request, at, revision, is_accepted }))
}

fn settled(
    live: &DocumentSet,
    mask: &Mask,
    asked: &Decision,
    answers: &[Answered],
    language: Language,
) -> Option<Insight> {
    let policy = in_force(live, asked.policy_id.as_ref()?.as_str()).filter(|_| answers.len() >= MIN_CASES)?;
    let (accepted, declined): (Vec<_>, Vec<_>) = answers.iter().partition(|answer| answer.is_accepted);
    let ways = [(accepted, Outcome::Approve), (declined, Outcome::Reject)];
    let (alike, outcome) = ways.into_iter().find(|(alike, ..)| alike.len() * 100 >= answers.len() * PERCENT)?;

    let rule = asked.rule_id.as_ref().and_then(|id| policy.rule_index(id)).map(|index| &*policy.rules[index]);
    let when = rule.map_or(Condition::ALWAYS, |rule| rule.when.clone());
    let compiled = live.compiled(&policy.key).policy?;
    let clock = Clock::Fixed(alike.first()?.at);
    let is_asked = |request: &Request| compiled.decide(request, clock).as_ref() == Some(asked);
    let requests = Vec::from_iter(alike.iter().map(|answer| with_calculated_values(&compiled, answer)));
    let covered = coverage(live, mask, (policy, &when), &Vec::from_iter(&requests), is_asked)?;
    let (proposal, edit) = propose(policy, rule, outcome, covered, language);
    let part = count(alike.len());
    let whole = count(answers.len());
    let share = percent(alike.len(), answers.len());
    Some(Insight {
        kind: InsightKind::Prompts,
        title: live.decided_by(asked).unwrap_or_default(),
        finding: match outcome {
            Outcome::Approve => msg!("insight-accepted", part = part, whole = whole, percent = share),
            _ => msg!("insight-declined", part = part, whole = whole, percent = share),
        },
        proposal,
        filter: Filter {
            from: Some(counted_since()),
            policy: asked.policy_id.clone(),
            rule: asked.rule_id.clone(),
            reason: asked.rule_id.is_none().then_some(Reason::NoRuleMatched),
            outcome: Some(Outcome::PromptUser),
            ..Filter::default()
        },
        key: policy.key.clone(),
        revision: live.revision,
        edit,
    })
}

/// The request with each calculated value at its path, so that a total over items is bounded like any amount.
fn with_calculated_values(policy: &CompiledPolicy, Answered { request, at, .. }: &Answered) -> Request {
    let values = policy.vocabulary.read(request, Clock::Fixed(*at));
    let mut whole = request.clone();
    for &id in policy.vocabulary.calculated() {
        request::set(&mut whole, policy.vocabulary[id].path(), values.value(id).ok().map(|value| value.to_json()));
    }
    whole
}

/// Gives `outcome` to what is covered of the requests that `asking`, or else "Otherwise", sends to a person. The
/// message and the outputs were meant for that person, and are left out.
fn propose(
    policy: &Policy,
    asking: Option<&Rule>,
    outcome: Outcome,
    covered: Coverage,
    language: Language,
) -> (Message, Edit) {
    let Coverage { conditions, fields } = covered;
    let is_unbounded = conditions.is_empty();
    let condition = sentence::condition(&Condition::All(conditions.clone()), &fields);
    let mut parts = match asking.map(|rule| &rule.when) {
        Some(Condition::All(parts)) => parts.clone(),
        other => Vec::from_iter(other.cloned()),
    };
    parts.extend(conditions);
    let (name, for_all, for_some) = match outcome {
        Outcome::Approve => (
            msg!("insight-approve-name"),
            msg!("insight-approve-all"),
            msg!("insight-approve-some", condition = condition),
        ),
        _ => (
            msg!("insight-reject-name"),
            msg!("insight-reject-all"),
            msg!("insight-reject-some", condition = condition),
        ),
    };
    let name = Some(name.render(language));
    let rules = vec![Rule { name, when: Condition::All(parts), then: outcome.into(), ..Rule::default() }];
    let part = Edit::InsertRules { rules, before: asking.map(|rule| rule.id.clone()), fields, lists: Lists::new() };
    let whole = match asking {
        Some(rule) => Edit::ReplaceRules(vec![Rule { then: outcome.into(), ..rule.clone() }]),
        None => Edit::SetOtherwise(Some(outcome.into())),
    };
    match is_unbounded || decide_alike(policy, [&part, &whole]) {
        true => (for_all, whole),
        false => (for_some, part),
    }
}

/// Whether both edits give the same decisions. If so, the narrower would leave a rule behind that can never decide.
fn decide_alike(policy: &Policy, edits: [&Edit; 2]) -> bool {
    let edited = edits.map(|edit| {
        let mut document = Document::Policy(policy.clone());
        document.apply(edit.clone());
        document.compile_policy()?.ok().map(Arc::new)
    });
    let [Some(one), Some(other)] = edited else { return false };
    analysis::diff(&[one], &[other], Timestamp::now()).equivalent == Some(true)
}
