use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use wire::ApiError;

use super::{Failure, Task, TaskButton};

/// Text to be pasted somewhere else, with a button that copies it.
#[component]
pub fn Snippet(label: &'static str, text: String) -> impl IntoView {
    let (task, copied, kept) = (Task::default(), RwSignal::new(false), text.clone());
    let copy = move || {
        let written = JsFuture::from(window().navigator().clipboard().write_text(&kept));
        let refused = |_| ApiError::invalid("The browser did not allow copying. Select the text and copy it yourself.");
        task.run(async move { written.await.map_err(refused) }, move |_| copied.set(true));
    };
    // Browsers have a clipboard only on HTTPS and on loopback.
    let button = window().is_secure_context().then(|| {
        view! {
            <small role="status">{move || copied.get().then_some("Copied")}</small>
            <TaskButton task label="Copy" icon="copy" class="small" on_press=copy />
        }
    });
    view! {
        <div class="snippet" role="group" aria-label=label>
            <pre tabindex="0"><code>{text}</code></pre>
            <div class="row">{button}</div>
        </div>
        <Failure task />
    }
}
