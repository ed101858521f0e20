### Calculated fields: their problems, their sentences, and the values of one request.

## Problems. A cause has no capital and no full stop.

accepted-warning-needs-reason = an accepted warning needs a reason
place-table = table { $id }
place-row = table { $table }, row { $id }
in-setting = for { $field }, { $cause }
in-output = in the output { $name }, { $cause }
in-message-value = in the message's value { $name }, { $cause }
field-formula-and-table = a field has either a formula or a table
field-keeps-nothing = a list keeps at least 1 entry
field-calculated-in-item = the field of an item cannot be calculated
field-reads-itself = it depends on itself
field-in-circle = it depends on itself, through { $other }
item-field-outside = { $field } belongs to each item of { $items }, so only a formula over those items can read it
limit-calculated-field = a limit counts by a single value of the request, and { $path } is calculated or belongs to items
machine-calculated-field = a state machine cannot have calculated fields or items
no-such-table = there is no table { $id }
table-option-needs-all = only the field of a scorecard (a table that matches `all`) has `{ $option }`
table-all-wrong-type = a scorecard (a table that matches `all`) gives only numbers and lists
table-wrong-take = a table takes the `sum`, `count`, `min` or `max` of its numbers, not `{ $take }`
table-bad-order = it is ordered by { $path }, which is not a number of the same table
table-foreign-field = it sets { $field }, which is not a field of this table
output-given-twice = there is both a constant and a formula
message-value-is-data = a message can hold only a single value or a list of texts
test-other-not-list = { $other } is not a list
test-bad-ip-range = { $text } is not an IP address, or a range such as "10.0.0.0/8"
term-not-a-term = a formula is a number, a text, true, false, or an object such as {"{"}"field": "amount"{"}"}
term-unknown = no formula is written with { $keys }
term-extra-key = `{ $term }` takes no { $key }
term-missing-key = `{ $term }` needs `{ $key }`
term-needs-array = `{ $term }` needs an array
term-bad-decimals = the decimals to round to are a whole number from -{ $limit } to { $limit }
term-blank = a formula is still empty
term-unfinished = a formula is not finished
term-too-deep = a formula is nested deeper than the limit of { $limit } levels
term-long-number = a number has more digits than the limit of { $limit }
term-wrong-result = the formula must give { $wanted }, but it gives { $found }
term-wrong-argument = “{ $term }” needs { $wanted }, not { $found }
term-field-of-type = { $field }, which is { $kind }
term-few-arguments =
    { $least ->
        [one] “{ $term }” needs at least { $least } value
       *[other] “{ $term }” needs at least { $least } values
    }
term-many-arguments =
    { $most ->
        [one] “{ $term }” takes at most { $most } value
       *[other] “{ $term }” takes at most { $most } values
    }
term-different-types = one case gives { $one } and another gives { $other }
term-no-length = { $field } has no length, because it is not text, a list or items
term-not-a-date = { $field } is not a date, or a date and time
term-not-items = { $field } has no items
term-items-as-value = { $field } holds items, so take their number or a total over them
value-type-boolean = yes or no
value-type-number = a number
value-type-text = text
value-type-date = a date
value-type-datetime = a date and time
value-type-list = a list
value-type-data = a structure that only an output can hold

## Names

type-items = Items
op-in-ip-range = is in IP range
op-in-field = is in
op-not-in-field = is not in
part-accepted-warnings = Accepted warnings
part-row-of-table = { $row } of “{ $table }”
part-row =
    { $mode ->
        [all] Line { $number }
       *[first] Row { $number }
    }
part-named-row =
    { $mode ->
        [all] Line { $number } “{ $name }”
       *[first] Row { $number } “{ $name }”
    }
heading-table =
    { $mode ->
        [all] Scorecard “{ $name }”: every line that applies counts
       *[first] Lookup table “{ $name }”: the first row that applies counts
    }
property-shown = Shown as
property-items = Each item has
property-formula = Formula
property-take = Points combined as
property-order = Order
property-at-most = Most entries
shown-percent = Percentage
shown-money = Money
order-highest-first = highest { $field } first
order-lowest-first = lowest { $field } first
time-unit =
    { $unit ->
        [seconds] Seconds
        [minutes] Minutes
        [hours] Hours
        [days] Days
        [months] Months
       *[years] Years
    }
take =
    { $take ->
        [count] How many
        [min] Lowest
        [max] Highest
        [average] Average
        [distinct] How many different
        [any] Any
        [every] Every
        [list] List
       *[sum] Total
    }
value-items =
    { $count ->
        [one] { $count } item
       *[other] { $count } items
    }
value-empty-item = an item with no values

## Terms

term-infix = { $left } { $sign } { $right }
term-now = now
term-min = the lowest of { $values }
term-max = the highest of { $values }
term-join = { $values } joined together
term-list = a list of { $values }
term-first-present = the first that is given of { $values }
term-modulo = the remainder of { $dividend } ÷ { $divisor }
term-substring = { $length } characters of { $text } from position { $start }
term-rest = { $text } from position { $start }
term-part = piece { $index } of { $text } split at { $separator }, counting from 0
term-function =
    { $function ->
        [abs] { $of } without its sign
        [sqrt] the square root of { $of }
        [number] { $of } as a number
        [amount] { $of } written as an amount
        [upper] { $of } in capitals
        [lower] { $of } in lower case
        [date] { $of } as a date
        [datetime] { $of } as a date and time
        [year] the year of { $of }
        [month] the month of { $of }
        [day] the day of the month of { $of }
        [weekday] the day of the week of { $of }
        [hour] the hour of { $of }
        [minute] the minute of { $of }
       *[text] { $of } as text
    }
term-round =
    { $mode ->
        [floor] { $of } rounded down to a multiple of { $step }
        [ceil] { $of } rounded up to a multiple of { $step }
       *[round] { $of } rounded to the nearest { $step }
    }
term-round-whole =
    { $mode ->
        [floor] { $of } rounded down
        [ceil] { $of } rounded up
       *[round] { $of } rounded to a whole number
    }
term-if = { $then } if { $condition }, otherwise { $otherwise }
term-when = { $give } if { $condition }
term-elapsed =
    { $unit ->
        [months] full months from { $from } to { $to }
        [years] full years from { $from } to { $to }
       *[other] { $unit } from { $from } to { $to }
    }
term-length =
    { $kind ->
        [items] the number of items in { $field }
        [list] the number of entries in { $field }
       *[text] the length of { $field }
    }
term-over =
    { $take ->
        [count] the number of items in { $items }
        [min] the lowest { $of } in { $items }
        [max] the highest { $of } in { $items }
        [average] the average { $of } in { $items }
        [distinct] the number of different { $of } in { $items }
        [list] each { $of } in { $items }
       *[sum] the total of { $of } over { $items }
    }
term-each = { $give } for each item in { $items }
items-where = { $items } where { $condition }
items-any = for at least one item in { $items }, { $condition }
items-none = for no item in { $items }, { $condition }
items-every = for every item in { $items }, { $condition }
items-not-every = not for every item in { $items }, { $condition }
items-some = { $items } has any item
items-empty = { $items } has no item

## Tables

definition-lookup = looked up in “{ $table }”
definition-reasons = the reasons of the lines of “{ $table }” that apply
definition-points =
    { $take ->
        [count] the number of lines of “{ $table }” that apply
        [min] the lowest points among the lines of “{ $table }” that apply
        [max] the highest points among the lines of “{ $table }” that apply
       *[sum] the total points of the lines of “{ $table }” that apply
    }
row-otherwise = If none of these applies, then { $settings }
points-added = +{ $points }

## The values of one request

trace-no-value = no value
trace-about = ≈ { $value }
trace-no-row = nothing else applies
trace-missing = { $field } is missing.
trace-unreadable = { $field } cannot be read.
trace-item-unreadable = { $field } is missing or cannot be read in an item.
trace-needs = { $field } has no value.
trace-cause-no-row = No row that applies gives a value.
trace-cause-division = It divides by zero.
trace-cause-digits = The result has too many digits.
trace-cause-no-items = There is no item to take it from.
trace-cause-undefined = The formula is not defined for these values.
trace-cause-does-not-fit = The result is not a value that this field allows.
trace-cause-too-large = There is too much to work out.
trace-cause-unfinished = Its formula or table is not finished.
