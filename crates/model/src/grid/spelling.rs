//! The one table of the words and signs that mean something in a cell or a heading, in English and Chinese.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{Op, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// An operator before its value.
    Test(Op),
    /// An operator that may also be the start of a text, as in "in progress".
    Weak(Op),
    /// An operator that is nearly always the start of a text, as in "Max Planck" and "在职", unless a number follows.
    Faint(Op),
    /// An operator after its value.
    Suffix(Op),
    Copula,
    /// A negation that may stand before a value.
    Not,
    /// A negation that stands only before an operator.
    Negator,
    And,
    Or,
    /// An "and" between values, and never between tests.
    Also,
    /// Between the ends of a band, and after them.
    To,
    BandEnd,
    /// In brackets after a bound: whether the bound itself counts.
    Included(bool),
    Infinity,
    /// Stands for the tested value, as in `1 <= x < 5`.
    Subject,
    Null,
    Empty,
    Present(bool),
    Anything,
    Otherwise,
    /// "Otherwise" in words that may also be a value.
    Fallback,
    /// Stands where a value should, and does not say what that means.
    Placeholder,
    /// A placeholder that may be zero.
    Nothing,
    /// Starts a row that sums up the others.
    Sum,
    /// Shows that a text says more than a value.
    Qualifier,
    /// Shows that before a number, as "about" does.
    Roughly,
    /// Follows "in" in a phrase that is a value, such as "in progress".
    AfterIn,
    /// A day of the week or a month.
    Calendar,
    /// Follows a comma inside a name.
    NameEnding,
    Bool(bool),
    /// Yes or no in words that do not show a column to be of that type.
    Answer(bool),
    Outcome(Outcome),
    /// Marks a row that is no longer in force.
    Retired,
    /// A power of ten.
    Scale(i8),
    /// A million, a metre or a month.
    LetterM,
    Unit(Unit),
    Heading(Heading),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub measure: Measure,
    /// Its variant in the message `cell-unit`.
    pub name: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Money,
    Count,
    Time,
    Weight,
    Length,
}

/// What a column is headed, or a word in its heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Outcome,
    /// The outcome if its cells are outcomes, and else the first output.
    Result,
    /// The outcome if its cells are outcomes, and else a condition.
    Action,
    Id,
    Name,
    Note,
    /// Names or describes either the rule or something in the request.
    Label,
    Priority,
    Enabled,
    Lower,
    Upper,
    /// The column's digits are a code, and seldom a quantity.
    Code,
}

const fn unit(measure: Measure, name: &'static str) -> Word {
    Word::Unit(Unit { measure, name })
}

/// Spellings are in lower case, with `;` between them. The first of each test is the one that is written.
const SPELLINGS: &[(Word, &str)] = &[
    (Word::Test(Op::Is), "is;=;==;===;equals;equal to;equal;exactly;等于"),
    (Word::Test(Op::IsNot), "is not;isn't;isn’t;!=;!==;<>;≠;=/=;不是;不为"),
    (Word::Test(Op::OneOf), "one of;any of;either;∈;属于"),
    (Word::Test(Op::NoneOf), "none of;∉;except;except for;excluding;other than;all except;any except;all but"),
    (Word::Test(Op::NoneOf), "anything but;anything except;everything except"),
    (Word::Test(Op::LessThan), "<;less than;lower than;smaller than;fewer than;younger than;earlier than"),
    (Word::Test(Op::LessThan), "under;below;before;小于;低于;少于;早于"),
    (Word::Test(Op::AtMost), "<=;≤;≦;⩽;=<;< =;at most;up to;up to and including;on or before;at or before;at or below"),
    (Word::Test(Op::AtMost), "less than or equal to;less than or equal;less or equal;equal to or less than"),
    (Word::Test(Op::AtMost), "小于等于;小于或等于;至多;最多"),
    (Word::Test(Op::MoreThan), ">;more than;greater than;higher than;larger than;bigger than;older than;later than"),
    (Word::Test(Op::MoreThan), "over;above;after;exceeds;exceed;exceeding;大于;高于;多于;超过;超出;晚于"),
    (Word::Test(Op::AtLeast), ">=;≥;≧;⩾;=>;> =;at least;on or after;at or after;at or above;more than or equal to"),
    (
        Word::Test(Op::AtLeast),
        "greater than or equal to;greater than or equal;greater or equal;equal to or greater than",
    ),
    (Word::Test(Op::AtLeast), "大于等于;大于或等于;至少;最少"),
    (Word::Test(Op::Between), "between;介于"),
    (Word::Test(Op::Contains), "contains;contain;containing;includes;include;包含;含有"),
    (Word::Test(Op::ContainsAny), "contains any of;contain any of;contains one of;包含任一"),
    (
        Word::Test(Op::StartsWith),
        "starts with;start with;starting with;startswith;begins with;begin with;开头是;开头为",
    ),
    (Word::Test(Op::EndsWith), "ends with;end with;ending with;endswith;ends in;结尾是;结尾为"),
    (Word::Test(Op::InIpRange), "in IP range;in IP ranges;in the IP range;属于 IP 段;属于IP段"),
    (Word::Test(Op::HasAny), "has any of"),
    (Word::Test(Op::HasAll), "has all of;contains all of;包含全部"),
    (Word::Test(Op::HasNone), "has none of;contains none of"),
    (Word::Test(Op::Only), "has only;仅包含;只包含"),
    (Word::Test(Op::During), "during"),
    (Word::Weak(Op::OneOf), "in"),
    (Word::Weak(Op::Is), "是;为"),
    (Word::Weak(Op::NoneOf), "排除;除了;不包括"),
    (Word::Faint(Op::OneOf), "在"),
    (Word::Faint(Op::Contains), "含"),
    (Word::Faint(Op::AtLeast), "min;min.;minimum;from;since;满;年满;达到;最低"),
    (Word::Faint(Op::AtMost), "max;max.;maximum;within;最高"),
    (Word::Faint(Op::LessThan), "不满;未满;不足;不到"),
    (Word::Suffix(Op::AtLeast), "+;or more;or over;or above;or higher;or greater;or older;or later;or after;onwards"),
    (
        Word::Suffix(Op::AtLeast),
        "and more;and over;and above;and higher;and up;and older;and later;& over;& above;& up",
    ),
    (Word::Suffix(Op::AtLeast), "以上;及以上;或以上;及之后;及以后"),
    (Word::Suffix(Op::AtMost), "or less;or under;or below;or lower;or fewer;or younger;or earlier;or before"),
    (Word::Suffix(Op::AtMost), "and less;and under;and below;and lower;and younger;and earlier;& under;& below"),
    (Word::Suffix(Op::AtMost), "以下;以内;及以下;或以下;及以内;之内;及之前;及以前"),
    (Word::Suffix(Op::LessThan), "之前"),
    (Word::Suffix(Op::MoreThan), "之后"),
    (Word::Suffix(Op::NoneOf), "除外;以外;之外;excluded;excepted"),
    (Word::Suffix(Op::StartsWith), "开头"),
    (Word::Suffix(Op::EndsWith), "结尾"),
    (Word::Copula, "is;are"),
    (Word::Not, "not;!;非;除;non-;not-;non"),
    (Word::Negator, "does not;doesn't;doesn’t;do not;don't;no;不;未;没有"),
    (Word::And, "and;but;&&;&;且;并且;但"),
    (Word::Or, "or;||;或;或者"),
    (Word::Also, "&;和;与;及"),
    (Word::To, "..;...;…;-;–;—;~;to;up to;through;thru;至;到"),
    (Word::BandEnd, "之间;inclusive"),
    (Word::Included(true), "含;包含;含本数;incl.;incl;inclusive;included"),
    (Word::Included(false), "不含;不包含;不含本数;excl.;excl;excluded"),
    (Word::Infinity, "∞;+∞;-∞;inf;+inf;-inf;infinity;无穷;正无穷;负无穷"),
    (Word::Subject, "x;?;value"),
    (Word::Null, "null"),
    (Word::Empty, "empty;blank;空;空值;空白"),
    (Word::Present(true), "given;present;provided;set;存在;有值"),
    (Word::Present(false), "missing;absent;缺失"),
    (Word::Anything, "-;--;–;—;——;/;*;any;all;anything;any value;whatever;don't care;(any);(all)"),
    (Word::Anything, "不限;不限制;无限制;无要求;任意;任意值;任何;全部;所有;均可"),
    (Word::Otherwise, "otherwise;else;all else;everything else;anything else;all other cases;否则;其他情况;其余情况"),
    (Word::Fallback, "default;fallback;catch-all;catch all;all other;all others;any other;其他;其它;其余;默认;兜底"),
    (Word::Placeholder, "n/a;n.a.;none;nil;nan;tbd;tbc;?;other;others;rest;same;ditto;same as above;not applicable"),
    (Word::Placeholder, "no limit;unlimited;exists;has value;无;没有;待定;不适用;同上;〃"),
    (Word::Nothing, "none;nil;无;没有"),
    (Word::Sum, "total;totals;sum;subtotal;sub-total;grand total;average;合计;总计;小计;共计;汇总;总和;平均;平均值"),
    (Word::Qualifier, "any;all;every;only;than;like;matches;unless;without;neither;nor;if;etc;etc.;exclude;excludes"),
    (Word::Qualifier, "or better;or worse;or similar;or equivalent;and better;and worse;other;others"),
    (Word::Qualifier, "任意;任何;所有;全部;其他;其它;其余;不限;仅;包括;不含;不在;不是;不为;更高;更低"),
    (Word::Qualifier, "excl;excl.;outside;besides;apart from"),
    (Word::Roughly, "about;approx;approx.;around;less;more;last;past;lt;lte;le;gt;gte;ge;eq;ne;约;大约;近"),
    (Word::AfterIn, "progress;process;review;stock;store;use;transit;force;effect;scope;person;house;service;play"),
    (Word::AfterIn, "arrears;default;dispute;collection;collections;recovery;liquidation;administration;good;work"),
    (Word::Calendar, "mon;tue;wed;thu;fri;sat;sun;monday;tuesday;wednesday;thursday;friday;saturday;sunday"),
    (Word::Calendar, "jan;feb;mar;apr;may;jun;jul;aug;sep;oct;nov;dec;月"),
    (Word::NameEnding, "inc;ltd;llc;llp;corp;gmbh;plc;limited;incorporated;jr;sr;the"),
    (Word::Bool(true), "true;是"),
    (Word::Bool(false), "false;否"),
    (Word::Answer(true), "yes;y;1;有;真;✓;✔;√"),
    (Word::Answer(false), "no;n;0;无;假;✗;✘;×"),
    (Word::Outcome(Outcome::Approve), "auto approve;auto-approve;通过;批准;同意;放行;自动通过;审批通过;审核通过"),
    (
        Word::Outcome(Outcome::Reject),
        "decline;declined;deny;denied;refuse;refused;block;blocked;auto reject;auto-reject",
    ),
    (Word::Outcome(Outcome::Reject), "拒绝;驳回;否决;拦截;不通过;不予通过;自动拒绝;直接拒绝;审批拒绝"),
    (Word::Outcome(Outcome::PromptUser), "review;manual review;human review;refer;referred"),
    (Word::Outcome(Outcome::PromptUser), "人工审核;人工审批;人工复核;人工;转人工;转人工审核"),
    (Word::Outcome(Outcome::DelegateToSubAgent), "委派;委托"),
    (
        Word::Retired,
        "disabled;inactive;retired;deprecated;obsolete;停用;已停用;禁用;作废;已作废;废止;已废止;已失效;已下线",
    ),
    (Word::Scale(-4), "bp;bps;‱"),
    (Word::Scale(-3), "‰"),
    (Word::Scale(-2), "%;percent;per cent"),
    (Word::Scale(3), "k;thousand;thousands;千"),
    (Word::Scale(4), "万;萬;w"),
    (Word::Scale(6), "million;millions;mn;mio;百万"),
    (Word::Scale(7), "千万"),
    (Word::Scale(8), "亿;億"),
    (Word::Scale(9), "billion;billions;bn"),
    (Word::LetterM, "m"),
    (unit(Measure::Money, "dollars"), "$;us$;usd;dollar;dollars;美元"),
    (unit(Measure::Money, "hong-kong-dollars"), "hk$;hkd;港元;港币"),
    (unit(Measure::Money, "euros"), "€;eur;euro;euros;欧元"),
    (unit(Measure::Money, "pounds-sterling"), "£;gbp;英镑"),
    (unit(Measure::Money, "yuan"), "¥;cny;rmb;yuan;元;人民币"),
    (unit(Measure::Money, "yen"), "jpy;yen;日元;円"),
    (unit(Measure::Money, "francs"), "chf"),
    (unit(Measure::Money, "rupees"), "₹;inr"),
    (unit(Measure::Money, "cents"), "cent;cents"),
    (unit(Measure::Count, "times"), "times;次;笔;个;件;人;期;家;张"),
    (unit(Measure::Count, "points"), "points;pts;分"),
    (unit(Measure::Time, "seconds"), "second;seconds;sec;secs;秒"),
    (unit(Measure::Time, "minutes"), "minute;minutes;mins;分钟"),
    (unit(Measure::Time, "hours"), "hour;hours;hr;hrs;小时;个小时"),
    (unit(Measure::Time, "days"), "day;days;天"),
    (unit(Measure::Time, "weeks"), "week;weeks;周"),
    (unit(Measure::Time, "months"), "month;months;个月"),
    (unit(Measure::Time, "years"), "year;years;years old;yr;yrs;年;岁;周岁"),
    (unit(Measure::Weight, "kilograms"), "kg;公斤;千克"),
    (unit(Measure::Weight, "pounds"), "lb;lbs"),
    (unit(Measure::Weight, "tonnes"), "tonnes;吨"),
    (unit(Measure::Length, "kilometres"), "km;公里;千米"),
    (unit(Measure::Length, "miles"), "mile;miles"),
    (Word::Heading(Heading::Outcome), "outcome;审批结果;审核结果;决策结果;审批结论;审批决定"),
    (Word::Heading(Heading::Result), "decision;result;output;结果;决策;结论;处理结果;输出"),
    (Word::Heading(Heading::Action), "action;verdict;final decision;then;动作;处置;处理方式;处置方式;审批意见"),
    (Word::Heading(Heading::Id), "#;no.;rule #;rule no;rule no.;rule number;rule_id;序号;规则编号;规则id;规则号"),
    (Word::Heading(Heading::Name), "rule;rule_name;规则;规则名;规则名称"),
    (Word::Heading(Heading::Note), "notes;comments;remarks;annotation;备注;说明;规则说明;规则描述"),
    (Word::Heading(Heading::Label), "id;no;name;description;note;comment;remark;message;编号;名称;描述"),
    (Word::Heading(Heading::Priority), "priority;order;优先级;顺序"),
    (Word::Heading(Heading::Enabled), "enabled;active;启用;是否启用;是否生效"),
    (Word::Heading(Heading::Lower), "min;min.;minimum;from;lower;low;lower bound;lower limit;floor;start"),
    (Word::Heading(Heading::Lower), "下限;最低;最小;最小值;起始;开始;起"),
    (Word::Heading(Heading::Upper), "max;max.;maximum;to;until;upper;high;upper bound;upper limit;ceiling;cap;end"),
    (Word::Heading(Heading::Upper), "上限;最高;最大;最大值;截止;结束;止"),
    (Word::Heading(Heading::Code), "zip;zipcode;postcode;postal;phone;邮编;邮政编码;手机号;电话"),
];

/// The spellings by their first character, the longest first.
static INDEX: LazyLock<HashMap<char, Vec<(&str, Word)>>> = LazyLock::new(|| {
    let mut index: HashMap<_, Vec<_>> = HashMap::new();
    for (word, spellings) in SPELLINGS {
        for spelling in spellings.split(';') {
            index.entry(spelling.chars().next().unwrap_or_default()).or_default().push((spelling, *word));
        }
    }
    index.values_mut().for_each(|spellings| spellings.sort_by_key(|(spelling, _)| Reverse(spelling.len())));
    index
});

pub(super) fn written(op: Op) -> &'static str {
    let first = SPELLINGS.iter().find(|(word, _)| *word == Word::Test(op)).and_then(|(_, all)| all.split(';').next());
    first.unwrap_or(if op == Op::IsPresent { "is given" } else { "is missing" })
}

/// The plain form of a full-width character of Chinese and Japanese keyboards.
pub fn narrow_char(letter: char) -> char {
    match letter {
        '！'..='～' => char::from_u32(letter as u32 - 0xfee0).unwrap_or(letter),
        '【' => '[',
        '】' => ']',
        '−' | '‑' => '-',
        '〜' => '~',
        '﹤' => '<',
        '﹥' => '>',
        '￥' => '¥',
        '￡' => '£',
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\u{3000}' => ' ',
        _ => letter,
    }
}

pub fn narrow(text: &str) -> String {
    text.chars().map(narrow_char).collect()
}

pub(super) fn is_han(letter: char) -> bool {
    ('\u{3400}'..='\u{9fff}').contains(&letter)
}

/// What follows `spelling` at the start of `text`, in any letter case and width. A word does not match a part of a
/// longer one.
pub(super) fn after<'a>(text: &'a str, spelling: &str) -> Option<&'a str> {
    let mut rest = text.trim_start();
    for wanted in spelling.chars() {
        rest = match wanted {
            ' ' => rest.strip_prefix(char::is_whitespace)?.trim_start(),
            _ => rest.strip_prefix(|letter| narrow_char(letter).eq_ignore_ascii_case(&narrow_char(wanted)))?,
        };
    }
    let continues = |letter: char| letter == '_' || letter.is_alphabetic() && !is_han(letter);
    (!(spelling.ends_with(|c: char| c.is_ascii_alphabetic()) && rest.starts_with(continues))).then_some(rest)
}

/// What follows `name(` at the start of `text`.
pub(super) fn after_call<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    after(after(text, name)?, "(")
}

/// A word that was found in a text.
#[derive(Clone, Copy, Debug)]
pub struct Found<'a> {
    pub word: Word,
    pub spelling: &'static str,
    /// What follows it.
    pub rest: &'a str,
}

impl Found<'_> {
    pub(super) fn is_sign(&self) -> bool {
        !self.spelling.contains(char::is_alphabetic)
    }

    pub(super) fn is_han(&self) -> bool {
        self.spelling.starts_with(is_han)
    }

    /// Whether it ends as a word of a sentence does, unlike the `in` of `in-store` and the `over` of `over18`.
    pub(super) fn stands_apart(&self) -> bool {
        let ends = |letter: char| letter.is_whitespace() || "()[]{},;:\"“、".contains(narrow_char(letter));
        !self.spelling.ends_with(|c: char| c.is_ascii_alphabetic()) || self.rest.chars().next().is_none_or(ends)
    }
}

/// The words that `text` starts with, the longest first.
pub(super) fn starting(text: &str) -> impl Iterator<Item = Found<'_>> {
    let first = text.trim_start().chars().next().map(|letter| narrow_char(letter).to_ascii_lowercase());
    let spellings = first.and_then(|first| INDEX.get(&first)).into_iter().flatten();
    spellings.filter_map(move |&(spelling, word)| Some(Found { word, spelling, rest: after(text, spelling)? }))
}

/// What follows `word` at the start of `text`.
pub(super) fn after_word(text: &str, word: Word) -> Option<&str> {
    starting(text).find(|found| found.word == word).map(|found| found.rest)
}

/// What all of `text` can mean.
pub fn meanings(text: &str) -> impl Iterator<Item = Word> {
    starting(text).filter(|found| found.rest.trim().is_empty()).map(|found| found.word)
}

pub fn means(text: &str, word: Word) -> bool {
    meanings(text).any(|found| found == word)
}

/// The words anywhere in `text`, each with what stands before it. Of words that overlap, the first and longest count.
pub fn inside(text: &str) -> Vec<(&str, Found<'_>)> {
    let mut words = Vec::new();
    let mut free = 0;
    for (at, letter) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let is_latin = |letter: char| letter.is_alphabetic() && !is_han(letter);
        if at < free || letter.is_whitespace() || is_latin(letter) && before.ends_with(is_latin) {
            continue;
        }
        let mut found = starting(rest).peekable();
        let left = found.peek().map_or(rest.len(), |longest| longest.rest.len());
        words.extend(found.take_while(|found| found.rest.len() == left).map(|found| (before, found)));
        free = text.len() - left;
    }
    words
}

/// The yes or no that `text` is.
pub fn truth(text: &str) -> Option<bool> {
    meanings(text).find_map(|word| match word {
        Word::Bool(truth) | Word::Answer(truth) => Some(truth),
        _ => None,
    })
}
