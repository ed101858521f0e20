//! A second round: what has changed since this reviewer last looked.

use leptos::prelude::*;
use messages::{Message, t};
use model::Document;
use model::redline::Pair;
use wire::{ChangeId, LastLook, Review, Role};

use crate::browser;
use crate::changes::{MachineChange, PolicyChange, Subject, edits_in_brief};
use crate::components::{Ago, Icon, Loaded, Remote, expandable_list, load};
use crate::language::rich;
use crate::session::use_session;

#[derive(Clone, Copy)]
pub struct SinceLastLook {
    id: ChangeId,
    counter: u32,
    seen: Remote<Option<LastLook>>,
    now: StoredValue<Option<Document>>,
    /// The whole change.
    whole: Subject,
    is_shown: RwSignal<bool>,
}

impl SinceLastLook {
    /// This also tells the server what the reviewer is looking at now.
    pub fn load(Review { change, after, .. }: &Review, whole: Subject) -> Self {
        let (id, counter) = (change.id, change.counter);
        let applies = use_session().has(Role::Reviewer) && change.status.is_open();
        let seen = load(move || async move { if applies { api::look_at_change(id, counter).await } else { Ok(None) } });
        Self { id, counter, seen, now: StoredValue::new(after.clone()), whole, is_shown: RwSignal::new(false) }
    }

    /// The change as it is, laid over what the reviewer saw, and when they saw that.
    fn compared(self) -> Option<(Subject, jiff::Timestamp)> {
        let LastLook { at, document } = self.seen.value.get()??;
        let now = self.now.read_value();
        let mut subject = Subject::new(Pair { before: Some(&document), after: now.as_ref() }, self.whole.viewing);
        subject.discussion = self.whole.discussion;
        subject.report = self.whole.report;
        Some((subject, at))
    }

    fn switch(self, to: bool) -> AnyView {
        let turn = move |_| {
            self.whole.viewing.whole.set(false);
            self.is_shown.set(to);
            browser::focus_soon(if to { ".only-that .link" } else { ".since .switch-view" }.into());
        };
        let text = if to { t!("since-show-only") } else { t!("since-show-all") };
        view! { <button type="button" class="link switch-view" on:click=turn>{text}</button> }.into_any()
    }

    pub fn section(self) -> AnyView {
        let drawn = move || {
            let (subject, at) = self.compared()?;
            let is_same =
                self.seen.value.read().as_ref()?.as_ref().map(|seen| &seen.document) == self.now.read_value().as_ref();
            let lines: Vec<Message> = untrack(|| edits_in_brief(subject));
            let said = match lines.len() {
                _ if is_same => view! { <p>{t!("since-nothing")}</p> }.into_any(),
                0 => view! { <p>{t!("since-edited")}</p> }.into_any(),
                count => expandable_list(count, 4, move |at| view! { <p>{lines[at].text()}</p> }.into_any()),
            };
            let switch = move || (!is_same).then(|| self.switch(!self.is_shown.get()));
            Some(view! {
                <section class="since" aria-label=t!("since-heading")>
                    <div class="row"><h2>{t!("since-heading")}</h2><small class="end"><Ago at /></small></div>
                    <div>{said}{switch}</div>
                </section>
            })
        };
        drawn.into_any()
    }

    /// What stands in place of the whole change, while the reviewer asks for that.
    pub fn only_that(self) -> Option<AnyView> {
        let (subject, at) = self.is_shown.get().then(|| self.compared())??;
        // An unfinished draft has no diff, and its edits are shown all the same.
        let draw = move |diff| match subject.is_machine() {
            true => view! { <MachineChange subject diff title=t!("review-machine-differs") pending=true /> }.into_any(),
            false => view! { <PolicyChange subject diff title=t!("since-differs") caption=t!("since-compared") /> }
                .into_any(),
        };
        let is_finished = self.whole.report.read_untracked().is_some();
        let shown = match is_finished {
            true => {
                let diff = load(move || api::compare_with_last_look(self.id, self.counter));
                view! { <Loaded from=diff children=move |diff| draw(Some(diff)) /> }.into_any()
            }
            false => untrack(|| draw(None)),
        };
        let said = rich!("since-showing"; when = view! { <Ago at /> });
        let banner = view! {
            <p class="note accent item only-that"><Icon name="history" /><span>{said}" "{self.switch(false)}</span></p>
        };
        Some((banner, shown).into_any())
    }
}
