## Words that several pages share

page-edit = Edit
page-refresh = Refresh
page-show-older = Show older
page-show-more = Show more
page-show = Show
page-none = None
page-actions-for = Actions for { $name }
page-quoted = “{ $text }”
page-change = Change { $id }
page-version = Version
page-rules = Rules
page-guarantees = Guarantees
page-tests = Tests
page-fields-and-lists = Fields and lists
page-code = Code
page-before = Before
page-after = After
page-state = State
page-time = When
page-you = (you)
page-other-words = Try fewer or other words.
page-started-by = Started by { $name } { $when }
page-saved-by = Saved by { $name } { $when }
page-asked-by = Asked by { $name }
page-label-and-path = { $label } ({ $path })
page-not-found = Page not found
page-not-found-sub = Nothing is at this address.
page-not-found-title = There is no such page
page-not-found-text = Check the address, or start from the policies.
page-go-to-policies = Go to the policies

## The status of a change, and the validity of a version

status-undone = Undone
status-stale = Out of date
status-title-retire = Retire { $name }
status-title-draft = Draft of { $name }
status-not-live = Not live yet
status-retired = Retired
validity-live = Live
validity-live-version = Live v{ $number }
validity-starts = Starts { $date }
validity-starts-version = v{ $number } starts { $date }
validity-expired = Expired
validity-expired-version = v{ $number } expired
validity-never = Never in force
validity-never-version = v{ $number } never in force
validity-why-starts = It decides nothing until { $time }.
validity-why-expired = It expired on { $time }, so it decides nothing.
validity-why-never = It ends before it starts, so it decides nothing.
validity-consequence = Its requests go to the other policies, and are rejected if none applies.
validity-not-in-force = This policy is not in force.

## The lists of policies and machines

documents-search-policies = Search policies
documents-policies-sub = Where several apply, the highest priority decides.
documents-search-machines = Search machines
documents-machines-sub = Each says which step may come next, so that none can be skipped.
documents-no-policies = No policies yet
documents-no-policies-about = Until one is published every request is rejected.
documents-start-policy = Start from a template or a spreadsheet.
documents-no-machines = No machines yet
documents-no-machines-about = A machine keeps a program to its steps, such as an approval before a refund.
documents-start-machine = Start from a template or an SCXML file.
documents-need-author = An account with the author role builds them.
documents-import = Import
documents-new-policy = New policy
documents-new-machine = New machine
documents-policy = Policy
documents-no-policy-matches = No policy matches
documents-machine = Machine
documents-no-machine-matches = No machine matches
documents-priority = Priority
documents-open-changes = Open changes
documents-states = States
documents-overrides = { $winner } overrides { $loser }
documents-instead-of = { $winning } instead of { $losing }
documents-no-overrides = No request was found on which two live policies give different outcomes.
documents-overrides-heading = Where one policy overrides another

## From an empty store to a first decision

steps-roles = Choose an author and a reviewer
steps-make = Make a policy
steps-send = Send it for review
steps-approve = Have another person approve it
steps-publish = Publish it
steps-connect = Connect a program
steps-roles-about = An author writes rules, and a reviewer approves them. They must be two different people, and you can be one of them.
steps-make-about = A policy is a list of rules, such as “when the amount is at most 500, approve”. Start from a template or an empty canvas.
steps-send-about = Finish the rules in the draft, and press “Send for review”.
steps-approve-about = A reviewer who did not write the change signs in, reads what it will decide, and approves it.
steps-publish-about = The change is approved. It starts to decide requests once an admin publishes it.
steps-connect-about = Your program sends each request here with an API token, and gets the decision back.
steps-done = Done
steps-heading = Get your first rule working
steps-make-action = Make your first policy
steps-send-action = Open the draft
steps-needs-author = This step is for an account with the author role, which an admin can give.
steps-approve-action = Review the change
steps-needs-reviewer = It waits for a reviewer. Send them the link to the change.
steps-open-change = Open the change
steps-connect-action = Get a token for a program
steps-needs-admin = This step is for an admin.
steps-add-author = Add an author
steps-add-reviewer = Add a reviewer
steps-all-accounts = See all accounts
steps-now-author = You are an author now
steps-become-author = Make me an author
steps-program-name = Name of the program
steps-program-hint = It gets an account with this name, which can only ask for decisions.
steps-program-try = Try it with this command, with your own action and values in the request. The answer also appears under Decisions.

## The list of changes

queue-idle-text = A change appears here when it is your turn to review it, publish it or mend it.
queue-idle = Nothing waits for you
queue-yours = Waiting for you
queue-others = Waiting for others
queue-drafts = Drafts
queue-published = Published lately
queue-sub = Nothing goes live until somebody who did not write it has approved it.
queue-change = Change
queue-from = From
queue-status = Status
queue-approvals = { $given } of { $needed } approvals

## Sensitive fields

sensitive-badge = Sensitive
sensitive-mark = Mark sensitive
sensitive-unmarked = Everyone sees its values again
sensitive-marked = Only reviewers see its values now
sensitive-switch = { $label } is sensitive
sensitive-about = Only reviewers see the logged values of a sensitive field, or take the mark off.

## The catalog of actions and fields

fields-page-open-actions = Open the actions
fields-page-example-actions = Start from the example
fields-page-list-actions = List your actions
fields-page-no-actions = None yet
fields-page-action-catalog = Action catalog
fields-page-actions-about = An action is what a program asks to do, such as a refund. This optional list rejects an unlisted action, bad parameters or a wrong role before any rule runs.
fields-page-saved = The catalog is saved
fields-page-paste = Paste a sample request
fields-page-add = Add a field
fields-page-sub = The actions that exist, and the values of a request that rules can read.
fields-page-search = Search fields and lists
fields-page-general = General
fields-page-outside = Fields outside the catalog
fields-page-lists = Named lists in policies
fields-page-no-match = No field or list matches
fields-page-empty = No fields of your own yet
fields-page-empty-text = An author adds them one by one, or from a sample request.
fields-page-remove-title = Remove { $name }?
fields-page-remove = Remove field
fields-page-remove-text = It leaves the palette. Policies that use it keep their own copy, so no decision changes.

## Accounts and settings

admin-tab-accounts = Accounts and settings
fleet-title = OPA fleet
webhook-title = Webhooks
admin-api-reference = API reference
users-enabled = { $name } is enabled
users-lacking = No account is { $roles } yet.
users-roles-about = Authors build rules, somebody else reviews them, and an agent asks for decisions.
users-heading = Accounts
users-roles = Roles
users-created = Created
users-access = Access
admin-settings = Settings
admin-sub = Who may do what. No role includes another.
users-add = Add an account
tokens-button = API tokens
tokens-count = { $count ->
    [one] { $count } API token
   *[other] { $count } API tokens
}
users-sso = Single sign-on
users-same-as = also { $name }
users-disabled-badge = Disabled
identity-ask = Who is this?
users-change-roles = Change roles
users-set-a-password = Set a password
users-enable = Enable
users-disable = Disable
admin-settings-saved = The settings are saved
admin-days-invalid = The days to keep decisions are a whole number, or empty.
admin-approvals-invalid = The number of approvals is a whole number, and at least 1.
admin-days-deletes = Saving deletes every decision older than { $days } days, for good. Export them first.
admin-too-few-reviewers = { $count ->
    [one] With { $count } reviewer, no change can be approved.
   *[other] With { $count } reviewers, no change can be approved.
}
admin-approvals = Approvals that a change needs
admin-approvals-hint = Each is from a different reviewer who had no hand in the change.
admin-days = Days to keep decisions
admin-days-hint = Empty keeps them for ever.
admin-save-settings = Save settings
users-added = { $name } is added
users-first-password = First password
users-agent-note = An agent has no password. Give it an API token next.
users-add-submit = Add account
users-roles-saved = The roles are saved
users-roles-from-groups = Its groups set its roles again at each sign-in.
users-roles-title = Roles of { $name }
users-save-roles = Save roles
users-password-set = The password is set
users-password-bypass = With a password, this account goes on working after its owner has left the company. Disable it then.
users-password-title = Password of { $name }
users-set-password = Set password
users-signed-out = The account is signed out everywhere.
users-disabled = The account is disabled
users-disable-title = Disable { $name }?
users-disable-submit = Disable account
users-disable-text = Its sign-ins and tokens stop working at once, and its approvals of open changes no longer count.
identity-choose = Choose…
identity-nobody = Somebody who has no other account here
identity-same-as = The same person as { $name }
identity-saved = Saved
identity-required = Choose whose account this is.
identity-title = Who is { $name }?
identity-about = Single sign-on cannot tell whether this person already had an account here. Until you say, they and the accounts with a password cannot approve each other's changes.
identity-owner = This account belongs to
identity-hint = One person's accounts count as one in every review.
keys-rotated = The keys are rotated
keys-active = Active
keys-verifies = Verifies only
keys-made = Made { $when }
keys-heading = Signing keys
keys-about = They sign execution tokens. Those given out before a rotation still work.
keys-rotate = Rotate keys
tokens-none = No tokens yet. A program that has one acts with this account's roles.
tokens-pause = These tokens work for { $days } days after each time that { $name } uses single sign-on: at present until { $time }. Give a program an account of its own.
tokens-title = API tokens of { $name }
tokens-label = What is the new token for?
tokens-placeholder = Payments service
tokens-create = Create token
tokens-created = created { $when }
tokens-revoke-confirm = Revoke for good
tokens-revoke = Revoke
tokens-copy-now = Copy it now. It cannot be shown again.
tokens-secret = The token

## The OPA fleet

fleet-sub = Open Policy Agent can decide with the live policies, next to your programs.
fleet-connect = Connect an agent
fleet-empty-text = Connect one, and it appears here with the bundle of policies that it runs. Its decisions go into the log.
fleet-empty = No agent has reported yet
fleet-summary = { $current } of { $running } running have bundle { $bundle }, the newest
fleet-canary = A canary is running. Agents decide with both versions, and give the stricter answer.
fleet-agents = Agents
fleet-agent = Agent
fleet-bundle = Bundle
fleet-last-report = Last report
fleet-failing = Failing
fleet-behind = Behind
fleet-current = Up to date
fleet-silent = Silent
fleet-skipped = { $count ->
    [one] { $count } log entry left out, because it holds no decision made with these policies
   *[other] { $count } log entries left out, because they hold no decision made with these policies
}
fleet-dropped = { $count ->
    [one] It has dropped decisions from its log { $count } time
   *[other] It has dropped decisions from its log { $count } times
}
fleet-account = Account: { $name }
fleet-gaps = What needs this server
fleet-gaps-about = Programs that depend on these should ask this server, and not an agent.
fleet-step-account = Under { $accounts }, add an account with the agent role and create an API token for it.
fleet-step-save = Save this as { $file }. With it, OPA refuses a bundle that this server did not sign.
fleet-configuration = OPA's configuration
fleet-step-start = Start OPA with the token.
fleet-command = The command

## Webhooks

webhook-empty-text = Add one to tell a chat or a ticket system when a review or a prompt waits, or a change is live.
webhook-empty = No webhooks yet
webhook-sub = Signed messages to other systems. None holds anything from a request.
webhook-add = Add a webhook
webhook-being-sent = It is being sent
webhook-nothing-sent = Nothing has been sent yet.
webhook-event = Event
webhook-queued = Queued
webhook-result = Result
webhook-details = Details
webhook-waiting = { $count } still to deliver
webhook-retry = Retry now
webhook-test = Send a test
webhook-show-secret = Show the secret
webhook-delivered = Delivered
webhook-sending = Sending
webhook-will-retry = Will retry
webhook-given-up = Given up
webhook-next-attempt = Next attempt: { $time }
webhook-attempt-failed = Attempt { $number } failed: { $error }
webhook-attempt = Attempt { $number }
webhook-edit = Edit the webhook
webhook-add-submit = Add webhook
webhook-saved = The webhook is saved
webhook-address-hint = A robot in Slack, Feishu, DingTalk or WeCom is sent a sentence. Any other address is sent signed data.
webhook-keyword = In the robot’s security settings in { $chat }, use the keyword “Policy Canvas”, and no signature.
webhook-address = Address
webhook-events = Events
webhook-secret-title = The webhook's secret
webhook-secret-about = Give it to the receiver. With it, any Standard Webhooks library can verify each message.
webhook-secret = The secret
webhook-removed = The webhook is removed
webhook-remove-title = Remove this webhook?
webhook-remove = Remove webhook
webhook-remove-text = Nothing more is sent to { $url }, not even what is still to be delivered.

## Advisories

advisory-saved = The advisories are saved
advisory-empty-text = A reviewer can add one for anything that authors should think twice about.
advisory-empty = No advisories
advisory-sub = Prompts to check, shown on rules that deserve a second thought. They are not legal advice.
advisory-reviewers-only = Reviewers can change these.
advisory-add = Add an advisory
advisory-shown-on = Shown on
advisory-why = Why it matters
advisory-step = Suggested step
advisory-fix = One-click fix
advisory-template = Template
advisory-on = On
advisory-off = Off
advisory-on-otherwise = A policy whose “Otherwise” is { $outcomes }.
advisory-on-depends = A rule that depends on a field named { $fields }.
advisory-on-below = A rule that singles out values below { $limit } of a field named { $fields }.
advisory-on-unlimited = A rule that sets no upper limit on a field named { $fields }.
advisory-on-highest = A rule that takes the highest value of a field named { $fields }.
advisory-on-value = A rule that takes a value with the word { $words } in a field named { $fields }.
advisory-only-outcomes = Its outcome is { $outcomes }.
advisory-only-types = The field’s type is { $types }.
advisory-except = Fields named { $words } are left out.
advisory-remove-title = Remove this advisory?
advisory-remove = Remove advisory
advisory-remove-text = “{ $title }” cannot be brought back. To silence it for now, switch it off.
advisory-kind-depends = A rule that depends on the field
advisory-kind-below = A rule that singles out values below a limit
advisory-kind-unlimited = A rule that sets no upper limit on the field
advisory-kind-highest = A rule that takes the field's highest value
advisory-kind-value = A rule that takes values with certain words
advisory-kind-otherwise = “Otherwise”, whatever the fields
advisory-limit-invalid = Limit: { $cause }.
advisory-value-words = Words in the value
advisory-field-words = Words that name the field
advisory-unless-words = Unless it has one of these
advisory-edit = Edit the advisory
advisory-limit = Limit
advisory-field-words-hint = Any of these in its label or path, with commas between.
advisory-types = Only these types, if any is ticked
advisory-fix-outcome = Give those requests “{ $outcome }”
advisory-fix-label = Words on its button
advisory-fix-placeholder = Ask a person first
advisory-fix-message = Message with that outcome
advisory-related-template = Related template
advisory-save = Save advisory
advisory-title = Title
advisory-title-placeholder = This rule…
advisory-outcomes = Only these outcomes, if any is ticked

## One version laid over another

redline-changed-count = changed
redline-heading = The edit
redline-show-as = Show the edit as
redline-struck = removed:
redline-inserted = added:
redline-edited = Edited
redline-added = Added
redline-removed = Removed
redline-and = and
redline-the-list = the list { $name }
redline-the-field = the field { $path }
redline-message = Message
redline-applies-always = Applies to every request
redline-applies-when = Applies when
redline-abstains = leave it to the other policies
redline-otherwise = Otherwise
redline-moved = Moved from { $number }
redline-when = When
redline-then = then
redline-errors = { $count ->
    [one] { $count } error
   *[other] { $count } errors
}
redline-warnings = { $count ->
    [one] { $count } warning
   *[other] { $count } warnings
}
redline-unnamed-rule = Unnamed rule
redline-unchanged-actions = { $count ->
    [one] { $count } unchanged action
   *[other] { $count } unchanged actions
}
redline-actions = Actions
redline-takes-others = any parameter that is not listed
redline-takes-nothing = no parameters
redline-takes-no-others = no others
redline-action-when = When
redline-action-takes = Takes
redline-action-for = For
redline-path = Path
redline-field = Field
redline-entries-removed = { $count ->
    [one] { $count } entry removed
   *[other] { $count } entries removed
}
redline-entries-added = { $count ->
    [one] { $count } entry added
   *[other] { $count } entries added
}
redline-list = List
redline-entries = { $count ->
    [one] { $count } entry
   *[other] { $count } entries
}
redline-no-fields = No fields
redline-no-fields-text = This policy reads nothing from a request.
redline-no-rules = This policy has no rules.
redline-no-rule-matches = No rule matches these words.
redline-search = Search rules
redline-no-tests-text = In a draft, an author tries a request and saves it as a test. Tests run again at every change.
redline-no-tests = No tests
redline-test-passes = Passes
redline-test-fails = Fails: it is { $outcome }
redline-test-expects = expects
redline-no-rego = No Rego yet
redline-no-rego-text = It is generated once the draft is finished.
redline-same-rego = The Rego is the same
redline-same-rego-text = No line of generated code differs.
redline-changed-rego = Changed Rego
redline-guarantees-bind = Guarantees also bind every later change, to any policy.
redline-guarantees-removed = { $count ->
    [one] { $count } guarantee removed
   *[other] { $count } guarantees removed
}
redline-guarantees-changed = { $count ->
    [one] { $count } guarantee changed
   *[other] { $count } guarantees changed
}
redline-no-guarantees-text = A guarantee, such as “more than 200,000 is never approved”, is proved again at every change. Authors add them in a draft.
redline-no-guarantees = No guarantees
redline-guarantee-reads = It reads { $parts }, which changed.
redline-proved = Proved
redline-broken = Broken
redline-not-proved = Not proved
redline-machine-guarantee = It no longer binds later changes as it did.
redline-diagram = Diagram
redline-no-instance = With no instance
redline-actions-loosened = Actions are allowed more freely
redline-actions-tightened = Actions are held more tightly
redline-action-in-state = { $action } in { $state }
redline-arrow = Arrow
redline-guarantee = Guarantee
redline-test = Test

## What a change decides differently

impact-machine-new = There is no earlier version to differ from.
impact-machine-retired = No new instance can start once it is retired.
impact-machine-same = Every sequence of events gets the same answers.
impact-none-found = No difference was found, but there may be one.
impact-proved = Proved.
impact-not-proved = Not proved.
impact-shortest = The shortest sequence of events on which the two differ:
impact-none-running = No instance is running, so none stays on an older version.
impact-leaves-running = { $count ->
    [one] Publishing leaves { $count } running instance on an older version.
   *[other] Publishing leaves { $count } running instances on an older version.
}
impact-none-older = No running instance is on an older version.
impact-still-older = { $count ->
    [one] Still on an older version: { $count } running instance.
   *[other] Still on an older version: { $count } running instances.
}
impact-keeps-version = Each keeps the version that it started with.
impact-nothing-changes = No decision changes. Every possible request is decided as before.
impact-rest-same = Every other possible request is decided as before.
impact-others-may-differ = Other requests may be decided differently too.
impact-incomplete = This list may be incomplete.
impact-newly-approved = Newly approved
impact-more-lenient = More lenient
impact-kind-limit = Another rate limit
impact-kind-outputs = Other outputs
impact-kind-needs-value = A value becomes necessary
impact-kind-incomplete = Missing or unreadable values
impact-limit = “{ $policy }” gives { $limits }
impact-no-limit = no limit of “{ $policy }” applies
impact-example = Example
impact-by-catalog = action catalog: { $cause }
impact-by-other = { $cause } in { $policy }
impact-by-named-rule = rule “{ $name }”
impact-by-rule = rule { $number }
impact-by-some-rule = a rule
impact-no-rule = no rule matches
impact-no-policy = no policy applies
impact-unknown-action = the action is not listed
impact-invalid-params = the parameters are not valid
impact-role = the role is not allowed
impact-precondition = a precondition is not met
impact-rate-limited = a rate limit is reached
impact-state = a state machine does not allow it
impact-engine = the engine failed
impact-unreadable = cannot read { $fields }

## Comments

comment-on-rule = Comment on rule { $number }
comment-button = Comment
comment-rule-gone = On a rule that is no longer there
comment-open-on-rule = { $count ->
    [one] { $count } open comment on rule { $number }
   *[other] { $count } open comments on rule { $number }
}
comment-none = Nobody commented.
comment-heading = Comments
comment-reply = Reply
comment-resolved = Resolved
comment-reopen = Reopen
comment-resolve = Resolve
comment-added = Comment added
comment-box-rule = Your comment on this rule
comment-box-change = Your comment on the whole change
comment-add = Add comment

## The audit trail

audit-who = Who
audit-what = What
audit-where = Where
audit-sub = Who did what, and when. Times are on this device's clock.

## What the checks say

review-others-guarantees = { $count } of other policies
review-guarantees-proved = { $all ->
    [one] { $proved } of { $all } guarantee proved
   *[other] { $proved } of { $all } guarantees proved
}
review-tests-edited = { $count } edited by this change
review-tests-removed = { $count } removed by this change
review-others-tests = { $count } of them from other policies
review-tests-all-pass = { $all ->
    [one] { $all } of { $all } test passes
   *[other] { $all } of { $all } tests pass
}
review-tests-passed = { $all ->
    [one] { $passed } of { $all } test passes
   *[other] { $passed } of { $all } tests pass
}
review-checks-clear = No errors or warnings
review-notes = { $count ->
    [one] { $count } note
   *[other] { $count } notes
}
review-checks = Checks
review-finding-advisory = Advisory
review-finding-on-rule = { $kind } on rule { $number }
review-finding-on-state = { $kind } on { $state }
review-finding-on-otherwise = { $kind } on “Otherwise”
review-finding-on-foreign-part = { $kind } on “{ $name }” in { $document }
review-finding-in-document = { $kind } in { $document }
review-finding-on-value = { $kind }: { $name }

## Versions

compare-caption = v{ $after } in place of v{ $before }, among the other policies that are live now
review-machine-differs = What goes differently
review-differs = What is decided differently
compare-title = Compare v{ $before } with v{ $after }
compare-from = From
compare-to = To
compare-history = History

## Canaries

canary-notice = { $change } is a canary, and decides { $percent }% of requests in place of this version.
canary-running = Change { $id } is a canary, and decides { $percent }% of requests.
canary-stopped-by-undo = Undoing stops it at once.
canary-stopped = The canary is stopped
canary-stop = Stop
canary-resize = Change the share
canary-one-at-a-time = { $change } is the canary, and there is one at a time.
canary-about = Let it decide a share of the requests first, and then promote or stop it.
canary-start = Start a canary
canary-heading = Canary
canary-share = It decides { $percent }% of requests
canary-share-by = { $share }, by { $field }.
canary-see-decisions = { $count ->
    [one] See its { $count } decision
   *[other] See its { $count } decisions
}
canary-resized = The share is changed
canary-started = The canary is deciding
canary-field-required = Choose the field by which requests are split.
canary-share-invalid = The share is a whole number from 1 to 99.
canary-choose-field = Choose a field
canary-field-hint = Requests with the same value always go to the same side, so choose one such as a user’s id. Those without a value stay with what is live.
canary-start-submit = Start
canary-share-label = Share of requests, in percent
canary-split-by = Split by
canary-note = Its decisions are real, and the guarantees of both versions must be proved for it.
canary-note-fleet = An OPA fleet cannot split traffic, so it gives the stricter answer of the two versions.

## Version history

versions-none = Nothing has been published yet.
versions-heading = Version history
versions-evidence = Evidence for an auditor
versions-compare = Compare with v{ $number }
versions-compare-newest = Compare with the newest
versions-restore = Restore as a draft
versions-retired-by = Retired by { $name } { $when }
versions-published-by = Published by { $name } { $when }
versions-undone-by = v{ $number } undone by { $name } { $when }
versions-undo-first-machine = Nothing was live before it, so no new instance can start.
versions-undo-machine = New instances start on v{ $number } again at once, without a review.
versions-undo-first-policy = Nothing was live before it, so the policy stops deciding at once.
versions-undo-first-catalog = Nothing was live before it, so any action reaches the rules again.
versions-undo-policy = Requests are decided as under v{ $number } again at once, without a review.
versions-undo-preview = See what will be decided differently
versions-undone = v{ $number } is undone
versions-undo-title = Undo v{ $number }
versions-undo-submit = Undo now
versions-undo-text = This takes back “{ $summary }”. { $effect } The checks must still pass.
versions-undo-reason = Reason
versions-undo-reason-hint = It goes into the history and the audit trail.
versions-undo = Undo the latest publish

## One policy or machine

policy-page-panel = Changes, history and checks
policy-page-priority = Priority { $priority }
policy-page-valid-from = Valid from { $time }
policy-page-valid-until = Valid until { $time }
policy-page-continue = Continue the draft
policy-page-more = More actions
policy-page-another-draft = Start another draft
policy-page-retire = Propose to retire it
policy-page-live-version = The live version
policy-page-policy-retired = This policy is retired
policy-page-machine-retired = This machine is retired
policy-page-catalog-retired = This catalog is retired
policy-page-not-live = It decides nothing until a draft has been approved and published.
policy-page-machine-not-live = No instance can start until a draft has been approved and published.
policy-page-retired = It decides nothing. An author can restore any version as a draft.
policy-page-machine-retired-text = No instance can start. An author can restore any version as a draft.
policy-page-checked-among = Among all live policies
policy-page-checked-paths = Over every possible path

## A review

review-panel = Checks, approvals and history
review-sent-by = Sent by { $name } { $when }
review-published-as = Published as v{ $number }
review-began-from = Began from v{ $number }
review-retires-live = Retires live v{ $number }
review-retires = Retires v{ $number }
review-replaces-live = Replaces live v{ $number }
review-replaces = Replaces v{ $number }
review-revives-policy = Brings a retired policy back
review-revives-machine = Brings a retired machine back
review-revives-catalog = Brings a retired catalog back
review-new-policy = A new policy
review-new-machine = A new machine
review-new-catalog = A new catalog
status-replaced = Replaced
review-progress = Progress
review-machine-will-differ = What will go differently
review-compared-then = Compared with what was live when it was published
review-edits-differ = What its edits decide differently
review-compared-base = Compared with the version that it began from
review-will-differ = What will be decided differently
review-compared-live = Compared with what is live now, across all policies
review-checked-then = When it was published
review-checked-stale = As it stands, before it is brought up to date
review-not-blocked = Nothing blocks this change
review-blocked = This change is blocked
review-fleet = In an OPA fleet
review-activity = Activity
review-changes-requested = Changes were requested.
review-changes-requested-text = The comments say why. An author edits the draft and sends it again.
review-unfinished = This draft is not finished.
review-unfinished-text = It cannot be checked yet: { $problems }.
review-stale-text = v{ $number } was published after this change began, and only the change’s own edits are shown here. An author must bring it up to date and send it again.
review-stale-link = See what was published
review-stale = Out of date.
review-lapsed-text = An approval no longer counts. Either what is listed below has changed since, through another publish or an upgrade of the server, or its reviewer may no longer approve this change.
review-lapsed = This needs approving again.
canary-ended-text = { $cause }, so since { $time } it decides no requests.
canary-ended = Its canary has ended.
versions-taken-back = { $name } took it back on { $time }: “{ $reason }”
review-undone = This change was undone.
validity-version-not-in-force = This version is not in force.
validity-would-not-be-in-force = This version would not be in force.
validity-gap-text = v{ $number } stops deciding at once, and this version is not in force.
validity-gap-advice = To keep the present rules until then, publish it on that day.
validity-gap = Publishing this leaves a gap.

## Approvals, and the steps that move a change on

approval-approved = Approved
approval-lapsed = No longer counts
approval-author-open = Wrote it, so cannot approve
approval-author = Wrote it
approval-heading = Approvals
approval-count = { $given } of { $needed }
approval-waiting = Waiting
approval-next-stale = It waits for an author to bring it up to date.
approval-next-reviewer = It waits for somebody with the reviewer role.
approval-next-once-approved = Once approved, an admin can publish it as v{ $number }.
approval-next-admin = An admin can now publish it as v{ $number }.
approval-next-at-once = It takes effect as soon as you publish it.
approval-next-later = Once published, it decides requests from { $time }.
approval-next-never = Once published, it decides nothing.
approval-next-send = It can be approved once it is sent for review.
approval-was-undone = It was published as v{ $number }, and undone by v{ $by }.
approval-was-replaced = It was published as v{ $number }, and replaced by v{ $by }.
approval-was-restored = It was published as v{ $number }, and brought back by v{ $by }.
approval-was-published = It was published as v{ $number }.
approval-was-discarded = It was discarded, and changed nothing.
review-withdrawn = Withdrawn. It is a draft again
review-rebased = The draft is up to date
review-rebase = Bring up to date
review-edit = Edit the draft
review-approve = Approve
review-send = Send for review
review-request-changes = Request changes
review-withdraw = Withdraw
review-discard = Discard
review-reason-hint = It goes back to its authors as a draft, with this as a comment.
review-reason = What should change?
canary-stopped-by-return = Sending it back stops it at once.
canary-stopped-by-withdrawal = Withdrawing stops it at once.
review-sent-back = Sent back to its authors
review-send-back = Send back
review-summary-hint = One line for the reviewer and the history.
review-summary = What does this change do?
review-sent = Sent for review
review-send-submit = Send
review-withdraw-text = It becomes a draft again, and its approvals are void.
review-withdraw-title = Withdraw this change?
review-withdraw-submit = Withdraw the change
review-discard-text = Nobody can go on with it afterwards. What is live stays as it is.
review-discarded = The draft is discarded
review-discard-title = Discard this draft?
review-discard-submit = Discard the draft
review-promote = Promote
review-publish = Publish
review-policy-retired = The policy is retired.
review-machine-retired = The machine is retired.
review-catalog-retired = The catalog is retired.
review-promoted = It decides all requests now.
review-in-force = It is in force now.
review-published = Published. { $effect }
review-publish-title = Publish this change?
review-publish-anyway = Publish anyway
canary-stopped-by-publish = Publishing this stops it at once.

## Backtests and shadows

traffic-outdated = Something else has been published since. Reload the page to backtest this.
traffic-progress = { $total ->
    [one] Replayed { $done } of { $total } request
   *[other] Replayed { $done } of { $total } requests
}
traffic-backtest = Backtest
traffic-through-limits = { $count ->
    [one] { $count } logged request that a rate limit decides differently, because the change fills it sooner or later
   *[other] { $count } logged requests that a rate limit decides differently, because the change fills it sooner or later
}
log-last-day = Last 24 hours
log-last-week = Last 7 days
log-last-month = Last 30 days
log-last-year = Last year
traffic-period = Backtest over
traffic-left-out = { $count ->
    [one] Left out: { $count } request of which OPA did not log all that the rules read.
   *[other] Left out: { $count } requests of which OPA did not log all that the rules read.
}
traffic-deleted = It is no longer in the log
traffic-newest = These are the newest { $count }.
traffic-none-compared = No request has been compared
traffic-none-arrived = No request has arrived
traffic-disagrees = { $total ->
    [one] It disagrees on { $differing } of { $total } request
   *[other] It disagrees on { $differing } of { $total } requests
}
traffic-since = { $result } since it was sent { $when }.
traffic-missed = { $count ->
    [one] It missed { $count } request, because the changes in review are too large to run all at once. The backtest covers them all.
   *[other] It missed { $count } requests, because the changes in review are too large to run all at once. The backtest covers them all.
}
traffic-shadow = Shadow

## Requests and decisions in words

decision-plan = { $count ->
    [one] A plan of { $count } step
   *[other] A plan of { $count } steps
}
decision-candidates = { $count ->
    [one] { $count } candidate action
   *[other] { $count } candidate actions
}
decision-no-action = No action named
decision-step = Step { $number }
decision-candidate = Candidate { $number }

## The decision log

log-sub-demo = Those asked by generated-traffic are made up for the demo.
log-sub = Each is recorded before it is answered.
insight-title = Insights
log-export = Export
log-export-csv = What is found, as CSV
log-export-jsonl = What is found, as JSON Lines
log-sensitive-skipped = Sensitive fields were not searched: { $fields }. Only a reviewer can search those.
log-no-match = No decision matches
log-no-match-text = Try a wider search.
log-empty = No decisions yet
log-empty-text = They appear here once a program asks for one. An admin gives it an agent account and a token.
log-action = Action
log-decision = Decision
log-decided-by = Decided by
follow-up-heading = What followed
log-canary = Canary
follow-up-answered-by = { $answer } by { $name }
follow-up-waiting = Waiting for a person
follow-up-expires = Expires on { $time }
follow-up-approved = Approved by { $name }
follow-up-declined = Declined by { $name }
follow-up-expired = Nobody answered, so it is rejected
follow-up-external-id = External id { $id }
follow-up-redeemed = Token redeemed by { $name }
log-any-policy = Any policy
log-rule = Rule
log-any-rule = Any rule
log-any-field = Any field
log-any-outcome = Any outcome
log-outcome = Outcome
log-value = Value
log-value-placeholder = Or a decision’s id
log-search = Search
log-any-time = Any time
log-last-hour = Last hour
log-between = Between…
log-from = From
log-until = Until
log-unreadable = A value is missing or unreadable
log-by-canary = Decided by the canary
log-clear = Clear the filters
chart-count = { $outcome }: { $count }
chart-by-day = Outcomes by the day
chart-summary-days = { $count ->
    [one] One bar for each day from { $first } to { $last }. The highest has { $count } decision.
   *[other] One bar for each day from { $first } to { $last }. The highest has { $count } decisions.
}
chart-by-hour = Outcomes by the hour
chart-summary-hours = { $count ->
    [one] One bar for each hour from { $first } to { $last }. The highest has { $count } decision.
   *[other] One bar for each hour from { $first } to { $last }. The highest has { $count } decisions.
}
chart-label = Outcomes over time
chart-has-older = The last { $days } days. The list goes further back.

## Insights

insight-prompts = Prompts that people nearly always answer alike
insight-unreadable = Values that keep arriving unreadable
insight-fallbacks = Frequent fallbacks
insight-idle = Rules that never fire
insight-none-text = An insight needs at least 20 cases. A rule that never fires is listed once its policy has made 100 decisions.
insight-none = Nothing stands out
insight-sub = Counted from the last { $days } days of decisions. Nothing here changes what is live.
insight-open-draft = Open a prepared draft
insight-see-decisions = See the decisions

## One decision

decision-canary = Canary: change { $id }
decision-masked = Sensitive values are masked. Reviewers see them.
decision-panel = The request and what followed
decision-request = Request
decision-json = Show as JSON
decision-after-publish = Decided with what was live after publish number { $number }.
decision-id = Decision { $id }
decision-in-state = In state { $state }
decision-request-withheld = The request that OPA decided on is not in the log, so it is left out of backtests.
decision-values-withheld = OPA erased or masked { $fields }. Backtests leave this request out if a rule reads that.
decision-inferred = OPA logged only a part of this answer. The rest follows from the request.
decision-steps = Each step is decided alone
decision-decides-plan = Decides the plan
decision-each-candidate = Each candidate is decided alone
decision-chosen = Chosen
decision-try = Open in Try it
why-unexplained = No cards are shown, because the log and the documents that were live then do not lead to this decision. An OPA may have made it with other rules, or on values that it did not log.
why-unreadable = { $count ->
    [one] { $fields } is missing or unreadable. When in doubt, it rejects.
   *[other] { $fields } are missing or unreadable. When in doubt, it rejects.
}
why-rule-true = Rule { $number } is true.
why-some-rule-true = A rule is true.
why-catalog-refused = The action catalog refused it.
why-no-policy-asked = No policy was asked.
why-refusals = What the catalog refused
why-open-catalog = Open the catalog
why-earlier = { $count ->
    [one] Not met: { $count } rule before these
   *[other] Not met: { $count } rules before these
}
why-later = { $count ->
    [one] Not reached: { $count } more rule
   *[other] Not reached: { $count } more rules
}
why-decides = Decides
why-cannot-read = Cannot be read
why-not-met = Not met
why-version = v{ $number }, as it was then · Priority { $priority }
why-canary-version = The canary’s version, as it was then · Priority { $priority }
why-lower-priority = Its priority, { $priority }, is lower
why-stricter-wins = It has the same priority, and the stricter one wins
why-same = It has the same priority and outcome
why-abstained = { $count ->
    [one] { $count } policy does not apply to it.
   *[other] { $count } policies do not apply to it.
}
why-overridden = Policies that lost

## The Inbox

inbox-sub = What waits for a person, oldest first.
inbox-sub-read-only = What waits for a person, oldest first. Only an operator can answer.
inbox-no-requests-text = A request appears here when a rule gives it the outcome “Ask a person”.
inbox-no-requests = No request waits for a person
inbox-requests = Requests
inbox-a-request = A request
inbox-step = step { $number }
inbox-plan = A yes is for the whole plan. Rules ask about { $steps }.
inbox-approved = Approved.
inbox-declined = Declined.
inbox-your-answer = Your answer
inbox-decline = Decline
inbox-approve = Approve
inbox-open-instance = Open its instance
inbox-asked-by = Asked by { $name } { $when }

## Machines and their instances

instance-no-data = It has no data.
instance-due = Times out on { $time }
inbox-no-instances-text = An instance appears here when its next step is an arrow marked “People only”.
inbox-no-instances = No instance waits for a person
instance-heading = Instances
inbox-arrived = Arrived { $when }
instance-no-events = No event has been sent yet.
instance-operator-can = An operator can send { $events }.
instance-panel = State, data and timeline
instance-data = Data
instance-timeline = Timeline
instance-newest-first = Newest first
instance-path = The way it came
instance-ended = Ended
instance-running = Running
instance-ended-in = Ended in { $state }
instance-now-in = Now in { $state }
instance-entered = Entered { $when }.
instance-allows = It allows { $actions }.
instance-used = Already used: { $actions }.
instance-changed-rejects = The actions that rest on that approval are rejected.
instance-sent-by-timeout = Sent by the timeout
instance-sent-in-person = Sent by { $name }, in person
instance-sent-by = Sent by { $name }
instance-refused = Refused
instance-tab = Diagram and instances
instance-count = { $running } running
instance-count-older = { $running } running, { $older } of them on an older version
instance-any-state = Any state
instance-none-in-state = No instance is in this state
instance-none-in-state-text = Choose another state.
instance-none = No instances yet
instance-none-text = They appear here once a program starts one through the API.
instance-column = Instance
instance-since = Since
instance-filter = In
instance-required = Rejected with no instance: { $actions }.
instance-not-required = Also allowed with no instance: { $actions }.
instance-moved-on = It has moved on, and is now in { $state }. Nothing was sent.
instance-check-data = Check the data before you go on.
instance-event-refused = It was refused. { $why }
instance-event-sent = Sent. It is now in { $state }
instance-not-now = Not now
instance-goes-to = The instance goes to { $state }.
instance-goes-to-if = If { $condition }, the instance goes to { $state }.
instance-otherwise-goes-to = Otherwise it goes to { $state }.
instance-otherwise-goes-to-if = Otherwise, if { $condition }, it goes to { $state }.
instance-that-allows = That allows { $actions }.

## The evidence for one version

evidence-download = Download the document
evidence-undone = This version was undone.
evidence-undo-entry = { $time }: { $name } undid it, as version { $number }. { $reason }
evidence-entry = { $time }: { $event }
evidence-entry-with-detail = { $time }: { $event }. { $detail }
evidence-changes = What it changed
evidence-checks = Checks when it was published
evidence-activity = Record of the change
evidence-title = Evidence: { $name }, version { $number }
evidence-print = Print
evidence-newest = It is still the newest version
evidence-undone-by = Version { $number } undid it
evidence-replaced = Version { $number } replaced it
evidence-restored = Version { $number } replaced it, and version { $undo } has brought its content back
evidence-period-retired = Nothing is, under this version
evidence-period-never = Never, as it was not valid while it was the newest version
evidence-period-future = Not yet. It is valid from { $from }
evidence-period = From { $from } until { $until }
evidence-period-open = Since { $from }
evidence-approval = { $name } on { $time }
evidence-is-undo = It undoes version { $number }, and brings back what was live before that
evidence-undo-unapproved = An undo needs no approval of its own
evidence-publication = { $name } on { $time }, as publish number { $number } on this server
evidence-retires = It retires the document
evidence-written-by = Written by
evidence-approved-by = Approved by
evidence-published-by = Published by
evidence-in-force = In force
evidence-hash = Content hash
evidence-row = { $from } → { $to }: { $when }
evidence-part-changed = Changed “{ $before }” to “{ $after }”
evidence-part-removed = Removed “{ $part }”
evidence-part-added = Added “{ $part }”
evidence-same = Proved: nothing is decided differently.
evidence-rest-same = Proved: every other request is decided as before.
evidence-rest-unproved = Not proved: other requests may be decided differently too.
evidence-proved = Proved: { $name }
evidence-broken = Broken: { $name }
evidence-not-proved = Not proved: { $name }
evidence-test-passed = Test passed: { $name }
evidence-test-failed = Test failed: { $name }
evidence-others-held = Guarantees and tests of other policies that held: { $count }
evidence-finding = { $severity }: { $text }
