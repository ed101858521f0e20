### Calculated values on the canvas: formulas, scorecards, lookup tables and items.

## The palette

palette-request = From the request
palette-calculated = Calculated here
palette-shared-values = Shared values
palette-calculate = Calculate a value
palette-item-fields = Each item in { $items }
value-block-formula = Formula
value-block-scorecard = Scorecard
value-block-lookup = Lookup table
value-block-since = Time since
value-block-age = Age in years
value-block-items = Count or total
value-needs-date = This block needs a date. Add a field for it first.
value-not-a-date = { $field } is not a date.
value-item-field-alone = Each item has its own value for this field. Drop the field that holds the items instead.

## Every card

values-heading = Values
values-about = Worked out for each request, before the rules.
values-tried = For the request you are trying
values-add = Add a value
values-drop = As a new value
value-name = Name of the value
value-options = Options for { $value }
value-settings = Format and settings…
value-settings-of = Settings of { $value }…
value-settings-title = Settings of { $value }
value-still-used =
    { $more ->
        [0] This value is still used by { $readers }.
       *[other] This value is still used by { $readers }, and in { $more } more places.
    }
value-deleted = Value deleted. Undo brings it back.
value-share = Share through the catalog
value-share-again = Replace the catalog’s version
value-take-shared = Use the catalog’s version
value-shared = Shared, with all that it rests on. Other policies now have it in their palette.
value-take = Of the rows that apply, take
value-take-option =
    { $take ->
        [count] How many there are
        [min] The lowest
        [max] The highest
       *[sum] The total
    }

## Formulas

formula-of = Formula of { $value }
formula-hint = Type as in a spreadsheet, or drop a field
formula-suggestions = Suggestions
formula-drop = In “{ $formula }”
formula-as-text = Edit as a formula
formula-as-sentence = Show as a sentence
elapsed-sentence = { $unit } from { $from } to { $to }
elapsed-unit = Unit
elapsed-from = From
elapsed-to = To
elapsed-now = now
elapsed-drop = As “{ $end }” in { $value }

## Items

items-ask = Ask about the items
items-source = Items
items-of-field = Field of each item
items-of = of { $field }
items-sentence = { $question }{ $of } in { $items }
items-has = has
items-where = where
items-in-card = “{ $items }” in { $card }

## Scorecards

score-about = Every line that applies adds its points and gives its reason.
score-line = Line { $number }
score-line-inline = line { $number } of { $score }
score-line-removed = Line removed.
score-reason = Reason
score-points = Points
score-reason-of = Reason of { $line }
score-points-of = Points of { $line }
score-otherwise = If no line applies
score-add-line = Add a line
score-drop-line = In a new line of { $score }
score-as-table = Open as a table
score-range = The score is always from { $lowest } to { $highest }
score-range-from = The score is always at least { $lowest }
score-range-to = The score is always at most { $highest }
score-reasons =
    { $order ->
        [highest] Reasons: most points first
        [lowest] Reasons: fewest points first
       *[lines] Reasons: in the order of the lines
    }
score-reasons-limited =
    { $order ->
        [highest] Reasons: at most { $most }, most points first
        [lowest] Reasons: at most { $most }, fewest points first
       *[lines] Reasons: at most { $most }, in the order of the lines
    }
reasons-order = Order
reasons-order-hint = Put the worst first for a notice of refusal.
reasons-by =
    { $lowest_first ->
        [true] Lowest { $score } first
       *[false] Highest { $score } first
    }
reasons-by-line = As the lines are
reasons-limit = At most
reasons-limit-hint = Leave it empty to give them all.
reasons-bad-limit = “At most” takes a whole number, 1 or more.
bands-add = Add bands
bands-drop = As bands in { $score }
bands-no-fields = Bands need a field that holds a number or a date.
bands-need-order = Bands need a number or a date, and { $field } is neither.
bands-of = Bands of { $field }
bands-limit = Limit
bands-limit-of = Lower limit of { $line }
bands-lowest =
    { $includes_upper ->
        [true] Up to and including { $limit }
       *[false] Below { $limit }
    }
bands-lower =
    { $includes_upper ->
        [true] Above
       *[false] From
    }
bands-upper =
    { $includes_upper ->
        [true] up to and including { $limit }
       *[false] to below { $limit }
    }
bands-split = Split this band in two
bands-limit-above = Count each limit with the band above it
bands-limit-below = Count each limit with the band below it
bands-remove = Remove this band
bands-remove-all = Delete all these bands

## Lookup tables

lookup-first = The first row that applies gives the value.
lookup-all = Every row that applies counts.
lookup-mode = Rows that count
lookup-empty = Drop the fields to look up by here, or open the table to paste or import its rows.
lookup-open = Open the table
lookup-back = Back to the cards
lookup-drop = As a column of { $table }
lookup-rows-of = Some rows of { $table }
lookup-other-conditions = Other conditions
lookup-add-condition = Look up by
lookup-results = Results
lookup-result = Result
lookup-add-result = Add a result
lookup-otherwise = If no row applies
lookup-otherwise-of = { $result } if no row applies
lookup-no-value = No value
lookup-import = Import a file
lookup-import-title = Fill this table from a file
lookup-import-about = The file’s rows replace those of the table. Its outputs become the results.
lookup-import-apply = Replace the rows
lookup-imported = The rows were replaced. Undo brings the old ones back.
rows-heading = Rows
rows-find = Find rows
rows-filter-all = All rows
rows-selection = Selected rows
rows-listed = { $listed } of { $all }
rows-count =
    { $rows ->
        [one] { $rows } row
       *[other] { $rows } rows
    }
rows-added =
    { $rows ->
        [one] { $rows } row added.
       *[other] { $rows } rows added.
    }
rows-deleted =
    { $rows ->
        [one] { $rows } row deleted. Undo brings it back.
       *[other] { $rows } rows deleted. Undo brings them back.
    }
row-name-inline = row { $number }
row-add = Add a row
row-drop-before = Before { $row }
row-drop-last = After the last row
row-no-condition = This row has no condition yet.
row-always = This row always applies.
row-open-blocks = Edit as blocks
