### The conditions in diff rows, gaps and suggestions: "Amount is more than 500 and at most 800".

## A field, and one or more claims about it. It is nested if it mixes "and" with "or".

statement = { $field } { $claims }
statement-nested = { $field }（{ $claims }）
claims-and = { $first } 且{ $next }
claims-or =
    { $nested ->
        [yes] { $first }，或{ $next }
       *[no] { $first } 或{ $next }
    }

## English puts "is" before a complement, once for several in a row. In Chinese each complement begins with its own verb.

claim-is = { $complement }
claim-were = { $complement }
claim-not = 不{ $complement }
claim-given = 已提供
claim-missing = 缺失
claim-readable = 可读取
claim-unreadable = 无法读取
claim-equal = 为 { $value }
claim-not-equal = 不为 { $value }
claim-one-of = 属于 { $value }
claim-none-of = 不属于 { $value }
claim-in-list = 属于名单“{ $value }”
claim-between = 介于 { $value }
claim-during = 处于 { $value }
claim-in-ip-range = 属于 IP 网段 { $value }
claim-less-than =
    { $kind ->
        [date] 早于 { $value }
        [datetime] 早于 { $value }
       *[number] 小于 { $value }
    }
claim-at-most =
    { $kind ->
        [date] 不晚于 { $value }
        [datetime] 不晚于 { $value }
       *[number] 不超过 { $value }
    }
claim-more-than =
    { $kind ->
        [date] 晚于 { $value }
        [datetime] 晚于 { $value }
       *[number] 大于 { $value }
    }
claim-at-least =
    { $kind ->
        [date] 不早于 { $value }
        [datetime] 不早于 { $value }
       *[number] 不低于 { $value }
    }

## Claims with a verb of their own. $form is does or does-not, and after "would be approved if" it is did or did-not.

claim-contains =
    { $form ->
        [does-not] 不包含 { $value }
        [did-not] 不包含 { $value }
       *[does] 包含 { $value }
    }
claim-contains-any =
    { $form ->
        [does-not] 不包含任何 { $value }
        [did-not] 不包含任何 { $value }
       *[does] 包含任一 { $value }
    }
claim-starts-with =
    { $form ->
        [does-not] 开头不为 { $value }
        [did-not] 开头不为 { $value }
       *[does] 开头为 { $value }
    }
claim-ends-with =
    { $form ->
        [does-not] 结尾不为 { $value }
        [did-not] 结尾不为 { $value }
       *[does] 结尾为 { $value }
    }
claim-has =
    { $form ->
        [does-not] 不含 { $value }
        [did-not] 不含 { $value }
       *[does] 含有 { $value }
    }
claim-has-any =
    { $form ->
        [does-not] 不含任何 { $value }
        [did-not] 不含任何 { $value }
       *[does] 含有任一 { $value }
    }
claim-has-all =
    { $form ->
        [does-not] 缺少 { $value } 中的至少一项
        [did-not] 缺少 { $value } 中的至少一项
       *[does] 含有全部 { $value }
    }
claim-has-none =
    { $form ->
        [does-not] 含有任一 { $value }
        [did-not] 含有任一 { $value }
       *[does] 不含任何 { $value }
    }
claim-has-only =
    { $form ->
        [does-not] 含有 { $value } 以外的项
        [did-not] 含有 { $value } 以外的项
       *[does] 仅含有 { $value }
    }

## Values

value-and-more = { $values } 及另外 { $more } 项
value-any-case = { $value }（不区分大小写）
value-of-type = { $kind }
label-unlisted-parameter = 未登记的参数
label-type =
    { $kind ->
        [boolean] 是或否
        [choice] 选项
        [integer] 整数
        [number] 数字
        [date] 日期
        [datetime] 日期和时间
        [list] 列表
       *[text] 文本
    }

## What an example holds

example-value = { $field } 为 { $value }
example-items = { $items }（{ $values }）
example-empty = { $field } 为空
example-missing = { $field } 缺失
example-unreadable = { $field } 无法读取
example-values = { $others }、{ $last }
example-no-values = 没有提供任何值

## The requests of a diff row

row-every-request = 所有请求
row-some-requests = 部分请求
row-some-requests-where = 满足以下条件的部分请求：{ $conditions }
row-group = （{ $conditions }）
row-unless = { $requests }；例外：{ $exception }
