## The totals of a review, and the logged requests behind them

totals-requests = { $count ->
   *[other] { $number } 个请求
}
totals-worth = { $count ->
   *[other] { $number } 个请求，合计 { $amount }
}
traffic-counted-from = 根据日志中的 { $count } 个请求统计
traffic-nothing-logged = 日志中没有可供统计的请求
traffic-unit = { $count ->
   *[other] 个请求
}
traffic-prompts = 每天需要人工审核的请求将从 { $before } 个变为 { $after } 个。
traffic-unlisted = 日志中有 { $count } 个请求的变化未在下面列出
traffic-shadow-about = 不影响实际结果
traffic-show-requests = 查看这些请求

## Each edit and its consequences

redline-list-edited = 名单已修改
redline-calculated-output = { $name }（计算得出）
consequence-details = 详情
consequence-none-logged = 日志中没有
consequence-logged = { $count } 个请求
consequence-outputs = 原先的输出：{ $before }。现在：{ $after }。
consequence-no-outputs = 无
edits-unchanged = 未改动：{ $parts }
edits-values = { $count } 个计算值
edits-rules = { $count } 条规则
edits-guarantees = 各项保证
edits-show-whole = 查看完整策略
edits-show-edits = 只看改动
edits-tests-changed = { $count } 个测试有改动

## Calculated values

value-heading = 计算值
value-about = 在判断规则之前，为每个请求算出。
value-inside-rule = 规则 { $number } 中的计算
value-inside-condition = 条件中的计算
value-source = 来源
value-from-formula = 由公式算出
value-from-table = 由“{ $table }”给出
value-from-request = 从请求中读取
value-property = { $property }（{ $field }）
value-first-row = 取第一个符合条件的行的值。
value-every-line = 每个符合条件的评分项都计入。
value-rows-unchanged = 显示未改动的 { $count } 行
value-lines-unchanged = 显示未改动的 { $count } 个评分项

## The move that a warning offers

move-heading = 建议的调整
move-reopens = 调整后变更会回到草稿状态，需要重新提交评审。
move-made = 规则顺序已调整。
move-outdated = { $name } 刚刚修改了此变更，因此没有调整规则顺序。

## A second round

since-heading = 自你上次评审以来
since-nothing = 内容与你上次看到的相同。
since-edited = 内容有改动。
since-show-only = 只看这些改动
since-show-all = 查看完整变更
since-showing = 这里只显示你上次查看（{ $when }）之后的改动。
since-differs = 这些改动带来的决策变化
since-compared = 与你上次看到的内容相比
brief-rule = 规则 { $number }
brief-went = “{ $name }”从 { $from } 改为 { $to }。
brief-line-went = “{ $name }”的第 { $number } 个评分项从 { $from } 改为 { $to }。
brief-row-went = “{ $name }”的第 { $number } 行从 { $from } 改为 { $to }。
brief-moved = “{ $name }”从第 { $from } 位移到第 { $to } 位。
brief-edited = 修改了“{ $name }”。
brief-added = 新增了“{ $name }”。
brief-removed = 删除了“{ $name }”。
brief-list-gained = 名单“{ $name }”新增了 { $entries }。

## Comments in the evidence

evidence-comment = { $time }，{ $name }：{ $text }
evidence-comment-on-rule = { $time }，{ $name } 评论{ $rule }：{ $text }
evidence-comment-resolved = { $comment }（已解决）
evidence-rule-gone = 一条已删除的规则
