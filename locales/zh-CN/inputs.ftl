### Accepting warnings, and the inputs for items, percentages and calculated outputs.

## Accepting a warning

accept-open = 接受…
accept-title = 接受这条警告
accept-action = 接受
accept-reason = 保持现状的理由
accept-reason-hint = 评审人会看到这个理由。此后不会再就此警告你。
accept-needs-reason = 请填写理由，供评审人查看。
accept-also-like = 同时接受另外 { $others } 条同类警告
accept-done = 已接受。可以在“检查”页签中查看或撤回。
accept-because = 接受理由：“{ $reason }”
accept-gone = 这条警告已不再出现。
accept-withdraw = 撤回
accept-total = { $warnings } 条已接受的警告
checks-show-notes = 显示 { $notes } 条提示
checks-show-notes-hint = 说明哪些规则的先后顺序会影响结果，以及哪些请求留给了“其他情况”。

## The checks of a review

review-checks-none-new = 此变更没有带来新的错误或警告
review-old-findings = 此变更之前已有 { $count } 条检查结果

## Advisories

advisory-kind-above = 区别对待高于某个界限的值的规则
advisory-on-above = 针对名称含{ $fields }的字段，把大于 { $limit } 的值与 { $limit } 区别对待的规则。

## Items

items-total = { $items } 个明细项
items-unreadable = 无法作为明细读取
items-summary-of = { $label }：{ $summary }
items-numbered = 明细项 { $number }
items-add = 添加明细项
items-remove = 移除明细项 { $number }

## The form for a field

field-show-as = 显示为
field-show-number = 普通数字
field-show-percent = 百分比
field-show-money = 金额
field-show-unit = 带单位的数字
field-show-percent-hint = 输入和显示的是 43%，请求中传的是 0.43。
field-currency = 货币
field-unit = 单位
field-unit-example = 天
field-item-fields = 每个明细项包含的字段
field-item-add = 为明细项添加字段
field-item-new = 新字段
field-item-remove = 移除“{ $label }”
field-item-path-hint = 该值在每个明细项中的位置。
field-assume-no-items = 此时视为没有任何明细项。

## Operands, outputs and messages

value-ip-ranges-hint = 每行一个：可以是地址（如 203.0.113.7），也可以是网段（如 10.0.0.0/8 或 2001:db8::/32）。
then-output-formula = 输出公式
then-calculate-output = 用公式计算这项输出
then-calculated-output = { $name }：{ $formula }
then-value-to-show = 要在提示中显示的值
then-choose-value = 在提示中显示一个值…
then-insert-value = 插入

## Try it

try-values = 计算值
try-line = { $name }（{ $points }）
