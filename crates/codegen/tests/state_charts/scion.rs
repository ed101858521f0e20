use canvas_codegen::scxml;
use model::FieldId;
use serde_json::json;
use testing::machine;

use crate::{assert_same_runs, cases, node};

const OPEN: &str = r#"
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import scxml from "@scion-scxml/scxml";
async function open(file) {
  const model = await promisify(scxml.documentStringToModel)(file, readFileSync(file, "utf8"));
  return async () => new scxml.core.Statechart(await promisify(model.prepare.bind(model))());
}
"#;

const DRIVER: &str = r#"
const found = [];
for (const [number, runs] of JSON.parse(readFileSync("input.json")).entries()) {
  const chart = await open(`${number}.mjs`);
  found.push(await Promise.all(runs.map(async (run) => {
    const instance = await chart();
    let [state] = instance.start();
    return run.map(({ send: { event, data, human } }) => {
      if (!instance.isFinal()) [state] = instance.gen({ name: event, data: { data, human } });
      return { state, data: instance.getSnapshot()[3].data };
    });
  })));
}
console.log(JSON.stringify(found));
"#;

#[test]
fn random_machines_run_as_in_the_runtime() {
    let mut cases = cases(120, &["a", "a.b", "_b-1", "等待", "data", "guards"], &["a", "a.b", "b", "退款", "x:y"]);
    // SCION keeps the script's clock to itself, and a chart without a script keeps no data.
    cases.retain(|case| {
        let mut tests = case.machine.transitions.iter().flat_map(|transition| transition.when.tests());
        let timeless = tests.all(|(field, test)| field != FieldId::NOW && test.other() != Some(FieldId::NOW));
        timeless && scxml::document(&case.machine).unwrap().contains("<script>")
    });
    assert!(cases.len() > 20);
    assert_same_runs(&[OPEN, DRIVER].concat(), &cases, |machine| scxml::document(machine).unwrap());
}

#[test]
fn a_plain_machine_needs_no_script_and_times_out() {
    const TIMED: &str = r#"
        const instance = await (await open("machine.scxml"))();
        const found = [instance.start(), instance.gen("go")];
        process.on("exit", () => console.log(JSON.stringify([...found, instance.getConfiguration()])));
    "#;
    let states = json!(["a", {"id": "b", "timeout": {"seconds": 1, "event": "late"}}, "c"]);
    let chart = scxml::document(&machine(json!({"states": states, "transitions": ["a go b", "* late c"]}))).unwrap();
    assert!(!chart.contains("<script>"), "{chart}");
    let found = node(&[OPEN, TIMED].concat(), [("machine.scxml".into(), chart)], &json!(null));
    assert_eq!(found, json!([["a"], ["b"], ["c"]]));
}

#[test]
fn names_that_scxml_cannot_hold_are_refused() {
    for (state, event, named) in
        [("1st", "go", "state"), ("a\"", "go", "state"), ("a", "*", "transition"), ("a", "b.", "transition")]
    {
        let machine = machine(json!({"states": [state], "transitions": [format!("{state} {event} {state}")]}));
        let error = scxml::document(&machine).unwrap_err().to_string();
        assert!(error.starts_with(named) && error.contains("SCXML cannot"), "{error}");
    }
}
