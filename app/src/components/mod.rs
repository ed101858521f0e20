//! Small parts that any page may use. They hold no rule logic.

mod code;
mod dialog;
mod field_form;
mod form;
mod fresh;
mod hits;
mod icon;
mod notices;
mod outcome;
mod page;
mod popover;
mod remote;
mod sample;
mod snippet;
mod tabs;
mod uses;
mod windowed;

pub use code::{RegoCode, highlighted};
pub use dialog::Dialog;
pub use field_form::{FieldDialog, FieldForm, bounds, type_options};
pub use form::{Bound, Form, FormDialog, NewPassword, SearchBox, Select, TextArea, TextBox, Tick, answers_search};
pub use fresh::fresh;
pub use hits::{HitCounts, hit_count};
pub use icon::{Icon, type_icon};
pub use notices::{Notices, announce, toast};
pub use outcome::{OutcomeBadge, RiskBadge, outcome_look, truth_mark};
pub use page::{Ago, Avatar, Empty, Head, Sheet, Time, Warning, a_few_at_a_time, local};
pub use popover::{Menu, MenuItem, Popover};
pub use remote::{Failure, Loaded, Remote, Task, TaskButton, Waiting, load};
pub use sample::SampleDialog;
pub use snippet::Snippet;
pub use tabs::{Tab, Tabs};
pub use uses::{UsesButton, UsesDialog};
pub use windowed::Windowed;
