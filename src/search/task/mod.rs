//! What a search is asked, and what it reports.

mod mode;
mod report;
mod request;

pub(crate) use mode::{EvalNoise, Haste, SearchMode};
pub use report::Statistics;
pub(crate) use report::{Event, Observer, Report, ScoredLine};
pub use request::Search;
