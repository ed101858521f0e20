//! The bundle for OPA agents that stand in for the server. It rejects whatever only the server can judge.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::CompiledPolicy;
use serde_json::json;

use super::files::{File, MANIFEST, ROOT, file_stem};
use super::library::{self, Libraries};
use super::module;
use super::symbols::{Symbols, lists};

pub struct Fleet<'a> {
    /// What the agents report as the bundle's revision.
    pub revision: &'a str,
    pub live: &'a [Arc<CompiledPolicy>],
    /// The set that a running canary tries.
    pub canary: Option<&'a [Arc<CompiledPolicy>]>,
    /// The actions that need an instance, in lower case.
    pub machine_actions: Vec<&'a str>,
}

impl Fleet<'_> {
    /// Machines are left out, because their Rego trusts its caller to name the state and to say who is a person.
    pub fn files(&self) -> Vec<File> {
        let manifest = json!({"revision": self.revision, "roots": [ROOT], "rego_version": 1});
        let actions = BTreeMap::from_iter(self.machine_actions.iter().map(|action| (action, true)));
        let head = [
            File::new(MANIFEST, manifest.to_string()),
            File::new("policy_canvas/decision.rego", include_str!("fleet.rego")),
            File::new("policy_canvas/fleet/data.json", json!({"machine_actions": actions}).to_string()),
        ];
        let mut files = Vec::new();
        let mut all_used = Libraries::new();
        let mut long_lists = Vec::new();
        for (name, policies) in [("live", Some(self.live)), ("canary", self.canary)] {
            let Some(policies) = policies else { continue };
            let folder = format!("{ROOT}/{name}");
            let package = format!("{ROOT}.{name}");
            let first = files.len();
            let mut used = Libraries::new();
            for policy in policies {
                let key = format!("{name}:{}", policy.source.key);
                let stem = file_stem(policy.source.key.as_str());
                let mut symbols = Symbols::of(&key, &policy.vocabulary);
                let text = module::write(&package, policy, &mut symbols);
                files.push(File::new(format!("{folder}/policies/{stem}.policy.rego"), text));
                long_lists.extend(symbols.long_lists);
                used.extend(symbols.libraries);
            }
            let moved = library::decision(&used)
                .replace(&format!("package {ROOT}"), &format!("package {package}"))
                .replace(&format!("data.{ROOT}.policies"), &format!("data.{package}.policies"));
            files.insert(first, File::new(format!("{folder}/decision.rego"), moved));
            all_used.extend(used);
        }
        head.into_iter().chain(library::files(&all_used)).chain(files).chain([lists(&long_lists)]).collect()
    }
}
