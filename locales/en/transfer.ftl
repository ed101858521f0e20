batch-matching = Match the fields to the file's columns
batch-field = Field
batch-column = Column
batch-values = Values
batch-no-column = No column
batch-readable = All readable
batch-unreadable = { $cells } unreadable
batch-column-for = Column for { $label }
batch-constant-for = { $label } in every row
batch-constant-time = Now, or one time for all
batch-constant = Missing, or one value for all

batch-count-requests =
    { $requests ->
        [one] { $requests } request
       *[other] { $requests } requests
    }
batch-drop-text = A spreadsheet, a CSV file or JSON Lines, with a request in each row. It stays in this browser.
batch-drop-title = Try the draft on many requests
batch-run-settings = The run
batch-progress = { $done } of { $total }
batch-together = Together with the other live policies
batch-progress-label = Requests decided
batch-run = Run the batch

batch-stale-draft = The draft has changed since this run. These results are out of date.
batch-stale-policies = The policies that take part have changed since this run. These results are out of date.
batch-stale-matching = The matching has changed since this run. These results are out of date.
batch-run-again = Run again
batch-decided =
    { $total ->
        [one] { $total } request
       *[other] { $total } requests
    } decided. No version is live to compare with.
batch-changed =
    { $changed } of { $total ->
        [one] { $total } request
       *[other] { $total } requests
    } { $changed ->
        [one] is
       *[other] are
    } decided differently
batch-uncompared =
    This policy has no live version. No other live policy decides { $others ->
        [one] { $others } request
       *[other] { $others } requests
    }, so there is nothing to compare there.
batch-download-csv = Download as CSV
batch-download-excel = Download for Excel
batch-live = Live
batch-draft = Draft
batch-outcomes = Outcomes
batch-all-rules-hit = Every rule decided a request.
batch-unused-rules =
    { $unused ->
        [one] { $unused } rule
       *[other] { $unused } rules
    } decided nothing.
batch-top-rules = These are the { $shown } with the most hits.
batch-otherwise = Otherwise
batch-hits-unreadable = A value is missing or unreadable
batch-hits-other-policy = Decided by another policy
batch-hits-no-policy = No policy applies
batch-hits = Hits for each rule
batch-try-row = Try row { $row }
batch-try = Try
batch-first-changes = The first { $shown }. The download has them all.
batch-row = Row
batch-request = Request
batch-differences = Decided differently
batch-try-column = Try it

batch-finished = The batch is decided.
batch-cancelled = The batch was cancelled.
batch-download-failed = The result was not downloaded: { $error }
batch-cannot-run = The batch cannot run yet: { $error }

list-remove-entry = Remove { $text }
list-entry-removed = { $removed } was removed.
list-count =
    { $entries ->
        [one] { $entries } entry
       *[other] { $entries } entries
    }
list-count-found =
    { $found } of { $entries ->
        [one] { $entries } entry
       *[other] { $entries } entries
    }
list-empty = The list is empty. Paste or type its entries.
list-none-found = No entry has these words.
list-search = Search the list
list-content = In the list

list-read-file = Read from a file
list-file = The file
list-close-file = Leave the file out
list-which = { $why }. Which is meant?
list-entries = Entries
list-entries-hint = One on each line, or with commas between them. You can paste columns.
list-column = Which column?
list-heading = Leave out “{ $first }” as a heading

list-will-add =
    { $changed } to add. The list will have { $after ->
        [one] { $after } entry
       *[other] { $after } entries
    }.
list-will-add-some =
    { $changed } to add, { $others } already in the list. The list will have { $after ->
        [one] { $after } entry
       *[other] { $after } entries
    }.
list-will-remove =
    { $changed } to remove. The list will have { $after ->
        [one] { $after } entry
       *[other] { $after } entries
    }.
list-will-remove-some =
    { $changed } to remove, { $others } not in the list. The list will have { $after ->
        [one] { $after } entry
       *[other] { $after } entries
    }.
list-edit = Edit the list
list-new = New list
list-type-kept = The entries stay as they are. { $cause }
list-now-has =
    The list has { $entries ->
        [one] { $entries } entry
       *[other] { $entries } entries
    }.
list-unread = Some entries are not understood yet. Answer the question, or mend them.
list-name-taken = Give the list a name that no other list here has.
list-save = Save list
list-name = Name
list-name-example = Blocked payees
list-type = Each entry is
list-mode = What to do with the entries
list-add = Add
list-add-these = Add these
list-remove-these = Remove these

table-cells = Cells of the table

table-when = When
table-then = Then
table-with = With
table-drop-column = As a column of the table
table-rule = Rule
table-fill-down = Fill down
table-show-sides = Show the sides
table-full-width = Full width
table-help = Type 500, >= 500, [1..5], gold or not(gold). Drop a field on the table for a new column.

table-paste-filtered =
    Nothing was pasted. The rows would make { $added ->
        [one] { $added } new rule
       *[other] { $added } new rules
    } at the end, which the filter may hide.
table-paste-anyway = Paste, and show all rules

table-no-condition = No condition yet. Fill in a cell, or type a dash for “always”.
table-rest = and { $condition }
table-always = Always
table-open-card = Open its card

table-written = Written. Undo takes it back.
table-filled = Filled down.
table-partly-copied = Conditions that fit in no column were not copied. To copy whole rules, tick them and press Copy.
table-pasted =
    { $rows ->
        [one] { $rows } row
       *[other] { $rows } rows
    } pasted. Undo takes it back.

import-merge-hint = Only what the file changes in version { $number } is carried over.
import-merge = Keep what has changed since
import-from-other-policy = This file was exported from another policy, { $key }. Its rules take the place of all those in { $name }, so look at what changes.
import-from-older-version = This file was exported from version { $number }. Version { $newest } has been published since.
import-from-unknown-version = This file does not say which version it was exported from. Its rules take the place of all those in { $name }, so look at what changes.
import-from-unrelated-version = This file names version { $number }, which { $name } does not build on. Its rules take the place of all those in { $name }, so look at what changes.
import-conflicts = Changed on both sides
import-conflicts-heading = Changed on both sides. Choose what to keep.
import-summary-waits = This is shown once the file is understood.
import-summary-nothing = Nothing. The file says the same.
import-summary = What the import changes
import-take-settings = Take the file's settings too
import-take-settings-hint = Name, description, priority, validity, scope and rate limits
import-keeps-tests = Guarantees and tests stay as they are.
import-changes-wait = Answer the questions and mend the problems to see this.

export-button = Export
export-left-out = Left out: { $parts }. They stay when the file is imported back into this policy.
export-refused = It cannot be exported yet. { $cause }
export-title = Export to a spreadsheet
export-explanation = The file holds the rules, fields, lists, scope and priority. Imported again, it decides every request the same way, and what has been published meanwhile is kept.
export-workbook = Excel workbook

import-no-file = Choose a file first.
import-busy = The file is still being read. Try again in a moment.
import-unanswered = Answer the questions and mend the problems first.
import-undecided = Choose first what to keep where both sides made a change.
import-this-draft = this draft
import-version = version { $number }
import-retired = This policy is no longer live. Import the file as a new policy.

import-drop-text = A spreadsheet or CSV file with a row for each rule, a column for each condition and one for the outcome. DMN models and GoRules graphs work too. The file is read in this browser.
import-drop-title = Bring in your rules
import-start-afresh = Start afresh
import-show = Show
import-the-file = The file
import-what-changes = What changes
import-model-inputs = Read from the request
import-model-values = Calculated values
import-model-rules = Rules
import-model-type = { $field }: the model gives no type
import-model-deciding = The outcome comes from
import-model-more = And { $more } more
import-count-values =
    { $values ->
        [one] { $values } table or formula
       *[other] { $values } tables and formulas
    }
import-count-rules =
    { $rules ->
        [one] { $rules } rule
       *[other] { $rules } rules
    }
import-count-left-out =
    { $left_out ->
        [one] { $left_out } row
       *[other] { $left_out } rows
    } left out
import-count-open =
    { $open ->
        [one] { $open } row
       *[other] { $open } rows
    } to answer

import-forbidden = Not open to your account
import-forbidden-text = An author imports rules.
import-title = Import rules
import-sub = The file becomes a draft. Nothing is decided by it until it is published.
import-next-version = Next version of { $name }
import-new-policy = A new policy
import-name = Name
import-key = Key
import-key-hint = How programs and the log name it. It cannot be changed later.
import-actions = Applies to the actions
import-actions-hint = Such as grant_loan, with commas between several. Without any, the policy decides every request, and the tests of other policies may fail.
import-the-draft = The draft
import-as = Import as
import-create = Create the draft
import-outdated = Another version was published meanwhile. Look again at what changes, then create the draft.
import-done = The file was imported. Undo takes it back.
import-into-draft = Import into this draft
import-apply = Apply these changes

import-column = Column { $heading }
import-column-role = This column holds
import-new-field = A new field
import-field-name = Name of the field
import-field-path = Path in the request
import-field-path-hint = Where programs send this value, such as loan.amount.
import-column-test = A plain value means that the field
import-field = Field
import-field-type = Type
import-not-chosen = Not chosen
import-word-means = “{ $word }” means

import-no-row-found = No row has these words.
import-all-understood = Every row is understood.
import-none-left-out = No row is left out.
import-rows-to-show = Rows to show
import-all-rows = All rows
import-open-rows = Need an answer
import-left-out-rows = Left out
import-preview-hint = Press a cell or a heading to change it. Your file stays as it is.
import-find-rows = Find rows
import-preview = Preview
import-rows = Rows of the file
import-use = Use row

import-row = Row { $number }
import-use-row = Use row { $number }
import-cell = { $heading }, row { $number }
import-any = any
import-restore = Take back this edit
import-restore-cell = Take back the edit of { $address }
import-row-waits = This row waits for an answer above the table.

file-thousands = (thousands)
file-decimals = (decimals)
file-notes = Notes

file-hidden-sheet = { $name } (hidden)
file-choose-one = Choose one
file-model-part = Import
file-whole-model = The whole model
file-sheet = Sheet
file-find-headings = Find them
file-no-headings-found = None were found
file-headings-found = Found in row { $row }
file-heading-row = Row { $number }: { $cells }
file-no-headings = There are none
file-headings = Headings
file-encoding = Encoding
file-notation = Numbers and dates
file-take-back =
    Take back { $changes ->
        [one] { $changes } change
       *[other] { $changes } changes
    } to rows and cells
file-ask = Ask if in doubt
file-comma-list = 1 or 500
file-day-first = 3 April
file-month-first = 4 March
file-comma = 1,500 means
file-point = 1.500 beside decimal commas
file-dates = 03/04/2026 is
file-zone = Time zone
file-pick-row = Row { $number } has the headings
file-pick-headings = These are the headings
file-first-rows = The first rows of the file

file-corrections-kept = Your corrections to this file were kept.
file-corrections-partly-kept =
    Your corrections to this file were kept, except for { $dropped ->
        [one] { $dropped } place
       *[other] { $dropped } places
    } where the file itself has changed.
file-choose = Choose a file
file-drop = or drop it here
file-reading = Reading…
file-choose-another = Choose another file

table-scroll-hint = The table has { $conditions } columns of conditions. Scroll sideways, or choose Full width, to see them all.
