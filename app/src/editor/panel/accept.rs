//! Accepting a warning, and the list of those that the draft accepts.

use ::findings::Finding;
use leptos::prelude::*;
use messages::{count, t};
use model::{AcceptedWarning, Edit, sentence};

use crate::components::{Checkbox, FormDialog, Icon, Task, TextArea, keyed_view, toast};
use crate::draft::{Checks, Draft};

#[component]
pub fn AcceptDialog() -> impl IntoView {
    let checks = expect_context::<Checks>();
    let form = move |_| checks.accepting.get().map(|finding| view! { <AcceptForm finding /> }).into_any();
    keyed_view(move || checks.accepting.read().as_ref().map(Finding::warning_key), form)
}

#[component]
fn AcceptForm(finding: Finding) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let checks = expect_context::<Checks>();
    let task = Task::default();
    let reason = RwSignal::new(String::new());
    let own = finding.warning_key();
    let is_like = |other: &Finding| (other.code, &other.advisory) == (finding.code, &finding.advisory);
    let like = checks.findings(|other| is_like(other) && checks.may_accept(other) && other.warning_key() != own);
    let also_like = RwSignal::new(false);
    let offer = (!like.is_empty()).then(|| {
        view! { <Checkbox label=t!("accept-also-like", others = count(like.len())) value=also_like /> }
    });
    let close = move || checks.accepting.set(None);
    let submit = move || {
        let reason = reason.read().trim().to_owned();
        if reason.is_empty() {
            return task.fail(t!("accept-needs-reason"));
        }
        let keys = like.iter().filter(|_| also_like.get()).map(Finding::warning_key).chain([own.clone()]);
        draft.apply(Edit::Many(
            keys.map(|key| Edit::AcceptWarning(AcceptedWarning::new(key, reason.clone()))).collect(),
        ));
        toast(t!("accept-done"));
        close();
    };
    let place = sentence::part(&finding.part, &draft.now()).text();
    let said = finding.sentences().text();
    view! {
        <FormDialog title=t!("accept-title") action=t!("accept-action") task on_submit=submit on_close=close>
            <p class="note ask"><b>{place}</b><br />{said}</p>
            <TextArea label=t!("accept-reason") hint=t!("accept-reason-hint") value=reason first=true />
            {offer}
        </FormDialog>
    }
}

/// Also lists an acceptance whose warning has gone, so that it can be cleared away.
#[component]
pub fn AcceptedWarnings() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let checks = expect_context::<Checks>();
    let accepted = Memo::new(move |_| draft.document.read().accepted_warnings().to_vec());
    let row = move |warning: AcceptedWarning| {
        let key = warning.key();
        let found = checks.accepted_finding(&key);
        let place = found.as_ref().map(|found| sentence::part(&found.part, &draft.now()).text());
        let title = found.map_or_else(|| t!("accept-gone"), |found| found.title.text());
        let withdraw = move |_| draft.apply(Edit::ReopenWarning(key.clone()));
        view! {
            <div class="remark item plain">
                <Icon name="check" />
                <div>
                    <small class="place">{place}</small>
                    <p><b>{title}</b>" "{t!("accept-because", reason = warning.reason)}</p>
                    <div class="row fixes">
                        <button type="button" class="btn small" on:click=withdraw>{t!("accept-withdraw")}</button>
                    </div>
                </div>
            </div>
        }
    };
    view! {
        <details class="accepted" hidden=move || accepted.read().is_empty()>
            <summary>{move || t!("accept-total", warnings = count(accepted.read().len()))}</summary>
            <div class="stack">{move || accepted.get().into_iter().map(row).collect_view()}</div>
        </details>
    }
}
