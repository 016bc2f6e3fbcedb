//! The `scacchia` program. It is a crate of its own, so it can use nothing but the library's public interface.

#![cfg_attr(target_family = "wasm", no_main, allow(dead_code))]

#[cfg(not(target_family = "wasm"))]
mod cli;
mod terminal;
mod uci;
#[cfg(target_family = "wasm")]
mod web;

/// `build.rs` adds to it between releases.
const VERSION: &str = env!("SCACCHIA_VERSION");

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    cli::main()
}
