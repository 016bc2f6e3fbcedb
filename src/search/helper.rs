//! Threads that search beside the main one. They help only by filling the shared table.

use super::deepening::Deepening;
use super::job::Job;
use super::report::Report;
use super::searcher::{Searcher, Workspace};
use crate::chess::Move;
use crate::cpu::with_best_cpu;
use crate::nnue::Network;
use std::error::Error;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

/// Stack enough for the longest line, whatever the platform's default.
pub(crate) const STACK_BYTES: usize = 16 << 20;

pub(crate) fn search_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

enum Order {
    Search(Arc<Job>),
    Clear,
}

/// A thread that lives until this is dropped.
pub(super) struct Helper {
    orders: Sender<Order>,
    answers: Receiver<Option<Report<Move>>>,
}

impl Helper {
    pub(super) fn spawn(network: Arc<Network>) -> Result<Self, Box<dyn Error>> {
        let mut workspace = Workspace::new(network)?;
        let ((orders, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        search_thread().spawn(move || {
            for order in inbox {
                let answer = match order {
                    Order::Search(job) => {
                        Some(with_best_cpu!(|cpu| Searcher::new(cpu, &job, &mut workspace, None).deepen(&mut None)))
                    }
                    Order::Clear => {
                        workspace.clear();
                        None
                    }
                };
                outbox.send(answer).ok();
            }
        })?;
        Ok(Self { orders, answers })
    }

    /// [`Self::finish`] must follow.
    pub(super) fn start(&self, job: &Arc<Job>) {
        self.orders.send(Order::Search(job.clone())).ok();
    }

    /// [`Self::finish`] must follow.
    pub(super) fn clear(&self) {
        self.orders.send(Order::Clear).ok();
    }

    pub(super) fn finish(&self) -> Option<Report<Move>> {
        self.answers.recv().ok().flatten()
    }
}
