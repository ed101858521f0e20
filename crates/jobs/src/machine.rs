//! A machine's generated configuration, and machines from files.

use std::sync::Arc;

use model::Machine;
use serde::{Deserialize, Serialize};

use crate::{Desk, Job};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    XState,
    Scxml,
    Rego,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::XState, Self::Scxml, Self::Rego];

    pub fn name(self) -> &'static str {
        ["XState", "SCXML", "Rego"][self as usize]
    }

    pub fn extension(self) -> &'static str {
        ["mjs", "scxml", "rego"][self as usize]
    }
}

/// Replies with the code, or with why there is none. It may be downloaded, so an unfinished machine has none.
#[derive(Serialize, Deserialize)]
pub struct Generate {
    pub machine: Arc<Machine>,
    pub language: Language,
}

impl Job for Generate {
    const NAME: &str = "generate";
    type Reply = Result<String, String>;

    fn run(self, _: &mut Desk) -> Self::Reply {
        let machine = self.machine.compile().map_err(|invalid| format!("It is not finished: {invalid}."))?;
        let code = match self.language {
            Language::XState => codegen::xstate::module(&machine),
            Language::Scxml => codegen::scxml::document(&machine),
            Language::Rego => Ok(codegen::rego::machine(&machine)),
        };
        code.map_err(|cause| format!("{}.", model::sentence::capitalised(&cause.to_string())))
    }
}

/// Replies with the machine in an SCXML file, and notes on what was left out.
#[derive(Serialize, Deserialize)]
pub struct ReadMachine {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Job for ReadMachine {
    const NAME: &str = "read-machine";
    type Reply = Result<(Machine, Vec<String>), String>;

    fn run(self, _: &mut Desk) -> Self::Reply {
        let Self { name, bytes } = self;
        let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
        match tables::scxml::import(&bytes, stem) {
            Ok(Some(imported)) => Ok((imported.machine, imported.notes)),
            Ok(None) => Err(format!("“{name}” is not an SCXML file: it has no <scxml> element at the top.")),
            Err(cause) => Err(format!("“{name}” cannot be imported: {cause}")),
        }
    }
}
