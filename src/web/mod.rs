//! The program as WebAssembly. Its host, `web/engine/instance.ts`, plays the part of both of UCI's threads: it calls
//! `scacchia_hear` for the reader even while a search is paused inside `scacchia_obey`.

// SAFETY of each `no_mangle`: nothing else in the module has a name that begins with `scacchia_`.

mod requests;

use crate::terminal::input::{self, Input};
use crate::terminal::say;
use crate::uci::reader::{Order, Reader};
use crate::uci::session::Session;
use std::cell::RefCell;
use std::sync::mpsc::{self, Receiver, TryRecvError};

struct Program {
    /// None once the input has ended.
    reader: RefCell<Option<Reader>>,
    orders: Receiver<Order>,
    session: RefCell<Session>,
    inbox: RefCell<Vec<u8>>,
}

/// By reference, so that no call through `LocalKey` stands between the host and a search.
fn program() -> &'static Program {
    thread_local!(static PROGRAM: &'static Program = {
        let (sender, orders) = mpsc::channel();
        let reader = Some(Reader::new(sender)).into();
        Box::leak(Box::new(Program { reader, orders, session: Session::new().into(), inbox: RefCell::default() }))
    });
    PROGRAM.with(|program| *program)
}

/// Gives the host memory of its own, for good.
#[unsafe(no_mangle)]
extern "C" fn scacchia_reserve(bytes: usize) -> *mut u64 {
    vec![0; bytes.div_ceil(8)].leak().as_mut_ptr()
}

/// Where the host is to write what `scacchia_hear` or `scacchia_ask` reads.
#[unsafe(no_mangle)]
extern "C" fn scacchia_inbox(bytes: usize) -> *mut u8 {
    let mut inbox = program().inbox.borrow_mut();
    *inbox = vec![0; bytes];
    inbox.as_mut_ptr()
}

/// Reads lines of UCI.
#[unsafe(no_mangle)]
extern "C" fn scacchia_hear() {
    let mut text = &program().inbox.take()[..];
    while !text.is_empty() {
        take(input::next(&mut text));
    }
}

#[unsafe(no_mangle)]
extern "C" fn scacchia_hang_up() {
    take(Input::End);
}

fn take(input: Input) {
    program().reader.borrow_mut().take_if(|reader| reader.take(input).is_break());
}

/// Carries out what has been read. Returns the exit status, or -1 while more may come.
#[unsafe(no_mangle)]
extern "C" fn scacchia_obey() -> i32 {
    let mut session = program().session.borrow_mut();
    loop {
        match program().orders.try_recv() {
            Ok(order) => session.obey(order),
            Err(TryRecvError::Empty) => return -1,
            Err(TryRecvError::Disconnected) => return session.exit_status().into(),
        }
    }
}

/// Answers a line of JSON, which may be followed by PGN.
#[unsafe(no_mangle)]
extern "C" fn scacchia_ask() {
    say(match requests::answer(&program().inbox.take()) {
        Ok(answer) => serde_json::json!({ "answer": answer }),
        Err(cause) => serde_json::json!({ "error": cause.to_string() }),
    });
}
