//! The bundle that `export` writes, and its modules one at a time.

use std::sync::Arc;

use model::{CompiledMachine, CompiledPolicy};

use super::files::{File, MACHINES, MANIFEST, POLICIES, ROOT, file_stem};
use super::library::{self, Libraries};
use super::machine::write as write_machine;
use super::module;
use super::symbols::{Symbols, lists};

/// One policy's module, as it stands in a [`bundle`].
pub fn policy(policy: &CompiledPolicy) -> String {
    module::write(ROOT, policy, &mut Symbols::new(policy))
}

/// One machine's module, as it stands in a bundle.
pub fn machine(machine: &CompiledMachine) -> String {
    write_machine(machine, &mut Symbols::of(machine.source.key.as_str(), &machine.vocabulary))
}

/// An OPA bundle in which `data.policy_canvas.decision` is what `policies` together decide.
pub fn bundle(policies: &[Arc<CompiledPolicy>]) -> Vec<File> {
    bundle_with(policies, &[])
}

/// A [`bundle`] in which `data.policy_canvas.machines[KEY].step` also says what an event does in a state.
pub fn bundle_with(policies: &[Arc<CompiledPolicy>], machines: &[CompiledMachine]) -> Vec<File> {
    let mut files = Vec::new();
    let mut used = Libraries::new();
    let mut long_lists = Vec::new();
    for policy in policies {
        let mut symbols = Symbols::new(policy);
        let text = module::write(ROOT, policy, &mut symbols);
        files.push(File { path: format!("{POLICIES}/{}.policy.rego", file_stem(policy.source.key.as_str())), text });
        long_lists.extend(symbols.long_lists);
        used.extend(symbols.libraries);
    }
    files.extend(
        machines.first().map(|_| File::new("policy_canvas/machine/machine.rego", include_str!("machine.rego"))),
    );
    for machine in machines {
        let mut symbols = Symbols::of(machine.source.key.as_str(), &machine.vocabulary);
        let text = write_machine(machine, &mut symbols);
        files.push(File { path: format!("{MACHINES}/{}.machine.rego", file_stem(machine.source.key.as_str())), text });
        long_lists.extend(symbols.long_lists);
        used.extend(symbols.libraries);
    }
    let head = [
        File::new(MANIFEST, "{\"roots\": [\"policy_canvas\"], \"rego_version\": 1}\n"),
        File::new("policy_canvas/decision.rego", library::decision(&used)),
    ];
    head.into_iter().chain(library::files(&used)).chain(files).chain([lists(&long_lists)]).collect()
}
