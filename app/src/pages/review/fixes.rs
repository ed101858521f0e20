//! The move that keeps a stricter edit from making other rules weaker, offered to an author.

use findings::{Code, Fix};
use leptos::prelude::*;
use messages::{msg, t};
use wire::{ApiError, Attempt, Review, Saved};

use super::context::ReviewContext;
use crate::components::{TaskButton, toast};
use crate::session::use_session;

pub fn offered_moves(review: &Review, ReviewContext { id, task, reload }: ReviewContext) -> Option<AnyView> {
    let findings = &review.assessment.as_ref().filter(|_| review.may.edit.is_ok())?.report.findings;
    let warnings = findings.iter().filter(|it| it.code == Code::WeakenedRule && it.document == review.change.key);
    let fixes = Some(Vec::from_iter(warnings.flat_map(|it| it.fixes.clone()))).filter(|fixes| !fixes.is_empty())?;
    let document = StoredValue::new(review.after.clone()?);
    let counter = review.change.counter;
    let session = use_session();
    let button = |Fix { label, edit, .. }| {
        let apply = move || {
            let mut document = document.get_value();
            document.apply(edit.clone());
            let attempt = Attempt { editor: (js_sys::Math::random() * 1e9) as u32, number: 1 };
            let save = async move {
                match api::save_draft(id, document, counter, attempt).await? {
                    Saved::Stored { .. } => Ok(()),
                    Saved::Conflict { saved_by, .. } => Err(ApiError::conflict(msg!("move-outdated", name = saved_by))),
                }
            };
            task.run(save, move |()| {
                toast(t!("move-made"));
                session.refresh();
                reload.run(());
            });
        };
        view! { <TaskButton task label=label.text() icon="up" on_press=apply /> }
    };
    let reopens = review.change.status.is_in_review().then(|| view! { <small>{t!("move-reopens")}</small> });
    let buttons = fixes.into_iter().map(button).collect_view();
    Some(view! { <section class="moves" aria-label=t!("move-heading")>{buttons}{reopens}</section> }.into_any())
}
