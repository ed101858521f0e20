//! What a change in review would have decided on the requests that have arrived since it was sent.

use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation as spawn;
use messages::{count, t};
use model::Field;
use wire::{ApiError, ChangeId, Shadow};

use crate::browser;
use crate::changes::samples;
use crate::components::{Ago, Icon};
use crate::language::rich;

const SHADOW_PAUSE_MS: u64 = 3000;

/// It keeps itself up to date, and draws nothing for a viewer who may not see it.
#[component]
pub fn ShadowSection(id: ChangeId, fields: Vec<Field>) -> impl IntoView {
    let latest = RwSignal::new(None::<Shadow>);
    spawn(async move {
        loop {
            match api::get_shadow(id).await {
                Ok(shadow) => latest.set(Some(shadow)),
                Err(ApiError::Offline | ApiError::Unavailable) => {}
                Err(_) => return latest.set(None),
            }
            browser::sleep(SHADOW_PAUSE_MS).await;
        }
    });
    let found = Memo::new(move |_| latest.get().map(|shadow| shadow.disagreements).filter(|found| found.count > 0));
    let said = move || {
        let Shadow { since, evaluated, skipped, disagreements } = latest.get()?;
        let said = match evaluated {
            0 if skipped > 0 => t!("traffic-none-compared"),
            0 => t!("traffic-none-arrived"),
            _ => t!("traffic-disagrees", differing = count(disagreements.count), total = count(evaluated)),
        };
        Some(rich!("traffic-since"; result = said, when = view! { <Ago at=since /> }))
    };
    let skipped = move || {
        let missed = latest.read().as_ref().map(|shadow| shadow.skipped).filter(|&count| count > 0)?;
        let text = t!("traffic-missed", count = count(missed));
        Some(view! { <p class="item"><Icon name="warn" class="warn" /><small>{text}</small></p> })
    };
    view! {
        <section aria-label=t!("traffic-shadow") class="shadow" hidden=move || latest.read().is_none()>
            <div class="row">
                <h2>{t!("traffic-shadow")}</h2><small class="end">{t!("traffic-shadow-about")}</small>
            </div>
            <p>{said}</p>
            {skipped}
            <details hidden=move || found.read().is_none()>
                <summary>{t!("traffic-show-requests")}</summary>
                {move || found.get().map(|found| samples(&found, fields.clone(), true))}
            </details>
        </section>
    }
}
