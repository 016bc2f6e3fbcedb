//! Move ordering, and the histories that guide it.

mod history;
mod history_updates;
mod move_picker;
mod queue;

pub(super) use history::{Butterfly, Counter, Histories, PieceTo, PriorMoves, QuietHistories, hashed, sequence_key};
pub(super) use history_updates::Failures;
pub(super) use move_picker::{MovePicker, Stage};
pub(super) use queue::{STRIDE, ScoreQueue};
