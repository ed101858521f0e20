### Refusals, audit details, insights and everything else that the service says.

input-empty = The { $input } is empty.
input-too-long = The { $input } is longer than the limit of { $limit } characters.
input-name-address = address
input-name-comment = comment
input-name-error = error
input-name-external-id = external id
input-name-field = field
input-name-group = group
input-name-label = label
input-name-name = name
input-name-path = path
input-name-reason = reason
input-name-summary = summary
input-changed-meanwhile = Somebody else has changed { $name } since you opened this page, so nothing was saved. Reload it to see that.

task-restarted =
    { $restarts ->
        [one] The background task { $name } was restarted { $restarts } time.
       *[other] The background task { $name } was restarted { $restarts } times.
    }
task-stopped = The background task { $name } has stopped and will be restarted.

outbound-not-web = expected an address that begins with https:// or http://
outbound-timeout = no answer within { $seconds } seconds

store-folder = cannot use the data folder { $folder }: { $cause }
store-not-postgresql = the database URL must begin with postgres:// or postgresql://
store-connect = cannot open the database: { $cause }
store-foreign = this is not a store of Policy Canvas: { $cause }
store-migrate = cannot bring the database's tables up to date: { $cause }

fields-action = Action
fields-changed-meanwhile = Somebody has just changed { $path }. Reload the page, and edit it again.
fields-other-origin = The catalog already has “{ $name }” at this path, and only one of the two is calculated. Give one of them another name.
fields-calculated-from = “{ $name }” cannot be removed while the catalog calculates { $users } from it.
fields-from-catalog = This field comes from the action catalog, and leaves the palette when it leaves that.
fields-not-found = There is no field "{ $path }" in the catalog.
fields-needs-action = The catalog always has the text field { $path }, which names the actions.
fields-from-actions = From the action catalog
fields-scope = Applies when

caller-needs-browser = This is for a browser, and not for an API token.
caller-needs-operator = Only an operator who is signed in can send this.
caller-needs-role = This needs the { $roles } role.

seals-changed = { $row } was changed after it was sealed.
seals-end-unsigned = The end of { $chain } is not signed, so rows after { $newest } may have been removed.
seals-chain-versions = the version history
seals-chain-audit = the audit trail
seals-version-with-key = Revision { $number } ({ $key }) of the version history
seals-version = Revision { $number } of the version history
seals-entry = Entry { $number } of the audit trail
seals-removed = { $row } was removed.
seals-run-verify = `policy-canvas verify` lists all that is wrong with the store.
seals-inserted = { $row } was inserted.
seals-history-rewound = The version history has lost or changed rows, or was put back to an earlier state.
seals-unsealed = { $name } was inserted, or has lost its seal.
seals-rows-differ = The rows of { $chain } are not those that its end was signed for.
seals-range-removed = { $row } was removed, and all after it up to { $through }.
seals-not-a-checkpoint = expected a checkpoint, as an earlier run printed it
seals-checkpoint-broken = The history up to the checkpoint (revision { $revision }, audit entry { $entry }) was cut short or rewritten.

audit-no-roles = { $account }: none
audit-roles = { $account }: { $roles }
audit-only-account = { $account } has no other account
audit-same-person = { $account } is the same person as { $other }
audit-token = { $account }: { $label }
audit-restores = Restores version { $number }
audit-version = Version { $number }: { $summary }
audit-canary-share = { $percent }% of requests, by { $field }
audit-advisory-added = Added “{ $title }”
audit-advisory-removed = Removed “{ $title }”
audit-approvals = Approvals needed: { $to }, in place of { $from }
audit-clock-jumped =
    { $days ->
        [one] The clock has moved on by { $days } day at once. Decisions do not age by that step
       *[other] The clock has moved on by { $days } days at once. Decisions do not age by that step
    }
audit-decisions-deleted =
    { $decisions ->
        [one] { $decisions } decision from before { $day } (UTC). Decisions are kept for { $kept } days
       *[other] { $decisions } decisions from before { $day } (UTC). Decisions are kept for { $kept } days
    }
audit-canary-stopped = Stopped
audit-canary-promoted = Promoted
audit-canary-superseded = Another version was published
audit-canary-approval-lapsed = Its change is no longer approved
audit-advisory-on = Switched on: “{ $title }”
audit-advisory-off = Switched off: “{ $title }”
audit-advisory-edited = Edited “{ $title }”: { $parts }
audit-retention-changed = Decisions are kept for { $to } days, in place of for { $from } days
audit-retention-limited = Decisions are kept for { $to } days, in place of for ever
audit-retention-lifted = Decisions are kept for ever, in place of for { $from } days
audit-two-sentences = { $first }. { $second }

advisory-part-title = the title
advisory-part-matches = what it is shown on
advisory-part-why = why it matters
advisory-part-step = the suggested step
advisory-part-template = the template
advisory-part-offer = the one-click fix
advisory-part-switch = the switch
advisory-changed-meanwhile = Somebody else has changed this advisory since you opened this page. Look again.
advisory-removed = There is no such advisory any more. Somebody else has removed it.

write-access-changed = Your access has just changed.

password-length = A password has from { $min } to { $max } characters.

account-name-invisible = A name cannot have an invisible character, or two spaces in a row.
account-name-taken = The name "{ $name }" is taken.
account-not-found = There is no account { $id }.
account-needs-role = An account needs at least one role.
account-agent-only = An agent cannot hold another role.
account-name-not-found = There is no account named "{ $name }".
account-kind-fixed = A person cannot become an agent, nor an agent a person. Create another account.
account-owner-unknown = Say first whose account { $name } is.
account-agent-password = An agent has no password. Give it an API token.
account-token-not-found = There is no token { $id } in use.
account-last-admin = This is the last enabled admin. Make another account an admin first.

sign-in-demo-only = Only the demo has sign-in without a password.
sign-in-disabled = That account is disabled.
sign-in-token-paused = This token is paused, because { $name } has not used single sign-on for { $days } days. Signing in resumes it.
sign-in-agent = An agent cannot sign in.
sign-in-link-used = This link has been used, or the server has printed a newer one.
sign-in-wrong-current = That is not your current password.

sso-account-disabled = The account { $name } is disabled.
sso-token-issuer = the provider's ID token names another issuer
sso-token-audience = the provider's ID token is meant for another client
sso-token-expired = the provider's ID token has expired
sso-token-early = the provider's ID token is not valid yet
sso-token-nonce = the provider's ID token belongs to another sign-in
sso-token-subject = the provider's ID token names nobody
sso-token-signature = the provider's ID token is unreadable, or is not signed with RS256, PS256 or ES256 by one of its keys
sso-other-tab = it did not begin in this tab. Start again at { $url }
sso-other-person = the provider described somebody else
sso-too-many-groups = you are in too many groups for the provider to list. Ask whoever manages it to send only those of Policy Canvas
sso-no-groups = the provider did not name your groups. Ask whoever manages it whether you are in one, and whether it sends the claim "{ $name }"
sso-metadata = the provider's metadata: { $cause }
sso-other-issuer = the provider calls itself { $found }, and not { $issuer }
sso-needs-https = { $address }: a provider on another machine must use HTTPS
sso-unreachable = the provider cannot be reached: { $cause }
sso-no-code = the provider answered: no code
sso-invalid-scope = the provider answered: { $said }. Set the scopes with --oidc-scope
sso-refused = the provider answered: { $said }
sso-bad-address = { $address }: { $cause }
sso-status = the provider answered { $status } at { $path }: { $said }
sso-status-no-json = the provider answered { $status } at { $path }: no JSON that can be used
sso-account-meanwhile = You have been given an account in the meantime. Sign in again.
sso-not-offered = There is no single sign-on on this server.
sso-too-slow = That took too long. Sign in again.
sso-failed = Single sign-on failed: { $cause }.
sso-no-role = None of your groups has a role in Policy Canvas. Ask whoever manages your groups.

notice-review = { $by } sent change { $change } to { $key } for review: { $summary }
notice-approved = { $by } approved change { $change } to { $key }, which can now be published: { $summary }
notice-published = { $by } published change { $change } as version { $version } of { $key }: { $summary }
notice-undone = { $by } undid the last publish of { $key }: { $summary }
notice-prompt = A request from { $agent } waits for a person in the Inbox until { $until }.
notice-test = { $by } sent this test.

webhook-status = it answered { $status }
webhook-refused = it was refused with code { $code }
webhook-refused-because = it was refused with code { $code }: { $reason }
webhook-bad-address = The address must begin with https:// or http://.
webhook-no-topic = Choose at least one event.
webhook-too-many = The limit is { $limit } webhooks.
webhook-not-found = There is no such webhook.

version-not-found = There is no version { $number } of { $key }.

change-not-found = There is no change { $id }.
change-first-look = You have not seen an earlier round of this change.
change-is-draft = This change is a draft, and not in review.
change-stale = A newer version has been published since. An author must bring this change up to date.
change-just-edited = { $name } has just edited this change. Look at it again.
change-in-review = This change is in review already.
change-own = You had a hand in this change, so somebody else must approve it.
change-alias = { $alias } wrote or approved this change, and may be another account of yours. If it is not, ask an admin to answer “Who is this?” on the Admin page.
change-published = Change { $id } has been published.
change-discarded = Change { $id } has been discarded.
change-needs-approvals =
    { $missing ->
        [one] This change needs { $missing } more approval.
       *[other] This change needs { $missing } more approvals.
    }
change-digest-moved = This change, or its effect on decisions, is no longer what you saw. Look again.
change-approved-by-you = You have approved this change.
change-no-comment = There is no comment { $id } on an open change.

title-part = { $document } · { $part }
title-otherwise = Otherwise

decision-not-found = There is no decision { $id }.
decision-no-action = There is no action { $action } in decision { $id }.

execution-token-invalid = the token is forged, damaged or expired
execution-token-expired = the token has expired
execution-instance-changed = The instance has changed, and no longer allows what this token is for.
execution-needs-instance = A state machine now governs this action, and this token was made without an instance. Ask again with one.
execution-redeemed = This token has been redeemed already.
execution-bad-status = The status is success or failed.
execution-reported = Another result has been reported already.
execution-not-found = There is no execution { $id } of this account.

instance-data-too-large = with this event, the instance's data would be larger than the limit of 1 MiB
instance-not-found = There is no instance { $id }.
instance-no-machine = There is no live machine { $machine }.
instance-changed = This instance has changed since you saw it, and is in { $state }. Look again.
instance-not-for-person = In { $state }, { $event } is not an event for a person to send.

prompt-wait-too-long = wait is longer than the limit of { $limit } seconds
prompt-not-own = There is no prompt { $id } of this account.
prompt-not-found = There is no prompt { $id }.
prompt-expired = This has expired, which rejected it.
prompt-approved-already = { $operator } has approved this already.
prompt-declined-already = { $operator } has declined this already.

decide-prompt-seconds = prompt_seconds is from 1 to the limit of { $limit }
decide-no-catalog = There is no live action catalog.
decide-demo-only = Only the demo has generated traffic.
decide-needs-instance = This action needs an instance of { $machine }

chart-too-many-cuts = The limit is { $limit } cuts.

search-too-long = The value to search for is longer than the limit of { $limit } characters.
search-sensitive = { $field } is sensitive, so only a reviewer can search by it.

backtest-too-many-values = The rate limits count more than { $most } values. Choose a shorter period.
backtest-days = A backtest covers from 1 to { $limit } days.

trial-not-in-review = A change is shadowed while it is in review.
trial-machine = A machine decides no requests.
trial-sensitive = { $field } is sensitive, so only a reviewer can try this change on real requests.

insight-requests =
    { $requests ->
        [one] { $requests } request
       *[other] { $requests } requests
    }
insight-requests-at-least =
    { $requests ->
        [one] at least { $requests } request
       *[other] at least { $requests } requests
    }
insight-idle-remove-careful = The draft removes it. Keep it if it guards against something rare.
insight-idle-remove = The draft removes it.
insight-idle = It made none of this version’s { $decisions } decisions.
insight-no-policy-title = No policy · { $name }
insight-no-policy = No policy applied to { $requests } for this action, so they were rejected.
insight-new-policy = The draft is a new policy for this action, with no rules yet.
insight-unmatched-share = No rule matched { $part } of { $whole } requests ({ $percent }%).
insight-unmatched = No rule matched { $requests }.
insight-add-last-rule = The draft adds a last rule for you to narrow and give an outcome.
insight-add-last-rule-when = The draft adds a last rule, “{ $condition }”, for you to narrow and give an outcome.
insight-accepted = People accepted { $part } of { $whole } prompts ({ $percent }%).
insight-declined = People declined { $part } of { $whole } prompts ({ $percent }%).
insight-approve-name = Approved without asking
insight-approve-all = The draft has these requests approved without asking.
insight-approve-some = The draft has them approved without asking when { $condition }. A person is still asked about the rest.
insight-reject-name = Rejected without asking
insight-reject-all = The draft has these requests rejected without asking.
insight-reject-some = The draft has them rejected without asking when { $condition }. A person is still asked about the rest.
insight-add-test = The calling program must mend that, or the field must change. The draft has one such request as a test.
insight-missing-from-scope = It is mostly missing, and says whether the policy applies.
insight-missing = It is mostly missing.
insight-add-first-rule = The draft adds a first rule for when it is missing, for you to give an outcome.
insight-unlisted = It arrives as { $values }, which it does not list.
insight-list-value = The draft lists that, so that rules can decide it.
insight-malformed-value = It arrives as { $value }, which is of the wrong type or out of range.
insight-malformed = It arrives with the wrong type, or out of range.
insight-unreadable = { $requests } were rejected because this value was missing or unreadable.
insight-test-missing = { $field } is missing
insight-quoted = “{ $text }”
insight-test-unreadable = { $field } arrives unreadable

fleet-no-limits = OPA cannot count { $limits }, so it rejects all that this approves.
fleet-no-prompts = OPA cannot ask a person. Such requests reach no inbox, and are never approved.
fleet-no-instances = OPA cannot know an instance's state, so it always rejects { $actions }.
fleet-bad-status = the body is not a status report of OPA's: { $cause }
fleet-bad-logs = the body is not an array of decisions: { $cause }

draft-key-too-long = key: longer than the limit of { $limit } characters
draft-key-taken = The key { $key } is taken. Choose another, or edit that document.
draft-proposal-outdated = This policy has changed since the draft was proposed, so none was made.
draft-restores-retirement = Version { $number } is a retirement, and has nothing to restore.
draft-retirement = A retirement has no document to edit.
draft-keep-key = This draft must keep the key { $key }.
draft-keep-kind = A draft cannot turn into another kind of document.
draft-not-stale = This change does not need bringing up to date.
draft-in-review = This change is in review. Withdraw it on its review page, and then discard it.
draft-published-meanwhile = { $key } has been published since this edit began.

canary-ended-meanwhile = The canary has ended since you opened this page. Look at it again.
canary-resized-meanwhile = The canary’s share has become { $percent }% since you opened this page. Look at it again.
canary-started-meanwhile = { $name } has started change { $change } as a canary since you opened this page. Look at it again.
canary-share = A canary takes from 1% to 99% of the requests.
canary-just-changed = A canary has just been started or stopped. Try again.
canary-running = Change { $change } is the canary. Promote or stop that first.
canary-other-change = This change is not the canary.
canary-not-found = There is no canary { $id }.
canary-ended = That canary has ended already. Look at this page again.
canary-would-differ = It would then do something other than what was approved.
canary-guarantee = The live version guarantees “{ $name }”, and that is not proved for the canary’s share.
canary-machine = A machine decides no requests, and its instances stay on their own versions.
canary-published-meanwhile = Something else has been published since, and that alters what this change does. Look at it again.
canary-in-the-way = Promote or stop the canary, change { $change }, first.

publish-export-mismatch = Nothing was published. This is a fault in Policy Canvas and not in the policy, so please report it.
publish-not-newest = Version { $number } is not the newest of { $key }.
publish-never = This document has never been published.
publish-undo-of-undo = The newest version is itself an undo. Restore the version that you want as a draft.
publish-approvals-lapsed = Something else has been published since, and that alters what this change does.

document-not-live = There is no live document { $key }.
document-no-revision = There is no revision { $revision }.
document-not-found = There is no document { $key }.

rebase-retired-already = The document is retired already, so this change can be discarded.
rebase-other-kind = Another kind of document has this key now, so this change can be discarded.
rebase-mine-retired = Retired, with the edits that were published meanwhile
rebase-mine-edited = Edited, and live again once this is published
rebase-theirs-edited = Edited, and still live. This discards the change
rebase-theirs-retired = Retired. This discards the change
rebase-whole-policy = The whole policy
rebase-whole-machine = The whole machine
rebase-whole-catalog = The whole catalog

settings-approvals-range = A change can need from 1 to { $most } approvals.
settings-retention-range = Decisions can be kept for { $least } to { $most } days, or for ever.
settings-approvals = the approvals needed
settings-retention = the days to keep decisions

key-file = cannot use the signing key file { $file }: { $cause }
key-unusable = { $source } is not a private key on the curve P-256 in PEM, without a passphrase; `policy-canvas key new` makes one
key-missing = the store is sealed with a signing key that is not here. Give it with --signing-key-file or POLICY_CANVAS_SIGNING_KEY. If it is lost, `policy-canvas seal` seals the store with another
key-foreign = this signing key is not the one with which the store is sealed. Give every node the same key. To change keys, run `policy-canvas verify` with the old one, and `policy-canvas seal` with the new one
key-unsealed = the store has a history but no seals: it is from an earlier version, or somebody has removed them. If you trust it as it stands, run `policy-canvas seal` once
key-not-in-store = the signing key is not kept in the database

backup-not-a-backup = give the file that `policy-canvas backup` writes
backup-exists = { $file } exists already, and nothing is ever overwritten
backup-occupied = the database has a store in it already, and nothing is ever overwritten
backup-file = cannot use { $file }: { $cause }
backup-damaged = { $file } is not a whole backup of Policy Canvas: { $cause }

health-stopping = The server is stopping.
health-cannot-read = The server cannot read the published documents from its store.
health-cannot-log = The server cannot write to its decision log.
