### Calculated values on the decision's page, in batches and in the field catalog.

calculated-values = 计算值
batch-values-first = 仅显示前 { $shown } 行，下载的文件包含全部。
item-field-label = { $items }中每一项的{ $field }
fields-page-calculated = 计算值
