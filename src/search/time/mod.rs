//! When a search ends: its limits, the clock, and a stop from another thread.

mod control;
mod limits;
mod manager;
mod stability;

pub use control::Control;
pub use limits::{Clock, Limits};
pub(super) use manager::{Iteration, Stopwatch, TimeManager};
pub(super) use stability::{Signs, Stability};
