//! One policy or machine: what is live, what is under way, and what was.

use std::sync::Arc;

use findings::Report;
use leptos::prelude::*;
use messages::{Message, t};
use model::redline::Pair;
use model::{Document, FieldType, Key, Kind, sentence};
use wire::{ApiError, ChangeInfo, DocumentInfo, DocumentPage, DraftSource, Role};

use super::canary_notices::CanaryNotice;
use super::checks::Checks;
use super::drafting::use_drafting;
use super::history::{History, UndoButton};
use super::instances::LiveMachine;
use super::status::{change_badge, change_link, change_title, document_name, live_badge};
use super::validity::NotInForce;
use crate::changes::{Actions, Facet, GuaranteesTab, RegoTab, RulesTab, Subject, TestsTab, Viewing, VocabularyTab};
use crate::components::*;
use crate::language::rich;
use crate::links;
use crate::navigation::set_title;
use crate::session::use_session;
use crate::transfer::ExportButton;
use crate::worker::Worker;

#[component]
pub fn PolicyPage(key: Key) -> impl IntoView {
    set_title(key.as_str());
    HitCounts::provide(key.clone());
    let page = load(move || api::get_document(key.clone()));
    let draw = move |DocumentPage { info, live, history, may_undo }| {
        let task = Task::default();
        let (main, checks) = match &live {
            Some(document) => {
                let subject = Subject::new(Pair::same(document), Viewing::default());
                let main = match subject.machine.get_value().after {
                    Some(machine) => view! { <LiveMachine subject machine /> }.into_any(),
                    None if subject.is_catalog() => view! { <Actions subject /> }.into_any(),
                    None => facets(subject, &info),
                };
                (main, live_checks(subject, document.clone()))
            }
            None => (not_live(&info), ().into_any()),
        };
        let undo = history.first().cloned().filter(|_| may_undo.is_ok());
        let undo = undo
            .map(|version| view! { <UndoButton kind=info.kind version on_undone=move || page.reload() /> }.into_any());
        view! {
            {head(&info, live.as_ref(), task)}
            <div class="work reading">
                <div class="main stack" tabindex="0">
                    <Failure task />
                    <NotInForce validity=info.validity />
                    <CanaryNotice key=info.key.clone() />
                    {main}
                </div>
                <aside class="panel" aria-label=t!("policy-page-panel")>
                    {open_changes(&info.changes)}
                    <History versions=history validity=info.validity>{undo}</History>
                    {checks}
                </aside>
            </div>
        }
    };
    view! { <Loaded from=page children=draw /> }
}

fn head(info: &DocumentInfo, document: Option<&Document>, task: Task) -> AnyView {
    let live = document.and_then(Document::as_policy);
    let instant = |text: &String| sentence::value(&text.as_str().into(), FieldType::Datetime);
    let facts = [
        Some(info.key.to_string()),
        live.map(|policy| t!("policy-page-priority", priority = policy.priority)),
        live.and_then(|policy| Some(t!("policy-page-valid-from", time = instant(policy.valid_from.as_ref()?)))),
        live.and_then(|policy| Some(t!("policy-page-valid-until", time = instant(policy.valid_until.as_ref()?)))),
        live.and_then(|policy| Some(policy.limits_in_words()?.capitalized().text())),
    ];
    let sub = facts.into_iter().flatten().map(|fact| view! { <span>{fact}</span> }).collect_view().into_any();

    let start = use_drafting(task);
    let key = StoredValue::new(info.key.clone());
    let edit = move || start.run(DraftSource::Live(key.get_value()));
    let retire = move || start.run(DraftSource::Retirement(key.get_value()));
    let draft = info.changes.iter().find(|change| change.status.is_draft() && !change.retires).map(|change| change.id);
    let buttons = use_session().has(Role::Author).then(|| {
        let first = match draft {
            Some(id) => view! {
                <a class="btn primary" href=links::draft(id)><Icon name="edit" />{t!("policy-page-continue")}</a>
            }
            .into_any(),
            None => document
                .map(|_| view! { <TaskButton task label=t!("page-edit") icon="edit" class="primary" on_press=edit /> })
                .into_any(),
        };
        let more = document.map(|_| {
            view! {
                <Menu label=t!("policy-page-more")>
                    {draft.map(|_| view! {
                        <MenuItem icon="plus" label=t!("policy-page-another-draft") on_choose=edit />
                    })}
                    <MenuItem icon="trash" label=t!("policy-page-retire") on_choose=retire />
                </Menu>
            }
        });
        (first, more).into_any()
    });
    let version = info.latest.as_ref().map(|latest| latest.number);
    let export = live.cloned().map(|policy| view! { <ExportButton policy version /> });
    let title = document_name(info.kind, &info.name);
    view! { <Head title badges=live_badge(info) sub>{export}{buttons}</Head> }.into_any()
}

fn facets(subject: Subject, info: &DocumentInfo) -> AnyView {
    let redline = subject.redline();
    let current = subject.viewing.facet;
    let [rules, guarantees, tests] = [redline.rules.len(), redline.guarantees.len(), redline.tests.len()]
        .map(|count| view! { <span class="count">{format::number(count)}</span> });
    let facet = move || match current.get() {
        Facet::Rules => view! { <RulesTab subject /> }.into_any(),
        Facet::Guarantees => view! { <GuaranteesTab subject /> }.into_any(),
        Facet::Tests => view! { <TestsTab subject /> }.into_any(),
        Facet::Vocabulary => view! { <VocabularyTab subject /> }.into_any(),
        Facet::Rego => view! { <RegoTab subject /> }.into_any(),
    };
    view! {
        <section class="summary stack">
            <h2 class="unseen">{t!("policy-page-live-version")}</h2>
            {info.description.clone().map(|text| view! { <p class="purpose">{text}</p> })}
            <Tabs label=t!("page-show")>
                <Tab current value=Facet::Rules>{t!("page-rules")}{rules}</Tab>
                <Tab current value=Facet::Guarantees>{t!("page-guarantees")}{guarantees}</Tab>
                <Tab current value=Facet::Tests>{t!("page-tests")}{tests}</Tab>
                <Tab current value=Facet::Vocabulary>{t!("page-fields-and-lists")}</Tab>
                <Tab current value=Facet::Rego>"Rego"</Tab>
            </Tabs>
            {facet}
        </section>
    }
    .into_any()
}

fn not_live(info: &DocumentInfo) -> AnyView {
    let is_machine = info.kind == Kind::Machine;
    let title = match (&info.latest, info.kind) {
        (None, _) => t!("status-not-live"),
        (Some(_), Kind::Policy) => t!("policy-page-policy-retired"),
        (Some(_), Kind::Machine) => t!("policy-page-machine-retired"),
        (Some(_), Kind::Catalog) => t!("policy-page-catalog-retired"),
    };
    let text = match (&info.latest, is_machine) {
        (None, false) => t!("policy-page-not-live"),
        (None, true) => t!("policy-page-machine-not-live"),
        (Some(_), false) => t!("policy-page-retired"),
        (Some(_), true) => t!("policy-page-machine-retired-text"),
    };
    view! { <Empty icon="history" title text /> }.into_any()
}

/// Runs the checks in this browser, so that "Proved" holds for the documents that are live now.
fn live_checks(subject: Subject, document: Document) -> AnyView {
    let caption = if document.kind() != Kind::Machine {
        t!("policy-page-checked-among")
    } else {
        t!("policy-page-checked-paths")
    };
    let worker = Worker::default();
    let document = Arc::new(document);
    let report = load(move || {
        let document = document.clone();
        async move {
            let (documents, advisories) = futures::try_join!(api::list_live_documents(), api::get_advisories())?;
            let live = worker.run(&jobs::SetLive { documents, advisories });
            let draft = worker.run(&jobs::SetDraft(document));
            let check = worker.run(&jobs::Check(jiff::Timestamp::now()));
            let (_, _, checked) =
                futures::try_join!(live, draft, check).map_err(|text| ApiError::invalid(Message::verbatim(text)))?;
            Ok(checked.map(|checked| checked.report))
        }
    });
    let draw = move |report: Option<Report>| {
        subject.report.set(report.clone());
        report
            .map(|report| view! { <Checks subject report blocking=Vec::new() caption=caption.clone() is_live=true /> })
    };
    view! { <Loaded from=report children=draw /> }.into_any()
}

fn open_changes(changes: &[ChangeInfo]) -> AnyView {
    let row = |change: &ChangeInfo| {
        let saved = rich!("page-saved-by", name = &change.saved_by; when = view! { <Ago at=change.saved_at /> });
        view! {
            <div class="item version">
                <div class="grow">
                    <a href=change_link(change)>{change_title(change)}</a>
                    <small>{saved}</small>
                </div>
                {change_badge(change)}
            </div>
        }
    };
    let rows = changes.iter().map(row).collect_view();
    (!changes.is_empty()).then(|| view! { <section><h2>{t!("documents-open-changes")}</h2>{rows}</section> }).into_any()
}
