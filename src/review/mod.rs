//! Game review: what went wrong in a game, and why.

mod accuracy;
mod annotation;
mod clocks;
mod examiner;
mod judgement;
mod output;
mod reason;
mod report;
mod reviewer;
mod summary;

pub(crate) use output::{MOST_GAMES_A_PAGE, Output, Outputs};
pub(crate) use reviewer::{DEFAULT_NODES, Reviewer, Subject};
pub(crate) use summary::{Totals, summarise};
