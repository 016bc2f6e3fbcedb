//! The side of the protocol that listens. It answers what cannot wait, and queues the rest.

use super::command::{Command, Go};
use super::output;
use crate::search::Control;
use crate::terminal::input::{self, Input};
use crate::text::quote;
use std::io::BufRead;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::Sender;
use std::time::Instant;

/// One `go`, from when it is read until it is answered. Each has its own control, so none can miss a `stop`.
pub(super) struct Ticket {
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

pub(super) enum Order {
    Command(Command),
    Search(Go, Arc<Ticket>),
    Complain(String),
}

pub(super) struct Reader {
    orders: Sender<Order>,
    /// The searches that are neither answered nor stopped.
    tickets: Vec<Arc<Ticket>>,
}

impl Reader {
    pub(super) fn new(orders: Sender<Order>) -> Self {
        Self { orders, tickets: Vec::new() }
    }

    pub(super) fn read_all(mut self, source: &mut impl BufRead) {
        loop {
            let input = input::next(source);
            self.tickets.retain(|ticket| !ticket.is_answered.load(SeqCst));
            match input {
                Input::Line(line) => match Command::parse(&line) {
                    Some(Command::Quit) => return self.stop(),
                    Some(command) => self.dispatch(command),
                    None => self.send(Order::Complain(format!("no command in {}: try 'help'", quote(line.trim())))),
                },
                Input::TooLong(beginning) => {
                    let was_position = matches!(Command::parse(&beginning), Some(Command::Position { .. }));
                    self.dispatch(Command::Discarded { was_position });
                }
                Input::End => {
                    // No one is left to end these, but a search with a limit may finish.
                    self.tickets.retain(|ticket| ticket.is_endless || ticket.control.is_pondering());
                    return self.stop();
                }
            }
        }
    }

    fn dispatch(&mut self, command: Command) {
        match command {
            Command::Stop => self.stop(),
            Command::PonderHit => self.tickets.iter().for_each(|ticket| ticket.control.ponder_hit()),
            Command::IsReady if !self.tickets.is_empty() => output::ready(),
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
