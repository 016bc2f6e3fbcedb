//! The UCI protocol.
//!
//! One thread reads commands and never waits for anything else, so `stop`, `isready` and `quit` always get through.
//! Another carries them out in order, and is the main thread of each search.

pub(crate) mod command;
mod dispatch;
mod go;
pub(crate) mod jobs;
mod options;
mod output;
mod position;
pub(crate) mod reader;
pub(crate) mod session;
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
    Ok(ExitCode::from(session.exit_status()))
}

/// Carries out commands one after the other, each to its end.
pub(crate) fn run_script(lines: &[String]) -> ExitCode {
    let mut session = Session::new();
    for line in lines.iter().take_while(|line| !matches!(Command::parse(line), Some(Command::Quit))) {
        let (orders, inbox) = mpsc::channel();
        Reader::new(orders).read_all(&mut line.as_bytes());
        inbox.into_iter().for_each(|order| session.obey(order));
    }
    ExitCode::from(session.exit_status())
}
