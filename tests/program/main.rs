//! Tests of the real binary. They wait for answers, and never measure how long one took.

mod harness;
mod learn;
mod lost_work;
mod play;
mod protocol;
mod released_api;
mod review;
mod suites;
