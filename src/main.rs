//! The `scacchia` program.

fn main() -> std::process::ExitCode {
    scacchia::internals::main()
}
