## The totals of a review. $outcome is an outcome's name in documents.

change-newly-approved = 改为通过
change-no-longer-approved = 不再通过
change-no-longer-rejected = 不再拒绝
change-newly-rejected = 改为拒绝
change-no-longer-prompted = 不再送人工审核
change-newly-prompted = 改为人工审核
change-same-outcome = 结果不变
change-only-lacking = 仅限值缺失或无法读取的请求
change-other-outputs = 输出有变化
change-instead =
    { $outcome ->
        [PROMPT_USER] 今后送人工审核
        [DELEGATE_TO_SUB_AGENT] 今后转交
       *[REJECT] 今后被拒绝
    }
change-before =
    { $outcome ->
        [PROMPT_USER] 原先送人工审核
        [DELEGATE_TO_SUB_AGENT] 原先转交
       *[REJECT] 原先被拒绝
    }

folded-outputs = 部分请求结果不变，但输出有变化
folded-unreadable = 部分值缺失或无法读取的请求也有变化
folded-others = 另有部分请求的决策有变化

conclusion-proved = 已证明：除下列内容外，没有其他变化。
conclusion-proved-same = 已证明：所有请求的决策都与原先相同。
conclusion-not-proved = 未能证明：除下列内容外，其他请求的决策也可能有变化。
conclusion-none-found = 未能证明：没有发现变化，但仍可能有请求的决策不同。

## The worst case

worst-case-same =
    { $kind ->
        [none] 与原先一样，在该策略的适用范围内，任何“{ $field }”都不会未经人工审核就通过。
        [below] 无需人工审核即可通过的最大“{ $field }”仍低于 { $value }。
        [no-limit] 与原先一样，无需人工审核即可通过的“{ $field }”没有上限。
        [not-proved] 未能证明无需人工审核即可通过的最大“{ $field }”是多少。
       *[value] 无需人工审核即可通过的最大“{ $field }”仍为 { $value }。
    }
worst-case-now =
    { $kind ->
        [none] 现在，在该策略的适用范围内，任何“{ $field }”都不会未经人工审核就通过。
        [below] 无需人工审核即可通过的最大“{ $field }”现在低于 { $value }。
        [no-limit] 无需人工审核即可通过的“{ $field }”现在没有上限。
        [not-proved] 未能证明现在无需人工审核即可通过的最大“{ $field }”是多少。
       *[value] 无需人工审核即可通过的最大“{ $field }”现在为 { $value }。
    }
worst-case-before =
    { $kind ->
        [none] 原先一律不会。
        [below] 原先低于 { $value }。
        [no-limit] 原先没有上限。
        [not-proved] 原先的上限未能证明。
       *[value] 原先为 { $value }。
    }
