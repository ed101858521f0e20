//! Which answers still say something about a rule. Those from before the rule was widened do not.

use std::collections::BTreeSet;

use model::{Condition, Document, Field, Policy, SharedDefinitions};
use wire::{Result, Revision};

use super::context::InsightContext;
use crate::versions::version_history;

/// How many earlier versions of a policy are read.
const VERSIONS: usize = 10;

impl InsightContext<'_> {
    /// The revision since which `rule`, or else "Otherwise", has taken all the requests that it takes now. It looks no
    /// further back than `oldest`.
    pub(crate) async fn unwidened_since(
        &self,
        policy: &Policy,
        rule: Option<&str>,
        oldest: Revision,
    ) -> Result<Revision> {
        let history = version_history(&mut *self.store.read().await?, &policy.key).await?;
        let mut versions = history.into_iter().filter(|version| version.revision <= self.live.revision);
        let mut since = versions.next().map_or(self.live.revision, |live| live.revision);
        for version in versions.take(VERSIONS) {
            if since <= oldest {
                break;
            }
            let then = self.versions.document_at(&policy.key, Some(version.number)).await?;
            if !then.as_ref().and_then(Document::as_policy).is_some_and(|then| is_no_wider(policy, then, rule)) {
                break;
            }
            since = version.revision;
        }
        Ok(since)
    }
}

/// It has the same scope and condition, every rule that stood before it still does, and all of those read the same.
fn is_no_wider(now: &Policy, then: &Policy, rule: Option<&str>) -> bool {
    let (Some((own_now, before_now)), Some((own, before))) = (conditions(now, rule), conditions(then, rule)) else {
        return false;
    };
    // A rule can come in between, and the others keep their order.
    let mut still_before = before_now.into_iter();
    let is_kept = before.iter().all(|condition| still_before.any(|other| other == *condition));
    let changed_lists = then.lists.iter().filter(|(name, entries)| now.lists.get(*name) != Some(entries));
    let changed_lists = Vec::from_iter(changed_lists.map(|(name, _)| name));
    // A calculated field means what its formula or table does, and all that those rest on.
    let meaning = |policy: &Policy, path: &str| {
        let SharedDefinitions { fields, tables } = policy.definitions().extract(path, &policy.lists);
        (Vec::from_iter(fields.iter().map(Field::meaning)), tables)
    };
    let relevant = Vec::from_iter(before.into_iter().chain(own).chain([&then.scope]));
    let paths = BTreeSet::from_iter(relevant.iter().flat_map(|condition| condition.paths()));
    now.scope == then.scope
        && own_now == own
        && is_kept
        && paths.into_iter().all(|path| meaning(now, path) == meaning(then, path))
        && !relevant.iter().any(|condition| changed_lists.iter().any(|name| condition.uses_list(name)))
}

/// The condition of the rule, and the conditions of the rules before it.
fn conditions<'a>(policy: &'a Policy, rule: Option<&str>) -> Option<(Option<&'a Condition>, Vec<&'a Condition>)> {
    let place = rule.map_or(Some(policy.rules.len()), |id| policy.rule_index(id))?;
    Some((
        policy.rules.get(place).map(|rule| &rule.when),
        policy.rules[..place].iter().map(|rule| &rule.when).collect(),
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn policy(replaced: &Value) -> Policy {
        let mut body = json!({
            "key": "pay",
            "fields": [{"path": "payee", "type": "text"}],
            "lists": {"Known": ["a"]},
            "rules": [rule("barred", "is", "x"), ask()],
        });
        body.as_object_mut().unwrap().extend(replaced.as_object().unwrap().clone());
        serde_json::from_value(body).unwrap()
    }

    fn rule(id: &str, op: &str, value: &str) -> Value {
        json!({"id": id, "when": {"field": "payee", "op": op, "value": value}, "then": {"outcome": "REJECT"}})
    }

    fn ask() -> Value {
        let when = json!({"field": "payee", "op": "one_of", "list": "Known"});
        json!({"id": "ask", "when": when, "then": {"outcome": "PROMPT_USER"}})
    }

    #[test]
    fn only_edits_that_cannot_widen_a_rule_keep_its_answers() {
        for (edit, keeps) in [
            (json!({"fields": [{"path": "payee", "label": "Payee", "type": "text"}]}), true),
            (
                json!({"rules": [rule("new", "is", "y"), rule("barred", "is", "x"), ask(), rule("last", "is", "z")]}),
                true,
            ),
            (json!({"rules": [ask()]}), false),
            (json!({"rules": [ask(), rule("barred", "is", "x")]}), false),
            (json!({"rules": [rule("barred", "is", "x"), rule("ask", "is_not", "x")]}), false),
            (json!({"lists": {"Known": ["a", "b"]}}), false),
            (json!({"fields": [{"path": "payee", "type": "text", "ignore_case": true}]}), false),
        ] {
            assert_eq!(is_no_wider(&policy(&edit), &policy(&json!({})), Some("ask")), keeps, "{edit}");
        }
    }
}
