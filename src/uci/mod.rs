//! The UCI protocol.
//!
//! One thread reads commands and never waits for anything else, so `stop`, `isready` and `quit` always get through.
//! Another carries them out in order, and is the main thread of each search.

mod analysis_table;
pub(crate) mod bench;
pub(crate) mod command;
mod dispatch;
mod genfens;
mod go;
mod options;
mod output;
mod position;
mod reader;
mod session;
mod settings;
mod ucci;

use command::Command;
use reader::Reader;
use session::Session;
use std::process::ExitCode;
use std::sync::mpsc;
use std::{io, thread};

/// Serves standard input until it ends or says `quit`.
pub(crate) fn serve() -> io::Result<ExitCode> {
    let (orders, inbox) = mpsc::channel();
    thread::Builder::new().spawn(move || Reader::new(orders).read_all(&mut io::stdin().lock()))?;
    let mut session = Session::new();
    inbox.into_iter().for_each(|order| session.obey(order));
    if session.ucci.is_some() {
        crate::terminal::say("bye");
    }
    Ok(session.exit_code())
}

/// Carries out commands one after the other, each to its end.
pub(crate) fn run_script(lines: &[String]) -> ExitCode {
    let mut session = Session::new();
    for line in lines.iter().take_while(|line| !matches!(Command::parse(line), Some(Command::Quit))) {
        let (orders, inbox) = mpsc::channel();
        Reader::new(orders).read_all(&mut line.as_bytes());
        inbox.into_iter().for_each(|order| session.obey(order));
    }
    session.exit_code()
}
