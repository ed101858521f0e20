//! One compiled unit of Rego, shared between threads.

use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use codegen::rego::units::Unit;
use regorus::{Engine, PolicyLengthConfig, Value};

use crate::zones;

pub struct Runner {
    /// Its clones share the compiled code.
    compiled: Engine,
    /// A clone's first evaluation sets up tables as large as the unit, so clones are kept and used again.
    idle: Mutex<Vec<Engine>>,
}

impl Runner {
    pub fn compile(unit: Unit, data: Value) -> Result<Self> {
        let mut compiled = Engine::new();
        // A document's own limits bound its Rego.
        compiled.set_policy_length_config(PolicyLengthConfig {
            max_col: NonZeroU32::MAX,
            max_file_bytes: NonZeroUsize::MAX,
            max_lines: NonZeroUsize::MAX,
        });
        zones::install(&mut compiled)?;
        compiled.add_data(data)?;
        compiled.add_policy("lib.rego".into(), unit.library)?;
        compiled.add_policy("policy.rego".into(), unit.rules)?;
        // regorus compiles when it is first asked something.
        compiled.set_input(Value::new_object());
        compiled.eval_rule("data.policy.scope".into())?;
        Ok(Self { compiled: compiled.clone(), idle: Mutex::default() })
    }

    /// A clone that fails is dropped, so no later request meets what the failure left behind.
    pub fn evaluate(&self, query: String, input: Value) -> Result<Value> {
        let idle = self.idle().pop();
        let mut engine = idle.unwrap_or_else(|| self.compiled.clone());
        engine.set_input(input);
        let value = engine.eval_rule(query)?;
        engine.set_input(Value::Null);
        self.idle().push(engine);
        Ok(value)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Engine>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
