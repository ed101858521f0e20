//! The review page: its heading, the change, and the panel beside it.

use leptos::prelude::*;
use messages::{Message, t};
use model::redline::Pair;
use model::{Field, Kind};
use wire::{AuditEntry, ChangeId, ChangeInfo, Phase, Review, Status, VersionStatus};

use super::context::{ReviewContext, found_page_outdated, version};
use super::fixes::offered_moves;
use super::last_look::SinceLastLook;
use super::notices::notices;
use super::shadow::ShadowSection;
use super::{approvals, canary};
use crate::changes::{BacktestRun, Conversation, Discussion, MachineChange, PolicyChange, Subject, Viewing};
use crate::components::{Ago, Head, Icon, Loaded, Task, load};
use crate::language::rich;
use crate::links;
use crate::navigation::set_title;
use crate::pages::checks::Checks;
use crate::pages::history::History;
use crate::pages::status::{StatusBadge, change_title, document_name};

#[component]
pub fn ReviewPage(id: ChangeId) -> impl IntoView {
    set_title(&t!("page-change", id = id.0));
    let review = load(move || api::get_review(id));
    let viewing = Viewing::default();
    let discussion = Discussion::new(id);
    let task = Task::default();
    let context = ReviewContext { id, task, reload: Callback::new(move |()| review.reload()) };
    Effect::new(move || {
        if found_page_outdated(task) {
            review.reload();
        }
    });
    let draw = move |review: Review| {
        discussion.set(review.comments.clone(), review.may.comment.is_ok());
        let mut subject = Subject::new(Pair { before: review.before.as_ref(), after: review.after.as_ref() }, viewing);
        subject.discussion = Some(discussion);
        subject.report.set(review.assessment.as_ref().map(|assessment| assessment.report.clone()));
        let is_ready = review.change.status == Status::Approved && !subject.is_machine();
        let has_canary = is_ready || review.own_canary().is_some();
        let has_shadow = is_worth_replaying(&review) && review.change.status.is_in_review();
        let shadow = has_shadow.then(|| view! { <ShadowSection id fields=fields(&review) /> });
        let since = SinceLastLook::load(&review, subject);
        let shown = review.clone();
        let main = move || since.only_that().unwrap_or_else(|| untrack(|| change(&shown, subject)));
        view! {
            {head(&review)}
            <div class="work reading">
                <div class="main stack" tabindex="0">{main}</div>
                <aside class="panel" aria-label=t!("review-panel")>
                    {checks(&review, subject)}
                    {offered_moves(&review, context)}
                    {in_a_fleet(&review)}
                    {approvals::approvals(&review, context)}
                    {has_canary.then(|| canary::canary(&review, context))}
                    {since.section()}
                    <Conversation subject discussion />
                    {shadow}
                    <History versions=review.history validity=review.live_validity />
                    {activity(review.activity)}
                </aside>
            </div>
        }
    };
    view! { <Loaded from=review children=draw /> }
}

fn head(review: &Review) -> AnyView {
    let change = &review.change;
    let byline = match (&change.sent_by, change.sent_at) {
        (Some(by), Some(at)) if !change.status.is_draft() => {
            rich!("review-sent-by", name = by; when = view! { <Ago at /> })
        }
        _ => rich!("page-saved-by", name = &change.saved_by; when = view! { <Ago at=change.saved_at /> }),
    };
    let place = match version(review) {
        Some(version) if change.status == Status::Published => Some(t!("review-published-as", number = version.number)),
        _ if change.status == Status::Discarded => None,
        _ if change.stale => change.base_version.map(|base| t!("review-began-from", number = base)),
        Some(live) if !live.retired => Some(match (change.retires, review.live_validity.now() == Phase::InForce) {
            (true, true) => t!("review-retires-live", number = live.number),
            (true, false) => t!("review-retires", number = live.number),
            (false, true) => t!("review-replaces-live", number = live.number),
            (false, false) => t!("review-replaces", number = live.number),
        }),
        Some(_) => Some(match change.kind {
            Kind::Policy => t!("review-revives-policy"),
            Kind::Machine => t!("review-revives-machine"),
            Kind::Catalog => t!("review-revives-catalog"),
        }),
        None => Some(match change.kind {
            Kind::Policy => t!("review-new-policy"),
            Kind::Machine => t!("review-new-machine"),
            Kind::Catalog => t!("review-new-catalog"),
        }),
    };
    let name = document_name(change.kind, &change.name);
    let sub = view! {
        <a class="link" href=links::document(change.kind, &change.key)>{name}</a>
        <span>{byline}</span>
        {place.map(|place| view! { <span>{place}</span> })}
    };
    let badge = view! { <span class="badge">{t!("page-change", id = change.id.0)}</span> };
    let stepper = stepper(change, last_step(review));
    view! { <Head title=change_title(change) badges=badge.into_any() sub=sub.into_any()>{stepper}</Head> }.into_any()
}

/// Where the change is going, or has got to since it was published.
fn last_step(review: &Review) -> String {
    let version = version(review).filter(|_| review.change.status == Status::Published);
    match version.map(|version| version.status(&review.history)) {
        Some(VersionStatus::Undone(_)) => t!("status-undone"),
        Some(VersionStatus::Replaced { restored: None, .. }) => t!("status-replaced"),
        _ if review.change.retires => t!("status-retired"),
        status => match wire::Validity::of(review.after.as_ref()).now() {
            Phase::InForce => t!("validity-live"),
            Phase::Expired(_) if status.is_some() => t!("validity-expired"),
            _ => Status::Published.label().text(),
        },
    }
}

fn stepper(change: &ChangeInfo, last: String) -> AnyView {
    let now = match change.status {
        Status::Draft | Status::ChangesRequested => 0,
        Status::InReview => 1,
        Status::Approved => 2,
        Status::Published => 3,
        status @ Status::Discarded => return view! { <StatusBadge status /> }.into_any(),
    };
    let step = |(place, name): (usize, String)| {
        let sign = match place < now {
            true => view! { <span class="num accent"><Icon name="check" /></span> }.into_any(),
            false => view! { <span class="num">{place + 1}</span> }.into_any(),
        };
        view! { <li aria-current=(place == now).then_some("step")>{sign}{name}</li> }
    };
    let names = [Status::Draft, Status::InReview, Status::Approved].map(|status| status.label().text());
    let steps = names.into_iter().chain([last]).enumerate().map(step).collect_view();
    view! { <ol class="stepper row" aria-label=t!("review-progress")>{steps}</ol> }.into_any()
}

fn change(review: &Review, mut subject: Subject) -> AnyView {
    if subject.is_machine() {
        let diff = review.assessment.clone().map(|found| found.diff);
        let pending = review.change.status.is_open();
        let title = if pending { t!("review-machine-will-differ") } else { t!("review-machine-differs") };
        return view! { {notices(review)}<MachineChange subject diff title pending /> }.into_any();
    }
    let (title, caption) = match review.change.status {
        Status::Published => (t!("review-differs"), t!("review-compared-then")),
        _ if review.change.stale => (t!("review-edits-differ"), t!("review-compared-base")),
        _ => (t!("review-will-differ"), t!("review-compared-live")),
    };
    let diff = review.assessment.as_ref().map(|assessment| assessment.diff.clone());
    let replayed = diff.as_ref().filter(|_| is_worth_replaying(review));
    subject.backtest =
        replayed.map(|diff| BacktestRun::start(review.change.id, diff.fingerprint.clone(), fields(review)));
    let notices = notices(review);
    view! { <PolicyChange subject diff title caption>{notices}</PolicyChange> }.into_any()
}

fn is_worth_replaying(Review { change, assessment, .. }: &Review) -> bool {
    let may_differ = assessment.as_ref().is_some_and(|assessment| assessment.diff.equivalent != Some(true));
    may_differ && change.status.is_open() && !change.stale && change.kind != Kind::Machine
}

/// Those by which logged requests are described.
fn fields(review: &Review) -> Vec<Field> {
    review.after.as_ref().or(review.before.as_ref()).map(|document| document.fields().to_vec()).unwrap_or_default()
}

fn checks(review: &Review, subject: Subject) -> AnyView {
    let Some(wire::Assessment { report, blocking, .. }) = review.assessment.clone() else { return ().into_any() };
    let caption = match review.change.status {
        Status::Published => t!("review-checked-then"),
        _ if review.change.stale => t!("review-checked-stale"),
        _ if blocking.is_empty() => t!("review-not-blocked"),
        _ => t!("review-blocked"),
    };
    view! { <Checks subject report blocking caption /> }.into_any()
}

fn in_a_fleet(review: &Review) -> Option<AnyView> {
    let gap =
        |text: &Message| view! { <p class="item"><Icon name="warn" class="warn" /><small>{text.text()}</small></p> };
    (review.change.status.is_open() && !review.fleet.is_empty()).then(|| {
        view! { <section><h2>{t!("review-fleet")}</h2>{review.fleet.iter().map(gap).collect_view()}</section> }
            .into_any()
    })
}

fn activity(entries: Vec<AuditEntry>) -> AnyView {
    let entry = |entry: AuditEntry| {
        view! { <li><small>{entry.sentence().text()}" "<Ago at=entry.at /></small></li> }
    };
    let entries = entries.into_iter().map(entry).collect_view();
    view! { <section><details><summary>{t!("review-activity")}</summary><ol>{entries}</ol></details></section> }
        .into_any()
}
