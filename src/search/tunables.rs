//! The constants of the search, tuned together by games of chess.
//!
//! Margins are in units of evaluation, and reductions in 1024ths of a ply. A margin's `uncertainty` is the percentage
//! of it that follows the position's expected error, and a `trust` is in 64ths.

crate::tunable::tunables! {
    /// How far below and above the window an evaluation may lie and still get a look at the tactical features.
    tactics_below = 216, -60..=330;
    tactics_above = 215, -20..=370;
    tactics_per_ply = 15, -20..=70;
    tactics_uncertainty = 58, 0..=100;
    /// What each ply towards the fifty-move rule takes off the evaluation, in 4096ths.
    fading_per_ply = 20, 4..=32;
    /// How many sets of TT entries a position has for 64 plies without progress.
    clock_bands = 8, 0..=16;
    /// Added to the mover's evaluation.
    tempo = -6, -32..=16;
    /// The weights of the corrections, in 16384ths.
    pawn_correction = 107, 30..=220;
    piece_correction = 110, 30..=220;
    sequence_correction = 119, 0..=200;
    minor_correction = 46, 0..=180;
    threat_correction = 43, 0..=180;
    /// In sixteenths of the error, for each ply of depth.
    correction_rate = 44, 8..=90;
    /// Errors beyond this are mostly tactics, and teach little more.
    correction_damping = 137, 40..=400;

    /// TT cutoffs: the lead at which a score is believed, by the plies that it lacks.
    tt_margin_base = 158, 0..=320;
    tt_margin_per_ply = 45, 0..=130;
    tt_margin_uncertainty = 41, 0..=100;
    /// Up to this depth a node that fails low counts as a former PV node if its parent does.
    inherited_pv_depth = 12, 0..=16;
    /// Reverse futility pruning (RFP): the lead, for each ply of depth, at which a node is taken to fail high.
    rfp_margin_per_ply = 63, 30..=130;
    rfp_margin_per_square_ply = 9, 0..=30;
    /// For each of up to two non-pawns under attack.
    rfp_for_threat = 12, -20..=70;
    rfp_improving = 94, 10..=150;
    /// When the last move made the evaluation worse for its player.
    rfp_opponent_worsening = 14, -50..=90;
    rfp_least_margin = 6, 0..=60;
    rfp_uncertainty = 67, 0..=100;
    /// In 64ths of the correction.
    rfp_for_correction = 38, 0..=100;
    rfp_trust = 28, 8..=60;
    /// Razoring: the deficit at which only captures are searched.
    razoring_base = 161, 0..=420;
    razoring_per_square_ply = 153, 60..=420;
    razoring_uncertainty = 88, 0..=100;
    /// Null move pruning (NMP): the lead that it needs. Each ply of depth takes some off.
    nmp_margin = 113, 0..=280;
    nmp_margin_per_ply = 16, 0..=40;
    nmp_improving = 42, -60..=140;
    nmp_for_former_pv = 80, 0..=200;
    nmp_reduction = 5006, 2400..=6400;
    nmp_reduction_per_ply = 343, 180..=500;
    nmp_reduction_for_lead = 5, 0..=14;
    probcut_margin = 195, 100..=380;
    probcut_margin_when_improving = 50, 0..=120;
    probcut_uncertainty = 50, 0..=100;
    /// The gain and the loss in evaluation, over one move, that show its reduction to have been wrong.
    hindsight_gain = 162, 20..=300;
    hindsight_loss = 79, 0..=200;
    /// Internal iterative reduction (IIR): from this depth a node without a TT move is searched a ply less.
    iir_depth = 5, 2..=8;

    /// Late move pruning (LMP): how many moves are tried before quiet ones are given up, in 64ths.
    lmp_base = 158, 40..=280;
    lmp_per_square_ply = 28, 16..=70;
    lmp_improving_base = 260, 100..=440;
    lmp_improving_per_square_ply = 75, 30..=110;
    lmp_uncertainty = 35, 0..=100;
    /// The lead at which a node has the limit of an improving one.
    lmp_improving_lead = -23, -120..=160;
    futility_base = 34, 0..=220;
    futility_per_ply = 93, 30..=160;
    futility_per_square_ply = 4, 0..=25;
    futility_for_cut_node = 27, -30..=100;
    futility_improving = 40, 0..=100;
    /// For 4096 points of merit.
    futility_for_merit = 14, 0..=40;
    futility_uncertainty = 45, 0..=100;
    /// For 1024 points of history, and of merit.
    likely_depth_for_history = 120, 20..=260;
    likely_depth_for_merit = 22, 0..=100;
    history_pruning_per_ply = 5313, 1000..=10000;
    /// Merit pruning: how far below nothing a merit may fall, and what each unit of lead over alpha adds to that.
    merit_pruning_base = 5084, -15000..=35000;
    merit_pruning_per_ply = 6705, 0..=20000;
    merit_pruning_for_pv = 4000, -10000..=30000;
    merit_pruning_for_lead = 32, 0..=250;
    see_quiet_per_square_ply = 39, 5..=60;
    capture_futility = 76, 20..=200;
    capture_uncertainty = 43, 0..=100;
    bad_capture_futility = 83, 40..=220;
    /// The evaluation's measure of a victim, in sixteenths of SEE's.
    victim_worth = 35, 14..=56;
    see_noisy_per_ply = 114, 40..=180;
    see_noisy_uncertainty = 59, 0..=100;

    quiescence_futility = 223, 60..=360;
    quiescence_uncertainty = 64, 0..=100;
    quiescence_see = 36, 0..=150;
    /// Added to the futility margin of a recapture.
    quiescence_for_recapture = 150, 0..=400;
    /// What a full history of the last move takes off the score for standing pat.
    stand_pat_for_history = 12, 0..=48;
    quiescence_trust = 26, 0..=52;
    /// How much of a deficit a capture must win back by exchange, in 64ths.
    deficit_share = 20, 4..=50;
    /// Captures beyond this many are searched only if they give check.
    captures_tried = 3, 1..=6;

    /// The least depth at which a TT move is probed for being singular.
    singular_depth = 6, 3..=8;
    /// In sixteenths, for each ply of depth.
    singular_margin = 13, 4..=40;
    shallow_singular_margin = 15, 0..=80;
    double_extension_margin = 12, 0..=60;
    pv_double_extension_margin = 248, 20..=380;
    triple_extension_margin = 39, 0..=150;
    /// Up to this depth a double extension gives the node's other moves a ply too.
    singular_rivals_depth = 10, 0..=16;

    /// Late move reductions (LMR).
    lmr_base = 1056, 300..=2100;
    /// Multiplies the logarithms of depth and move number.
    lmr_slope = 393, 250..=700;
    /// These widen the gap between the kinds of node as the depth grows.
    lmr_slope_for_cut_node = 149, 0..=300;
    lmr_slope_for_pv = 100, 0..=200;
    lmr_for_noisy = 1252, 0..=2200;
    lmr_for_good_noisy = 252, -800..=1400;
    lmr_for_recapture = 700, 0..=1600;
    /// For each of the first twelve plies from the root.
    lmr_per_ply = 80, 0..=200;
    lmr_for_pv = 867, 0..=2000;
    lmr_for_former_pv = 832, 0..=2000;
    /// Once a move has raised alpha.
    lmr_for_rival = 556, 0..=1500;
    lmr_for_earlier_failure = 296, -800..=1100;
    lmr_for_failed_pv = 698, 0..=1500;
    lmr_for_deep_pv = 874, 0..=1500;
    /// For a TT entry as deep as the node, and for one that is less so.
    lmr_for_deep_entry = 300, 0..=900;
    lmr_for_shallow_entry = 200, 0..=800;
    lmr_for_cut_node = 593, 0..=2500;
    /// At a cut node without a TT move.
    lmr_for_no_tt_move = 697, -800..=1800;
    lmr_for_worsening = 585, 0..=1600;
    lmr_for_check = 1121, 0..=2000;
    lmr_for_evasion = 59, -500..=1500;
    /// In answer to a null move, where a missed threat would prune the whole parent.
    lmr_for_null_move = 325, -500..=2000;
    lmr_for_noisy_tt_move = 541, 0..=1800;
    lmr_for_cutoffs = 773, 0..=1800;
    /// For 1024 points of history, and of merit.
    lmr_for_history = 54, 0..=140;
    lmr_for_merit = 18, 0..=80;
    lmr_for_correction = 5, 0..=12;
    lmr_for_uncertainty = 55, -20..=180;
    /// For four points below alpha.
    lmr_for_deficit = 9, -4..=34;
    /// The gains over the best score that earn a reduced move a ply more, or a ply less, when it is searched again.
    deeper_margin = 48, 10..=120;
    shallower_margin = 17, 0..=36;

    history_bonus_base = 96, -100..=320;
    history_bonus_per_ply = 286, 100..=500;
    largest_history_bonus = 2465, 800..=3800;
    /// Taken off the bonus at a cut node, and added twice where no cutoff was expected.
    history_bonus_for_node_kind = 120, 0..=300;
    history_malus_base = 86, -100..=260;
    history_malus_per_ply = 247, 100..=400;
    largest_history_malus = 2086, 800..=3800;
    /// Each failed move is punished this many 256ths less than the one before.
    history_malus_decline = 12, 0..=48;
    /// How far below its evaluation a node must score to be a surprise.
    surprising_fall = 90, 20..=250;
    /// Parts of a bonus or a malus, in 64ths.
    bonus_per_surprise = 29, 0..=70;
    tt_cutoff_bonus = 28, 0..=90;
    refuted_move_malus = 24, 0..=90;
    continuation_rate = 88, 30..=150;
    capture_rate = 127, 40..=256;
    /// What butterfly history loses from one search to the next.
    butterfly_decay = 16, 0..=48;
    /// For a capture to which no answer was good enough.
    capture_refutation_bonus = 800, 0..=2000;
    /// The history that a quiet move earns for each unit of evaluation that it gained.
    eval_swing_bonus = 6, 0..=15;
    largest_eval_swing_bonus = 841, 100..=2000;
    largest_eval_swing_malus = 506, 100..=1800;

    /// For a quiet check. The policy rates what is best, and a check more often is good enough.
    check_priority = 10500, 0..=24000;
    /// For a quiet move out of danger, where there is no policy.
    escape_priority = 3327, 0..=20000;
    /// For each unit of the policy's rating.
    policy_priority = 588, 200..=1000;
    /// The merit of a quiet move whose score is at par.
    merit_base = 4534, -15000..=30000;
    gain_priority = 11, 4..=24;
    /// In sixteenths.
    capture_history_priority = 10, 4..=20;
    /// A capture comes before the quiet moves if it wins the base, less this many 1024ths of its score.
    good_capture_slack = 35, 4..=60;
    good_capture_base = 39, -90..=150;

    /// Half the width of the first window at the root.
    aspiration_window = 17, 5..=35;
    /// In the mean of the iterations' scores, as its centre.
    aspiration_mean_trust = 40, 0..=64;

    /// With an increment, an ordinary move gets one of this many shares of the clock.
    clock_shares = 21, 16..=38;
    /// The same without one.
    sudden_death_shares = 36, 20..=50;
    /// In tenths, for each move that is left of a repeating control.
    shares_per_move_to_go = 12, 7..=18;
    /// The percentage of the increment that such a move gets too.
    increment_share = 70, 40..=100;
    /// The hard limit, in soft limits, and at most this percentage of the clock.
    hard_limit_factor = 10, 3..=14;
    hard_limit_share = 60, 40..=80;
    /// Percentages of the soft limit: for the nodes spent on other moves, for a new best move, and for a fall of 100.
    time_for_node_fraction = 247, 60..=300;
    time_for_instability = 49, 0..=90;
    time_for_falling_score = 213, 0..=400;
}
