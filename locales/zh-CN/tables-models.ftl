## Places

place-decision = 决策“{ $name }”
place-knowledge = 知识模型“{ $name }”
place-value = 值“{ $name }”
place-input = 第 { $number } 个输入
place-input-field = 其输入字段
place-branch = 第 { $number } 个分支
place-schema = 其 schema 中的“{ $path }”

## Questions and notes

ask-table = 无法导入：{ $cause }。要单独导入其中一张表吗？
ask-deciding-result = 有多个输出含有这些值。由哪一个决定结果？
note-one-table = 只读取表“{ $name }”。它原先从模型其余部分得到的值必须随请求提供。
note-guessed-type = 模型没有表明“{ $path }”的类型，因此按“{ $kind }”读取。该值为其他类型的请求会被拒绝。
note-model-outcome = 模型本身没有结果，因此在把某个输出的值对应到结果之前，每条规则都转人工审核。
note-model-missing = 模型原有引擎会报错的请求，以及缺少模型所需的值的请求，都会被拒绝。
note-output-not-allowed = { $place }的输出不在该列允许的取值之内，因此这条规则会拒绝请求。
note-overlaps =
    { $others ->
        [0] 规则 { $first } 和规则 { $second } 可能同时适用，而命中策略不允许这样。
       *[other] 规则 { $first } 和规则 { $second } 以及其他一些规则可能同时适用，而命中策略不允许这样。
    }已在最前面加入一条规则来拒绝这类请求。

## Names in the policy, and its preview

model-label-count = { $table } 中适用的行数
model-label-or-sent = { $label }（计算值或请求中的值）
model-label-result = 最终值
model-label-sent = { $label }（请求中的值）
model-label-readable = 模型所用的值均可读取
model-rule-missing = 缺少模型需要的值
model-rule-faults = 模型会报错
model-rule-not-allowed = { $label } 的值不在允许范围内
model-rule-overlap = { $table } 中有多行同时适用
model-rule-sent = 请求自带了 { $label }
model-kind-formula = 公式
model-kind-first = 表：取第一条适用的行
model-kind-all = 表：取所有适用的行
model-gives = 给出{ $values }。
model-otherwise = 其他情况：{ $values }

## Why a model is refused

dmn-no-decision = 文件中没有 DMN 决策
dmn-no-logic = 它没有表达式
dmn-language = 它用“{ $language }”编写，而这里只能读取 FEEL
dmn-box = 策略中没有与“{ $kind }”对应的内容
dmn-aggregation = 聚合方式“{ $aggregation }”必须是 SUM、COUNT、MIN 或 MAX，且只能有一个输出
jdm-function = 它运行 JavaScript，而策略不能
jdm-decision = 它调用了另一个文件中的决策
jdm-other-node = 策略中没有与这个 { $kind } 对应的内容
jdm-schema = 策略无法检查这里的“{ $keyword }”
jdm-edge = 有一条连线指向节点“{ $id }”，但图中没有这个节点
jdm-inputs = 决策图必须恰好有一个输入节点
jdm-empty = 决策图的输入没有连接任何节点
jdm-unreached = 它连入了决策图，但请求到不了它
jdm-not-before = 它读取了节点“{ $name }”，但该节点不在它的上游
jdm-list-result = 结果是一个列表，而输出必须有名称，因此最后一个节点需要设置输出路径
expression-unreadable = “{ $rest }”无法作为 { $language } 表达式读取
import-too-many-overlaps = 有超过 { $most } 对规则可能同时适用，而其命中策略不允许这样
limit-model-parts = 它的节点、连线、决策、输入或条目超过了 { $most } 个的上限
model-arguments = “{ $name }”需要 { $number } 个参数
model-circle = 它依赖于一组互相依赖的部分
model-date = “{ $text }”不是日期、时长或带时区偏移的时间
model-decimals = 它把计算出的数字写入文本，GoRules 可能在末尾补零，而策略不会。先取整即可避免
model-exponent = 策略中的乘方只支持整数指数
model-function = 策略中没有可接受这些参数的函数“{ $name }”
model-key = 字段不能使用键“{ $key }”
model-list-of-numbers = 它需要数字列表，而请求中的列表只能包含文本或明细项
model-list-of-texts = 对于文本列表，策略只能判断它的长度以及包含哪些文本
model-nested-lists = 它展开的列表，其条目是策略无法确定的
model-not-constant = 策略在这里需要一个常量
model-not-plain = 只有单张常量表才能修改单元格和列，或用于填充查找表
model-null = 它需要的值没有任何上游节点传入
model-open-object = 它需要请求中某个对象的所有键，而策略只读取自己指明的键
model-operator-type = “{ $op }”不适用于“{ $kind }”类型
model-per-item = 它判断的是为每个明细项计算出的值，而策略只能判断明细项自身的字段
model-position = 它按位置取列表中的条目，而策略在这里做不到
model-range = 区间只能用于判断
model-result-type = 输出不能是计算出的时间、时长或函数
model-same-items = 它在遍历“{ $path }”的过程中再次遍历同一个列表
model-set-inside = 它在“{ $key }”内部设置键，而该值可能不是对象
model-time-unit = 策略对“{ $unit }”的计算方式与 GoRules 不同
model-too-large = 展开后它超过了 { $most } 个组成部分的上限
model-too-many-values = 它需要的计算值超过了 { $most } 个的上限
model-too-many-ways = 它的分支汇合方式超过了 { $most } 种的上限
model-two-objects = 它把“{ $path }”与请求中的另一个对象合并
model-two-types = 它把“{ $path }”既当作“{ $first }”又当作“{ $second }”读取
model-unknown-name = 这里没有名为“{ $name }”的值
model-unknown-result = 模型中没有取值固定的输出“{ $path }”
model-unsettled = 无法确定模型中各个值的类型
model-wrong-type = 这里需要“{ $kind }”类型的值
