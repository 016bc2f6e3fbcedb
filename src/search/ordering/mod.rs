//! Move ordering, and the histories that guide it.

mod history;
mod move_picker;
mod move_scoring;

pub(crate) use history::Counter;
pub(super) use history::{Butterfly, Histories, PieceTo, PriorMoves};
pub(super) use move_picker::MovePicker;
pub(crate) use move_picker::Stage;
