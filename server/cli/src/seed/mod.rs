//! The demo's data. All of it goes through the service, with the same checks and reviews as anybody's.
//!
//! Its names and comments are in the current language.

mod traffic;

use std::sync::Arc;

use anyhow::{Context as _, Result};
use messages::t;
use model::request::{self, ACTION_NAME};
use model::{Condition, Document, Field, FieldType, Machine, NOW, Op, Outcome, Policy, Rule, TestCase};
use serde_json::{Value, json};
use service::{Caller, Service};
use uuid::Uuid;
use wire::{CatalogField, ChangeId, Role};

use traffic::TRANSFERS;

/// Stays a template, so that a newcomer has a policy to build.
const TO_BUILD: &str = "growth/vip-first-deposit";
const AMOUNT: &str = "action.params.amount";
const PAYEE: &str = "action.params.payee";
const SATURDAY: &str = "2026-03-14T10:30:00+08:00";

struct Seeder<'a> {
    service: &'a Service,
    author: Caller,
    reviewer: Caller,
    admin: Caller,
}

/// A request that the demo approves at any time of day.
pub fn sample_request() -> Value {
    json!({
        "action": {"name": "transfer_funds", "params": {"amount": 120_000, "payee": "Harbour Logistics"}},
        "user": {"role": "manager", "is_new": false, "age": 41},
    })
}

/// Returns the agent's API token.
pub async fn fill(service: &Service) -> Result<String> {
    let token = create_accounts(service).await?;
    let seeder = Seeder {
        service,
        author: service.authenticator.demo_caller(Role::Author).await?,
        reviewer: service.authenticator.demo_caller(Role::Reviewer).await?,
        admin: service.authenticator.demo_caller(Role::Admin).await?,
    };
    let templates = service.documents.list_templates(&seeder.author).await?;
    let policies: Vec<_> = templates.iter().filter_map(Document::as_policy).collect();
    let seen = service.fields.list_fields(&seeder.author).await?;
    let catalog = service.fields.save_fields(&seeder.author, catalog(&templates), seen).await?;

    let agent = service.authenticator.token_caller(&token).await?;
    let live: Vec<_> = policies.iter().copied().filter(|policy| policy.key.as_str() != TO_BUILD).collect();
    for &policy in &live {
        if policy.key.as_str() == TRANSFERS {
            seeder.publish_transfer_limits(policy).await?;
        } else {
            seeder.publish(Document::Policy(policy.clone()), &t!("seed-first-version")).await?;
        }
    }
    traffic::generate(service, &live).await?;
    service.sensitive_fields.set_sensitive(&seeder.reviewer, traffic::SENSITIVE.into(), true).await?;
    for machine in templates.iter().filter_map(Document::as_machine) {
        seeder.publish(Document::Machine(machine.clone()), &t!("seed-first-version")).await?;
        start_instances(service, &agent, machine).await?;
    }
    let transfers = policies.iter().find(|policy| policy.key.as_str() == TRANSFERS).context("no transfer limits")?;
    seeder.propose_higher_limit(Policy::clone(transfers), &catalog).await?;
    Ok(token)
}

async fn create_accounts(service: &Service) -> Result<String> {
    let installer = Caller::command_line();
    // Nobody needs these passwords, so nobody gets to know them.
    let create = |role: Role| {
        service.accounts.create_account(&installer, role.to_string(), [role].into(), Some(Uuid::now_v7().to_string()))
    };
    for role in Role::PEOPLE {
        create(role).await?;
    }
    Ok(service.accounts.create_token(&installer, create(Role::Agent).await?.id, t!("seed-token")).await?)
}

/// Plays the first step and the whole of each test, as far as an agent can go without a person or a timeout.
async fn start_instances(service: &Service, agent: &Caller, machine: &Machine) -> Result<()> {
    for (test, played) in machine.tests.iter().flat_map(|test| [1, test.steps.len()].map(|steps| (test, steps))) {
        let id = service.instances.start_instance(agent, machine.key.clone()).await?.id;
        for step in test.steps.iter().take(played).take_while(|step| !step.send.human) {
            let answer = service.instances.send_event(agent, id.clone(), &serde_json::to_vec(&step.send)?).await?;
            if answer.state != step.expect {
                break;
            }
        }
    }
    Ok(())
}

/// Every request field of the examples, with all their actions, and one that only the generated traffic has.
fn catalog(templates: &[Document]) -> Vec<CatalogField> {
    let mut catalog: Vec<CatalogField> = Vec::new();
    let email = Field { label: Some(t!("seed-email")), ..Field::new(traffic::SENSITIVE, FieldType::Text) };
    for field in templates.iter().flat_map(Document::fields).filter(|field| !field.is_calculated()).chain([&email]) {
        match catalog.iter_mut().find(|entry| entry.field.path == field.path) {
            Some(CatalogField { field: Field { suggestions, .. }, .. }) => {
                let new = Vec::from_iter(field.suggestions.iter().filter(|it| !suggestions.contains(it)).cloned());
                suggestions.extend(new);
            }
            None => catalog.push(CatalogField { field: field.clone(), group: group(&field.path), table: None }),
        }
    }
    catalog
}

/// The heading under which the palette lists a field.
fn group(path: &str) -> Option<String> {
    let starts_with = |starts: &[&str]| starts.iter().any(|start| path.starts_with(start));
    Some(match path {
        ACTION_NAME => return None,
        _ if starts_with(&["user."]) => t!("seed-group-user"),
        _ if starts_with(&["applicant."]) => t!("seed-group-applicant"),
        _ if starts_with(&["booking."]) => t!("seed-group-booking"),
        _ if starts_with(&["order."]) => t!("seed-group-order"),
        _ if starts_with(&["ticket."]) => t!("seed-group-ticket"),
        _ if starts_with(&["action.params.", "amount", "reason"]) && !starts_with(&["action.params.recipient"]) => {
            t!("seed-group-transaction")
        }
        _ => t!("seed-group-agent"),
    })
}

/// Tests are told apart by their requests, since their names depend on the language.
fn sends(test: &TestCase, path: &str, value: impl Into<Value>) -> bool {
    request::get(&test.input, path) == Some(&value.into())
}

impl Seeder<'_> {
    async fn propose(&self, document: Document, summary: &str) -> Result<ChangeId> {
        Ok(self.service.drafts.propose(&self.author, document, summary, None).await?.id)
    }

    async fn publish(&self, document: Document, summary: &str) -> Result<()> {
        let id = self.propose(document, summary).await?;
        self.service.reviews.approve(&self.reviewer, id, None).await?;
        self.service.publisher.publish(&self.admin, id, None).await?;
        Ok(())
    }

    /// Three versions, of which the last is the example.
    async fn publish_transfer_limits(&self, third: &Policy) -> Result<()> {
        let mut second = third.clone();
        second.rules.retain(|rule| rule.id != "blocked");
        second.guarantees.retain(|guarantee| guarantee.id != "blocked");
        second.tests.retain(|test| !sends(test, PAYEE, "EXAMPLE SHELL TRADING"));
        second.fields.retain(|field| field.path != PAYEE);
        second.lists.clear();

        let mut first = second.clone();
        let employees = rule(&mut first, "employees")?;
        employees.name = Some(t!("seed-rule-employees"));
        employees.when = Condition::All(employees.when.parts().iter().take(2).cloned().collect());
        first.tests.retain(|test| !sends(test, NOW, SATURDAY));

        self.publish(Document::Policy(first), &t!("seed-first-limits")).await?;
        self.publish(Document::Policy(second), &t!("seed-working-hours")).await?;
        self.publish(Document::Policy(third.clone()), &t!("seed-blocked-payees")).await
    }

    /// The change that waits for review.
    async fn propose_higher_limit(&self, mut policy: Policy, catalog: &[CatalogField]) -> Result<()> {
        let limit = rule(&mut policy, "employees")?.when.at_mut(&[1]).context("employees have no limit")?;
        *limit = Condition::test(AMOUNT, Op::AtMost, 80_000);
        for test in policy.tests.iter_mut().filter(|test| sends(test, AMOUNT, 72_000)) {
            Arc::make_mut(test).expect = Outcome::Approve;
        }

        let new = Condition::test("user.is_new", Op::Is, true);
        let minor = Condition::test("user.age", Op::LessThan, 18);
        let needed = catalog.iter().filter(|entry| ["user.is_new", "user.age"].contains(&entry.field.path.as_str()));
        policy.fields.extend(needed.map(|entry| entry.field.clone()));
        let mut conditions = vec![Condition::Any(vec![new, minor])];
        conditions.extend_from_slice(rule(&mut policy, "managers")?.when.parts());
        let second_look = Rule {
            id: "second-look".into(),
            name: Some(t!("seed-rule-second-look")),
            description: None,
            when: Condition::All(conditions),
            then: Outcome::PromptUser.into(),
        };
        policy.rules.insert(policy.rules.len() - 1, Arc::new(second_look));

        let id = self.propose(Document::Policy(policy), &t!("seed-raise-limit")).await?;
        for (who, text) in [(&self.reviewer, t!("seed-question")), (&self.author, t!("seed-answer"))] {
            self.service.reviews.add_comment(who, id, Some("employees".into()), text).await?;
        }
        Ok(())
    }
}

fn rule<'a>(policy: &'a mut Policy, id: &str) -> Result<&'a mut Rule> {
    let index = policy.rule_index(id).with_context(|| format!("{} has no rule {id}", policy.key))?;
    Ok(Arc::make_mut(&mut policy.rules[index]))
}
