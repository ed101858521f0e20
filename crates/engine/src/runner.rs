//! One compiled unit of Rego, shared between threads.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use anyhow::Result;
use codegen::rego::units::{FAILS, HOLDS};
use model::Truth;
use regorus::languages::rego::compiler::Compiler;
use regorus::rvm::{Program, RegoVM};
use regorus::{Engine, PolicyLengthConfig, Value};

/// The units that no policy needs any more are forgotten after at most this many new ones.
const SWEEP: usize = 64;

pub struct Runner {
    code: Code,
    /// Setting one up takes longer than an evaluation, so they are kept and used again.
    idle: Mutex<Vec<Machine>>,
}

enum Code {
    Bytecode(Arc<Program>),
    /// For a unit that is past the VM's limits. Its clones share the parsed text.
    Interpreted(Box<Engine>),
}

enum Machine {
    Vm(Box<RegoVM>),
    Interpreter(Box<Engine>),
}

impl Runner {
    /// A unit holds nothing of a policy but a shape, so all policies share it for as long as one of them needs it.
    pub fn of(text: String) -> Result<Arc<Self>> {
        static COMPILED: Mutex<BTreeMap<String, Weak<Runner>>> = Mutex::new(BTreeMap::new());
        let known = lock(&COMPILED).get(&text).and_then(Weak::upgrade);
        if let Some(runner) = known {
            return Ok(runner);
        }
        let (runner, mut compiled) = (Arc::new(Self::compile(&text)?), lock(&COMPILED));
        if compiled.len().is_multiple_of(SWEEP) {
            compiled.retain(|_, runner| runner.strong_count() > 0);
        }
        compiled.insert(text, Arc::downgrade(&runner));
        Ok(runner)
    }

    fn compile(text: &str) -> Result<Self> {
        let mut engine = Engine::new();
        // A document's own limits bound its Rego.
        engine.set_policy_length_config(PolicyLengthConfig {
            max_col: NonZeroU32::MAX,
            max_file_bytes: NonZeroUsize::MAX,
            max_lines: NonZeroUsize::MAX,
        });
        engine.add_policy("unit.rego".into(), text.into())?;
        let policy = engine.compile_with_entrypoint(&HOLDS.into())?;
        let bytecode = Compiler::compile_from_policy(&policy, &[HOLDS, FAILS]);
        let code = bytecode.map_or_else(|_| Code::Interpreted(engine.into()), Code::Bytecode);
        Ok(Self { code, idle: Mutex::default() })
    }

    /// A machine that fails is dropped, so no later request meets what the failure left behind.
    pub fn truth(&self, input: Value) -> Result<Truth> {
        let idle = lock(&self.idle).pop();
        let mut machine = idle.unwrap_or_else(|| self.machine());
        machine.set_input(input);
        let truth = if machine.is_defined(HOLDS)? {
            Truth::True
        } else if machine.is_defined(FAILS)? {
            Truth::False
        } else {
            Truth::Unknown
        };
        machine.set_input(Value::Null);
        lock(&self.idle).push(machine);
        Ok(truth)
    }

    fn machine(&self) -> Machine {
        match &self.code {
            Code::Bytecode(program) => {
                let mut vm = RegoVM::new();
                vm.load_program(program.clone());
                vm.set_max_instructions(usize::MAX);
                Machine::Vm(vm.into())
            }
            Code::Interpreted(engine) => Machine::Interpreter(engine.clone()),
        }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Machine {
    fn set_input(&mut self, input: Value) {
        match self {
            Self::Vm(vm) => vm.set_input(input),
            Self::Interpreter(engine) => engine.set_input(input),
        }
    }

    fn is_defined(&mut self, rule: &str) -> Result<bool> {
        let value = match self {
            Self::Vm(vm) => vm.execute_entry_point_by_name(rule)?,
            Self::Interpreter(engine) => engine.eval_rule(rule.into())?,
        };
        Ok(value == Value::Bool(true))
    }
}
