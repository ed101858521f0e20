//! An accepted warning stays with the rule that it is about.

use canvas_model::merge::{Choices, merge};
use canvas_model::{AcceptedWarning, Document, Edit, Lists, Outcome, Rule, WarningKey};

use crate::{ids, policy, yes};

fn accept(rule: &str, reason: &str) -> Edit {
    let key = WarningKey { code: "redundant-rule".into(), subject: Some(rule.into()), advisory: None };
    Edit::AcceptWarning(AcceptedWarning::new(key, reason.into()))
}

fn base() -> Document {
    Document::Policy(policy(&[yes("a"), yes("b")]))
}

fn after(edits: impl IntoIterator<Item = Edit>) -> Document {
    let mut document = base();
    edits.into_iter().for_each(|edit| document.apply(edit));
    document
}

fn accepted(document: &Document) -> Vec<String> {
    let said = |warning: &AcceptedWarning| format!("{} {}", warning.subject.as_deref().unwrap_or("-"), warning.reason);
    document.accepted_warnings().iter().map(said).collect()
}

#[test]
fn it_survives_edits_and_goes_with_its_rule() {
    let moved = Edit::MoveRules { ids: ids(&["r2"]), before: Some("r1".into()) };
    assert_eq!(accepted(&after([accept("r2", "first"), moved, accept("r2", "second")])), ["r2 second"]);
    let removal = Edit::RemoveRules { ids: ids(&["r2"]) };
    assert_eq!(accepted(&after([accept("r1", "kept"), accept("r2", "lost"), removal])), ["r1 kept"]);
}

#[test]
fn it_merges() {
    let merged = |mine, theirs| merge(Some(&base()), &mine, &theirs, &Choices::default()).unwrap();
    let both = merged(after([accept("r1", "mine")]), after([accept("r2", "theirs")]));
    assert_eq!((accepted(&both.document).len(), both.conflicts.len()), (2, 0));

    let same = merged(after([accept("r1", "mine")]), after([accept("r1", "theirs")]));
    assert_eq!((accepted(&same.document), same.conflicts.len()), (vec!["r1 theirs".into()], 0));

    let removed = merged(after([accept("r1", "mine")]), after([Edit::RemoveRules { ids: ids(&["r1"]) }]));
    assert!(accepted(&removed.document).is_empty());

    let add = |outcome: Outcome| {
        let rules = vec![Rule { id: "r3".into(), then: outcome.into(), ..Rule::default() }];
        Edit::InsertRules { rules, before: None, fields: Vec::new(), lists: Lists::new() }
    };
    let renumbered = merged(after([add(Outcome::Reject), accept("r3", "mine")]), after([add(Outcome::Approve)]));
    assert_eq!(accepted(&renumbered.document), ["r4 mine"]);
}
