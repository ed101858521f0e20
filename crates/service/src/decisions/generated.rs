//! A past for the demo.

use jiff::{SignedDuration, Timestamp};
use model::{Clock, Request};
use uuid::{NoContext, Uuid};
use wire::{ApiError, Decided, DecisionId, PromptStatus, Result, Role};

use super::Entry;
use crate::guard::Asked;
use crate::store::{Json, Param as _};
use crate::{Caller, Mode, Service, ensure};

impl Service {
    /// Logs what the live set gives each request as if `caller` had asked at that time. Where that is a prompt,
    /// `accepts` says what it was answered.
    pub async fn log_generated(
        &self,
        caller: &Caller,
        requests: Vec<(Timestamp, Request)>,
        mut accepts: impl FnMut(&Decided) -> bool,
    ) -> Result<()> {
        let (agent, live) = (&caller.require(Role::Agent)?.name, self.live());
        ensure(self.mode == Mode::Demo, || ApiError::forbidden("Only the demo has generated traffic."))?;
        let entries = requests.into_iter().map(|(at, request)| {
            let id = Uuid::new_v7(uuid::Timestamp::from_unix(NoContext, at.as_second().unsigned_abs(), 0));
            let decided = Decided {
                answer: live.engine.replay(&request, Clock::Fixed(at)),
                decision_id: DecisionId(id.to_string()),
                revision: live.revision,
                prompt_id: None,
                execution_token: None,
                instance: None,
                canary: None,
            };
            let prompt = Asked::of(&decided, at, None, &mut None).map(|asked| {
                let status = if accepts(&decided) { PromptStatus::Approved } else { PromptStatus::Declined };
                Asked { answer: Some((status, agent.clone(), at + SignedDuration::from_mins(4))), ..asked }
            });
            Entry { prompt, ..Entry::new(&decided, at, agent, Json(request).to_sql()) }
        });
        let entries: Vec<_> = entries.collect();
        self.take_in(&entries).await
    }
}
