//! The search's constants, tuned together by games. Under the `tune` feature each is a UCI option.
//!
//! Margins are in units of evaluation, and reductions in 1024ths of a ply. A margin's `sharpness` is the percentage
//! of it that follows the position's expected error, and a `trust` is in 64ths.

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

/// An amount that counts only under a condition.
#[inline(always)]
pub(super) fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}

tunables! {
    /// Half the width of the first window at the root.
    aspiration_window = 17, 5..=35;

    /// With an increment, an ordinary move gets one of this many shares of the clock.
    clock_shares = 21, 16..=38;
    /// Percentages of that time: for the nodes spent on other moves, for a new best move, and for a fall of 100.
    time_for_rivalry = 215, 60..=300;
    time_for_unrest = 27, 0..=90;
    time_for_worry = 179, 0..=400;

    /// How far below and above the window an evaluation may lie and still get a look at the motifs.
    motifs_below = 103, -60..=330;
    motifs_above = 112, -20..=370;
    motifs_per_ply = 16, -20..=70;
    motifs_sharpness = 57, 0..=100;
    /// What each ply towards the fifty-move rule takes off the evaluation, in 4096ths.
    fading_per_ply = 12, 4..=28;
    /// Added to the mover's evaluation.
    tempo = -6, -32..=16;
    /// The weights of the corrections, in 16384ths.
    pawn_correction = 102, 30..=220;
    piece_correction = 104, 30..=220;
    sequence_correction = 119, 0..=200;
    minor_correction = 38, 0..=180;
    threat_correction = 44, 0..=180;
    /// In sixteenths of the error, for each ply of depth.
    correction_rate = 35, 8..=90;

    /// The lead at which a stored score is believed, by the plies that it lacks.
    stored_lead_base = 149, 0..=320;
    stored_lead_per_ply = 48, 0..=130;
    stored_lead_sharpness = 44, 0..=100;
    /// The lead, for each ply of depth, at which a node is taken to fail high.
    static_lead_per_ply = 78, 30..=130;
    static_lead_when_improving = 89, 10..=150;
    /// When the last move made the evaluation worse for its player.
    static_lead_after_slip = 14, -50..=90;
    least_static_lead = 6, 0..=60;
    static_lead_sharpness = 70, 0..=100;
    /// In 64ths of the correction.
    static_lead_for_correction = 38, 0..=100;
    static_trust = 25, 8..=60;
    /// The deficit at which only captures are searched.
    razor_base = 154, 0..=420;
    razor_per_square_ply = 166, 60..=420;
    razor_sharpness = 87, 0..=100;
    /// The lead that a pass needs. Each ply of depth takes some off.
    pass_lead = 38, 0..=280;
    pass_lead_per_ply = 20, 0..=40;
    pass_lead_when_improving = 40, -60..=140;
    pass_reduction = 4216, 2400..=6400;
    pass_reduction_per_ply = 340, 180..=500;
    pass_reduction_for_lead = 4, 0..=14;
    probcut_margin = 196, 100..=380;
    probcut_margin_when_improving = 49, 0..=120;
    probcut_sharpness = 56, 0..=100;
    /// The gain and the loss in evaluation, over one move, that show its reduction to have been wrong.
    hindsight_gain = 154, 20..=300;
    hindsight_loss = 84, 0..=200;
    /// From this depth a node without a stored move is searched a ply less.
    first_hintless_depth = 5, 2..=8;

    /// How many moves are tried before quiet ones are given up, in 64ths.
    patience = 154, 40..=280;
    patience_per_square_ply = 33, 16..=70;
    improving_patience = 306, 100..=440;
    improving_patience_per_square_ply = 72, 30..=110;
    patience_sharpness = 35, 0..=100;
    /// The lead at which a node has the patience of an improving one.
    patient_lead = -38, -120..=160;
    futility_base = 58, 0..=220;
    futility_per_ply = 92, 30..=160;
    futility_sharpness = 42, 0..=100;
    /// For 1024 points of history.
    likely_depth_for_history = 135, 20..=260;
    history_floor_per_ply = 5313, 1000..=10000;
    quiet_loss_per_square_ply = 29, 5..=60;
    capture_futility = 75, 20..=200;
    capture_sharpness = 44, 0..=100;
    bad_capture_futility = 89, 40..=220;
    /// The evaluation's measure of a victim, in sixteenths of the exchange's.
    prize_worth = 34, 14..=56;
    noisy_loss_per_ply = 101, 40..=180;

    quiescence_futility = 218, 60..=360;
    quiescence_sharpness = 64, 0..=100;
    quiescence_loss = 38, 0..=150;
    quiescence_trust = 25, 0..=52;
    /// How much of a deficit a capture must win back by exchange, in 64ths.
    deficit_share = 22, 10..=50;
    /// Captures beyond this many are searched only if they give check.
    captures_tried = 3, 1..=6;

    /// The least depth at which a stored move is probed for being singular.
    first_probed_depth = 5, 3..=8;
    /// In sixteenths, for each ply of depth.
    singular_margin = 10, 4..=40;
    shallow_singular_margin = 15, 0..=80;
    double_extension_margin = 14, 0..=60;
    pv_double_extension_margin = 236, 20..=380;
    triple_extension_margin = 38, 0..=150;

    reduction_base = 950, 300..=2100;
    /// Multiplies the logarithms of depth and move number.
    reduction_slope = 370, 250..=700;
    reduction_for_noisy = 899, 0..=2200;
    reduction_for_good_noisy = 360, -800..=1400;
    reduction_for_pv = 873, 0..=2000;
    reduction_for_former_pv = 800, 0..=2000;
    /// Once a move has raised alpha.
    reduction_for_rival = 519, 0..=1500;
    reduction_for_earlier_failure = 296, -800..=1100;
    reduction_for_failed_pv = 698, 0..=1500;
    reduction_for_deep_pv = 850, 0..=1500;
    reduction_for_cut_node = 781, 0..=2500;
    /// At a cut node without a stored move.
    reduction_for_no_hint = 419, -800..=1800;
    reduction_for_worsening = 444, 0..=1600;
    reduction_for_check = 990, 0..=2000;
    reduction_for_noisy_hint = 420, 0..=1800;
    reduction_for_cutoffs = 819, 0..=1800;
    /// For 1024 points of history.
    reduction_for_history = 61, 0..=140;
    reduction_for_correction = 4, 0..=12;
    reduction_for_sharpness = 82, -20..=180;
    /// For four points below alpha.
    reduction_for_deficit = 10, -4..=34;
    /// The gains over the best score that earn a reduced move a ply more, or a ply less, when it is searched again.
    deeper_margin = 52, 10..=120;
    shallower_margin = 18, 0..=36;

    reward_base = 101, -100..=320;
    reward_per_ply = 280, 100..=500;
    largest_reward = 2459, 800..=3800;
    penalty_base = 62, -100..=260;
    penalty_per_ply = 209, 100..=400;
    largest_penalty = 2086, 800..=3800;
    /// Each failed move is punished this many 256ths less than the one before.
    penalty_decline = 11, 0..=48;
    /// Parts of a reward or a penalty, in 64ths.
    reward_per_surprise = 27, 0..=70;
    reward_from_table = 30, 0..=90;
    penalty_from_table = 16, 0..=90;
    reply_rate = 86, 30..=150;
    /// The history that a quiet move earns for each unit of evaluation that it gained.
    swing_reward = 6, 0..=15;
    largest_swing_reward = 738, 100..=2000;
    largest_swing_penalty = 329, 100..=1800;

    check_priority = 8872, 0..=18000;
    escape_priority = 3327, 0..=20000;
    offence_priority = 4173, -2000..=10000;
    gain_priority = 11, 4..=24;
    /// A capture comes before the quiet moves if it wins the base, less this many 1024ths of its rank.
    good_capture_slack = 34, 4..=60;
    good_capture_base = 30, -90..=150;
}
