//! A policy's module. Its rules are links in an `else` chain and have no names, so inserting one changes no other.

use messages::Language;
use model::catalog::{Listed, Listing};
use model::sentence::exported;
use model::{CompiledPolicy, CompiledRule, CompiledThen, Condition, Formula};

use super::body::Body;
use super::chain::{MAX_CHAIN, link_to, links, runs};
use super::files::MARK;
use super::labels::labels;
use super::library::Library;
use super::symbols::Symbols;
use super::syntax::{self, Names};
use super::values;

/// `set` is the package under which the policies of its set lie.
pub fn write(set: &str, policy: &CompiledPolicy, symbols: &mut Symbols) -> String {
    let source = &policy.source;
    let mut logic = vec![scope_comment(policy) + &scope(policy, symbols)];
    let (mut verdicts, runs) = if policy.rules.len() <= MAX_CHAIN {
        (chain("verdict", &policy.rules, policy, symbols), Vec::new())
    } else {
        chains(policy, symbols)
    };
    let default = match &policy.otherwise {
        None => "# Otherwise leave the request to other policies\ndefault verdict := null\n".into(),
        Some(verdict) => {
            let about = format!("# Otherwise {}\n", verdict.outcome.label().render(Language::English));
            // A default has to be a constant, so what is calculated becomes the last link.
            let name = match (&verdict.formulas, verdicts.is_empty()) {
                (None, _) => "default verdict",
                (Some(_), true) => "verdict",
                (Some(_), false) => "else",
            };
            let entries = outcome(verdict, None).into();
            let rule = about + &Body::new(symbols).define(name, "then", |body| then(verdict, entries, body));
            if verdict.formulas.is_none() {
                rule
            } else {
                verdicts.push(rule);
                "default verdict := {\"decision\": \"REJECT\", \"fallback_reason\": \"engine_error\"}\n".into()
            }
        }
    };
    logic.extend(verdicts.into_iter().chain(runs).chain([default]));
    values::write_all(symbols);

    let title = syntax::comment(source.name()) + &syntax::comment(source.description.as_deref().unwrap_or_default());
    let package = format!("package {set}.policies{}\n", syntax::step(source.key.as_str()));
    let calculates = symbols.libraries.contains(&Library::Calculations);
    let head = [
        format!("{MARK} Change the policy, not this file.\n#\n{title}{package}"),
        format!("{}import data.policy_canvas.lib\n", if calculates { "import data.policy_canvas.calc\n" } else { "" }),
        format!("priority := {}\n", source.priority),
    ];
    let limits = source.limits_in_words().map(|limits| {
        let limits = limits.render(Language::English);
        let about = format!("Only the server can count {limits}, so what this policy approves is rejected here.");
        syntax::comment(&about) + "rate_limited := true\n"
    });
    let extras = limits.into_iter().chain(policy.listing.as_deref().map(actions)).collect();
    [head.into(), extras, symbols.used(), logic].concat().join("\n")
}

/// What `decision.rego` needs to know of the catalog.
fn actions(listing: &Listing) -> String {
    let entry = |listed: &Listed| {
        let only = (!listed.takes_others).then(|| {
            let names = syntax::set(listed.parameters.iter().map(|name| syntax::string(name)).collect());
            [("only", names), ("refusal", syntax::string(&listed.message))]
        });
        syntax::object(
            [("risk_level", syntax::string(listed.risk_level.name()))].into_iter().chain(only.into_iter().flatten()),
        )
    };
    format!("actions := {}\n", syntax::object(listing.actions.iter().map(|(id, listed)| (id.as_str(), entry(listed)))))
}

/// Defines `scope`, which includes the validity window.
fn scope(policy: &CompiledPolicy, symbols: &mut Symbols) -> String {
    Body::new(symbols).define("scope", "truth", |body| body.truth(&policy.applies))
}

/// Defines `name` as the verdict of `rule`, for the requests on which it is not false.
fn link_for_rule(name: &str, mut body: Body, rule: &CompiledRule) -> String {
    let maybe_unknown = body.require(&rule.when).join(", ");
    let reason = rule.reason.map(|reason| ("fallback_reason", syntax::json(&serde_json::json!(reason))));
    let entries = outcome(&rule.then, Some(&rule.source.id)).into_iter().chain(reason).collect();
    let then = then(&rule.then, entries, &mut body);
    body.statements.push(format!("then := {then}"));
    let verdict =
        if rule.takes_unknown() { "then".into() } else { format!("lib.unless_unknown([{maybe_unknown}], then)") };
    syntax::rule(&format!("{name} := {verdict}"), &body.statements)
}

/// A verdict that begins with `entries`.
fn then(verdict: &CompiledThen, entries: Vec<(&str, String)>, body: &mut Body) -> String {
    let constants = syntax::object(entries.into_iter().chain(extras(verdict)));
    let Some(formulas) = &verdict.formulas else { return constants };
    // Each term stands inside an object and a call or two.
    body.depth = 1;
    let message = formulas.message.as_ref().map_or_else(|| "null".into(), |message| body.term(message));
    let outputs = body.outputs(&formulas.outputs);
    body.call("complete", [constants, message, outputs])
}

/// The entries of a verdict that say what was decided, and either by which rule or that none matched.
fn outcome<'a>(verdict: &CompiledThen, rule_id: Option<&str>) -> [(&'a str, String); 2] {
    let (key, cause) = rule_id.map_or(("fallback_reason", "no_rule_matched"), |id| ("rule_id", id));
    [("decision", syntax::string(verdict.outcome.name())), (key, syntax::string(cause))]
}

fn extras(verdict: &CompiledThen) -> Vec<(&str, String)> {
    let outputs = verdict.outputs.iter().map(|(name, value)| (name.as_str(), syntax::json(value)));
    let outputs = (!verdict.outputs.is_empty()).then(|| ("outputs", syntax::object(outputs)));
    verdict.message.iter().map(|message| ("message", syntax::string(message))).chain(outputs).collect()
}

fn chain(name: &str, rules: &[CompiledRule], policy: &CompiledPolicy, symbols: &mut Symbols) -> Vec<String> {
    let each = rules.iter().zip(links(name)).map(|(rule, link)| {
        let description = match rule.reason.and(rule.then.message.as_ref()) {
            // The catalog's conditions are generated and would read oddly, so its rules are described by their messages.
            Some(message) => message.clone(),
            None => {
                let in_formulas =
                    rule.then.formulas.iter().flat_map(|formulas| formulas.all()).flat_map(Formula::fields);
                exported::rule(
                    &rule.source,
                    &labels(&policy.vocabulary, rule.when.fields().into_iter().chain(in_formulas)),
                )
            }
        };
        let about = syntax::comment(rule.source.name.as_deref().unwrap_or_default()) + &syntax::comment(&description);
        about + &link_for_rule(link, Body::new(symbols), rule)
    });
    each.collect()
}

/// The chain that tries each run of rules in turn, and the chains of those runs.
fn chains(policy: &CompiledPolicy, symbols: &mut Symbols) -> (Vec<String>, Vec<String>) {
    let mut names = Names::default();
    let mut order = Vec::new();
    let mut rules = Vec::new();
    for (run, link) in runs(&policy.rules, |rule| &rule.source.id).into_iter().zip(links("verdict")) {
        let name = names.fresh("rules_from", &[&run[0].source.id]);
        order.push(link_to(link, &name));
        rules.extend(chain(&name, run, policy, symbols));
    }
    (order, rules)
}

fn scope_comment(policy: &CompiledPolicy) -> String {
    let source = &policy.source;
    let from = source.valid_from.iter().map(|from| format!(", from {from}"));
    let window: String = from.chain(source.valid_until.iter().map(|until| format!(", until {until}"))).collect();
    syntax::comment(&if source.scope == Condition::ALWAYS {
        format!("Applies to every request{window}")
    } else {
        let fields = labels(&policy.vocabulary, policy.applies.fields());
        format!("Applies when {}{window}", exported::condition(&source.scope, &fields))
    })
}
