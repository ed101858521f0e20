### Editing calculated values: formulas as text, items, bands and lookup tables.

## Faults in a formula's text

formula-open-quote = This text has no closing quotation mark
formula-unknown-sign = A formula cannot use “{ $sign }”
formula-unclosed = A closing { $sign } is missing
formula-unopened = This bracket closes nothing
formula-unknown-field = There is no field called “{ $name }”. Put text in quotation marks
formula-ambiguous-field = Several fields are called “{ $name }”. Choose one from the suggestions
formula-unknown-function = There is no function called { $name }
formula-unclear-comma = “{ $text }” could be one number or several. Write { $one } for one, or { $several } for several
formula-too-long = A formula has at most { $limit } characters
formula-too-deep = This formula has too many parts inside each other. Give one part a value of its own
formula-needs-sign = A sign such as + or a comma is missing before this
formula-needs-value = A field, a number or a text is missing here
formula-needs-name = A name in quotation marks is needed here
formula-needs-constant = Only a fixed number or text can stand here
formula-needs-condition = A condition is needed here, such as a comparison with > or =
formula-chained-comparison = Compare two values at a time, and join the comparisons with AND
formula-minus-power = Use brackets to say whether the minus or the power comes first
formula-misused = Write it as { $usage }
formula-bad-decimals = The number of decimals is a whole number from -{ $limit } to { $limit }
formula-not-window = Write the hours like “Mon–Fri 09:00–17:00 Asia/Shanghai”
formula-item-comparison = A condition on items can compare their fields, but not a calculation with them
formula-usage =
    { $shape ->
        [none] { $name }()
        [round] { $name }(number, decimals)
        [step] { $name }(number, step)
        [if] { $name }(condition, value if so, value if not)
        [since] { $name }(date)
        [from_to] { $name }(from, to)
        [field] { $name }(field)
        [items] { $name }(items, condition)
        [items_value] { $name }(items, value of each, condition)
        [record] { $name }(name, value, …)
        [conditions] { $name }(condition, condition, …)
        [condition] { $name }(condition)
        [range] { $name }(field, lowest, highest)
        [field_values] { $name }(field, value, value, …)
        [field_value] { $name }(field, value)
        [name] { $name }(name)
        [add] { $name }(number, number, …)
        [multiply] { $name }(number, number, …)
        [min] { $name }(number, number, …)
        [max] { $name }(number, number, …)
        [power] { $name }(number, exponent)
        [modulo] { $name }(number, divisor)
        [join] { $name }(text, text, …)
        [list] { $name }(text, text, …)
        [array] { $name }(value, value, …)
        [first_present] { $name }(field, value if it is missing)
        [substring] { $name }(text, characters to skip, length)
        [part] { $name }(text, separator, parts to skip)
       *[other] { $name }(value)
    }

## Items

items-question =
    { $question ->
        [any] Any item
        [every] Every item
        [none] No item
        [not_every] Not every item
        [count] How many
        [sum] Total
        [min] Lowest
        [max] Highest
        [average] Average
       *[distinct] How many different
    }
items-phrase =
    { $question ->
        [any] Any item in { $items }
        [every] Every item in { $items }
        [none] No item in { $items }
        [not_every] Not every item in { $items }
        [count] Number of items in { $items }
        [sum] Total of { $of } in { $items }
        [min] Lowest { $of } in { $items }
        [max] Highest { $of } in { $items }
        [average] Average { $of } in { $items }
       *[distinct] Number of different { $of } in { $items }
    }

## Values and tables

value-reasons-of = Reasons for { $score }
value-unit =
    { $unit ->
        [seconds] seconds
        [minutes] minutes
        [hours] hours
        [days] days
        [months] months
       *[years] years
    }
bands-out-of-order = Each limit must be higher than the one before it, and lower than the one after it
result-not-listed = “{ $text }” is not { $values }
lookup-gone = This table has been removed.
lookup-whole-model = This file calculates values of its own. Import it as a policy, or choose one of its tables.
lookup-has-outcomes = A lookup table has no outcomes. Change the outcome column to an output, or leave it out.
lookup-no-results = The file has no results. Mark at least one column as an output.
lookup-mixed-results = The column “{ $name }” must hold only numbers or only text.
lookup-other-type = The column “{ $name }” does not hold the type of value that rules read from it, which is “{ $kind }”.
merge-row = When { $condition }, { $results }
merge-row-order = The order of the rows in { $table }
