//! Showing a change's backtest and shadow run to a viewer.

use std::sync::Arc;

use messages::msg;
use model::{Document, Field, FieldType, Kind, Policy, Request, Term, request, sentence};
use wire::{ApiError, Backtest, ChangeId, ChangeInfo, Disagreements, Result, Shadow};

use super::backtest::Backtests;
use super::shadow::stored_shadow;
use crate::caller::Caller;
use crate::changes;
use crate::error::ensure;
use crate::live::LiveCache;
use crate::masking::{Mask, SensitiveFields};
use crate::reporting::aggregator::Aggregator;
use crate::store::row::weight;
use crate::store::{Json, Param as _, Store};

const SAMPLE_BYTES: usize = 16 << 10;

pub struct Trials {
    store: Store,
    live: Arc<LiveCache>,
    sensitive_fields: Arc<SensitiveFields>,
    backtests: Arc<Backtests>,
    aggregator: Arc<Aggregator>,
}

impl Trials {
    pub(crate) fn new(
        store: Store,
        live: Arc<LiveCache>,
        sensitive_fields: Arc<SensitiveFields>,
        backtests: Arc<Backtests>,
        aggregator: Arc<Aggregator>,
    ) -> Self {
        Self { store, live, sensitive_fields, backtests, aggregator }
    }

    pub async fn run_backtest(&self, caller: &Caller, id: ChangeId, days: u32, run: u32) -> Result<Backtest> {
        let (change, document, mask) = self.load_change(caller, id).await?;
        let fields = self.fields_shown(&change, document.as_ref());
        // The amount may be a field that only the live version has.
        let hides_amount =
            self.live.current().document(&change.key).is_some_and(|live| mask.first_hidden(live.fields()).is_some());
        let mut report = self.backtests.poll(change, document, days, run).await?;
        if hides_amount {
            report.totals.iter_mut().for_each(|total| total.amount = None);
        }
        if report.finished {
            for row in report.rows.iter_mut().chain([&mut report.unlisted, &mut report.through_limits]) {
                self.attach_requests(row, &mask, &fields).await?;
            }
        }
        Ok(report)
    }

    pub async fn get_shadow(&self, caller: &Caller, id: ChangeId) -> Result<Shadow> {
        let (change, document, mask) = self.load_change(caller, id).await?;
        let fields = self.fields_shown(&change, document.as_ref());
        drop(document);
        let since = change.sent_at.filter(|_| change.status.is_in_review());
        let since = since.ok_or_else(|| ApiError::conflict(msg!("trial-not-in-review")))?;
        self.aggregator.count_for_reader().await;
        let mut shadow = stored_shadow(&mut *self.store.read().await?, id, since).await?;
        self.attach_requests(&mut shadow.disagreements, &mask, &fields).await?;
        Ok(shadow)
    }

    /// An open change whose trials `caller` may see, its document, and what is masked for them.
    async fn load_change(&self, caller: &Caller, id: ChangeId) -> Result<(ChangeInfo, Option<Document>, Mask)> {
        let (change, document) = changes::with_document(&self.store, caller.require_person()?, id).await?;
        change.ensure_open()?;
        ensure(change.info.kind != Kind::Machine, || ApiError::conflict(msg!("trial-machine")))?;
        let mask = self.sensitive_fields.mask(caller).await?;
        if let Some(document) = &document {
            let actions = document.as_catalog().into_iter().flat_map(|it| it.actions.iter().map(move |of| (it, of)));
            let parameters = actions.flat_map(|(catalog, action)| catalog.fields_for(&action.id));
            // An output may pass on a part of the request that no field declares.
            let copied = document.as_policy().into_iter().flat_map(Policy::terms).flat_map(Term::copied);
            let copied = copied.map(|path| Field::new(path, FieldType::Text));
            let read = Vec::from_iter(document.fields().iter().cloned().chain(parameters).chain(copied));
            if let Some(field) = mask.first_hidden(&read) {
                return Err(ApiError::forbidden(msg!("trial-sensitive", field = sentence::field_label(field))));
            }
        }
        Ok((change.info, document, mask))
    }

    /// The fields by which the samples of a change are described.
    fn fields_shown(&self, change: &ChangeInfo, document: Option<&Document>) -> Vec<Field> {
        document.or(self.live.current().document(&change.key)).map(|it| it.fields().to_vec()).unwrap_or_default()
    }

    /// Reads each sample's request from the log, as the viewer may see it.
    async fn attach_requests(&self, disagreements: &mut Disagreements, mask: &Mask, fields: &[Field]) -> Result<()> {
        let db = &mut *self.store.read().await?;
        for sample in &mut disagreements.samples {
            // Either may be calculated from a value that is masked, and a sample shows only its outcomes.
            for decision in [&mut sample.live, &mut sample.changed] {
                decision.message = None;
                decision.outputs = Default::default();
            }
            let whole = sql!("SELECT request FROM decisions WHERE id = $1", sample.id).first(db).await?;
            sample.request = whole.and_then(|mut whole| {
                mask.apply(&mut whole);
                request::single(&whole, sample.action).map(|single| abridged(single, fields))
            });
        }
        Ok(())
    }
}

/// A report has hundreds of samples, so of a large request it keeps only the short values of `fields`.
fn abridged(whole: Request, fields: &[Field]) -> Request {
    if weight(&Json(&whole).to_sql()) <= SAMPLE_BYTES {
        return whole;
    }
    let mut short = Request::new();
    for Field { path, .. } in fields {
        let value = request::get(&whole, path).filter(|value| weight(&Json(value).to_sql()) <= SAMPLE_BYTES);
        request::set(&mut short, path, value.cloned());
    }
    short
}
