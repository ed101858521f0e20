//! Trying a change on real requests without letting it decide them.

mod backtest;
mod shadow;

use jiff::Timestamp;
use model::{Answer, Clock, Decision, Document, Kind, Reason, Request, request};
use wire::{ApiError, ChangeId, ChangeInfo, Disagreements, Result};

pub use self::backtest::Backtests;
pub use self::shadow::Shadows;
use crate::decisions::Mask;
use crate::live::Live;
use crate::{Caller, Service, ensure};

impl Service {
    /// An open change whose trials `caller` may see, its document, and what is masked for them.
    async fn on_trial(&self, caller: &Caller, id: ChangeId) -> Result<(ChangeInfo, Option<Document>, Mask)> {
        let (change, document) = self.change_and_document(caller.require_person()?, id).await?;
        change.ensure_open()?;
        ensure(change.info.kind != Kind::Machine, || ApiError::conflict("A machine decides no requests."))?;
        let mask = self.mask(caller).await?;
        if let Some(document) = &document {
            let actions = document.as_catalog().into_iter().flat_map(|it| it.actions.iter().map(move |of| (it, of)));
            let parameters = actions.flat_map(|(catalog, action)| catalog.fields_for(&action.id));
            let read = Vec::from_iter(document.fields().iter().cloned().chain(parameters));
            mask.ensure_none_of(&read, "try this change on real requests")?;
        }
        Ok((change.info, document, mask))
    }

    /// Reads each sample's request from the log, as the viewer may see it.
    async fn show(&self, disagreements: &mut Disagreements, mask: &Mask) -> Result<()> {
        let db = &mut *self.store.read().await?;
        for sample in &mut disagreements.samples {
            let whole = sql!("SELECT request FROM decisions WHERE id = $1", sample.id).first(db).await?;
            sample.request = whole.and_then(|mut whole| {
                mask.apply(&mut whole);
                request::singles(&whole).into_iter().nth(sample.action)
            });
        }
        Ok(())
    }
}

/// What `set` answers to a logged request at its own time, before rate limits. An action that the state of an instance
/// refused in `logged` stays refused.
fn replay(set: &Live, request: &Request, at: Timestamp, logged: Option<&Answer>) -> Answer {
    let is_refused = |decision: &&Decision| decision.fallback_reason == Some(Reason::StateNotAllowed);
    let answer = |request: &Request| set.engine.replay(request, Clock::Fixed(at));
    let mut logged = logged.map_or(&[][..], Answer::each).iter();
    if !logged.clone().any(|decision| is_refused(&decision)) {
        return answer(request);
    }
    request::answer_with(request, |single| {
        logged.next().filter(is_refused).cloned().unwrap_or_else(|| answer(single).decision)
    })
}

/// The action that makes two answers to one request differ, if they do: one that either answer is about.
fn differing_action(answers: [&Answer; 2], differ: impl Fn([&Decision; 2]) -> bool) -> Option<(usize, [&Decision; 2])> {
    let chosen = answers.iter().rev().map(|answer| answer.candidate.or(answer.step).unwrap_or(0));
    let mut both = chosen.map(|action| (action, answers.map(|answer| &answer.each()[action])));
    both.find(|(_, decisions)| differ(*decisions))
}
