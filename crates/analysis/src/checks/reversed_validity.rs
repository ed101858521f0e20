//! Finds a policy whose validity does not start before it ends. The fix swaps the two dates.
//!
//! Such a policy never applies, so it decides nothing, and each of its rules is also reported as impossible.
//!
//! Example: a policy is valid from 1 March 2027 until 1 February 2027.

use findings::{Code, Finding, Fix};
use messages::msg;
use model::{CompiledPolicy, Edit, FieldType, Part, sentence};

pub fn is_reversed(policy: &CompiledPolicy) -> bool {
    policy.valid_from.zip(policy.valid_until).is_some_and(|(from, until)| from >= until)
}

pub fn check(policy: &CompiledPolicy) -> Option<Finding> {
    let source = &policy.source;
    let (from, until) = source.valid_from.clone().zip(source.valid_until.clone()).filter(|_| is_reversed(policy))?;
    let said = |written: &str| sentence::value(&written.into(), FieldType::Datetime);
    let message = msg!("reversed-validity", from = said(&from), until = said(&until));
    let title = msg!("reversed-validity-title");
    let finding = Finding::new(Code::ReversedValidity, &source.key, Part::Scope, title, message);
    let edit = Edit::SetValidity { from: Some(until), until: Some(from) };
    let swap = Fix { label: msg!("fix-swap-dates"), edit, safe: false };
    Some(Finding { fixes: (policy.valid_from != policy.valid_until).then_some(swap).into_iter().collect(), ..finding })
}
