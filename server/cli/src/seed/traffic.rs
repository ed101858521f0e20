//! Two weeks of made-up requests, so that the demo has something to chart, backtest and learn from.

use std::hash::{DefaultHasher, Hash as _, Hasher as _};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use messages::t;
use model::{NOW, Outcome, Policy, Request, request};
use serde_json::{Value, json};
use service::{Caller, Service};
use wire::{Decided, Role};

pub const TRANSFERS: &str = "finance/transfer-limit";
/// The account that asks them and answers their prompts, which is how every page labels them.
const ACCOUNT: &str = "generated-traffic";
pub const SENSITIVE: &str = "user.email";
const REQUESTS: u64 = 900;
const MINUTES: u64 = 14 * 24 * 60;

/// Gives the same numbers at every start.
struct SeededRandom(u64);

impl SeededRandom {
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
    let account = service.accounts.create_account(&installer, ACCOUNT.into(), [Role::Agent].into(), None).await?;
    let agent = service
        .authenticator
        .token_caller(&service.accounts.create_token(&installer, account.id, t!("seed-token")).await?)
        .await?;
    let others = policies.iter().filter(|policy| policy.key.as_str() != TRANSFERS).flat_map(|policy| &policy.tests);
    let tests: Vec<_> = others.clone().map(|test| &test.input).collect();
    let mut random = SeededRandom(0);
    let now = Timestamp::now();
    let requests = (0..REQUESTS).map(|_| {
        // The lower of two draws, so that traffic grows towards today.
        let age = 10 + random.below(MINUTES).min(random.below(2 * MINUTES));
        (now - SignedDuration::from_secs((60 * age + random.below(60)) as i64), random_request(&mut random, &tests))
    });
    let requests = requests.collect();
    let accepts = |decided: &Decided| {
        let is_refund = decided.answer.decision.policy_id.as_ref().is_some_and(|key| key.as_str().contains("refund"));
        random.below(100) < if is_refund { 95 } else { 60 }
    };
    service.decider.log_generated(&agent, requests, accepts).await?;
    // These wait in the inbox.
    for test in others.filter(|test| test.expect == Outcome::PromptUser) {
        service.decider.decide(&agent, serde_json::to_vec(&test.input)?, Default::default()).await?;
    }
    Ok(())
}

fn random_request(random: &mut SeededRandom, tests: &[&Request]) -> Request {
    let made = match random.below(100) {
        ..55 => transfer(random),
        55..75 => refund(random),
        75..80 => json!({"action": {"name": "export_report"}}),
        80..90 => loan(random),
        _ => Value::Object((*random.pick(tests)).clone()),
    };
    let mut made = made.as_object().cloned().unwrap_or_default();
    let user = 1000 + random.below(200);
    made.remove(NOW);
    request::set(&mut made, "user.id", Some(format!("u-{user}").into()));
    request::set(&mut made, SENSITIVE, Some(format!("u-{user}@example.com").into()));
    made
}

/// Some come from a role that the policy does not list, and none goes to a blocked payee.
fn transfer(random: &mut SeededRandom) -> Value {
    let roles = [["employee"; 8].as_slice(), &["manager"; 5], &["customer", "contractor"]].concat();
    let role = *random.pick(&roles);
    let amount = 100 * (1 + random.below(if role == "manager" { 2200 } else { 900 }));
    let payee = random.pick(&["Harbour Logistics", "Example Office Supplies", "Example Catering"]);
    json!({
        "action": {"name": "transfer_funds", "params": {"amount": amount, "payee": payee}},
        "user": {"role": role, "is_new": random.below(10) == 0, "age": 19 + random.below(45)},
    })
}

fn loan(random: &mut SeededRandom) -> Value {
    let amount = 500 * (1 + random.below(24));
    let months = 6 * (1 + random.below(8));
    json!({
        "action": {
            "name": "grant_loan",
            "params": {"amount": amount, "months": months, "monthly_payment": amount * 11 / 10 / months},
        },
        "applicant": {
            "monthly_income": 100 * (15 + random.below(35)),
            "monthly_debts": 50 * random.below(12),
            "in_arrears": random.below(20) == 0,
            "missed_payments": random.below(5) == 0,
            "current_account": random.pick(&["overdrawn", "low", "in_credit", "in_credit"]),
            "savings": 100 * random.below(20),
            "years_employed": random.below(10),
            "housing": random.pick(&["own", "rent"]),
        },
    })
}

fn refund(random: &mut SeededRandom) -> Value {
    let amount = 5 + random.below(330);
    let total = amount + random.below(200).max(4) - 5;
    let days = random.below(100).min(random.below(40));
    json!({
        "action": {"name": "issue_refund", "params": {"amount": amount}},
        "order": {"total": total, "days_since_delivery": days},
    })
}
