//! The side of the protocol that listens. It answers what cannot wait, and queues the rest.

use super::command::{Command, Go};
use super::{options, output};
use crate::terminal::input::{self, Input};
use crate::terminal::log;
use scacchia::Control;
use scacchia::host::Instant;
use scacchia::text::quote;
use std::io::BufRead;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::Sender;

/// One `go`, from when it is read until it is answered. Each has its own control, so none can miss a `stop`.
pub(crate) struct Ticket {
    pub(super) control: Control,
    /// When its clock started. None if it has to wait for another search, and starts when that one ends.
    pub(super) started: Option<Instant>,
    is_endless: bool,
    is_answered: AtomicBool,
}

impl Ticket {
    /// To be called before the answer is written, since the client may reply to it at once.
    pub(super) fn close(&self) {
        self.is_answered.store(true, SeqCst);
    }
}

pub(crate) enum Order {
    Command(Command),
    Search(Go, Arc<Ticket>),
    Complain(String),
}

pub(crate) struct Reader {
    orders: Sender<Order>,
    /// The searches that are neither answered nor stopped.
    tickets: Vec<Arc<Ticket>>,
}

impl Reader {
    pub(crate) fn new(orders: Sender<Order>) -> Self {
        Self { orders, tickets: Vec::new() }
    }

    pub(super) fn read_all(mut self, source: &mut impl BufRead) {
        while self.take(input::next(source)).is_continue() {}
    }

    /// Breaks at `quit`, and at the end of the input.
    pub(crate) fn take(&mut self, input: Input) -> ControlFlow<()> {
        self.tickets.retain(|ticket| !ticket.is_answered.load(SeqCst));
        match input {
            Input::Line(line) => {
                log::note(">>", &line);
                match Command::parse(&line) {
                    Some(Command::Quit) => {
                        self.stop();
                        return ControlFlow::Break(());
                    }
                    Some(command) => self.dispatch(command),
                    None => self.send(Order::Complain(format!("no command in {}: try 'help'", quote(line.trim())))),
                }
            }
            Input::TooLong(beginning) => {
                let was_position = matches!(Command::parse(&beginning), Some(Command::Position { .. }));
                self.dispatch(Command::Discarded { was_position });
            }
            Input::End => {
                // No one is left to end these, but a search with a limit may finish.
                self.tickets.retain(|ticket| ticket.is_endless || ticket.control.is_pondering());
                self.stop();
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    fn dispatch(&mut self, command: Command) {
        match command {
            Command::Stop if !self.tickets.is_empty() => self.stop(),
            Command::PonderHit => self.tickets.iter().for_each(|ticket| ticket.control.ponder_hit()),
            Command::IsReady if !self.tickets.is_empty() => output::ready(),
            // At once, or the lines that are read ahead of its turn would be missing.
            Command::SetOption { name, value } if options::is_log(&name) => {
                if let Err(cause) = log::set(options::path_in(value.as_deref().unwrap_or_default())) {
                    self.send(Order::Complain(format!("{}: {cause}", options::LOG)));
                }
            }
            Command::Go(go) => {
                let control = if go.ponder { Control::pondering() } else { Control::new() };
                let started = self.tickets.is_empty().then(Instant::now);
                let ticket =
                    Arc::new(Ticket { control, started, is_endless: go.is_endless(), is_answered: false.into() });
                self.tickets.push(ticket.clone());
                self.send(Order::Search(go, ticket));
            }
            command => self.send(Order::Command(command)),
        }
    }

    fn stop(&mut self) {
        self.tickets.drain(..).for_each(|ticket| ticket.control.stop());
    }

    fn send(&self, order: Order) {
        self.orders.send(order).ok();
    }
}
