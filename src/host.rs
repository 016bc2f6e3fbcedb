//! What the engine needs of whatever runs it. WebAssembly has no clock and only one thread, so there it asks its host,
//! `web/engine/instance.ts`.

#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;
#[cfg(target_family = "wasm")]
pub use wasm::Instant;
#[cfg(target_family = "wasm")]
pub(crate) use wasm::{random, wait};

/// Lets a host with one thread take its messages, `stop` among them.
///
/// The host unwinds the stack to do that, which works only if no caller was reached through a pointer or a `dyn`.
#[inline(always)]
pub(crate) fn yield_now() {
    #[cfg(target_family = "wasm")]
    wasm::imports::pause(false);
}

#[cfg(target_family = "wasm")]
mod wasm {
    use std::time::Duration;

    pub(super) mod imports {
        // SAFETY: these take and give only numbers, and `pause` leaves the stack as it found it.
        #[link(wasm_import_module = "host")]
        unsafe extern "C" {
            pub(crate) safe fn now() -> f64;
            pub(crate) safe fn random() -> f64;
            pub(crate) safe fn pause(until_a_message: bool);
        }
    }

    /// A time on the host's clock, in milliseconds.
    #[derive(Clone, Copy, Debug)]
    pub struct Instant(f64);

    impl Instant {
        /// The present.
        pub fn now() -> Self {
            Self(imports::now())
        }

        /// The time since.
        pub fn elapsed(&self) -> Duration {
            Duration::from_secs_f64((imports::now() - self.0).max(0.0) / 1000.0)
        }
    }

    pub(crate) fn random() -> u64 {
        imports::random().to_bits()
    }

    /// Returns once a message has come.
    pub(crate) fn wait() {
        imports::pause(true);
    }
}
