### The policy editor, and the canvas that all editors share.

## Conditions on a card. $card names the card, such as "rule 2".

canvas-region = Canvas
canvas-view = View
canvas-and = and
canvas-choose-value = Choose a value
canvas-drop-here = Drop here
canvas-drop-block-here = Drop a block here
canvas-drop-before = Before “{ $condition }” in { $card }
canvas-drop-in = In { $card }
canvas-drop-in-group = In “{ $group }” in { $card }
canvas-add-to = Add a condition to { $card }
canvas-add-to-group = Add a condition to “{ $group }” in { $card }
canvas-excluded-holds = True, but it must not be
canvas-excluded-absent = Not true, as required
canvas-condition-removed = Condition removed.
canvas-only-fields-are-columns = Only a field can be a column. Add this block on the cards.
canvas-add-condition = Add a condition
canvas-edit-condition = Edit the condition
canvas-edit-group = Edit the group
canvas-remove-slot = Remove this empty slot
canvas-find-block = Find a block
canvas-no-block = No block matches.
canvas-new-field = New field…
canvas-move = Move
canvas-comparison = Comparison
canvas-change-group = Change to “{ $group }”
canvas-action-explained = An action is what a program or an agent asks to do, such as issue_refund. Every request names one.

## The palette

palette-region = Blocks
palette-search = Search blocks
palette-no-match = No block matches. Add the field that you need below.
palette-hint = Drag a block onto a card, or select it and press Enter.
palette-show-more = Show { $more } more
palette-show-fewer = Show fewer
palette-actions = Actions
palette-first-action = An action
palette-another-action = Another action
palette-fields = Fields
palette-draft-fields = Only in this draft
palette-time = Time
palette-working-hours = Working hours
palette-date-time = Date and time
palette-groups = Groups
palette-always = Always
palette-outcomes = Outcomes
palette-no-fields = No fields yet
palette-field-explained = Add one for each value that your rules look at, such as an amount.
palette-add-field = Field
palette-from-sample = From a sample
palette-field-added = Added to the palette. Drag it onto a card to use it.

## Dragging

drag-picked-up = { $item } picked up. Arrow keys choose a place, Enter drops, Escape cancels.
drag-dropped = { $item } dropped.
drag-cancelled = { $item } was not moved.
drag-help = Click a highlighted place, or use the arrow keys and Enter. Escape cancels.

## Values

value-one = Value
value-a-value = A value
value-many = Values
value-named-list = A named list
value-another-field = Another field
value-compare-with = Compare with
value-other-field = Other field
value-list = List
value-choose = Choose…
value-yes = yes
value-no = no
value-from = From
value-up-to = Up to and including
value-until = Until
value-days = Days
value-overnight = This runs past midnight, and belongs to the day on which it starts.
value-time-zone = Time zone
value-choices = { $label } to choose from
value-lines = One on each line
value-lines-or-commas = One on each line, or with commas
value-other-lines = Others, one on each line
value-unclear = { $why }. Which do you mean?
value-now = Now
value-not-given = Not given
value-given-empty = Given, but empty
value-partial-date = Fill in all of the date, or clear all of it.
value-time-out-of-range = Choose a time in the years 1700 to 2200.
value-in-zone = In { $zone }
value-now-in-zone = Now, if empty. In { $zone }

## A new policy

new-policy = New policy
new-sub = Nothing is decided by it until it has been reviewed and published.
new-import = Import a spreadsheet
new-policy-region = The new policy
new-name = Name
new-example-name = VIP on first deposit
new-key = Key
new-key-hint = How programs and the log name it. It is made from the name, and cannot be changed later.
new-which-actions = Which actions does it apply to?
new-actions-hint = Requests for other actions are left to other policies. You can also choose later, on the canvas.
new-every-request = Every request
new-every-request-hint = It then decides every request that no policy with a higher priority decides.
new-applies-when = Applies when { $condition }
new-open = Open the canvas
new-start-from = Start from
new-empty-title = An empty canvas
new-empty-text = Drag a few blocks together to make your first rule.
new-template-counts = { $rules ->
        [one] 1 rule
       *[other] { $rules } rules
    } · { $guarantees ->
        [one] 1 guarantee
       *[other] { $guarantees } guarantees
    } · { $tests ->
        [one] 1 test
       *[other] { $tests } tests
    }

## The steps to a first rule

guide-heading = Steps to your first rule
guide-hide = Hide these steps
guide-done = Done
guide-action = Action
guide-action-help = Say which action this policy decides. An action is what a program or an agent asks to do, such as issue_refund.
guide-action-button = Name the action
guide-field = Field
guide-field-help = Rules look at the values in a request. Each is a field with a type, such as “Amount”, a number. There are none yet.
guide-field-button = Make a field
guide-condition = Condition
guide-condition-help = Say when the rule applies. Drag a field from the left onto the rule, and type the value to compare it with.
guide-condition-button = Pick a field
guide-outcome = Outcome
guide-outcome-help = Say what happens when the condition holds. A request that no rule matches gets the outcome of “Otherwise”.
guide-outcome-button = Pick the outcome
guide-review = Review
guide-review-help = Your rule is ready. Check it with a request in “Try it”. It takes effect once it has been reviewed and published.
guide-review-blocked = Something is still blank or wrong. “Checks”, on the right, lists what to fix before the review.
guide-review-button = Ask for a review

## A policy as a whole

policy-view-cards = Cards
policy-view-table = Table
policy-view-batch = Batch
policy-export = Export to a spreadsheet…
policy-import = Import into this draft…
policy-details = Name, priority and validity
policy-description = Description
policy-priority = Priority
policy-priority-is = Priority { $priority }
policy-priority-mandatory = Priority { $priority }, mandatory
policy-priority-range = Use a whole number from 0 to 100.
policy-priority-hint = Where policies disagree, the higher one wins. 100 is mandatory.
policy-valid-from = Valid from
policy-valid-until = Valid until
policy-from-date = from { $date }
policy-until-date = until { $date }
policy-scope = Applies when
policy-scope-inline = “Applies when”
policy-scope-prompt = Which actions? Drop one here
policy-scope-about = An action is what a request asks to do. Requests for other actions are left to other policies.
policy-scope-everything = It decides every request, whatever the action, so the tests of other policies may fail.
policy-otherwise = Otherwise
policy-otherwise-inline = “Otherwise”
policy-rego-generating = Generating…
policy-rego-none = There is no Rego yet. Finish “Applies when” and “Otherwise” on the cards.
policy-rego-about = This is what OPA runs, and it decides as the server does. It follows your edits.
policy-rego-partial = Unfinished cards are left out of this code.

## One rule. $rule names it, such as "rule 2".

rule-title = Rule { $number }
rule-name-inline = rule { $number }
rule-when = When
rule-then = then
rule-placeholder = Name this rule
rule-name-of = Name of { $rule }
rule-move = Move { $rule }
rule-select = Select { $rule }
rule-options = Options for { $rule }
rule-new = New
rule-edited = Edited
rule-decides = Decides the request you are trying
rule-add = Add a rule
rule-add-above = Add a rule above
rule-move-up = Move up
rule-move-down = Move down
rule-duplicate = Duplicate
rule-copy = Copy
rule-drop-before = Before rule { $number }
rule-drop-last = After the last rule

## The list of rules

rules-heading = Rules
rules-order = Checked from the top. The first match wins.
rules-listed = { $listed } of { $all ->
        [one] 1 rule
       *[other] { $all } rules
    }
rules-count = { $rules ->
        [one] 1 rule
       *[other] { $rules } rules
    }
rules-find = Find rules
rules-filter = Show
rules-filter-all = All rules
rules-filter-changed = Changed
rules-filter-needing-work = Needing work
rules-none-found = No rule matches.
rules-show-all = Show all rules
rules-selection = Selected rules
rules-selected = { $rules } selected
rules-select-all = Select all
rules-select-none = Select none
rules-to-top = To the top
rules-to-bottom = To the bottom
rules-to-place = To a place…
rules-moved = Moved to place { $position }.
rules-added = { $rules ->
        [one] 1 rule
       *[other] { $rules } rules
    } added.
rules-deleted = { $rules ->
        [one] 1 rule
       *[other] { $rules } rules
    } deleted. Undo takes it back.
rules-copied = { $rules ->
        [one] 1 rule
       *[other] { $rules } rules
    } copied. Paste into this policy or another.
rules-paste = Paste { $rules ->
        [one] 1 rule
       *[other] { $rules } rules
    }
rules-no-room = This browser has no room for so many rules. Copy fewer at a time.

## Outcomes

then-outcome = Outcome
then-abstain = Leave it to other policies
then-of-card = { $outcome } of { $card }
then-drop = As the outcome of { $card }
then-says = Says “{ $message }”
then-message = Message to the caller
then-optional = Optional
then-delegate-to = Delegate to
then-delegate-hint = The agent that takes the request over. The caller gets this name with the decision.
then-delegates-to = Delegates to { $target }
then-ask-delegate = Delegate to whom?
then-output-name = Output name
then-output-value = Output value
then-add-output = Add an output, such as a queue
then-remove-output = Remove the output

## Rate limits

limit-heading = Rate limits
limit-about = Once a limit is reached, requests that would be approved are rejected.
limit-export-note = Only this server can count approvals. If you export this policy as Rego and run it elsewhere, it rejects every request that it would approve here.
limit-add = Add a rate limit
limit-name = rate limit { $number }
limit-delete = Delete rate limit { $number }
limit-title = Rate limit
limit-save = Save limit
limit-most = Most approvals
limit-within = Within
limit-unit = Unit
limit-seconds = Seconds
limit-minutes = Minutes
limit-hours = Hours
limit-days = Days
limit-count = Count
limit-per-policy = The whole policy together
limit-per-field = Each { $field } apart
limit-count-hint = Requests in which the value is missing or unreadable share one count.
limit-whole-numbers = The approvals and the period are whole numbers.

## Guarantees

guarantee-heading = Guarantees
guarantee-about = What must never happen. Proved for every possible request, across all live policies.
guarantee-none = Say what must never happen, and have it proved.
guarantee-every-request = Checked against every possible request.
guarantee-every-path = Checked against every possible path.
guarantee-add = Add a guarantee
guarantee-add-short = Add
guarantee-name-inline = guarantee { $number }
guarantee-name-of = Name of guarantee { $number }
guarantee-delete = Delete guarantee { $number }
guarantee-placeholder = Name this guarantee
guarantee-never = never
guarantee-never-label = Never
guarantee-proved = Proved
guarantee-broken = Broken
guarantee-not-proven = Not proven
guarantee-not-checked = Not checked

## The panel, and its checks

panel-region = Trying and checking
panel-tabs = Panel
panel-try = Try it
panel-data = Data
checks-heading = Checks
checks-running = Checking
checks-in-document = In “{ $name }”
checks-more = And { $more } more.
checks-clear-policy = Nothing found. Every rule can decide, and every test passes.
checks-clear-machine = Nothing found. Every state can be reached, none is a dead end, and every test passes.
checks-clear-catalog = Nothing found. Every guarantee of the live policies holds, and every test passes.
remark-fixed = Done: { $fix }. Undo takes it back.
remark-safe = Proved to change no decision
remark-try-example = Try the example

## Trying a request. $outcome is a participle, such as "approved".

try-request = Request
try-result = Result
try-clear = Clear
try-empty = Fill in a request to see what is decided, and why.
try-unfinished = Finish “Applies when” and “Otherwise” to get a result.
try-working = Working out the result…
try-no-value = { $field } has no value. { $cause }
try-abstains = This policy does not decide it
try-no-rule = No rule matched
try-unreadable = A value is missing or unreadable
try-rule-needs = Rule { $number } needs a readable { $fields }. When in doubt, it rejects.
try-scope-needs = “Applies when” needs a readable { $fields }. When in doubt, it rejects.
try-catalog-refuses = The action catalog refuses it before any policy is asked: it is { $outcome }.
try-other-decides = The live policy “{ $name }” decides it: it is { $outcome }.
try-other-cannot-read = The live policy “{ $name }” cannot read it: it is { $outcome }.
try-none-applies = No other policy applies either: it is { $outcome }.
try-suggestion = Try that
try-expect = Outcome that the test expects
try-save = Save as test
try-saved = Saved as a test: this request must be { $outcome }.
try-sensitive-left-out = Sensitive values are left out. Type your own in their place.

## Tests. $expected and $got are participles.

tests-heading = Tests
tests-none = None yet. Try a request and save it, or have some suggested.
tests-running = Running…
tests-all-pass = { $all } of { $all } pass
tests-some-fail = { $failing } of { $all } fail
tests-suggest = Suggest tests
tests-none-to-add = There is no boundary case to add.
tests-added = { $tests ->
        [one] 1 test
       *[other] { $tests } tests
    } added. Check that each expects what you mean.
tests-coverage-label = Rule coverage
tests-coverage = { $covered } of { $all ->
        [one] 1 rule
       *[other] { $all } rules
    } decide a test
tests-uncovered = No test: { $rules }
tests-name-of = Name of test { $number }
tests-try = Try
tests-try-named = Try “{ $name }”
tests-delete-named = Delete “{ $name }”
tests-must-be = Must be { $expected }
tests-passes = Passes: it is { $got }
tests-fails = Fails: must be { $expected }, but is { $got }.
tests-expect = Expect
tests-expect-of = Outcome that test { $number } expects
tests-accept = Expect that instead

## The draft's fields and lists

data-fields-about = Each block that you add brings a copy of its field, so a catalog edit never changes a decision.
data-lists = Lists
data-lists-about = Many values under one name, such as blocked payees. Use one with “is one of”.
data-new-list = New list
data-entries = { $entries ->
        [one] 1 entry
       *[other] { $entries } entries
    }
data-options = Options for { $name }
data-edit = Edit
data-find-uses = Find every use
data-still-used = A condition still uses it. Remove that first.
data-differs = Differs from the catalog
data-update = Update
data-update-named = Update { $name } from the catalog
data-edit-field = Edit the field
data-save-field = Save field
data-own-copy = This is the draft’s own copy. The catalog and other policies stay as they are.
