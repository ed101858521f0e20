### Calculated values and items in workbooks and batches.

export-csv-calculations = A CSV file cannot hold formulas, scorecards or lookup tables. Export this policy as an Excel workbook.
export-unwritable-condition = A condition cannot be written in a cell.
calculations-no-sheet = The sheet “{ $section }” names the sheet “{ $sheet }”, which the workbook does not have.
calculations-undefined = The field “{ $path }” is marked as calculated, but the sheet “{ $section }” gives it no formula or table.
calculations-unknown-field = There is no field with the path “{ $path }” on the sheet “Fields”.
calculations-unknown-rule = No rule has the id “{ $id }”. If you removed that rule, remove this row too.
calculations-repeated = “{ $name }” is given twice.
calculations-output-or-message = Name either an output or a value in the message.
calculations-empty-sheet = It has no headings.
calculations-no-heading = This column has no heading.
calculations-bad-otherwise = A table has only one “Otherwise” row, and that row has no conditions.
settings-bad-format = “{ $text }” is not a way to show a number. Write “percent”, “money” with a currency, or “unit” with a word.
result-lines-of = Lines of { $value }
update-tables-changed = Scorecards and lookup tables changed
calculations-no-condition = This row has no condition. If it is meant for every request, write “always” under “Other conditions”. Otherwise remove it.
settings-bad-count = “{ $text }” is not a whole number.
