//! Server functions: how the pages call the service.
//!
//! Each line below is an `async fn` that returns `Result<_, ApiError>`. In the browser it posts its arguments as JSON
//! to its path under `/fn/`. On the server it calls the method of the same name on `service::Service`, which checks
//! the caller's role. Where no role is named, any signed-in person may call it.

use std::collections::BTreeSet;

use analysis::{Advisories, Override};
use model::machine::Step;
use model::{Document, Key, Request};
use server_fn::codec::Json;
use server_fn_macro_default::server;
use wire::*;

#[cfg(feature = "ssr")]
tokio::task_local! {
    /// The server sets this around each call.
    pub static CALL: (service::Service, service::Caller);
}

macro_rules! server_functions {
    ($($(#[doc = $doc:tt])* $path:literal fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {$(
        $(#[doc = $doc])*
        #[server(prefix = "/fn", endpoint = $path, input = Json)]
        pub async fn $name($($argument: $type),*) -> Result<$output, ApiError> {
            let (service, caller) = CALL.get();
            service.$name(&caller, $($argument),*).await
        }
    )*};
}

// Signing in. Only the last of these needs an account.
server_functions! {
    "session/get" fn get_session() -> Session;
    "session/sign-in" fn sign_in(name: String, password: String) -> Session;
    /// Only in `demo`.
    "session/demo" fn sign_in_to_demo(role: Role) -> Session;
    /// Creates the first admin and signs them in. `token` is from the printed link, `/setup?token=…`.
    "session/set-up" fn set_up(token: String, name: String, password: String) -> Session;
    "session/sso/begin" fn begin_sso() -> Departure;
    /// `query` is that with which the provider sent the browser back.
    "session/sso/finish" fn finish_sso(ticket: String, query: String) -> Arrival;
    /// After [`Arrival::NameTaken`].
    "session/sso/link" fn link_account(password: String) -> Session;
    "session/sign-out" fn sign_out() -> Session;
    /// Ends the account's other sign-ins.
    "session/password" fn change_password(current: String, new: String) -> ();
}

// Documents and their history.
server_functions! {
    /// In the order of their keys.
    "documents/list" fn list_documents() -> Vec<DocumentInfo>;
    "documents/live" fn list_live_documents() -> Vec<Document>;
    "documents/get" fn get_document(key: Key) -> DocumentPage;
    "documents/overrides" fn list_overrides() -> Vec<Override>;
    "documents/templates" fn list_templates() -> Vec<Document>;
    "versions/get" fn get_version(key: Key, number: u32) -> Version;
    "versions/compare" fn compare_versions(key: Key, before: u32, after: u32) -> Comparison;
    /// Admin. Brings back what was live before version `number`, which must be the document's newest.
    "versions/undo" fn undo_publish(key: Key, number: u32, reason: String) -> VersionInfo;
}

// Drafts. Authors write them.
server_functions! {
    "drafts/create" fn create_draft(source: DraftSource) -> ChangeId;
    "drafts/get" fn get_draft(id: ChangeId) -> Draft;
    /// `counter` is the last that this editor heard of. The document may be half built, but keeps its key.
    "drafts/save" fn save_draft(id: ChangeId, document: Document, counter: u32, attempt: Attempt) -> Saved;
    "drafts/discard" fn discard_draft(id: ChangeId) -> ();
    /// Merges what was published since into a stale change, which is then a draft. Where both sides edited one
    /// part, the draft's edit stays; the answer names those parts.
    "drafts/rebase" fn rebase_draft(id: ChangeId) -> Vec<String>;
    /// A conflict if it has been edited since `counter`.
    "drafts/send" fn send_for_review(id: ChangeId, counter: u32, summary: String) -> Sent;
    "drafts/withdraw" fn withdraw_change(id: ChangeId) -> ();
}

// Review.
server_functions! {
    "reviews/queue" fn get_queue() -> Queue;
    "reviews/get" fn get_review(id: ChangeId) -> Review;
    /// Author, reviewer or admin. `rule` pins it.
    "reviews/comment" fn add_comment(id: ChangeId, rule: Option<String>, text: String) -> Comment;
    /// Author, reviewer or admin.
    "reviews/resolve" fn resolve_comment(id: CommentId, resolved: bool) -> ();
    /// Reviewer. A conflict unless `digest` is still that of the change's assessment.
    "reviews/approve" fn approve_change(id: ChangeId, digest: String) -> ();
    /// Reviewer. The reason becomes a comment.
    "reviews/request-changes" fn request_changes(id: ChangeId, reason: String) -> ();
    /// Admin.
    "reviews/publish" fn publish_change(id: ChangeId) -> VersionInfo;
}

// What all documents share.
server_functions! {
    "catalog/list" fn list_fields() -> Vec<CatalogField>;
    /// Author. Adds each field, or replaces the one with its path, and answers with the whole catalog. A
    /// conflict if one that would be replaced is not as the caller has `seen` it.
    "catalog/save" fn save_fields(fields: Vec<CatalogField>, seen: Vec<CatalogField>) -> Vec<CatalogField>;
    /// Author. Documents keep their copies. Answers with the whole catalog.
    "catalog/remove" fn remove_field(path: String) -> Vec<CatalogField>;
    /// The fields and lists that any live document or open change declares.
    "catalog/declared" fn list_declared() -> Vec<Used>;
    "catalog/usages" fn find_usages(used: Used) -> Vec<Usage>;
    "advisories/get" fn get_advisories() -> Advisories;
    /// Reviewer.
    "advisories/save" fn save_advisories(advisories: Advisories) -> ();
    "settings/get" fn get_settings() -> Settings;
    /// Admin.
    "settings/save" fn save_settings(settings: Settings) -> ();
}

// Instances of machines. Agents start them, and send their events, over the routes for programs.
server_functions! {
    "instances/count" fn count_instances(key: Key) -> Census;
    "instances/list" fn list_instances(key: Key, state: Option<String>, before: Option<InstanceId>)
        -> Page<InstanceInfo, InstanceId>;
    "instances/get" fn get_instance(id: InstanceId) -> InstancePage;
    "instances/timeline" fn list_timeline(id: InstanceId, before: Option<i64>) -> Page<TimelineEntry, i64>;
    /// Oldest first.
    "instances/inbox" fn list_inbox(after: Option<InstanceId>) -> Page<InboxItem, InstanceId>;
    /// Operator, from a browser. A conflict unless `counter` is still the instance's.
    "instances/send" fn send_as_person(id: InstanceId, event: String, data: Request, counter: u32) -> Step;
}

// What follows a decision. Agents poll for answers and redeem tokens over the routes for programs.
server_functions! {
    "prompts/list" fn list_prompts(after: Option<DecisionId>) -> Page<PromptItem, DecisionId>;
    /// Operator, from a browser. A conflict once it has been answered or has expired.
    "prompts/answer" fn answer_prompt(id: DecisionId, approve: bool) -> ();
    "decisions/follow-up" fn get_follow_up(id: DecisionId) -> FollowUp;
    /// Admin. The keys that verify execution tokens.
    "keys/list" fn list_keys() -> Vec<SigningKey>;
    /// Admin. Every node goes on with a new key. The old ones verify until their tokens have expired.
    "keys/rotate" fn rotate_keys() -> ();
}

// Records.
server_functions! {
    "audit/list" fn list_audit(before: Option<i64>) -> Page<AuditEntry, i64>;
    "versions/evidence" fn get_evidence(key: Key, number: u32) -> Evidence;
}

// The decision log. Sensitive values are masked for everyone but reviewers.
server_functions! {
    /// One call looks through a bounded part of the log, so a page may be short, or empty, and still have a `next`.
    "decisions/list" fn list_decisions(filter: Filter, before: Option<Bookmark>) -> Page<Found, Bookmark>;
    "decisions/get" fn get_decision(id: DecisionId) -> LoggedDecision;
    /// `action` counts from 0 among candidates or steps. `None` if the documents of that time do not give this
    /// decision, as with one that an OPA made from other rules.
    "decisions/explain" fn explain_decision(id: DecisionId, action: usize) -> Option<Explanation>;
    /// It heeds only the filter's times, outcome, policy and canary, and covers at most 90 days.
    "decisions/chart" fn chart_decisions(filter: Filter) -> Vec<HourCount>;
    "decisions/hits" fn count_hits(key: Key) -> Hits;
    "decisions/insights" fn list_insights() -> Vec<Insight>;
    /// Paths.
    "sensitive/list" fn list_sensitive() -> BTreeSet<String>;
    /// An author or a reviewer can mark a field. Only a reviewer can take the mark off.
    "sensitive/set" fn set_sensitive(path: String, sensitive: bool) -> ();
}

// Trying a change on real traffic. If it reads a sensitive field, the first two are for reviewers.
server_functions! {
    /// Starts a backtest over the last `days`, or tells how far the one with the same `run` has got. It stops once
    /// nobody asks any more.
    "trials/backtest" fn run_backtest(id: ChangeId, days: u32, run: u32) -> Backtest;
    "trials/shadow" fn get_shadow(id: ChangeId) -> Shadow;
    "canary/get" fn get_canary() -> Option<CanaryReport>;
    /// Admin. For a change that is the canary already, it sets the share. Publishing the change promotes it.
    "canary/start" fn start_canary(id: ChangeId, percent: u32, field: String) -> ();
    /// Admin.
    "canary/stop" fn stop_canary(id: ChangeId) -> ();
}

// Accounts. All of these are for admins.
server_functions! {
    "accounts/list" fn list_accounts() -> Vec<AccountAccess>;
    /// An agent needs no password.
    "accounts/create" fn create_account(name: String, roles: Roles, password: Option<String>) -> Account;
    "accounts/roles" fn set_roles(id: AccountId, roles: Roles) -> ();
    "accounts/disable" fn set_disabled(id: AccountId, disabled: bool) -> ();
    /// Ends the account's sign-ins.
    "accounts/password" fn reset_password(id: AccountId, password: String) -> ();
    /// Answers with the secret, which cannot be seen again.
    "tokens/create" fn create_token(account: AccountId, label: String) -> String;
    "tokens/revoke" fn revoke_token(id: TokenId) -> ();
}

// Other systems. All of these are for admins.
server_functions! {
    "fleet/get" fn get_fleet() -> Fleet;
    "webhooks/list" fn list_webhooks() -> Vec<Webhook>;
    /// Without an `id` it adds one.
    "webhooks/save" fn save_webhook(id: Option<WebhookId>, url: String, topics: Topics) -> WebhookId;
    "webhooks/secret" fn get_webhook_secret(id: WebhookId) -> String;
    "webhooks/remove" fn remove_webhook(id: WebhookId) -> ();
    "webhooks/test" fn test_webhook(id: WebhookId) -> ();
    /// Sends again at once all that has failed, given up or not.
    "webhooks/retry" fn retry_webhook(id: WebhookId) -> ();
}
