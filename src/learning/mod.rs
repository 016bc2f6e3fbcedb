//! Learning: playing games, storing them, training on them, and the run that joins those.
//!
//! ```
//! use scacchia::learning::{Census, SelfPlayJob};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("a.games");
//! let job = SelfPlayJob { games: Some(3), nodes: Some(1), threads: 1, ..SelfPlayJob::default() };
//! assert_eq!(job.run(&path)?.0, 3);
//! assert!(Census::new(false).count(&path).0.unwrap().to_string().starts_with("3 games of chess"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod data;
mod recipe;
mod run;
mod selfplay;
mod trainer;

pub use data::census::{Census, Tally};
pub use data::outside::files_in;
pub use run::learner::learn;
pub use run::plan::Plan;
pub use selfplay::datagen::openings;
pub use selfplay::job::SelfPlayJob;
pub use selfplay::wdl_fit::fit_wdl;
pub use trainer::job::TrainingJob;
