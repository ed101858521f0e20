### Importing and exporting tables, and batches of requests.

batch-same-field = the columns “{ $first }” and “{ $second }” give the same field
batch-unmatched = no column is matched to a field. Match them, or head them with the fields' paths or labels
batch-unknown-path = no field has the path “{ $path }”

batch-empty = the file has no requests
ask-repeated-headings = Is row { $row } a request? It repeats the headings.
ask-sum-row = Is row { $row } a request? It has “{ $text }” in { $place }.
answer-request = a request
batch-beyond-headings = { $place } is beyond the last heading. Put quotes around cells with commas
note-missing-fields = Missing from every request: { $fields }.
note-unit = { $field } is read in { $unit }. Nothing is converted.
note-unreadable =
    { $field } cannot read { $cells ->
        [one] { $cells } cell
       *[other] { $cells } cells
    }, such as “{ $text }” in { $place }.
ask-holds-for-others =
    The answer holds for { $cells ->
        [one] { $cells } more cell
       *[other] { $cells } more cells
    } like it.

result-named-rule = Rule { $number }: { $name }
result-rule = Rule { $number }
result-no-policy = No policy applies
result-unreadable = Missing or unreadable: { $fields }
result-row = Row
result-request = Request
result-draft-outcome = Draft outcome
result-draft-policy = Draft policy
result-draft-rule = Draft rule
result-draft-message = Draft message
result-draft-outputs = Draft outputs
result-live-outcome = Live outcome
result-live-policy = Live policy
result-live-rule = Live rule
result-live-message = Live message
result-live-outputs = Live outputs
result-is-changed = Changed
result-too-large = a workbook cannot hold it. Download it as CSV. { $error }
result-sheet = Decisions

result-changed = yes
result-unchanged = no

place-and-cause = { $place }: { $cause }
place-line = line { $number }
ask-cell = What does “{ $text }” mean in { $place }?
ask-cell-because = What does “{ $text }” mean in { $place }? { $why }.
ask-zone = In which time zone is “{ $text }” in { $place }?
answer-leave-out-row = a row to leave out

export-guarantees =
    { $guarantees ->
        [one] { $guarantees } guarantee
       *[other] { $guarantees } guarantees
    }
export-tests =
    { $tests ->
        [one] { $tests } test
       *[other] { $tests } tests
    }

export-long-output = a spreadsheet cannot hold every digit of the output { $value }. Make it text

export-long-cell = { $name }, cell { $address }: a workbook holds at most 32,767 characters in a cell. Use CSV
export-hint = { $kind }. Leave it empty for any value, or write for example  { $example }

place-actions = the actions
import-same-output = the columns “{ $first }” and “{ $second }” are the same output
import-same-role = the columns “{ $first }” and “{ $second }” are both the column “{ $role }”
import-no-conditions = no column holds conditions. They go left of the outcome
import-too-large = the policy would pass the limit of { $most } MiB

answer-exactly = exactly { $value }
why-no-comparison = it has no comparison, unlike other cells of the column

dmn-unknown-table = no decision table is named “{ $wanted }”
dmn-entries = rule { $number } does not have one entry for each column
dmn-input-expression = input { $number } is “{ $path }”, which is not the name of a request value
dmn-input-type = the input “{ $path }” has the type “{ $other }”, which no field has
dmn-unnamed-output = one of its outputs has no name
dmn-circular-type = the type “{ $name }” is defined by itself
dmn-output-values = the values of the output “{ $name }” are not constants
dmn-priority-order = its hit policy PRIORITY needs an output that lists its values in order
dmn-priority-rank = the hit policy PRIORITY gives this output no rank
note-sorted = The rules are sorted by the priority of their outputs.

expression-not-constant = “{ $text }” is not a constant
expression-ends-early = it ends too early
expression-unsupported = “{ $rest }” is not a constant or a simple test of { $language }
expression-too-deep = it is nested deeper than the limit of { $levels } levels
expression-operator-type = “{ $op }” does not apply here, in a column of type “{ $kind }”
expression-wrong-type = { $written } is not of the type “{ $kind }”

import-allowed-values = the allowed values of column “{ $heading }”: { $cause }

answer-outcome-column = “{ $heading }” as the outcome
answer-first-output = no outcome, and outputs from “{ $heading }” on
ask-outcome-column = Which column is the outcome? No heading says so. Without one, every rule asks a person.
ask-outcome-among = Which column is the outcome? Several headings say so.
why-priority = Rules are tried from the top, whatever it says.
why-label = It may be about the rule itself.
why-test-right = It is right of the outcome, but “{ $text }” in { $place } is a test.
why-no-conditions = It is right of the outcome, but no column holds conditions.
ask-column-role = What does the column “{ $heading }” hold? { $why }
ask-bound = Is the column “{ $heading }” a bound? “{ $text }” in { $place } has no comparison.
answer-cells-say-test = cells that say the whole test themselves
ask-heading-operator = Does the heading “{ $heading }” say how its cells are tested?
answer-test = { $subject } { $op } { $value }

note-repeated-ids =
    A new id replaces a repeated one in { $repeated ->
        [one] { $repeated } rule
       *[other] { $repeated } rules
    }.

jdm-not-json = not usable JSON: { $error }
jdm-not-a-graph = not a GoRules graph: { $error }
place-node = node “{ $name }”
jdm-expressions = the column “{ $column }” holds expressions, and not tests on one named value
jdm-too-deep = the column “{ $column }” lies deeper than the limit of { $levels } levels
jdm-pass-through = The table passed the request through. A policy answers with its outputs alone.

ask-long-digits = Has “{ $text }” in { $place } all its digits? A spreadsheet puts zeros in place of those after the 15th.
answer-digits-right = digits that are right
ask-code = Is “{ $text }” in { $place } a number, or a code that requests send as text?
answer-code = a code
answer-number = a number

ask-merged = Does an empty cell of the column “{ $heading }” repeat the one above it? { $address } is empty below “{ $above }”, as a merged cell is in a CSV file.
answer-as-above = the same as the cell above
answer-any-value = any value

import-comment-first = the first line is a comment or a Markdown fence, which JSON and XML do not allow

note-otherwise-abstains = A request that no rule takes is left to other policies.
note-otherwise-undecided = A request that no rule takes is undecided.
note-otherwise = A request that no rule takes is { $outcome }.
note-no-outcome = The table has no outcome column, so a rule asks a person unless its output is mapped to an outcome.
note-missing-values = A request is rejected when a value that a rule needs is missing or of another type.
note-no-scope = The policy applies to every request until it is given a scope. Until then it also decides the requests of other policies, so their tests may fail.
note-other-terms = The heading “{ $heading }” names another unit or scale than the field “{ $field }”. Nothing is converted.
note-answers-as-text = The column “{ $heading }” is read as text. If requests send true and false, change its type.
note-priority = Rules are tried from the top, whatever the column “{ $heading }” says.
note-label-as-condition = The column “{ $heading }” is read as a condition, although it may be about the rule itself.
note-label-as-output = The column “{ $heading }” is read as an output, although it may be about the rule itself.
note-read-as = The column “{ $heading }” is read as { $role }.

import-no-policy = the preview has no policy

answer-rule = a rule
ask-no-outcome = { $place }: the outcome is missing. Is the row a note? It starts with “{ $text }” in { $start }.
ask-one-text = Is row { $row } a rule? It says only “{ $text }”, in { $place }.
ask-retired = Is row { $row } in force? It has “{ $text }” in { $place }.
ask-second-otherwise = row { $row }: a table has only one row for “Otherwise”, and row { $first } is that
ask-fallback = What does “{ $word }” mean in { $place }? More rows follow it.
answer-otherwise = the requests that no rule takes

import-unknown-outcome = no outcome in the table is “{ $word }”
import-unknown-output = no output in the table is “{ $word }”
import-all-left-out = every rule is hidden, struck through or left out
import-otherwise = Otherwise { $then }
import-otherwise-abstains = Otherwise leave it to other policies
why-code = it may be a code
why-old-export = older exports wrote such values without quotes
import-column-test = the column's “{ $op }” does not apply to it
answer-same-as = the same as “{ $other }”
why-lookalike = it looks like another value of the column, and a rule tells them apart
answer-no-output = no output
why-numbers = the other cells of the column are numbers
import-mapped-twice = “{ $word }” is mapped to { $second }, but an earlier output to { $first }
ask-outcome = Which outcome is “{ $word }” in { $place }?
answer-text-column = a column of text

import-section-order = the section “{ $name }” needs a section “Policy” before it
note-hidden-sheet = “{ $other }” is hidden.
note-one-sheet = Only the sheet “{ $name }” is read.
import-wrong-separator = { $place } has all the headings, with “{ $sign }” between them. Separate cells with commas
import-no-rules = there are no rules below the headings in row { $row }
why-hidden-column = It is hidden.
why-struck-heading = Its heading is struck through.
import-drools = { $place } has “{ $text }”, so this is a Drools decision table, whose cells mean nothing without its code. Copy its values under plain headings, or export it as DMN
ask-filtered-rows = Are the rows that are hidden by a filter rules? It hides { $rows }.
answer-rules = rules
answer-leave-out-rows = rows to leave out
ask-unheaded-column = { $place } holds “{ $text }”, but column { $column } has no heading in row { $row }

place-defaults = the default outputs
place-rule = rule { $number }
place-in-rule = { $row }, column “{ $heading }”
import-hit-policy-unknown = its hit policy “{ $found }” is not spelled like { $known }

role-input = Condition
role-outcome = Outcome
role-output = Output
role-message = Rule message
role-name = Rule name
role-description = Rule description
role-id = Rule id
role-conditions = Other conditions
role-ignore = Left out
answer-input = a condition
answer-output = an output
answer-name = the rule name
answer-description = the rule description
answer-id = the rule id
answer-ignore = a column to leave out

limit-file = the file has more than the limit of { $mebibytes } MiB
limit-unpacked = the file has more than the limit of { $mebibytes } MiB once unpacked
limit-text = the file has more than the limit of { $mebibytes } MiB of text
limit-allowed-values = the file has more than the limit of { $mebibytes } MiB of allowed values
limit-packing = the file has more than the limit of { $most } bytes packed into one
limit-cells = the file has more than the limit of { $most } cells
limit-lines = the file has more than the limit of { $most } lines
limit-columns = the file has more than the limit of { $most } columns
limit-rules = the file has more than the limit of { $most } rules
limit-states = the file has more than the limit of { $most } states
limit-transitions = the file has more than the limit of { $most } transitions
limit-namespaces = the file has more than the limit of { $most } namespace prefixes
limit-namespace-declarations = the file has more than the limit of { $most } namespace declarations

list-leading-zeros = “{ $id }” would lose its leading zeros as a number. Make each entry text
list-all-columns = All columns

scxml-changed = The file has changed since it was exported, so only its states and transitions are read.
scxml-logs = Each <log> is dropped.
scxml-no-id = a state needs an id
scxml-no-state = the file has no state
scxml-cond = a cond is a script, and scripts are not supported. Remove it, and draw it as a guard
scxml-eventless = an eventless transition is not supported: every step needs an event
scxml-wildcard = the wildcard event "{ $descriptor }" is not supported
scxml-several-targets = its { $attribute } names several states, and parallel states are not supported
scxml-nested = <{ $name }> cannot be imported, because nested states are not supported
scxml-parallel = <{ $name }> cannot be imported, because parallel states are not supported
scxml-script = <{ $name }> cannot be imported, because scripts and their data are not supported
scxml-unsupported = <{ $name }> cannot be imported, because it is not supported
scxml-in-state = line { $line }, in state "{ $state }": { $cause }

settings-version = “{ $text }” is not the number of a version
settings-no-fields = the file has a section “{ $policy }” but no “{ $fields }”
settings-unknown-heading = “{ $heading }” is not a heading that belongs here
settings-in-section = { $section }, { $cause }

left-out-hidden = Hidden in the file
left-out-struck = Struck through in the file
left-out-chosen = Left out
left-out-heading = Repeats the headings
answer-as-it-stands = “{ $text }” as it stands
flaw-error = it holds the spreadsheet error { $text }
flaw-uncalculated = its formula has no saved result. Open the workbook and save it again
flaw-zeroed = its formula has no saved result but this 0. Open the workbook and save it again
answer-empty-cell = an empty cell
flaw-struck = it is struck through, in whole or in part
flaw-long = a spreadsheet keeps 15 digits of a number, so the others may be lost
flaw-yearless = it is shown without a year, and a spreadsheet makes such a date of a band like 1-5
flaw-scaled = its format shows it as another number
place-row = row { $number }
place-cell = cell { $address }
place-cell-under = cell { $address } (row { $row }, “{ $heading }”)

encoding-unknown = “{ $label }” is not an encoding such as gbk
file-not-a-table = the file is neither text nor a workbook. Save it as “CSV UTF-8” or as .xlsx
ask-encoding = Line { $line } is not { $encoding } text. Which encoding has the file? Saved as “CSV UTF-8”, it needs none.
file-empty = the file is empty

csv-open-quote = a quote is opened and never closed

column-lettered = Column { $letters }
column-unknown = no column is headed “{ $heading }”

note-lookalike = “{ $text }” in { $place } looks like “{ $other }”, and counts as another value.

encoding-gbk = Simplified Chinese (GBK)
encoding-big5 = Traditional Chinese (Big5)
encoding-western = Western European
encoding-central = Central European
encoding-cyrillic = Cyrillic
encoding-japanese = Japanese
encoding-korean = Korean
cell-address-wrong = “{ $address }” is not a cell such as B7

workbook-unreadable = the file is not a readable .xlsx, .xls or .ods workbook ({ $cause })
workbook-part-too-large = a part is larger than it says

sheet-unknown = no sheet “{ $name }” has anything in it
ask-sheet-with-hidden = Which sheet should be read? “{ $hidden }” is hidden.
ask-hidden-sheet = Should the hidden sheet be read?
file-no-table = the file has no table
ask-sheet = Which sheet should be read?
sheet-all-left-out = every row is hidden or left out
note-hidden-rows = Left out as hidden: { $rows }.
note-struck-rows = Left out as struck through: { $rows }.
sheet-row-no-headings = row { $number } has no headings
note-title-rows =
    Left out: { $rows ->
        [one] { $rows } row
       *[other] { $rows } rows
    } above the headings in row { $number }.
place-many-rows = rows { $rows } and { $more } more
place-rows = rows { $rows } and { $last }

workbook-password = the workbook has a password. Save a copy without one

workbook-sheet-lost = the sheet “{ $name }” has no part

update-no-policy = the merge gave no policy
update-from-to = From “{ $before }” to “{ $after }”
update-no-longer = No longer “{ $before }”
update-abstains = Left to other policies
update-then-with-message = { $then }: { $message }
update-scope = Applies when
otherwise = Otherwise
update-rules = Rules
update-fields-changed = Fields changed
update-fields-added = Fields added
update-fields-removed = Fields removed
update-list-entries = { $added } added, { $removed } removed
update-list = List { $name }

xml-unusable = not usable XML: { $error }
