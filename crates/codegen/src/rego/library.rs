//! The parts of the library that only some documents need. A bundle holds those that its modules use.

use std::collections::BTreeSet;

use super::files::{DECISION, File, LIBRARY};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Library {
    Addresses,
    OtherLists,
    Items,
    Calculations,
}

pub type Libraries = BTreeSet<Library>;

macro_rules! modules {
    ($($folder:literal $name:literal),*) => {
        vec![$(File::new(concat!("policy_canvas/", $folder, "/", $name), include_str!(concat!("library/", $name)))),*]
    };
}

impl Library {
    fn files(self) -> Vec<File> {
        match self {
            Self::Addresses => modules!("lib" "addresses.rego"),
            Self::OtherLists => modules!("lib" "other_lists.rego"),
            Self::Items => modules!("lib" "items.rego"),
            Self::Calculations => modules!(
                "calc" "calc.rego", "calc" "numbers.rego", "calc" "texts.rego", "calc" "times.rego",
                "calc" "tables.rego", "calc" "outputs.rego", "exact" "exact.rego", "wide" "wide.rego"
            ),
        }
    }
}

/// `lib.rego`, and the files of `used`.
pub fn files(used: &Libraries) -> impl Iterator<Item = File> {
    let more = used.iter().flat_map(|library| library.files());
    std::iter::once(File::new("policy_canvas/lib/lib.rego", LIBRARY)).chain(more)
}

/// `decision.rego` for policies that use `used`.
pub fn decision(used: &Libraries) -> String {
    const CALCULATED: &str = "\
# regorus allows only so many calls inside each other. Asking it for the priorities first has it work out the
# policies' values here, where few calls stand around them. OPA works out only what the decision needs.
decision := _decided if policies[_].priority

_decided := calc.unless_too_close(object.union(_blank, admitted)) if admitted := _admitted

_prepared := _prevailing if policies[_].priority
";
    if !used.contains(&Library::Calculations) {
        return DECISION.into();
    }
    DECISION
        .replace("import data.policy_canvas.lib\n", "import data.policy_canvas.calc\nimport data.policy_canvas.lib\n")
        .replace("decision := object.union(_blank, _admitted)\n", CALCULATED)
        .replace(":= _prevailing with input", ":= _prepared with input")
}
