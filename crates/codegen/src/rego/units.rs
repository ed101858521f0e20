//! A policy's Rego, arranged for a host that skips the rules which are certainly false.
//!
//! Fields, scope and conditions are the text of the exported module. What differs is that each rule can be queried
//! alone, that the host gives the time as `input.now` in nanoseconds, and that it adds messages and outputs itself.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use model::CompiledPolicy;

use super::condition::Body;
use super::symbols::{self, Symbols};
use super::{LIBRARY, module, syntax};

/// regorus finds a rule by searching its module, so a large one would slow every decision.
const UNIT_RULES: usize = 250;

const HOST_CLOCK: &str = r#"now := {"path": "now", "value": input.now} if {
	is_number(input.now)
} else := {"unknown": {"now"}}"#;

/// What gives a policy's verdict on a request. Each is undefined for a request that it does not take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    /// The rejection of a request for which the scope is unknown.
    Scope,
    /// The rule at this index.
    Rule(usize),
    Otherwise,
}

impl Entry {
    /// The index of the unit that defines it.
    pub fn unit(self) -> usize {
        match self {
            Self::Rule(index) => index / UNIT_RULES,
            Self::Scope | Self::Otherwise => 0,
        }
    }

    pub fn query(self) -> String {
        format!("data.policy.{}", self.name())
    }

    fn name(self) -> String {
        match self {
            Self::Scope => "unknown_scope".into(),
            Self::Rule(index) => format!("rule_{index}"),
            Self::Otherwise => "otherwise".into(),
        }
    }
}

/// Two modules that compile without any other.
pub struct Unit {
    pub rules: String,
    /// The part of the library that `rules` needs.
    pub library: String,
}

pub struct Units {
    pub units: Vec<Unit>,
    /// The JSON that all units share as `data`.
    pub data: String,
}

pub fn split(policy: &CompiledPolicy) -> Units {
    let mut symbols = Symbols::new(policy);
    let starts = (0..policy.rules.len().max(1)).step_by(UNIT_RULES);
    let units = starts.map(|start| unit(policy, start, &mut symbols)).collect();
    Units { units, data: format!("{{\"policy_canvas\": {{\"lists\": {}}}}}", symbols::lists_json(&symbols.long_lists)) }
}

fn unit(policy: &CompiledPolicy, start: usize, symbols: &mut Symbols) -> Unit {
    let in_scope = ["scope == true".to_owned()];
    let mut logic = vec![module::scope(policy, symbols)];
    if start == 0 {
        logic.push(format!("{} := lib.unreadable(null, scope.unknown)\n", Entry::Scope.name()));
        logic.extend(policy.otherwise.iter().map(|verdict| {
            let then = syntax::object(module::outcome(verdict, None));
            syntax::rule(&format!("{} := {then}", Entry::Otherwise.name()), &in_scope)
        }));
    }
    for (index, rule) in policy.rules.iter().enumerate().skip(start).take(UNIT_RULES) {
        let mut body = Body::new(symbols);
        body.statements.extend_from_slice(&in_scope);
        logic.push(module::take(&Entry::Rule(index).name(), body, rule, Vec::new()));
    }
    let rules = [symbols.take_used(), logic].concat().concat();
    Unit { library: library_for(&rules), rules: format!("package policy\nimport data.policy_canvas.lib\n{rules}") }
}

/// A unit's compile time and memory would otherwise be mostly the library's. A name that is only found inside a string
/// adds a definition that is not needed, which does no harm.
fn library_for(rules: &str) -> String {
    /// Each definition is one paragraph of the library.
    static DEFINITIONS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let code = LIBRARY.split("\n\n").filter_map(|paragraph| {
            let comment = paragraph.split_inclusive('\n').take_while(|line| line.starts_with('#'));
            let code = &paragraph[comment.map(str::len).sum()..];
            Some((words(code).next().filter(|&name| name != "package")?, code))
        });
        code.chain([("now", HOST_CLOCK)]).collect()
    });
    let mut wanted: Vec<_> = rules.split("lib.").skip(1).filter_map(|call| words(call).next()).collect();
    let mut needed = BTreeSet::new();
    while let Some(name) = wanted.pop() {
        if let Some(&code) = DEFINITIONS.get(name).filter(|&&code| needed.insert(code)) {
            wanted.extend(words(code));
        }
    }
    std::iter::once("package policy_canvas.lib").chain(needed).collect::<Vec<_>>().join("\n")
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}
