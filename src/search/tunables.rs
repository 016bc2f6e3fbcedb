//! The search's constants. Under the `tune` feature each is a UCI option.
//!
//! Margins are in units of evaluation, and reductions in 1024ths of a ply.

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $default:literal, $range:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub(super) fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return cells::$name.value.load(std::sync::atomic::Ordering::Relaxed);
                #[cfg(not(feature = "tune"))]
                $default
            }
        )*

        #[cfg(feature = "tune")]
        #[allow(non_upper_case_globals)]
        mod cells {
            use super::Tunable;
            use std::sync::atomic::AtomicI32;
            $(pub(super) static $name: Tunable =
                Tunable { name: stringify!($name), default: $default, range: $range, value: AtomicI32::new($default) };)*
        }

        #[cfg(feature = "tune")]
        pub(crate) static ALL: &[&Tunable] = &[$(&cells::$name),*];
    };
}

#[cfg(feature = "tune")]
pub(crate) struct Tunable {
    pub(crate) name: &'static str,
    pub(crate) default: i32,
    pub(crate) range: std::ops::RangeInclusive<i32>,
    pub(crate) value: std::sync::atomic::AtomicI32,
}

tunables! {
    /// Half the width of the first window at the root.
    aspiration_window = 14, 5..=50;

    /// The lead, for each ply of depth, at which a node is taken to fail high.
    static_lead_per_ply = 70, 30..=160;
    static_lead_when_improving = 60, 0..=140;
    /// The deficit at which only captures are searched.
    razor_base = 280, 100..=600;
    razor_per_square_ply = 220, 80..=500;
    /// The lead that a pass needs. Each ply of depth takes some off.
    pass_lead = 140, 0..=300;
    pass_lead_per_ply = 15, 0..=40;
    /// The lead that takes one more ply off the search after a pass.
    pass_lead_per_reduction = 200, 80..=400;
    probcut_margin = 220, 100..=400;
    /// The gain in evaluation, over one move, at which its reduction was too small.
    hindsight_margin = 80, 0..=250;

    futility_base = 100, 20..=300;
    futility_per_ply = 100, 40..=200;
    noisy_futility_per_ply = 120, 50..=250;
    history_floor_per_ply = 4000, 1000..=10000;
    quiet_loss_per_square_ply = 20, 5..=60;
    noisy_loss_per_ply = 95, 40..=180;
    quiescence_futility = 150, 50..=350;
    quiescence_loss = 30, 0..=150;

    /// In sixteenths, for each ply of depth.
    singular_margin = 16, 6..=48;
    shallow_singular_margin = 25, 0..=80;
    double_extension_margin = 14, 0..=60;
    triple_extension_margin = 80, 20..=200;

    reduction_base = 900, 0..=1800;
    /// Multiplies the logarithms of depth and move number.
    reduction_slope = 420, 250..=700;
    reduction_for_noisy = 1100, 0..=2200;
    reduction_for_pv = 700, 0..=2000;
    reduction_for_former_pv = 800, 0..=2000;
    /// Once a move has raised alpha.
    reduction_for_rival = 500, 0..=1500;
    reduction_for_failed_pv = 600, 0..=1500;
    reduction_for_deep_pv = 600, 0..=1500;
    reduction_for_cut_node = 1400, 0..=2500;
    reduction_for_worsening = 600, 0..=1600;
    reduction_for_check = 900, 0..=2000;
    reduction_for_noisy_hint = 700, 0..=1800;
    reduction_for_cutoffs = 800, 0..=1800;
    /// For 1024 points of history.
    reduction_for_history = 100, 30..=250;
    reduction_for_correction = 4, 0..=12;
    /// The gain over the best score at which a reduced move is searched again a ply deeper.
    deeper_margin = 45, 10..=120;

    reward_per_ply = 170, 60..=400;
    largest_reward = 1800, 800..=3500;
    penalty_per_ply = 190, 60..=400;
    largest_penalty = 1500, 600..=3500;
    /// The history that a quiet move earns for each unit of evaluation that it gained.
    swing_reward = 5, 0..=15;
    check_priority = 6000, 0..=16000;
    escape_priority = 8000, 0..=20000;

    /// The weights of the corrections, in 16384ths.
    pawn_correction = 130, 40..=300;
    piece_correction = 110, 40..=300;
    sequence_correction = 110, 0..=300;
}
