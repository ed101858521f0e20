//! The editor of the action catalog: a card for each action, filled in through forms.

mod forms;

use leptos::prelude::*;
use model::catalog::Action;
use model::{Edit, Part, sentence};

use super::fields::AddFields;
use super::findings::Remarks;
use super::header::Header;
use super::panel::{Panel, PanelTab};
use super::workflow::{Banners, DraftMenu};
use super::{Draft, Popup};
use crate::browser;
use crate::canvas::{ConditionLine, Palette, Target, condition_shelves};
use crate::components::{Icon, Menu, MenuItem, RiskBadge, fresh};
use crate::shell::{self, links};

const HINT: &str = "Drag a block onto an action to give it a precondition.";
const PURPOSE: &str = "Once this is live, a request that fits none of these is rejected before any rule runs.";

#[component]
pub fn CatalogEditor() -> impl IntoView {
    let (draft, tab) = (expect_context::<Draft>(), RwSignal::new(PanelTab::Checks));
    shell::in_section(links::CATALOG);
    let ids = Memo::new(move |_| {
        let document = draft.document.read();
        Vec::from_iter(document.as_catalog().iter().flat_map(|found| &found.actions).map(|action| action.id.clone()))
    });
    Effect::new(move || {
        let Some(card) = draft.shown.get().map(|part| Target::Card(part).selector()) else { return };
        request_animation_frame(move || _ = browser::find(&card).map(|card| browser::scroll_to(&card)));
    });
    let form = move |popup| match popup {
        Popup::Action(id) => forms::action(draft, id),
        Popup::Parameter(id, name) => forms::parameter(draft, id, name),
        _ => ().into_any(),
    };
    let add = move || draft.open(Popup::Action(String::new()));
    let facts = Signal::derive(move || sentence::counted(ids.read().len(), "action"));
    view! {
        <Header facts=facts on_blockers=move || tab.set(PanelTab::Checks)>
            <DraftMenu><MenuItem icon="plus" label="Add an action" on_choose=add /></DraftMenu>
        </Header>
        <Banners />
        <div class="work editor">
            <Palette shelves=Signal::derive(move || condition_shelves(draft)) hint=HINT><AddFields /></Palette>
            <section class="scrolls" aria-label="Canvas">
                <div class="rules">
                    <p class="muted">{PURPOSE}</p>
                    <For each=move || ids.get() key=String::clone children=move |id| card(draft, id) />
                    <button type="button" class="row add" on:click=move |_| add()>
                        <Icon name="plus" />"Add an action"
                    </button>
                </div>
            </section>
            <Panel tab=tab />
        </div>
        {fresh(move || draft.popup.get(), form)}
    }
}

/// The draft's action with this id, or else a new one.
fn action(draft: Draft, id: &str) -> Action {
    draft.document.read().as_catalog().and_then(|catalog| catalog.action(id).cloned()).unwrap_or_default()
}

fn card(draft: Draft, id: String) -> AnyView {
    let (part, name, id) = (Part::Action(id.clone()), id.clone(), StoredValue::new(id));
    let shown = Memo::new(move |_| action(draft, &id.read_value()));
    let (target, remove) =
        (Target::Card(part.clone()).write(), move || draft.apply(Edit::RemoveAction(id.get_value())));
    let edit = move |_| draft.open(Popup::Action(id.get_value()));
    let open = move |name: String| draft.open(Popup::Parameter(id.get_value(), name));
    let parameters = move || {
        let schema = shown.get().parameters;
        let block = |name: &String| {
            let (said, name, opened) = (schema.describe(name), name.clone(), name.clone());
            view! {
                <button type="button" class="cond" on:click=move |_| open(opened.clone())>
                    <span>{name}" "</span><span class="op value"><span class="clip">{said}</span></span>
                </button>
            }
        };
        schema.properties.keys().map(block).collect_view()
    };
    view! {
        <article class="card rule action" aria-label=name.clone() data-drop=target data-accepts="block condition">
            <header class="row">
                <Icon name="bolt" class="muted" />
                <h2>{name.clone()}</h2>
                {move || view! { <RiskBadge level=shown.read().risk_level /> }}
                <small class="grow clip">{move || shown.get().description}</small>
                <button type="button" class="btn quiet small" aria-label=format!("Edit {name}") on:click=edit>
                    <Icon name="edit" />"Edit"
                </button>
                <Menu label=format!("Options for {name}")>
                    <MenuItem icon="trash" label="Remove" on_choose=remove />
                </Menu>
            </header>
            <dl class="demands">
                <dt>"Takes"</dt>
                <dd class="when">
                    {parameters}
                    <small hidden=move || !shown.read().parameters.takes_others>"and any other"</small>
                    <button type="button" class="btn quiet small" on:click=move |_| open(String::new())>
                        <Icon name="plus" />"Add a parameter"
                    </button>
                </dd>
                <dt>"For"</dt>
                <dd>{move || shown.read().who()}</dd>
                <dt>"When"</dt>
                <dd><ConditionLine part=part.clone() name=format!("the preconditions of {name}") lead="" /></dd>
            </dl>
            <Remarks part=part />
        </article>
    }
    .into_any()
}
