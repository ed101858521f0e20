//! The buttons that move a change on.

use leptos::prelude::*;
use model::sentence;
use wire::{ChangeId, Result, Review};

use crate::components::{Dialog, Failure, FormDialog, Icon, Task, TaskButton, TextArea, TextBox, toast};
use crate::shell::{links, use_session};

/// Outlives each loading of the review, so that an error stays on show while the page catches up.
#[derive(Clone, Copy)]
pub struct Steps {
    pub id: ChangeId,
    pub task: Task,
    pub reload: Callback<()>,
}

#[derive(Clone, PartialEq)]
enum Asking {
    Reason,
    Summary,
    Discard,
    /// The parts that both the draft and the newly published version had edited.
    Clashes(Vec<String>),
}

pub fn actions(review: &Review, Steps { id, task, reload }: Steps) -> AnyView {
    let (Review { change, may, .. }, session) = (review, use_session());
    let asking = RwSignal::new(None);
    let done = Callback::new(move |message: &'static str| {
        toast(message);
        asking.set(None);
        session.refresh();
        reload.run(());
    });
    let button = |allowed: bool, label: String, icon, class, on_press: Callback<()>| {
        allowed.then(|| view! { <TaskButton task label icon class on_press /> })
    };
    let opener = |allowed: bool, label: &'static str, class: &'static str, question: Asking| {
        let open = move |_| asking.set(Some(question.clone()));
        allowed.then(|| view! { <button type="button" class=class on:click=open>{label}</button> })
    };

    let digest = review.assessment.as_ref().map(|assessment| assessment.digest.clone()).unwrap_or_default();
    let approve = move || task.run(api::approve_change(id, digest.clone()), move |()| done.run("Approved"));
    let publish = move || task.run(api::publish_change(id), move |_| done.run("Published. It is in force now"));
    let withdraw = move || task.run(api::withdraw_change(id), move |()| done.run("Withdrawn. It is a draft again"));
    let rebased = move |clashes: Vec<String>| match clashes.is_empty() {
        true => done.run("The draft is up to date"),
        false => asking.set(Some(Asking::Clashes(clashes))),
    };
    let rebase = move || task.run(api::rebase_draft(id), rebased);

    let editable = may.edit.is_ok() && change.status.is_draft();
    let edit = (editable && !change.retires)
        .then(|| view! { <a class="btn" href=links::draft(id)><Icon name="edit" />"Edit the draft"</a> });
    let (counter, summary) = (change.counter, change.summary.clone());
    let dialog = move || asking.get().map(|question| ask(question, id, counter, summary.clone(), asking, done));
    view! {
        <div class="steps">
            {button(may.publish.is_ok(), "Publish".into(), "upload", "primary", publish.into())}
            {button(may.approve.is_ok(), "Approve".into(), "check", "primary", approve.into())}
            {button(change.stale && may.edit.is_ok(), "Bring up to date".into(), "history", "primary", rebase.into())}
            {opener(may.send.is_ok(), "Send for review", "btn primary", Asking::Summary)}
            {opener(may.request_changes.is_ok(), "Request changes", "btn", Asking::Reason)}
            {button(may.withdraw.is_ok(), "Withdraw".into(), "undo", "", withdraw.into())}
            {edit}
            {opener(editable, "Discard", "btn danger", Asking::Discard)}
        </div>
        <Failure task />
        {dialog}
    }
    .into_any()
}

fn ask(
    question: Asking,
    id: ChangeId,
    counter: u32,
    summary: String,
    asking: RwSignal<Option<Asking>>,
    done: Callback<&'static str>,
) -> AnyView {
    let (task, text) = (Task::default(), RwSignal::new(String::new()));
    let on_close = move || asking.set(None);
    let (title, action, body, call): (_, _, _, Box<dyn Fn() -> Call + Send + Sync>) = match question {
        Asking::Reason => {
            let hint = "It goes back to its authors as a draft, with this as a comment.";
            let body = view! { <TextArea label="What should change?" hint value=text first=true /> }.into_any();
            let call = move || call(api::request_changes(id, text.get()), "Sent back to its authors");
            ("Request changes", "Send back", body, Box::new(call))
        }
        Asking::Summary => {
            text.set(summary);
            let hint = "One line for the reviewer and the history.";
            let body = view! { <TextBox label="What does this change do?" hint value=text first=true /> }.into_any();
            let call = move || call(api::send_for_review(id, counter, text.get()), "Sent for review");
            ("Send for review", "Send", body, Box::new(call))
        }
        Asking::Discard => {
            let body = view! { <p>"Nobody can go on with it afterwards. What is live stays as it is."</p> }.into_any();
            let call = move || call(api::discard_draft(id), "The draft is discarded");
            ("Discard this draft?", "Discard the draft", body, Box::new(call))
        }
        Asking::Clashes(parts) => {
            return view! {
                <Dialog title="Both edited the same parts" on_close=move || done.run("The draft is up to date")>
                    <p>
                        {format!("This draft's edit was kept for {}. ", sentence::series(&parts, "and"))}
                        "Check that it still makes sense before you send it again."
                    </p>
                </Dialog>
            }
            .into_any();
        }
    };
    let submit = move || task.run(call(), move |message| done.run(message));
    view! { <FormDialog title action task on_submit=submit on_close>{body}</FormDialog> }.into_any()
}

/// A call, and what to say once it has worked.
type Call = futures::future::LocalBoxFuture<'static, Result<&'static str>>;

fn call<T>(call: impl Future<Output = Result<T>> + 'static, message: &'static str) -> Call {
    Box::pin(async move { call.await.map(|_| message) })
}
