//! Every way in which a set of policies is evaluated.

use std::fs;
use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::Arc;

use canvas_engine::{LiveSet, Program, verify_export};
use codegen::rego;
use jiff::Timestamp;
use model::{Clock, CompiledPolicy, Decision, Outcome, Reason, Request, json, request};
use serde_json::Value;
use tempfile::TempDir;
pub use testing::tool;

type Policies = [Arc<CompiledPolicy>];

/// The clock for requests that have no `now`.
pub const CLOCK: Clock = Clock::RequestOr(Timestamp::constant(1_800_000_000, 0));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evaluator {
    Engine,
    /// The exported bundle, in regorus with its own built-in functions.
    Regorus,
    /// The exported bundle, in the `opa` on the PATH.
    Opa,
}

pub const ALL: [Evaluator; 3] = [Evaluator::Engine, Evaluator::Regorus, Evaluator::Opa];

/// Asserts that `evaluators` decide as the reference evaluator does, and returns those decisions. Requests are given as
/// text, because engines differ over how a number is written.
pub fn agree(evaluators: &[Evaluator], policies: &Policies, lines: &[impl ToString]) -> Vec<Decision> {
    agree_except(evaluators, policies, lines, |_| false)
}

/// The same, but exported Rego may give up on the lines whose index `may_give_up` accepts.
pub fn agree_except(
    evaluators: &[Evaluator],
    policies: &Policies,
    lines: &[impl ToString],
    mut may_give_up: impl FnMut(usize) -> bool,
) -> Vec<Decision> {
    let lines: Vec<_> = lines.iter().map(ToString::to_string).collect();
    let requests: Vec<_> = lines.iter().map(|line| request::parse(line.as_bytes()).unwrap()).collect();
    let expected: Vec<_> = requests.iter().map(|request| model::decide(policies, request, CLOCK)).collect();
    for evaluator in evaluators {
        let decisions = match evaluator {
            Evaluator::Engine => {
                let live = live(policies);
                let answers = requests.iter().map(|request| (live.answer(request, CLOCK), live.replay(request, CLOCK)));
                answers.inspect(|(answer, replayed)| assert_eq!(answer, replayed)).map(|both| both.0.decision).collect()
            }
            Evaluator::Regorus => in_regorus(policies, &requests),
            Evaluator::Opa => in_opa(policies, &lines, &requests),
        };
        assert_eq!(decisions.len(), expected.len(), "{evaluator:?} left a decision undefined");
        for (index, ((found, expected), line)) in decisions.iter().zip(&expected).zip(&lines).enumerate() {
            if *evaluator != Evaluator::Engine && has_given_up(found) && may_give_up(index) {
                continue;
            }
            assert_eq!(
                exactly(found),
                exactly(expected),
                "{evaluator:?} on {line:.2000} with\n{:.8000}",
                modules(policies, expected)
            );
        }
    }
    // The check at each publish must not refuse what OPA gets right, even where it is past a limit of regorus.
    if let [policy] = policies
        && evaluators.contains(&Evaluator::Opa)
    {
        verify_export(policy, &requests, CLOCK).unwrap_or_else(|mismatch| panic!("{mismatch}"));
    }
    expected
}

pub fn live(policies: &Policies) -> LiveSet {
    LiveSet::new(policies.iter().map(|policy| Arc::new(Program::compile(policy.clone()).unwrap())).collect())
}

/// `decision` with each number in one spelling, which keeps all its digits.
fn exactly(decision: &Decision) -> Value {
    fn respell(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(respell),
            Value::Object(entries) => entries.values_mut().for_each(respell),
            Value::Number(number) => *number = json::Decimal::from(&*number).to_string().parse().unwrap(),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(decision).unwrap();
    respell(&mut value);
    value
}

fn has_given_up(decision: &Decision) -> bool {
    (decision.decision, decision.fallback_reason, decision.message.as_deref(), decision.fields.len())
        == (Outcome::Reject, Some(Reason::EngineError), Some(rego::TOO_CLOSE_MESSAGE), 0)
}

/// That of the policy which gave `decision` comes first.
fn modules(policies: &Policies, decision: &Decision) -> String {
    let mut policies = policies.to_vec();
    policies.sort_by_key(|policy| Some(&policy.source.key) != decision.policy_id.as_ref());
    policies.iter().map(|policy| rego::policy(policy)).collect()
}

fn nanoseconds(request: &Request) -> i128 {
    CLOCK.now(request).unwrap().as_nanosecond()
}

fn decision(mut value: Value) -> Decision {
    json::tidy_numbers(&mut value);
    for key in ["decision", "policy_id", "rule_id", "fallback_reason", "message", "outputs"] {
        assert!(value.get(key).is_some(), "{value} lacks {key}");
    }
    serde_json::from_value(value).unwrap()
}

fn in_regorus(policies: &Policies, requests: &[Request]) -> Vec<Decision> {
    let mut engine = regorus::Engine::new();
    engine.set_policy_length_config(regorus::PolicyLengthConfig {
        max_col: NonZeroU32::MAX,
        max_file_bytes: NonZeroUsize::MAX,
        max_lines: NonZeroUsize::MAX,
    });
    for rego::File { path, text } in rego::bundle(policies) {
        if path.ends_with(".rego") {
            engine.add_policy(path, text).unwrap();
        } else if path.ends_with("data.json") {
            engine.add_data_json(&format!(r#"{{"policy_canvas": {{"lists": {text}}}}}"#)).unwrap();
        }
    }
    engine.set_input(regorus::Value::new_object());
    engine.eval_rule("data.policy_canvas.decision".into()).unwrap();
    let each = requests.iter().map(|request| {
        let mut engine = engine.clone();
        let now = nanoseconds(request);
        engine.add_extension("time.now_ns".into(), 0, Box::new(move |_| Ok(now.into()))).unwrap();
        engine.set_input_json(&serde_json::to_string(request).unwrap()).unwrap();
        decision(serde_json::to_value(engine.eval_rule("data.policy_canvas.decision".into()).unwrap()).unwrap())
    });
    each.collect()
}

pub fn in_opa(policies: &Policies, lines: &[String], requests: &[Request]) -> Vec<Decision> {
    const QUERY: &str = "[found | some [ns, request] in input
                          found := data.policy_canvas.decision with input as request with time.now_ns as ns]";
    let folder = export(policies);
    let cases = requests.iter().zip(lines).map(|(request, line)| format!("[{}, {line}]", nanoseconds(request)));
    fs::write(folder.path().join("cases.json"), format!("[{}]", cases.collect::<Vec<_>>().join(","))).unwrap();
    let arguments = ["eval", "--strict", "--strict-builtin-errors", "-fraw", "-bbundle", "-icases.json", QUERY];
    serde_json::from_str::<Vec<Value>>(&tool("opa", &arguments, &folder)).unwrap().into_iter().map(decision).collect()
}

/// A scratch folder with the bundle in `bundle`.
pub fn export(policies: &Policies) -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in rego::bundle(policies) {
        let path = folder.path().join("bundle").join(file.path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file.text).unwrap();
    }
    folder
}
