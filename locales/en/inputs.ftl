### Accepting warnings, and the inputs for items, percentages and calculated outputs.

## Accepting a warning

accept-open = Accept…
accept-title = Accept this warning
accept-action = Accept
accept-reason = Why it should stay as it is
accept-reason-hint = Reviewers see this reason. You will not be warned of it again.
accept-needs-reason = Give a reason for the reviewers.
accept-also-like =
    { $others ->
        [one] Also accept the other warning of this kind
       *[other] Also accept the { $others } other warnings of this kind
    }
accept-done = Accepted. The Checks tab lists it, and lets you withdraw it.
accept-because = Accepted because: “{ $reason }”
accept-gone = This warning no longer comes up.
accept-withdraw = Withdraw
accept-total =
    { $warnings ->
        [one] 1 accepted warning
       *[other] { $warnings } accepted warnings
    }
checks-show-notes =
    { $notes ->
        [one] Show 1 note
       *[other] Show { $notes } notes
    }
checks-show-notes-hint = Where the order of the rules matters, and what is left to Otherwise.

## The checks of a review

review-checks-none-new = This change brings no error or warning
review-old-findings =
    { $count ->
        [one] 1 finding was there before this change
       *[other] { $count } findings were there before this change
    }

## Advisories

advisory-kind-above = A rule that tells values above a limit from the limit
advisory-on-above = A rule that treats values above { $limit } differently from { $limit }, in a field named { $fields }.

## Items

items-total =
    { $items ->
        [one] 1 item
       *[other] { $items } items
    }
items-unreadable = Not readable as items
items-summary-of = { $label }: { $summary }
items-numbered = Item { $number }
items-add = Add an item
items-remove = Remove item { $number }

## The form for a field

field-show-as = Show as
field-show-number = A plain number
field-show-percent = A percentage
field-show-money = Money
field-show-unit = A number with a unit
field-show-percent-hint = You type and see 43%. Requests carry it as 0.43.
field-currency = Currency
field-unit = Unit
field-unit-example = days
field-item-fields = What each item has
field-item-add = Add a field to each item
field-item-new = New field
field-item-remove = Remove { $label }
field-item-path-hint = Where each item carries the value.
field-assume-no-items = It then counts as having no items.

## Operands, outputs and messages

value-ip-ranges-hint = One on each line: an address such as 203.0.113.7, or a range such as 10.0.0.0/8 or 2001:db8::/32.
then-output-formula = Output formula
then-calculate-output = Calculate this output
then-calculated-output = { $name }: { $formula }
then-value-to-show = Value to show in the message
then-choose-value = Show a value in it…
then-insert-value = Insert

## Try it

try-values = Calculated values
try-line = { $name } ({ $points })
