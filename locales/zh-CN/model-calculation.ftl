### Calculated fields: their problems, their sentences, and the values of one request.

## Problems. A cause has no capital and no full stop.

accepted-warning-needs-reason = 接受警告时必须填写理由
place-table = 表{ $id }
place-row = 表{ $table }的行{ $id }
in-setting = 对于{ $field }，{ $cause }
in-output = 在输出{ $name }中，{ $cause }
in-message-value = 在消息的值{ $name }中，{ $cause }
field-formula-and-table = 一个字段不能同时有公式和表
field-keeps-nothing = 列表至少要保留 1 项
field-calculated-in-item = 明细项的字段不能是计算值
field-reads-itself = 它依赖于自身
field-in-circle = 它通过{ $other }依赖于自身
item-field-outside = { $field }属于{ $items }的每个明细项，只有针对这些明细的公式才能读取
limit-calculated-field = 频率限制只能按请求中的单个值计数，而{ $path }是计算值或属于明细
machine-calculated-field = 状态机不能有计算值或明细
no-such-table = 没有表{ $id }
table-option-needs-all = 只有评分卡（匹配方式为 `all` 的表）的字段才有 `{ $option }`
table-all-wrong-type = 评分卡（匹配方式为 `all` 的表）只能给出数字和列表
table-wrong-take = 表只能对数字取 `sum`、`count`、`min` 或 `max`，不能取 `{ $take }`
table-bad-order = 它按{ $path }排序，但那不是同一张表的数字
table-foreign-field = 它设置了{ $field }，但那不是这张表的字段
output-given-twice = 同时有常量和公式
message-value-is-data = 消息中只能放单个值或文本列表
test-other-not-list = { $other }不是列表
test-bad-ip-range = { $text }不是 IP 地址，也不是形如“10.0.0.0/8”的网段
term-not-a-term = 公式应是数字、文本、true、false，或形如 {"{"}"field": "amount"{"}"} 的对象
term-unknown = 没有用{ $keys }写成的公式
term-extra-key = `{ $term }` 不接受{ $key }
term-missing-key = `{ $term }` 需要 `{ $key }`
term-needs-array = `{ $term }` 需要一个数组
term-bad-decimals = 保留的小数位数应是 -{ $limit } 到 { $limit } 之间的整数
term-blank = 有一个公式还是空的
term-unfinished = 有一个公式还没写完
term-too-deep = 公式的嵌套超过了 { $limit } 层的上限
term-long-number = 有一个数字的位数超过了 { $limit } 位的上限
term-wrong-result = 公式的结果应是{ $wanted }，实际却是{ $found }
term-wrong-argument = “{ $term }”需要{ $wanted }，而不是{ $found }
term-field-of-type = { $field }（它是{ $kind }）
term-few-arguments = “{ $term }”至少需要 { $least } 个值
term-many-arguments = “{ $term }”最多接受 { $most } 个值
term-different-types = 一种情况的结果是{ $one }，另一种却是{ $other }
term-no-length = { $field }不是文本、列表或明细，因此没有长度
term-not-a-date = { $field }不是日期，也不是日期和时间
term-not-items = { $field }不是明细
term-items-as-value = { $field }是明细，请取它的项数或合计
value-type-boolean = 是或否
value-type-number = 数字
value-type-text = 文本
value-type-date = 日期
value-type-datetime = 日期和时间
value-type-list = 列表
value-type-data = 只能用于输出的结构

## Names

type-items = 明细
op-in-ip-range = 属于 IP 网段
op-in-field = 属于
op-not-in-field = 不属于
part-accepted-warnings = 已接受的警告
part-row-of-table = “{ $table }”的{ $row }
part-row =
    { $mode ->
        [all] 评分项 { $number }
       *[first] 第 { $number } 行
    }
part-named-row =
    { $mode ->
        [all] 评分项 { $number }“{ $name }”
       *[first] 第 { $number } 行“{ $name }”
    }
heading-table =
    { $mode ->
        [all] 评分卡“{ $name }”：所有适用的评分项都计入
       *[first] 查找表“{ $name }”：以第一个适用的行为准
    }
property-shown = 显示为
property-items = 每个明细项包含
property-formula = 公式
property-take = 分值汇总方式
property-order = 排序
property-at-most = 最多项数
shown-percent = 百分比
shown-money = 金额
order-highest-first = 按{ $field }从高到低
order-lowest-first = 按{ $field }从低到高
time-unit =
    { $unit ->
        [seconds] 秒数
        [minutes] 分钟数
        [hours] 小时数
        [days] 天数
        [months] 月数
       *[years] 年数
    }
take =
    { $take ->
        [count] 项数
        [min] 最小值
        [max] 最大值
        [average] 平均值
        [distinct] 不同值的个数
        [any] 任一项
        [every] 每一项
        [list] 列表
       *[sum] 合计
    }
value-items = { $count } 项
value-empty-item = 没有任何值的一项

## Terms

term-infix = { $left } { $sign } { $right }
term-now = 现在
term-min = { $values }中的最小值
term-max = { $values }中的最大值
term-join = { $values }连在一起
term-list = 由{ $values }组成的列表
term-first-present = { $values }中第一个已提供的值
term-modulo = { $dividend } ÷ { $divisor } 的余数
term-substring = { $text }从位置 { $start } 起的 { $length } 个字符
term-rest = { $text }从位置 { $start } 起的部分
term-part = { $text }按{ $separator }拆分后的第 { $index } 段（从 0 数起）
term-function =
    { $function ->
        [abs] { $of }的绝对值
        [sqrt] { $of }的平方根
        [number] { $of }转为数字
        [amount] { $of }写成金额
        [upper] { $of }的大写
        [lower] { $of }的小写
        [date] { $of }转为日期
        [datetime] { $of }转为日期和时间
        [year] { $of }的年份
        [month] { $of }的月份
        [day] { $of }是几号
        [weekday] { $of }是星期几
        [hour] { $of }是几点
        [minute] { $of }是几分
       *[text] { $of }转为文本
    }
term-round =
    { $mode ->
        [floor] { $of }向下取到 { $step } 的倍数
        [ceil] { $of }向上取到 { $step } 的倍数
       *[round] { $of }四舍五入到 { $step }
    }
term-round-whole =
    { $mode ->
        [floor] { $of }向下取整
        [ceil] { $of }向上取整
       *[round] { $of }四舍五入取整
    }
term-if = 如果 { $condition }，则为 { $then }，否则为 { $otherwise }
term-when = 如果 { $condition }，则为 { $give }
term-elapsed =
    { $unit ->
        [seconds] 从{ $from }到{ $to }的秒数
        [minutes] 从{ $from }到{ $to }的分钟数
        [hours] 从{ $from }到{ $to }的小时数
        [months] 从{ $from }到{ $to }的整月数
        [years] 从{ $from }到{ $to }的整年数
       *[days] 从{ $from }到{ $to }的天数
    }
term-length =
    { $kind ->
        [items] { $field }的项数
        [list] { $field }的项数
       *[text] { $field }的长度
    }
term-over =
    { $take ->
        [count] { $items }的项数
        [min] { $items }中{ $of }的最小值
        [max] { $items }中{ $of }的最大值
        [average] { $items }中{ $of }的平均值
        [distinct] { $items }中不同{ $of }的个数
        [list] { $items }中的各个{ $of }
       *[sum] { $items }中{ $of }的合计
    }
term-each = 对{ $items }的每一项给出{ $give }
items-where = { $items }（仅限 { $condition } 的项）
items-any = { $items }中至少有一项满足 { $condition }
items-none = { $items }中没有一项满足 { $condition }
items-every = { $items }中每一项都满足 { $condition }
items-not-every = { $items }中并非每一项都满足 { $condition }
items-some = { $items }至少有一项
items-empty = { $items }没有任何项

## Tables

definition-lookup = 在“{ $table }”中查得
definition-reasons = “{ $table }”中适用的评分项给出的原因
definition-points =
    { $take ->
        [count] “{ $table }”中适用的评分项个数
        [min] “{ $table }”中适用的评分项的最低分值
        [max] “{ $table }”中适用的评分项的最高分值
       *[sum] “{ $table }”中适用的评分项的分值合计
    }
row-otherwise = 如果以上都不适用，则 { $settings }
points-added = +{ $points }

## The values of one request

trace-no-value = 无值
trace-about = ≈ { $value }
trace-no-row = 其他都不适用
trace-missing = { $field }缺失。
trace-unreadable = { $field }无法读取。
trace-item-unreadable = 某个明细项的{ $field }缺失或无法读取。
trace-needs = { $field }没有值。
trace-cause-no-row = 适用的行都没有给出值。
trace-cause-division = 出现了除以零。
trace-cause-digits = 结果的位数太多。
trace-cause-no-items = 没有可供取值的明细项。
trace-cause-undefined = 公式对这些值没有定义。
trace-cause-does-not-fit = 结果不是此字段允许的值。
trace-cause-too-large = 计算量太大。
trace-cause-unfinished = 它的公式或表还没完成。
