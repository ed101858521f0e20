use serde_json::json;
use testing::{Calculations, Random, rule, test};

use crate::evaluators::{export, tool};

#[test]
fn the_bundle_is_strict_formatted_and_free_of_bugs_that_regal_knows() {
    let mut policies = Random::new(0, 16).policies(1);
    policies.extend((0..40).map(|seed| testing::policy(Random::new(seed, 5).document(&format!("random/{seed}")))));
    let keys = ["if", "every", "data", "_", "-", "plain", "null", &"long".repeat(100), &"long".repeat(101)];
    policies.extend(keys.map(|key| testing::policy(json!({"key": key}))));
    let words = |count| (0..count).map(|number| format!("word {number}")).collect::<Vec<_>>();
    let deep = (0..7).fold(test("c", "one_of", words(30)), |inner, _| json!({"not": {"any": [inner, {"all": []}]}}));
    let rules = (0..210).map(|number| rule(&format!("r{number}"), test("c", "is", "word 1"), "APPROVE"));
    policies.push(testing::policy(json!({
        "key": "large",
        "fields": [{"path": "c", "type": "choice", "values": words(30)}, {"path": "t", "type": "text"}],
        "lists": {"long": words(200)},
        "scope": deep,
        "rules": rules.chain([
            rule("wide", json!({"any": vec![deep.clone(); 6]}), "REJECT"),
            rule("deep", deep.clone(), "REJECT"),
            rule("long", json!({"field": "t", "op": "one_of", "list": "long"}), "REJECT"),
        ]).collect::<Vec<_>>(),
        "otherwise": {"outcome": "REJECT", "outputs": {"nested": [{"words": words(30)}]}},
    })));

    policies.extend([crate::catalog::catalog(), crate::catalog::limited()]);

    policies.extend((0..30).map(|seed| Calculations::full(seed).policy(&format!("calculated/{seed}"))));
    policies.extend(crate::calculated::large_policies(210));

    let folder = export(&policies);
    tool("opa", &["check", "--strict", "--bundle", "bundle"], &folder);
    assert_eq!(tool("opa", &["fmt", "--list", "bundle"], &folder), "");
    tool("regal", &["lint", "--disable-all", "--enable-category", "bugs", "bundle"], &folder);
}
