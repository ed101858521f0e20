### Editing: what people type, forms, the table, comparing versions and merging.

group-all = all of
group-any = any of
group-none = none of
new-state = New state
new-final-state = New final state

## Typed values

typed-not-number = “{ $text }” is not a number. Write it like 1,250.75
typed-long-number = “{ $text }” has more than 15 digits. Use a text field for long ids
typed-not-date = “{ $text }” is not a date. Write it like 2026-03-31
typed-not-instant = “{ $text }” is not a date and time. Write it like 2026-03-31T09:00:00Z
typed-not-time = “{ $text }” is not a time of day. Write it like 09:30
typed-not-boolean = “{ $text }” is neither yes nor no
timeout-empty = Give the length of the timeout
timeout-too-long = A timeout is at most 49,710 days
timeout-too-short = A timeout is at least 1 second
timeout-fraction = A timeout is a whole number of seconds

## The form for a field, and sample requests

form-lowest = Lowest value
form-highest = Highest value
form-when-missing = Value when missing
form-no-path = Give the path at which requests carry this value, such as user.role.
form-no-values = A choice needs at least one value.
form-crossed-bounds = The lowest value is above the highest, so no request could be read.
form-value-not-allowed = “{ $text }” is not a value that this field allows
sample-mixed-actions = a request has one action, or one list of candidates or of steps
sample-bad-name = a path cannot reach a name that is empty or has a dot
sample-null = it has no value, so its type is unknown
sample-bad-list = a list must hold only texts, or only items with named values
sample-long-number = it has more than 15 digits; send long ids as text

## The table

column-name = Name
column-outcome = Outcome
column-message = Message
block-cell = { $row }, { $column }
block-row = Row { $number }
block-not-outcome = “{ $text }” is not { $outcomes }
block-too-wide = these cells reach past the last column. Start further left, or add a column

## Two versions compared

setting-name = Name
setting-description = Description
setting-priority = Priority
setting-mandatory = { $priority } (mandatory)
setting-valid-from = Valid from
setting-valid-until = Valid until
setting-rate-limits = Rate limits
setting-accepted-warning = Reason for accepting a warning
setting-rule-ids = Rule ids
setting-new-ids =
    { $count ->
        [one] new for { $count } rule
       *[other] new for { $count } rules
    }
redline-list = the list { $name }
redline-field = the field { $name }
tally-edited = { $count } edited
tally-added = { $count } added
tally-removed = { $count } removed
tally-moved = { $count } moved
tally-unchanged = { $count } unchanged

## Conflicts between two people's edits

merge-removed = Removed
merge-state-removed = Removed, with its arrows
merge-abstain = Leave it to other policies
merge-rule-order = The order of the rules
merge-arrow-order = The order of the arrows
merge-positions = Boxes that both moved
merge-own-positions = Where this side put them
merge-list-name = List “{ $name }”: name
merge-arrow = arrow { $arrow }
merge-named = { $noun } “{ $name }”
merge-numbered = { $noun } { $number }
merge-test = When { $request }, expects { $outcome }
merge-preconditions = Preconditions: { $condition }
# $key is a key in a document, and $words the same with spaces for its underscores.
merge-noun =
    { $key ->
        [accepted_warnings] accepted warning
        [reason] reason
        [when] condition
        [scope] applies when
        [id] name for programs
        [expect] expected outcome
        [input] request
        [initial] initial state
        [limits] rate limit
        [properties] parameter
        [params] parameter
        [param] parameter
        [op] comparison
        [enum] values
        [min] lowest value
        [minimum] lowest value
        [max] highest value
        [maximum] highest value
        [if_missing] value when missing
        [seconds] length
        [fields] field
        [guarantees] guarantee
        [tests] test
        [states] state
        [actions] action
        [lists] list
        [outputs] output
        [ties] tie
        [tables] table
        [set] result
        [formulas] output
        [message_values] value in the message
        [match] rows that count
        [take] way to combine the rows
        [show] shown as
        [at_most] most entries
        [human] people only
       *[other] { $words }
    }

## Percentages, and the fields of items

typed-percent-unclear = “{ $text }” could mean { $large }% or { $text }%. Type it with a percent sign
form-no-unit = Give the unit, such as days.
form-in-item-field = In the item's field “{ $label }”: { $cause }
form-item-path-repeated = Two of the item's fields have the path “{ $path }”, or one lies inside the other.
