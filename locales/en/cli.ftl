### What commands print.

error = error: { $cause }
warning = warning: { $text }
note = note: { $text }
context = { $context }: { $cause }
indented = { "  " }{ $line }
example = Example: { $json }

## Arguments

unknown-language = the languages are { $languages }
expected-one-of = expected one of { $names }
expected-equals-sign = it needs an equals sign
expected-address = expected an address and a port, such as 127.0.0.1:8080
expected-group-and-role = expected a group and a role, such as risk-team=author
agent-cannot-sign-in = an agent is a program, and cannot sign in

## Files

standard-input = standard input
file-line = { $file }, line { $line }
wrote = Wrote { $path }.
cannot-write = cannot write { $path }
cannot-remove = cannot remove { $path }
cannot-make = cannot make { $path }
not-a-folder = { $path }: this is not a folder
no-documents = { $path }: this folder has no documents (*.json)
key-repeated = { $file }: key: "{ $key }" is also the key of { $other }
system-not-found = No such file or directory (os error { $code })
system-permission-denied = Permission denied (os error { $code })
system-is-folder = Is a directory (os error { $code })
system-address-in-use = Address already in use (os error { $code })

## check

check-summary = Checked { $documents ->
        [one] 1 document
       *[other] { $documents } documents
    }: { $errors ->
        [one] 1 error
       *[other] { $errors } errors
    }, { $warnings ->
        [one] 1 warning
       *[other] { $warnings } warnings
    }, { $notes ->
        [one] 1 note
       *[other] { $notes } notes
    }.
check-accepted = Accepted: { $reason }
check-accepted-total = Accepted warnings: { $warnings }.
check-folded = { $findings ->
        [one] 1 finding needs no action and is not shown. Add --all to see it.
       *[other] { $findings } findings need no action and are not shown. Add --all to see them.
    }
check-guarantees = Guarantees proved: { $proved } of { $total }.
check-tests = Tests passed: { $passed } of { $total }.

## diff

diff-total = { $title }. { $caption }.
diff-total-only = { $title }. { $caption }. { $proviso }.
diff-edit = { $title }: { $badges }
diff-consequence = { $change }: { $when }
diff-other-outputs = { $outcome }, with other outputs
diff-conditions = { $heading }:
diff-example = Example: { $example }
diff-warning = Warning: { $warning }
diff-outcomes = { $from } → { $to }
diff-outputs = { $outcome } ({ $outputs })
diff-limited = { $outcomes }, { $limits }
diff-rate-limit = Rate limit of { $policy }: { $from } → { $to }
diff-no-limit = none
diff-when = When: { $condition }
diff-machine-same = Machine { $key }: every event is answered as before.
diff-machine-different = Machine { $key }: it behaves differently.
diff-machine-not-proven = Machine { $key }: no difference was found, but one could not be ruled out.
diff-equivalent = Equivalent: every request is decided as before.
diff-only-machines = Not equivalent: a machine behaves differently.
diff-complete = { $changes ->
        [one] 1 change.
       *[other] { $changes } changes.
    } Every other request is decided as before.
diff-incomplete = { $changes ->
        [one] 1 change.
       *[other] { $changes } changes.
    } Other requests may be decided differently too.
diff-not-proven = Not proven: no change was found, but one could not be ruled out.

## eval

eval-policies-decide = The policies decide each line. To send events, name one machine alone.
eval-no-rate-limits = Only the server counts rate limits. Each request is decided as if it were the first.
eval-one-machine = events go to one machine, and { $machines } were given
eval-events-from-table = { $file }: events are read as JSON Lines, not from a table

## export

export-rate-limits = Rego cannot count the rate limits of { $key }, so it rejects every request that this policy approves.
export-actions = The export lists the actions and ties of { $key }. Your program must hold requests to them.
export-left-out = A spreadsheet leaves out { $parts }.
export-one-machine = a state chart holds one machine, not { $documents }
export-one-policy = a spreadsheet holds one policy, not { $documents }
export-not-machine = only a machine is a state chart
export-not-policy = { $file }: only a policy is a table

## import, and questions about a table

import-onto-not-policy = { $file }: it is not a policy
import-machine-onto-policy = SCXML gives a machine, which cannot be the next version of a policy
import-cell-hint = give a cell another text with --cell 'CELL=TEXT', or leave out its row with --skip-row ROW
answer-with-flag = for { $answer }, add { $flag }
answer-with-zone = for { $answer }, add { $flag }, or name another zone such as Europe/Paris
answer-with-cell = or give the cell another text with --cell '{ $cell }=TEXT'

## pull and push

cannot-reach = cannot reach { $server }
foreign-answer = { $server } answered { $status }, and not as Policy Canvas does
pull-file-in-the-way = { $file }: { $key } belongs here. Move this file
pull-conflicts = Changed both here and on the server:
    { $conflicts }
    Nothing was written. Pull again with --keep folder or --keep server.
pull-whole-document = the whole document
pull-other-server = this folder was pulled from another server. Remove this file to go on
pull-added = added { $file }
pull-updated = updated { $file }
pull-merged = merged { $file }
pull-kept = kept { $file }
pull-removed = removed { $file }
pull-summary = At revision { $revision }, with { $documents ->
        [one] 1 live document
       *[other] { $documents } live documents
    }.
push-no-file = { $key } has no file here, and stays live. Retire it on its page.
push-stale = { $file }: { $key } has been published since this folder was pulled
push-pull-first = Nothing was sent. Pull first, which keeps your edits.
push-nothing-edited = Nothing has been edited.
push-sent = { $file } is in review: { $url }

## Accounts

person-needs-password = a person needs a password: add --password-stdin
cannot-read-password = cannot read the password from standard input
account-created = Created the account { $name }.
password-set = Set the password of { $name }.
account-disabled = the account { $name } is disabled, so a token for it would not work

## Backups, seals and keys

stopped = it was stopped before it had finished
backup-needs-sqlite = `backup` is for SQLite; PostgreSQL has pg_dump
backup-with-key = It holds the signing key, so keep it secret.
backup-without-key = The signing key is not in the data folder, and so not in the backup.
restored = Restored the store.
restored-key = Its signing key is in { $path }.
restored-without-key = The backup has no signing key, so give the server the one that it had.
restored-without-seals = It has no seals yet, and gets them with its first key.
verify-impossible = Not verified: { $cause }.
verify-intact = The history is intact up to revision { $revision } and audit entry { $entry }.
verify-checkpoint = Checkpoint: { $checkpoint }
sealed = Sealed the history as it stands.
key-moved = Moved the key to { $path }. From now on, give it to every node.
key-in-store = the signing key is kept in the database, so whoever can read the database or a copy of it can sign bundles, and whoever can write to it can rewrite the history unnoticed. `policy-canvas key move` moves the key to a file
key-given-as-path = --signing-key-file takes a path; the key itself goes in POLICY_CANVAS_SIGNING_KEY
given-key = the given signing key

## serve and demo

cannot-listen = cannot listen on { $address }; try another { $option }
serve-cannot-load = cannot load the live documents
serve-started = Policy Canvas is at { $url }
serve-metrics = Metrics are at { $url }
serve-first-admin = Create the first admin with this one-time link: { $url }
demo-loopback-only = the demo lets anyone sign in, so it listens on loopback only, and not on { $address }
demo-cannot-load = cannot load the examples
demo-started = Policy Canvas is at { $url }
    Pick a role there to sign in. The data is thrown away when the demo stops.

    Ask for a decision:
    { $curl }

## The demo's example data

seed-token = Demo
seed-email = Email
seed-group-user = User
seed-group-applicant = Applicant
seed-group-booking = Booking
seed-group-order = Order
seed-group-ticket = Ticket
seed-group-transaction = Transaction
seed-group-agent = Agent
seed-first-version = First version
seed-first-limits = First transfer limits
seed-working-hours = Limit employees to working hours
seed-blocked-payees = Reject blocked payees
seed-raise-limit = Raise the employee limit to 80,000
seed-rule-employees = Employees
seed-rule-second-look = New users and minors
seed-question = Why 80,000 and not 60,000?
seed-answer = Monthly supplier invoices now reach 78,000, and each one is being rejected.
