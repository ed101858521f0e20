//! Signing in, and creating the first admin.

use leptos::prelude::*;
use leptos_router::hooks::use_query_map;
use model::sentence;
use wire::{Role, Session};

use super::sso::{self, Returning, SsoButton};
use super::top_bar::Logo;
use super::{set_title, use_session};
use crate::components::{Avatar, Failure, Form, Icon, NewPassword, Task, TaskButton, TextBox};

/// The whole window, for someone who is not signed in.
#[component]
pub fn Entrance() -> impl IntoView {
    let Session { needs_setup, sso, .. } = untrack(|| use_session().get());
    let (title, body) = match use_query_map().read_untracked().get("token") {
        Some(token) if needs_setup => ("Create the first admin", view! { <SetUp token /> }.into_any()),
        _ if sso && sso::is_returning() => ("Sign in", view! { <Returning><SignInForm /></Returning> }.into_any()),
        _ => {
            let first = (needs_setup && !sso).then(|| {
                view! {
                    <p class="note accent">
                        "There is no admin yet. To create one, open the link that the server printed when it started."
                    </p>
                }
            });
            ("Sign in", view! { {first} <SignInForm /> }.into_any())
        }
    };
    set_title(title);
    view! {
        <main class="entrance">
            <p class="brand row"><Logo />"Policy Canvas"</p>
            <div class="card stack"><h1>{title}</h1>{body}</div>
        </main>
    }
}

#[component]
pub fn SignInForm() -> impl IntoView {
    let (session, task) = (use_session(), Task::default());
    let (name, password) = (RwSignal::new(session.name()), RwSignal::new(String::new()));
    let submit = move || task.run(api::sign_in(name.get(), password.get()), move |found| session.set(found));
    let Session { demo, sso, .. } = untrack(|| session.get());
    let only_way = !demo && !sso;
    view! {
        {demo.then(DemoRoles)}
        {sso.then(|| view! { <SsoButton /><small class="divider">"or with a password"</small> })}
        <Form on_submit=submit>
            <TextBox label="Name" value=name complete="username" first=only_way />
            <TextBox label="Password" value=password kind="password" complete="current-password" />
            <Failure task />
            <TaskButton task label="Sign in" class=if only_way { "primary" } else { "" } />
        </Form>
    }
}

#[component]
fn DemoRoles() -> impl IntoView {
    let (session, task) = (use_session(), Task::default());
    let choice = move |role: Role| {
        let enter = move |_| task.run(api::sign_in_to_demo(role), move |found| session.set(found));
        view! {
            <button type="button" class="role row" on:click=enter>
                <Avatar name=role.name() />
                <span class="grow">
                    <b>{sentence::capitalised(role.name())}</b>" "<small>{role.description()}</small>
                </span>
                <Icon name="right" class="muted" />
            </button>
        }
    };
    view! {
        <p class="muted">"This is a demo with throwaway data. Choose who you want to be."</p>
        <div class="roles" aria-busy=move || task.is_busy().to_string()>
            {Role::PEOPLE.into_iter().map(choice).collect_view()}
        </div>
        <Failure task />
        <small class="divider">"or with an account that you made"</small>
    }
}

#[component]
fn SetUp(token: String) -> impl IntoView {
    let (session, task) = (use_session(), Task::default());
    let (name, password) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let submit =
        move || task.run(api::set_up(token.clone(), name.get(), password.get()), move |found| session.set(found));
    view! {
        <p class="muted">"An admin creates the other accounts and publishes approved changes. This link works once."</p>
        <Form on_submit=submit>
            <TextBox label="Name" value=name complete="username" first=true />
            <NewPassword label="Password" value=password />
            <Failure task />
            <TaskButton task label="Create admin" class="primary" />
        </Form>
    }
}
