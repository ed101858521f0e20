//! Rate limits as cards, and the dialog that sets one.

use leptos::prelude::*;
use model::{Edit, Field, FieldType, Part, RateLimit, Vocabulary, sentence, typed};

use crate::components::{FormDialog, Icon, Select, Task, TextBox, fresh};
use crate::editor::findings::Remarks;
use crate::editor::{Draft, Popup};

const UNITS: [(u32, &str); 4] = [(1, "Seconds"), (60, "Minutes"), (3_600, "Hours"), (86_400, "Days")];

fn limits(draft: Draft) -> Vec<RateLimit> {
    draft.policy(|policy| policy.limits.clone())
}

/// Puts `limit` at `place`, or takes away the one that is there.
fn replace(draft: Draft, place: usize, limit: Option<RateLimit>, fields: Vec<Field>) {
    let mut all = untrack(|| limits(draft));
    all.splice(place.min(all.len())..all.len().min(place + 1), limit);
    draft.apply(Edit::Many(vec![Edit::UseFields(fields), Edit::SetLimits(all)]));
}

#[component]
pub fn Limits() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let said = Memo::new(move |_| {
        Vec::from_iter(limits(draft).iter().map(|limit| sentence::capitalised(&limit.sentence(&draft.fields.read()))))
    });
    let card = move |(place, said): (usize, String)| {
        let name = format!("rate limit {}", place + 1);
        let edit = move |_| draft.open(Popup::Limit(place));
        let delete = move |_| replace(draft, place, None, Vec::new());
        view! {
            <article class="card rule scope row" aria-label=name.clone()>
                <Icon name="gauge" class="muted" />
                <button type="button" class="plain-button grow" on:click=edit><b>{said}</b></button>
                <button type="button" class="btn quiet small" aria-label=format!("Delete {name}") on:click=delete>
                    <Icon name="trash" />
                </button>
            </article>
        }
    };
    let open = move || match draft.popup.get()? {
        Popup::Limit(place) => Some(place),
        _ => None,
    };
    view! {
        <div class="row rules-bar">
            <h2>"Rate limits"</h2>
            <small>"Past a limit, approvals become rejections. In exported Rego, which cannot count, all do."</small>
        </div>
        {move || said.get().into_iter().enumerate().map(card).collect_view()}
        <Remarks part=Part::Key("limits".into()) />
        <button type="button" class="row add" on:click=move |_| draft.open(Popup::Limit(said.read().len()))>
            <Icon name="gauge" />"Add a rate limit"
        </button>
        {fresh(open, move |place| dialog(draft, place))}
    }
}

fn dialog(draft: Draft, place: usize) -> AnyView {
    let old = limits(draft).get(place).cloned().unwrap_or(RateLimit { approvals: 5, seconds: 60, per: None });
    let unit = UNITS.iter().map(|(size, _)| *size).rfind(|&size| old.seconds.is_multiple_of(size)).unwrap_or(1);
    let [approvals, period] = [old.approvals, old.seconds / unit].map(|number| RwSignal::new(number.to_string()));
    let (unit, per, task) = (RwSignal::new(unit), RwSignal::new(old.per), Task::default());
    let mut fields = draft.offered_fields();
    fields.retain(|field| field.kind != FieldType::List);
    let each = fields.iter().map(|field| (Some(field.path.clone()), format!("Each {} apart", field.label())));
    let counters: Vec<_> = std::iter::once((None, "The whole policy together".into())).chain(each).collect();
    let save = move || {
        let whole = |text: RwSignal<String>| {
            let number = typed::number(&text.read()).ok();
            number.filter(|number| number.fract() == 0.0 && (0.0..1e9).contains(number)).map(|number| number as u32)
        };
        let Some((approvals, period)) = whole(approvals).zip(whole(period)) else {
            return task.fail("The approvals and the period are whole numbers.");
        };
        let limit = RateLimit { approvals, seconds: period.saturating_mul(unit.get()), per: per.get() };
        let used = Vec::from_iter(fields.iter().find(|field| limit.per.as_ref() == Some(&field.path)).cloned());
        match limit.fault(&Vocabulary::new(&used, &Default::default(), &mut Vec::new())) {
            Some(fault) => task.fail(format!("{}.", sentence::capitalised(&fault))),
            None => (replace(draft, place, Some(limit), used), draft.close()).1,
        }
    };
    let units = UNITS.map(|(size, name)| (size, name.to_owned())).to_vec();
    let hint = "Requests in which the value is missing or unreadable share one count.";
    view! {
        <FormDialog title="Rate limit" action="Save limit" task on_submit=save on_close=move || draft.close()>
            <TextBox label="Most approvals" value=approvals first=true />
            <div class="pair">
                <TextBox label="Within" value=period />
                <Select label="Unit" value=unit options=units />
            </div>
            <Select label="Count" value=per options=counters hint />
        </FormDialog>
    }
    .into_any()
}
