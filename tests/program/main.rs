//! Tests of the real binary. They wait for answers, and never measure how long one took.

mod harness;
mod learn;
mod play;
mod protocol;
mod released_api;
mod review;
mod suites;
