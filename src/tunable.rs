//! Constants that games have tuned. Under the `tune` feature each is a UCI option, for SPSA.

/// Declares each constant as a function, and under the `tune` feature lists them in `TUNABLES`.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $default:literal, $range:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub(crate) fn $name() -> i32 {
                #[cfg(all(feature = "tune", not(test)))]
                return cells::$name.value.load(std::sync::atomic::Ordering::Relaxed);
                #[cfg(test)]
                return trial::$name.get();
                #[cfg(not(any(test, feature = "tune")))]
                $default
            }
        )*

        /// A test can give its own thread other values.
        #[cfg(test)]
        #[allow(non_upper_case_globals)]
        pub(crate) mod trial {
            use std::cell::Cell;
            $(thread_local!(pub(crate) static $name: Cell<i32> = const { Cell::new($default) });)*

            /// `choose` is given each range.
            pub(crate) fn set_all(mut choose: impl FnMut(std::ops::RangeInclusive<i32>) -> i32) {
                $($name.set(choose($range));)*
            }
        }

        #[cfg(feature = "tune")]
        #[allow(non_upper_case_globals)]
        mod cells {
            use std::sync::atomic::AtomicI32;
            use $crate::tunable::Tunable;
            $(pub(super) static $name: Tunable =
                Tunable { name: stringify!($name), default: $default, range: $range, value: AtomicI32::new($default) };)*
        }

        #[cfg(feature = "tune")]
        /// Every constant that can be tuned.
        pub static TUNABLES: &[&$crate::tunable::Tunable] = &[$(&cells::$name),*];
    };
}
pub(crate) use tunables;

/// A constant of the search, which every engine of this process shares.
#[cfg(feature = "tune")]
pub struct Tunable {
    /// As the source has it.
    pub name: &'static str,
    /// Its value in an ordinary build.
    pub default: i32,
    /// The values that the search can take.
    pub range: std::ops::RangeInclusive<i32>,
    pub(crate) value: std::sync::atomic::AtomicI32,
}

#[cfg(feature = "tune")]
impl Tunable {
    /// Clamps the value to the range.
    pub fn set(&self, value: i32) {
        self.value.store(value.clamp(*self.range.start(), *self.range.end()), std::sync::atomic::Ordering::Relaxed);
    }
}

/// An amount that counts only under a condition.
#[inline(always)]
pub(crate) fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}
