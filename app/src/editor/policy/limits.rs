//! Rate limits as cards, and the dialog that sets one.

use leptos::prelude::*;
use messages::t;
use model::{Edit, Field, FieldType, Part, RateLimit, Vocabulary, sentence, typed};

use crate::browser;
use crate::components::{FormDialog, Icon, Select, Task, TextBox, keyed_view};
use crate::draft::{Draft, Popup};
use crate::editor::findings::Remarks;

/// Each unit of a period, in seconds and in words.
fn units() -> Vec<(u32, String)> {
    vec![(1, t!("limit-seconds")), (60, t!("limit-minutes")), (3_600, t!("limit-hours")), (86_400, t!("limit-days"))]
}

fn limits(draft: Draft) -> Vec<RateLimit> {
    draft.policy(|policy| policy.limits.clone())
}

/// Puts `limit` at `index`, or takes away the one that is there.
fn replace(draft: Draft, index: usize, limit: Option<RateLimit>, fields: Vec<Field>) {
    let mut all = untrack(|| limits(draft));
    all.splice(index.min(all.len())..all.len().min(index + 1), limit);
    draft.apply(Edit::Many(vec![Edit::UseFields(fields), Edit::SetLimits(all)]));
}

#[component]
pub fn Limits() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let sentences = Memo::new(move |_| {
        Vec::from_iter(limits(draft).iter().map(|limit| limit.sentence(&draft.fields.read()).capitalized().text()))
    });
    let card = move |(index, text): (usize, String)| {
        let name = t!("limit-name", number = index + 1);
        let delete_label = t!("limit-delete", number = index + 1);
        let edit = move |_| draft.open(Popup::Limit(index));
        let delete = move |_| {
            replace(draft, index, None, Vec::new());
            browser::focus_soon("#add-limit".into());
        };
        view! {
            <article class="card rule scope row" aria-label=name>
                <Icon name="gauge" class="muted" />
                <button type="button" class="plain-button grow" on:click=edit><b>{text}</b></button>
                <button type="button" class="btn quiet small" aria-label=delete_label on:click=delete>
                    <Icon name="trash" />
                </button>
            </article>
        }
    };
    let add = move |_| draft.open(Popup::Limit(sentences.read().len()));
    let open = move || match draft.popup.get()? {
        Popup::Limit(index) => Some(index),
        _ => None,
    };
    view! {
        <div class="row rules-bar">
            <h2>{t!("limit-heading")}</h2>
            <small>{t!("limit-about")}</small>
        </div>
        {move || sentences.get().into_iter().enumerate().map(card).collect_view()}
        <Remarks part=Part::Key("limits".into()) />
        <button type="button" id="add-limit" class="row add" on:click=add>
            <Icon name="gauge" />{t!("limit-add")}
        </button>
        {keyed_view(open, move |index| dialog(draft, index))}
    }
}

fn dialog(draft: Draft, index: usize) -> AnyView {
    let old = limits(draft).get(index).cloned().unwrap_or(RateLimit { approvals: 5, seconds: 60, per: None });
    let unit = units().into_iter().map(|(size, _)| size).rfind(|&size| old.seconds.is_multiple_of(size)).unwrap_or(1);
    let [approvals, period] = [old.approvals, old.seconds / unit].map(|number| RwSignal::new(number.to_string()));
    let unit = RwSignal::new(unit);
    let per = RwSignal::new(old.per);
    let task = Task::default();
    let mut fields = draft.offered_fields();
    fields.retain(|field| !matches!(field.kind, FieldType::List | FieldType::Items) && !field.is_calculated());
    let each = fields
        .iter()
        .map(|field| (Some(field.path.clone()), t!("limit-per-field", field = sentence::field_label(field))));
    let counters: Vec<_> = std::iter::once((None, t!("limit-per-policy"))).chain(each).collect();
    let save = move || {
        let whole = |text: RwSignal<String>| {
            let number = typed::number(&text.read()).ok();
            number.filter(|number| number.fract() == 0.0 && (0.0..1e9).contains(number)).map(|number| number as u32)
        };
        let Some((approvals, period)) = whole(approvals).zip(whole(period)) else {
            return task.fail(t!("limit-whole-numbers"));
        };
        let limit = RateLimit { approvals, seconds: period.saturating_mul(unit.get()), per: per.get() };
        let used = Vec::from_iter(fields.iter().find(|field| limit.per.as_ref() == Some(&field.path)).cloned());
        match limit.fault(&Vocabulary::new(&used, &Default::default(), &mut Vec::new())) {
            Some(fault) => task.fail(sentence::full(fault)),
            None => {
                replace(draft, index, Some(limit), used);
                draft.close();
            }
        }
    };
    let hint = t!("limit-count-hint");
    view! {
        <FormDialog title=t!("limit-title") action=t!("limit-save") task on_submit=save on_close=move || draft.close()>
            <TextBox label=t!("limit-most") value=approvals first=true />
            <div class="pair">
                <TextBox label=t!("limit-within") value=period />
                <Select label=t!("limit-unit") value=unit options=units() />
            </div>
            <Select label=t!("limit-count") value=per options=counters hint />
            <p class="note">{t!("limit-export-note")}</p>
        </FormDialog>
    }
    .into_any()
}
