//! Two weeks of made-up requests, so that the demo has something to chart, backtest and learn from.

use std::hash::{DefaultHasher, Hash as _, Hasher as _};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use model::{NOW, Outcome, Policy, Request, request};
use serde_json::{Value, json};
use service::{Caller, Service};
use wire::{Decided, Role};

use super::TRANSFERS;

/// The account that asks them and answers their prompts, which is how every page labels them.
const ACCOUNT: &str = "generated-traffic";
pub const SENSITIVE: &str = "user.email";
const REQUESTS: u64 = 900;
const MINUTES: u64 = 14 * 24 * 60;

/// The same throws at every start.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0 += 1;
        self.0.hash(&mut hasher);
        hasher.finish() % bound
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len() as u64) as usize]
    }
}

pub async fn generate(service: &Service, policies: &[&Policy]) -> Result<()> {
    let installer = Caller::command_line();
    let account = service.create_account(&installer, ACCOUNT.into(), [Role::Agent].into(), None).await?;
    let agent = service.token_caller(&service.create_token(&installer, account.id, "Demo".into()).await?).await?;
    let others = policies.iter().filter(|policy| policy.key.as_str() != TRANSFERS).flat_map(|policy| &policy.tests);
    let tests: Vec<_> = others.clone().map(|test| &test.input).collect();
    let (mut dice, now) = (Dice(0), Timestamp::now());
    let requests = (0..REQUESTS).map(|_| {
        // The lower of two throws, so that traffic grows towards today.
        let age = 10 + dice.below(MINUTES).min(dice.below(2 * MINUTES));
        (now - SignedDuration::from_secs((60 * age + dice.below(60)) as i64), made_up(&mut dice, &tests))
    });
    let requests = requests.collect();
    let accepts = |decided: &Decided| {
        let is_refund = decided.answer.decision.policy_id.as_ref().is_some_and(|key| key.as_str().contains("refund"));
        dice.below(100) < if is_refund { 95 } else { 60 }
    };
    service.log_generated(&agent, requests, accepts).await?;
    // These wait in the inbox.
    for test in others.filter(|test| test.expect == Outcome::PromptUser) {
        service.decide(&agent, serde_json::to_vec(&test.input)?, Default::default()).await?;
    }
    Ok(())
}

fn made_up(dice: &mut Dice, tests: &[&Request]) -> Request {
    let made = match dice.below(100) {
        ..55 => transfer(dice),
        55..75 => refund(dice),
        75..80 => json!({"action": {"name": "export_report"}}),
        _ => Value::Object((*dice.pick(tests)).clone()),
    };
    let (mut made, user) = (made.as_object().cloned().unwrap_or_default(), 1000 + dice.below(200));
    made.remove(NOW);
    request::set(&mut made, "user.id", Some(format!("u-{user}").into()));
    request::set(&mut made, SENSITIVE, Some(format!("u-{user}@example.com").into()));
    made
}

/// Some come from a role that the policy does not list, and none goes to a blocked payee.
fn transfer(dice: &mut Dice) -> Value {
    let roles = [["employee"; 8].as_slice(), &["manager"; 5], &["customer", "contractor"]].concat();
    let role = *dice.pick(&roles);
    let amount = 100 * (1 + dice.below(if role == "manager" { 2200 } else { 900 }));
    let payee = dice.pick(&["Harbour Logistics", "Example Office Supplies", "Example Catering"]);
    json!({
        "action": {"name": "transfer_funds", "params": {"amount": amount, "payee": payee}},
        "user": {"role": role, "is_new": dice.below(10) == 0, "age": 19 + dice.below(45)},
    })
}

fn refund(dice: &mut Dice) -> Value {
    let amount = 5 + dice.below(330);
    let (total, days) = (amount + dice.below(200).max(4) - 5, dice.below(100).min(dice.below(40)));
    json!({
        "action": {"name": "issue_refund", "params": {"amount": amount}},
        "order": {"total": total, "days_since_delivery": days},
    })
}
