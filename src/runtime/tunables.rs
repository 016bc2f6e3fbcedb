//! The constants of aspiration windows and time management, for every game.

crate::tunable::tunables! {
    /// Half the width of the first window at the root.
    aspiration_window = 17, 5..=35;

    /// With an increment, an ordinary move gets one of this many shares of the clock.
    clock_shares = 21, 16..=38;
    /// Percentages of that time: for the nodes spent on other moves, for a new best move, and for a fall of 100.
    time_for_node_fraction = 215, 60..=300;
    time_for_instability = 27, 0..=90;
    time_for_falling_score = 179, 0..=400;
}
