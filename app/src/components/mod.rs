//! Small parts that any page may use. They hold no rule logic.

mod code;
mod dialog;
mod icon;
mod notices;
mod outcome;
mod popover;
mod tabs;
mod windowed;

pub use code::{RegoCode, highlighted};
pub use dialog::Dialog;
pub use icon::{Icon, type_icon};
pub use notices::{Notices, announce, toast};
pub use outcome::{OutcomeBadge, outcome_look};
pub use popover::{Menu, MenuItem, Popover};
pub use tabs::{Tab, Tabs};
pub use windowed::Windowed;
