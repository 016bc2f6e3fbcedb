//! Game review: what went wrong in a game, and why.
//!
//! ```
//! use scacchia::review::{Mark, Reviewer, Subject, Theme};
//! use scacchia::{Engine, Limits, PgnReader};
//!
//! let record = PgnReader::new("1. e3 e6 2. Ba6".as_bytes()).next().unwrap()?;
//! let reviewer = Reviewer::new(Engine::new(), Limits::default().nodes(5000), 1)?;
//! let report = reviewer.review(vec![Subject::new(1, record)?], || {}).remove(0);
//! let verdict = &report.moves[2];
//! assert_eq!((verdict.mark, &verdict.themes[..]), (Some(Mark::Blunder), &[Theme::HangingPiece][..]));
//! assert!(verdict.reason.as_ref().unwrap().starts_with("loses a bishop"));
//! assert!(report.annotated().to_string().contains("Ba6 $4"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accuracy;
mod clocks;
mod examiner;
mod judgement;
mod notes;
mod output;
mod reasons;
mod report;
mod reviewer;
mod subject;

pub use accuracy::Phase;
pub use judgement::Mark;
#[cfg(not(target_family = "wasm"))]
pub use output::{Output, Outputs};
pub use output::{Totals, page};
pub use reasons::Theme;
pub use report::{Continuation, Report, Score, Side, Verdict};
pub use reviewer::Reviewer;
pub use subject::Subject;
