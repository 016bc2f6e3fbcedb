//! The forms in which a review is shown.

#[cfg(not(target_family = "wasm"))]
mod files;
pub mod page;
#[cfg(not(target_family = "wasm"))]
mod puzzles;
mod summary;
mod totals;

#[cfg(not(target_family = "wasm"))]
pub use files::{Output, Outputs};
pub use totals::Totals;
