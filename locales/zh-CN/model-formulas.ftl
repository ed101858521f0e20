### 编辑计算值：公式文本、明细、分段和查找表。

## 公式文本中的错误

formula-open-quote = 这段文本缺少结束的引号
formula-unknown-sign = 公式中不能使用“{ $sign }”
formula-unclosed = 缺少结束的 { $sign }
formula-unopened = 这个括号没有对应的左括号
formula-unknown-field = 没有名为“{ $name }”的字段。如果是文本，请加上引号
formula-ambiguous-field = 有多个字段名为“{ $name }”。请从建议中选择一个
formula-unknown-function = 没有名为 { $name } 的函数
formula-unclear-comma = “{ $text }”可能是一个数，也可能是几个数。一个数请写 { $one }，几个数请写 { $several }
formula-too-long = 公式最多 { $limit } 个字符
formula-too-deep = 公式嵌套层数过多。请把其中一部分单独设为一个计算值
formula-needs-sign = 这里前面缺少 + 之类的运算符或逗号
formula-needs-value = 这里缺少字段、数字或文本
formula-needs-name = 这里需要一个带引号的名称
formula-needs-constant = 这里只能填写固定的数字或文本
formula-needs-condition = 这里需要一个条件，例如用 > 或 = 进行比较
formula-chained-comparison = 每次只能比较两个值，多个比较请用 AND 连接
formula-minus-power = 请用括号标明先算负号还是先算乘方
formula-misused = 请写成 { $usage }
formula-bad-decimals = 小数位数须为 -{ $limit } 到 { $limit } 之间的整数
formula-not-window = 时段请写成“Mon–Fri 09:00–17:00 Asia/Shanghai”的形式
formula-item-comparison = 明细的条件可以比较明细项的字段，但不能比较用这些字段算出的结果
formula-usage =
    { $shape ->
        [none] { $name }()
        [round] { $name }(数字, 小数位数)
        [step] { $name }(数字, 步长)
        [if] { $name }(条件, 成立时的值, 不成立时的值)
        [since] { $name }(日期)
        [from_to] { $name }(开始, 结束)
        [field] { $name }(字段)
        [items] { $name }(明细, 条件)
        [items_value] { $name }(明细, 每项的值, 条件)
        [record] { $name }(名称, 值, …)
        [conditions] { $name }(条件, 条件, …)
        [condition] { $name }(条件)
        [range] { $name }(字段, 最小值, 最大值)
        [field_values] { $name }(字段, 值, 值, …)
        [field_value] { $name }(字段, 值)
        [name] { $name }(名称)
        [add] { $name }(数字, 数字, …)
        [multiply] { $name }(数字, 数字, …)
        [min] { $name }(数字, 数字, …)
        [max] { $name }(数字, 数字, …)
        [power] { $name }(数字, 指数)
        [modulo] { $name }(数字, 除数)
        [join] { $name }(文本, 文本, …)
        [list] { $name }(文本, 文本, …)
        [array] { $name }(值, 值, …)
        [first_present] { $name }(字段, 缺失时的值)
        [substring] { $name }(文本, 跳过的字数, 长度)
        [part] { $name }(文本, 分隔符, 跳过的段数)
       *[other] { $name }(值)
    }

## 明细

items-question =
    { $question ->
        [any] 任一明细项
        [every] 每个明细项
        [none] 没有明细项
        [not_every] 并非每个明细项
        [count] 数量
        [sum] 合计
        [min] 最小值
        [max] 最大值
        [average] 平均值
       *[distinct] 不同值的个数
    }
items-phrase =
    { $question ->
        [any] { $items }中任一明细项
        [every] { $items }中每个明细项
        [none] { $items }中没有明细项
        [not_every] { $items }中并非每个明细项
        [count] { $items }的明细项数量
        [sum] { $items }中{ $of }的合计
        [min] { $items }中{ $of }的最小值
        [max] { $items }中{ $of }的最大值
        [average] { $items }中{ $of }的平均值
       *[distinct] { $items }中不同{ $of }的个数
    }

## 计算值与表

value-reasons-of = { $score }的原因
value-unit =
    { $unit ->
        [seconds] 秒
        [minutes] 分钟
        [hours] 小时
        [days] 天
        [months] 个月
       *[years] 年
    }
bands-out-of-order = 每个分界值都必须大于前一个、小于后一个
result-not-listed = “{ $text }”不是{ $values }
lookup-gone = 这张表已被删除。
lookup-whole-model = 这个文件自带计算值。请将它导入为策略，或只选择其中一张表。
lookup-has-outcomes = 查找表没有决策结果。请把结果列改为输出，或不导入该列。
lookup-no-results = 文件中没有可用的结果。请至少把一列标记为输出。
lookup-mixed-results = “{ $name }”列只能全是数字或全是文本。
lookup-other-type = “{ $name }”列的值与规则读取的类型“{ $kind }”不符。
merge-row = 当{ $condition }时，{ $results }
merge-row-order = { $table }中各行的顺序
