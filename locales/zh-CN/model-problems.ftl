### What makes a document, a request or an event unusable. A cause has no capital and no full stop.

## Places

problem-at = { $place }：{ $cause }
quoted-name = “{ $name }”
place-condition = { $part }，条件 { $number }
place-field = 字段{ $id }
place-scope = 适用范围
place-rule = 规则{ $id }
place-otherwise = 其他情况
place-state = 状态{ $id }
place-transition = 转移{ $id }
place-action = 操作{ $id }
place-guarantee = 保证{ $id }
place-test = 测试{ $id }
place-outputs-and-tests = 输出和测试
in-list = 名单{ $name }中，{ $cause }
in-parameter = 参数{ $name }：{ $cause }
in-tie = 操作{ $action }的绑定中，{ $cause }
type-in-problem =
    { $kind ->
        [boolean] 是或否
        [choice] 选项
        [integer] 整数
        [number] 数字
        [date] 日期
        [datetime] 日期和时间
        [list] 列表
        [items] 明细
       *[text] 文本
    }

## Files and JSON

invalid-key = { $key }不是有效的标识：只能使用 a-z、0-9、_ 和 -，各部分之间用 / 分隔
document-too-large = 文档超过了 32 MiB 的上限
document-not-json = 不是可用的 JSON：{ $cause }
document-not-object = 应为一个 JSON 对象
document-wrong-format = 此版本只能读取格式 { $format }，但文档的格式是 { $found }
document-no-format = 此版本只能读取格式 { $format }，但文档没有注明格式
document-wrong-kind = 应为 "policy"、"machine" 或 "catalog"，但实际是 { $found }
document-no-kind = 应为 "policy"、"machine" 或 "catalog"，但没有填写
document-catalog-key = 标识 { $key } 必须且只能用于操作目录
request-too-large = 请求超过了 1 MiB 的上限
request-not-json = 请求不是可用的 JSON：{ $cause }
request-not-object = 请求不是一个 JSON 对象
request-too-many-actions = `{ $key }` 超过了 { $limit } 项的上限
event-too-large = 事件超过了 1 MiB 的上限
event-not-json = 事件不是可用的 JSON：{ $cause }
event-not-object = 事件不是一个 JSON 对象
event-wrong-shape = 这不是一个事件：{ $cause }
event-bad-id = 应为文本或整数，而不是 { $value }
json-too-deep = 嵌套超过了 { $limit } 层的上限
json-long-list = 有列表超过了 { $limit } 项的上限
json-many-objects = 对象数量超过了 { $limit } 个的上限
json-many-values = 值的数量超过了 { $limit } 个的上限
json-repeated-key = 键{ $key }重复
json-reserved-key = 键{ $key }是保留名称
json-number-range = 数字超出范围
json-not-whole = { $value } 不是 0 到 { $most } 之间的整数

## Limits

too-many-rules = 超过了 { $limit } 条规则的上限
too-many-states = 超过了 { $limit } 个状态的上限
too-many-transitions = 超过了 { $limit } 个转移的上限
too-many-actions = 超过了 { $limit } 个操作的上限
too-many-entries = 条目数量超过了 { $limit } 项的上限
too-many-objects = 对象数量超过了 { $limit } 个的上限
long-path = 路径超过了 { $limit } 个字符的上限
long-parameter = 有参数的名称超过了 { $limit } 个字符的上限
long-name = 名称超过了 { $limit } 个字符的上限
long-id = 标识超过了 { $limit } 个字符的上限
long-message = 提示信息超过了 { $limit } 个字符的上限
large-outputs = 输出超过了 { $limit } KiB 的上限
deep-outputs = 输出的嵌套超过了 { $limit } 层的上限

## Fields

field-empty-name = 路径由若干名称用点连接而成，每个名称都不能为空
field-path-too-deep = 路径超过了 { $limit } 级的上限
field-reserved-path = `{ $name }` 有专门的含义，字段不能位于其下
field-wrong-option = 类型为“{ $kind }”的字段不能设置 `{ $option }`
field-no-values = 选项字段需要列出可选值（`values`）
field-bad-default = 缺失时取值 { $value } 不是此字段能读取的值
field-inside-field = 它的路径位于字段{ $outer }之内
field-repeated = 有两个字段使用了这个路径

## Conditions

no-such-field = 没有有效的字段{ $path }
no-such-list = 没有名单{ $name }
condition-blank = 还有条件没有填写
condition-too-deep = 条件的嵌套超过了 { $limit } 层的上限
condition-many-operands = 一个条件只能有 `value`、`list` 和 `other` 中的一项
condition-incomplete-test = 条件必须同时有 `field` 和 `op`
condition-many-kinds = 一个条件只能是 `all`、`any`、`not` 或单项比较中的一种
test-wrong-type = “{ $op }”不适用于{ $field }，它的类型是“{ $kind }”
test-no-value = { $field }的条件还需要一个值
test-takes-no-value = “{ $op }”不需要值
test-takes-no-list = “{ $op }”不能使用名单
test-takes-no-field = “{ $op }”不能与另一个字段比较
test-needs-array = { $field }的“{ $op }”条件需要一组值，而不是 { $value }
test-needs-range = { $field }的“介于”条件需要下限和上限
test-empty-search = { $field }的“{ $op }”条件要查找的文本为空
test-different-types = { $field }和{ $other }的类型不同
test-bad-window = 无法读取时段：{ $cause }
test-wrong-value =
    { $kind ->
        [boolean] { $field }需要“是”或“否”，而不是 { $value }
        [choice] { $field }需要它的某个可选值，而不是 { $value }
        [integer] { $field }需要数字，而不是 { $value }
        [number] { $field }需要数字，而不是 { $value }
        [date] { $field }需要形如“2026-03-31”的日期，而不是 { $value }
        [datetime] { $field }需要形如“2026-03-31T09:00:00Z”的日期和时间，而不是 { $value }
       *[text] { $field }需要文本，而不是 { $value }
    }
window-bad-time = { $text }不是形如“09:00”的时刻
window-bad-zone = { $text }不是形如“Asia/Shanghai”的时区

## Policies

id-empty = 标识为空
id-repeated = 标识重复
needs-outcome = 还需要选择一个结果
bad-instant = { $text }不是形如“2026-03-31T09:00:00Z”的日期和时间
limit-no-approvals = 频率限制至少要允许通过 1 次
limit-bad-period = 频率限制的周期应在 1 秒到 { $days } 天之间
limit-no-field = 没有可用于计数的有效字段{ $path }
limit-wrong-field = 频率限制不能按{ $path }计数，也不能按任何列表字段计数

## The action catalog

parameter-not-listed = { $name }被设为必填，但它不是此操作的参数
parameter-bad-name = 名称不能为空，也不能含有点
parameter-bad-format = 只有字符串才能设置 `format`
parameter-bad-enum = 只有普通字符串才能设置 `enum`
parameter-bad-bounds = 只有数字才能设置 `minimum` 和 `maximum`
parameter-crossed-bounds = 最小值大于最大值
parameter-bad-items = 只有数组才能设置 `items`，且其类型必须是字符串或对象

## Machines

no-such-state = 没有状态{ $id }
no-such-event = 没有任何转移使用事件{ $event }
needs-initial-state = 还需要一个初始状态
needs-state = 还需要选择一个状态
needs-source-state = 还需要一个起始状态
needs-target-state = 还需要一个目标状态
needs-previous-state = 还需要一个来源状态
needs-event = 还需要一个事件
needs-timeout-event = 超时还需要一个事件
needs-promise = 还需要一项承诺：“只能在某事件之后”“绝不在某事件之后”或“绝不从某状态直接进入”
needs-tie-parameter = 操作{ $action }的绑定还需要一个参数
needs-tie-field = 操作{ $action }的绑定还需要一个字段
guarantee-person-without-event = 要求由人工发送时，必须指定“只能在其之后”的事件
state-reserved-id = 这个标识专用于“任意状态”
state-short-timeout = 超时至少为 1 秒
tie-unlisted-action = 它绑定了操作{ $action }，却没有允许这个操作
tie-repeated = 操作{ $action }被绑定了两次
tie-bad-parameter = 参数{ $parameter }必须由若干名称用点连接而成，每个名称都不能为空
tie-wrong-op = 参数只能用“等于”“不超过”或“不低于”来比较，不能用“{ $op }”
