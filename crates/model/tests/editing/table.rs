use canvas_model::grid::Notation;
use canvas_model::{Outcome, Policy};
use serde_json::json;

use crate::{ids, policy, said, yes};

/// Writes rows of cells, separated by `|`, from the first rule and the column `first`.
fn write(mut policy: Policy, first: &str, rows: &[&str]) -> Result<Policy, String> {
    let rules = policy.rows(None).unwrap();
    let columns: Vec<_> =
        rules.columns(&[], &[]).into_iter().skip_while(|column| column.heading().text() != first).collect();
    let block: Vec<_> = rows.iter().map(|row| row.split('|').map(String::from).collect()).collect();
    let edit = rules.write_block(&ids(&["r1"]), &columns, &block, &Notation::default());
    policy.apply(edit.map_err(|error| error.to_string())?);
    Ok(policy)
}

#[test]
fn a_block_overwrites_its_cells_and_adds_rules_past_the_end() {
    let start = policy(&[json!({"all": [{"any": [yes("a"), yes("b")]}, yes("c")]})]);
    let written = write(start, "c", &["no|>= 5|reject", "|[1..2]|Ask a person"]).unwrap();
    assert_eq!(said(&written), ["(a or b) and c is no and n is at least 5", "n is between 1 and 2"]);
    let outcomes: Vec<_> = written.rules.iter().map(|rule| rule.then.outcome).collect();
    assert_eq!(outcomes, [Some(Outcome::Reject), Some(Outcome::PromptUser)]);
}

#[test]
fn only_a_dash_makes_a_rule_that_takes_everything() {
    assert_eq!(said(&write(policy(&[yes("a")]), "a", &[""]).unwrap()), ["…"]);
    assert_eq!(said(&write(policy(&[yes("a")]), "a", &["-"]).unwrap()), ["always"]);
}

#[test]
fn one_bad_cell_refuses_the_block_and_is_named() {
    for (rows, named) in [
        (["5|approve", "1,500|approve"], "Rule 2, n:"),
        (["5|maybe", "6|approve"], "Rule 1, Outcome:"),
        (["5|approve|message|more", "6"], "past the last column"),
    ] {
        let error = write(policy(&[yes("a")]), "n", &rows).unwrap_err();
        assert!(error.contains(named), "{error}");
    }
}
