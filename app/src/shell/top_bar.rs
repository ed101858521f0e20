//! The bar above every page, and the account's menu.

use leptos::prelude::*;
use leptos_router::hooks::use_location;
use wire::Role;

use super::{links, theme, use_session};
use crate::browser;
use crate::components::{Avatar, Failure, FormDialog, Icon, MenuItem, NewPassword, Popover, Task, TextBox, toast};

/// Each section's name, its address, and how the addresses of its other pages start.
const SECTIONS: [(&str, &str, &[&str]); 9] = [
    ("Policies", "/", &["/policies", "/compare", "/evidence", "/drafts", "/new", "/import"]),
    ("Machines", links::MACHINES, &[links::MACHINES, "/draw", "/instances"]),
    ("Reviews", REVIEWS, &[REVIEWS]),
    ("Decisions", "/decisions", &["/decisions", links::INSIGHTS]),
    ("Inbox", INBOX, &[]),
    ("Catalog", links::CATALOG, &[links::CATALOG]),
    ("Advisories", "/advisories", &[]),
    ("Audit", "/audit", &[]),
    ("Admin", ADMIN, &[ADMIN]),
];
const REVIEWS: &str = "/reviews";
const INBOX: &str = "/inbox";
const ADMIN: &str = "/admin";

thread_local! {
    /// A page's address, and that of the section which it says it is in.
    static CLAIM: ArcRwSignal<(String, &'static str)> = ArcRwSignal::default();
}

/// For a page whose address does not tell its section, such as the draft of a machine.
pub fn in_section(section: &'static str) {
    CLAIM.with(|claim| claim.set((use_location().pathname.get_untracked(), section)));
}

#[component]
pub fn TopBar() -> impl IntoView {
    let (session, path) = (use_session(), use_location().pathname);
    let waiting = move |href| {
        let counts = [(REVIEWS, session.get().waiting), (INBOX, session.get().inbox)];
        let (_, count) = counts.into_iter().find(|&(section, count)| section == href && count > 0)?;
        Some(view! { <span class="count accent">{count}<span class="unseen">" waiting for you"</span></span> })
    };
    let link = move |(name, href, inside): (&'static str, &'static str, &'static [&'static str])| {
        let here = move || match (path.get(), CLAIM.with(|claim| claim.get())) {
            (path, (claimed, section)) if path == claimed => section == href,
            (path, _) => path == href || inside.iter().any(|start| path.starts_with(start)),
        };
        view! {
            <a
                href=href
                aria-current=move || here().then_some("page")
                hidden=move || href == ADMIN && !session.get().has(Role::Admin)
            >
                {name}
                {move || waiting(href)}
            </a>
        }
    };
    let skip = |_| _ = browser::find("#page").map(|page| page.focus());
    view! {
        <header class="top">
            <button type="button" class="btn skip" on:click=skip>"Skip to the page"</button>
            <a class="brand row" href="/"><Logo />"Policy Canvas"</a>
            <nav aria-label="Main">{SECTIONS.into_iter().map(link).collect_view()}</nav>
            <AccountMenu />
        </header>
    }
}

#[component]
pub fn Logo() -> impl IntoView {
    view! { <img src=browser::asset("favicon.svg") alt="" width="22" height="22" /> }
}

#[component]
fn AccountMenu() -> impl IntoView {
    let (session, task) = (use_session(), Task::default());
    let (open, changing, look) = (RwSignal::new(false), RwSignal::new(false), RwSignal::new(theme::chosen()));
    let theme_choice = move |(theme, label, icon): (&'static str, &'static str, &'static str)| {
        let choose = move |_| {
            theme::choose(theme);
            look.set(theme);
        };
        let chosen = move || look.get() == theme;
        view! {
            <button type="button" class="option" aria-pressed=move || chosen().to_string() on:click=choose>
                <Icon name=icon />
                {label}
                {move || chosen().then(|| view! { <Icon name="check" class="end" /> })}
            </button>
        }
    };
    let change_password = move || {
        open.set(false);
        changing.set(true);
    };
    let sign_out = move || task.run(api::sign_out(), move |signed_out| session.set(signed_out));
    let linked = untrack(|| session.account()).is_some_and(|account| account.issuer.is_some());
    let roles = move || {
        let roles = session.account().into_iter().flat_map(|account| account.roles);
        format!("Your roles: {}", roles.map(Role::name).collect::<Vec<_>>().join(", "))
    };
    let menu = move || {
        view! {
            <Popover anchor="#account".into() label="Account" on_close=move || open.set(false) class="account">
                <small>{roles}</small>
                <div class="options" role="group" aria-label="Theme">
                    {theme::CHOICES.into_iter().map(theme_choice).collect_view()}
                </div>
                <div class="options">
                    <MenuItem icon="key" label="Change password" disabled=linked on_choose=change_password />
                    <MenuItem icon="leave" label="Sign out" on_choose=sign_out />
                    <Failure task />
                </div>
            </Popover>
        }
    };
    view! {
        <button
            type="button"
            id="account"
            class="row end"
            aria-haspopup="dialog"
            aria-expanded=move || open.get().to_string()
            on:click=move |_| open.update(|open| *open = !*open)
        >
            <Avatar name=session.name() />
            <span class="clip"><span class="unseen">"Account: "</span>{session.name()}</span>
            <Icon name="down" class="muted" />
        </button>
        {move || open.get().then(menu)}
        {move || changing.get().then(|| view! { <PasswordDialog on_close=move || changing.set(false) /> })}
    }
}

#[component]
fn PasswordDialog(#[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let (task, current, new) = (Task::default(), RwSignal::new(String::new()), RwSignal::new(String::new()));
    let submit = move || {
        task.run(api::change_password(current.get(), new.get()), move |()| {
            toast("Your password is changed");
            on_close.run(());
        });
    };
    view! {
        <FormDialog title="Change your password" action="Change password" task on_submit=submit on_close>
            <TextBox label="Current password" value=current kind="password" complete="current-password" first=true />
            <NewPassword label="New password" value=new />
            <small>"Your other browsers will be signed out."</small>
        </FormDialog>
    }
}
