//! Comments on a change, and those pinned to its rules.

use std::collections::HashMap;

use leptos::prelude::*;
use model::sentence;
use wire::{ChangeId, Comment, CommentId};

use super::changes::Subject;
use crate::browser;
use crate::components::{Ago, Avatar, Failure, Form, Icon, Task, TaskButton};

/// The id of the rule that a comment is pinned to.
type Pin = Option<String>;

#[derive(Clone, Copy)]
pub struct Discussion {
    change: ChangeId,
    comments: RwSignal<Vec<Comment>>,
    open_to_viewer: RwSignal<bool>,
    /// What is being typed. It is kept here because cards come and go as the page scrolls.
    unsent: RwSignal<HashMap<Pin, String>>,
}

impl Discussion {
    pub fn new(change: ChangeId) -> Self {
        Self { change, comments: RwSignal::default(), open_to_viewer: RwSignal::default(), unsent: RwSignal::default() }
    }

    pub fn set(self, comments: Vec<Comment>, open_to_viewer: bool) {
        self.comments.set(comments);
        self.open_to_viewer.set(open_to_viewer);
    }

    pub fn pinned_rules(self) -> Vec<String> {
        self.comments.read().iter().filter_map(|comment| comment.rule.clone()).collect()
    }

    fn write_at(self, pin: Pin) {
        browser::focus_soon(box_of(&pin));
        self.unsent.write().entry(pin).or_default();
    }

    fn resolve(self, task: Task, id: CommentId, resolved: bool) {
        task.run(api::resolve_comment(id, resolved), move |()| {
            self.comments.write().iter_mut().filter(|found| found.id == id).for_each(|found| found.resolved = resolved);
        });
    }
}

fn box_of(pin: &Pin) -> String {
    browser::having("data-pin", pin.as_deref().unwrap_or_default())
}

#[component]
pub fn CommentButton(discussion: Discussion, rule: String, number: usize) -> impl IntoView {
    view! {
        <button
            type="button"
            class="btn quiet small end"
            aria-label=format!("Comment on rule {number}")
            hidden=move || !discussion.open_to_viewer.get()
            on:click=move |_| discussion.write_at(Some(rule.clone()))
        >
            <Icon name="comment" />
            <span class="wordy">"Comment"</span>
        </button>
    }
}

/// The comments at the foot of a rule's card.
#[component]
pub fn Thread(discussion: Discussion, rule: String) -> impl IntoView {
    let (task, pin) = (Task::default(), StoredValue::new(Some(rule)));
    let here = move |comment: &&Comment| comment.rule == *pin.read_value();
    let comments = Memo::new(move |_| discussion.comments.read().iter().filter(here).cloned().collect::<Vec<_>>());
    let writing = Memo::new(move |_| discussion.unsent.read().contains_key(&*pin.read_value()));
    let row = move |comment: Comment| comment_row(discussion, task, comment, None);
    view! {
        <div class="thread stack" hidden=move || comments.read().is_empty() && !writing.get()>
            {move || comments.get().into_iter().map(row).collect_view()}
            {move || writing.get().then(|| view! { <Composer discussion task pin=pin.get_value() /> })}
            <Failure task />
        </div>
    }
}

/// The comments on the change as a whole, and the way to those that are pinned.
#[component]
pub fn Conversation(subject: Subject, discussion: Discussion) -> impl IntoView {
    let task = Task::default();
    let general = move || {
        let row = |comment: Comment| match &comment.rule {
            None => Some(comment_row(discussion, task, comment, None)),
            Some(id) if subject.rule_number(id).is_some() => None,
            Some(_) => Some(comment_row(discussion, task, comment, Some("On a rule that is no longer there"))),
        };
        discussion.comments.get().into_iter().filter_map(row).collect_view()
    };
    let pinned = move || {
        let mut open = std::collections::BTreeMap::<_, usize>::new();
        for id in discussion.comments.read().iter().filter(|one| !one.resolved).flat_map(|one| &one.rule) {
            subject.rule_number(id).into_iter().for_each(|number| *open.entry((number, id.clone())).or_default() += 1);
        }
        let link = |((number, id), count): ((usize, String), usize)| {
            view! {
                <button type="button" class="link row" on:click=move |_| subject.viewing.show_rule(id.clone())>
                    <Icon name="pin" />
                    {format!("{} on rule {number}", sentence::counted(count, "open comment"))}
                </button>
            }
        };
        open.into_iter().map(link).collect_view()
    };
    let composer = move || match discussion.open_to_viewer.get() {
        true => view! { <Composer discussion task pin=None /> }.into_any(),
        false => discussion.comments.read().is_empty().then(|| view! { <small>"Nobody commented."</small> }).into_any(),
    };
    view! { <section><h2>"Comments"</h2>{general}{pinned}{composer}<Failure task /></section> }
}

fn comment_row(discussion: Discussion, task: Task, comment: Comment, remark: Option<&'static str>) -> AnyView {
    let Comment { id, author, at, rule, text, resolved } = comment;
    let reply = rule.filter(|_| remark.is_none() && !resolved).map(|rule| {
        let reply = move |_| discussion.write_at(Some(rule.clone()));
        view! { <button type="button" class="link reply" on:click=reply>"Reply"</button> }
    });
    view! {
        <div class="post" class:resolved=resolved>
            <Avatar name=author.clone() />
            <div class="row wrap">
                <b>{author}</b>
                <small><Ago at /></small>
                {resolved.then(|| view! { <span class="badge"><Icon name="check" />"Resolved"</span> })}
                <small class="row end" hidden=move || !discussion.open_to_viewer.get()>
                    {reply}
                    <button type="button" class="link" on:click=move |_| discussion.resolve(task, id, !resolved)>
                        {if resolved { "Reopen" } else { "Resolve" }}
                    </button>
                </small>
            </div>
            <p>{text}{remark.map(|remark| view! { <small>{remark}</small> })}</p>
        </div>
    }
    .into_any()
}

#[component]
fn Composer(discussion: Discussion, task: Task, pin: Pin) -> impl IntoView {
    let (pinned, pin) = (pin.is_some(), StoredValue::new(pin));
    let text = move || discussion.unsent.read().get(&*pin.read_value()).cloned().unwrap_or_default();
    let close = move || _ = discussion.unsent.write().remove(&*pin.read_value());
    let submit = move || {
        let (pin, text) = (pin.get_value(), text());
        // The comment belongs to the page even if its card has scrolled away by the time it is saved.
        let call = async move {
            let comment = api::add_comment(discussion.change, pin.clone(), text).await?;
            discussion.comments.try_update(|comments| comments.push(comment));
            discussion.unsent.try_update(|unsent| unsent.remove(&pin));
            Ok(())
        };
        task.run(call, |()| crate::components::announce("Comment added"));
    };
    let label = if pinned { "Your comment on this rule" } else { "Your comment on the whole change" };
    view! {
        <Form on_submit=submit>
            <textarea
                class="input"
                rows="2"
                required
                aria-label=label
                placeholder=label
                data-pin=pin.get_value().unwrap_or_default()
                prop:value=text
                on:input=move |event| _ = discussion.unsent.write().insert(pin.get_value(), event_target_value(&event))
            ></textarea>
            <div class="buttons" hidden=move || !pinned && text().is_empty()>
                <button type="button" class="btn small" on:click=move |_| close()>"Cancel"</button>
                <TaskButton task label="Add comment" class="small primary" />
            </div>
        </Form>
    }
}
