### Calculated values on the decision's page, in batches and in the field catalog.

calculated-values = Calculated values
batch-values-first = The first { $shown } rows. The download has all of them.
item-field-label = { $field } of each item in { $items }
fields-page-calculated = Calculated
