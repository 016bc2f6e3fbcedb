//! What another thread can tell a running search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};

/// A handle that stops a search from any thread. Its clones control the same search, and it stays stopped.
///
/// ```
/// use scacchia::{Control, Engine, Game, Limits, Search};
///
/// let control = Control::new();
/// let endless = Search::new(Limits::default()).control(&control);
/// let worker = std::thread::spawn(move || Engine::new().analyse(&Game::default(), endless, |_| {}));
/// control.stop();
/// assert!(worker.join().unwrap().best_move().is_some());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Signals>);

#[derive(Debug, Default)]
struct Signals {
    is_stopped: AtomicBool,
    is_pondering: AtomicBool,
    waiting: Mutex<()>,
    changed: Condvar,
}

impl Control {
    /// For a search that obeys its limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a search on the opponent's time, which no time limit ends until [`Self::ponder_hit`].
    pub fn pondering() -> Self {
        Self(Arc::new(Signals { is_pondering: true.into(), ..Signals::default() }))
    }

    /// Ends the search, which returns the best that it has found.
    pub fn stop(&self) {
        self.0.is_stopped.store(true, Relaxed);
        self.wake();
    }

    /// The opponent has played the expected move. The time that has been spent counts towards this one.
    pub fn ponder_hit(&self) {
        self.0.is_pondering.store(false, Relaxed);
        self.wake();
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.is_stopped.load(Relaxed)
    }

    /// Whether the search is on the opponent's time.
    pub fn is_pondering(&self) -> bool {
        self.0.is_pondering.load(Relaxed)
    }

    /// Waits until a client expects the move: until the search is stopped, or is neither infinite nor pondering.
    pub fn wait_for_release(&self, is_infinite: bool) {
        let is_held = || !self.is_stopped() && (is_infinite || self.is_pondering());
        #[cfg(not(target_family = "wasm"))]
        drop(self.0.waiting.lock().map(|guard| self.0.changed.wait_while(guard, |()| is_held())));
        #[cfg(target_family = "wasm")]
        while is_held() {
            crate::host::wait();
        }
    }

    fn wake(&self) {
        let _guard = self.0.waiting.lock();
        self.0.changed.notify_all();
    }
}
