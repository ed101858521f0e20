### Calculated values and items in workbooks and batches.

export-csv-calculations = CSV 文件无法保存公式、评分卡或查找表。请把这个策略导出为 Excel 工作簿。
export-unwritable-condition = 有一个条件无法写入单元格。
calculations-no-sheet = 工作表“{ $section }”提到了工作表“{ $sheet }”，但工作簿中没有它。
calculations-undefined = 字段“{ $path }”标为计算值，但工作表“{ $section }”没有给出它的公式或表。
calculations-unknown-field = 工作表“Fields”中没有路径为“{ $path }”的字段。
calculations-unknown-rule = 没有 ID 为“{ $id }”的规则。如果你删除了那条规则，请把这一行也删掉。
calculations-repeated = “{ $name }”出现了两次。
calculations-output-or-message = 请填写输出或消息中的值，二者只能填一个。
calculations-empty-sheet = 它没有表头。
calculations-no-heading = 这一列没有表头。
calculations-bad-otherwise = 一张表只能有一个“Otherwise”行，且该行不能有条件。
settings-bad-format = “{ $text }”不是数字的显示方式。请写“percent”、“money”加币种，或“unit”加单位。
result-lines-of = { $value }的评分项
update-tables-changed = 有改动的评分卡和查找表
calculations-no-condition = 这一行没有条件。如果它适用于所有请求，请在“Other conditions”下写“always”，否则请删除这一行。
settings-bad-count = “{ $text }”不是整数。
