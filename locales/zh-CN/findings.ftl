severity-error = 错误
severity-warning = 警告
severity-note = 提示

# $start and $end are invisible marks around emphasized text.
phrase-strong = { $start }{ $text }{ $end }

permissions-opened = 此状态机不再要求以下操作指明实例：{ $actions }。
permissions-closed = 以下操作的请求如果没有指明实例，现在会被拒绝：{ $actions }。

## Why an advisory cannot be saved

advisory-invalid = 第 { $number } 条风险提示（{ $id }）：{ $cause }
advisory-repeated-id = ID 重复
advisory-no-id = 缺少 ID
advisory-no-title = 缺少标题
advisory-no-why = 需要说明它为什么重要
advisory-no-step = 缺少建议的做法
advisory-no-field-word = 缺少用于查找字段的关键词
advisory-no-outcome = 缺少要查找的结果
advisory-no-value-word = 缺少用于查找取值的关键词
advisory-empty-word = 有一个关键词为空
advisory-bad-limit = 界限不是数字
advisory-no-fix-label = 修复方案缺少名称
advisory-no-fix-outcome = 修复方案缺少结果

## The built-in advisories. Stored packs are matched by their English, so a change to it leaves them untranslated.

built-in-minors-title = 这条规则单独针对未成年人。
built-in-minors-why = 针对 18 岁以下的年龄条件，可能受未成年人保护法规的约束。
built-in-minors-step = 请确认是否需要监护人确认。
built-in-minors-offer = 请监护人确认
built-in-minors-message = 此操作需要父母或监护人确认。

built-in-protected-attribute-title = 这条规则依据受保护的个人特征作出决策。
built-in-protected-attribute-why = 因这类特征而区别对待，可能构成歧视。
built-in-protected-attribute-step = 请确认这样做有正当理由，并把理由写进规则的说明。

built-in-unlimited-amount-title = 这条规则对任意金额都予以通过。
built-in-unlimited-amount-why = 没有上限时，一次输入失误或一个被误导的智能体就可能转走任意金额。
built-in-unlimited-amount-step = 请确认是否需要设置上限，超过上限时转人工审核。

built-in-destructive-action-title = 这条规则不经人工审核就通过破坏性操作。
built-in-destructive-action-why = 这类操作很难挽回。
built-in-destructive-action-step = 请确认是否需要人工审核。
built-in-destructive-action-offer = 先转人工审核

built-in-high-risk-title = 这条规则不经人工审核就通过高风险请求。
built-in-high-risk-why = 被评为高风险的请求一旦出错，损失最大。
built-in-high-risk-step = 请确认这些请求是否需要人工审核。
built-in-high-risk-offer = 高风险时转人工审核

built-in-highest-risk-score-title = 这条规则不经人工审核就通过风险评分最高的请求。
built-in-highest-risk-score-why = 被评为高风险的请求一旦出错，损失最大。
built-in-highest-risk-score-step = 请确认这些请求是否需要人工审核。
built-in-highest-risk-score-offer = 风险最高时转人工审核

built-in-otherwise-approve-title = 没有命中任何规则的请求都会通过。
built-in-otherwise-approve-why = 其中也包括事先没有人想到的请求。
built-in-otherwise-approve-step = 请考虑改为用规则逐条列出允许的情况。
built-in-otherwise-approve-offer = 改为拒绝

built-in-hour-without-zone-title = 这条规则读取的小时数没有时区。
built-in-hour-without-zone-why = 这个数字由调用方提供，无法知道它依据的是哪里的时钟。
built-in-hour-without-zone-step = 请考虑改用按时段判断“时间”的条件：它会指明时区，并使用服务器的时钟。

built-in-protected-age-title = 这条规则按年龄区别对待成年人。
built-in-protected-age-why = 在许多地区，年龄属于受保护的个人特征，这样做可能构成歧视。
built-in-protected-age-step = 请确认这样做有合法理由，并以该理由接受这条警告。
