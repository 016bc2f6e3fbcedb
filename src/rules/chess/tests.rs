//! Properties of the rules, and positions for the tests of other modules.

use super::chess960::shuffled_start;
use super::*;
use crate::random::Random;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::path::{Path, PathBuf};

/// A file of the reference material that sits beside the checkout.
pub(crate) fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Each position of a random game, with the move played in it. Odd seeds start from double Chess960.
pub(crate) fn random_game(seed: u64) -> Vec<(Position, Move)> {
    let mut random = Random::new(seed);
    let mut position = if seed % 2 == 1 { shuffled_start(&mut random) } else { Position::default() };
    let step = |_| {
        let moves = position.moves();
        let castle = moves.iter().copied().find(|mv| mv.is_castle() || mv.kind() == MoveKind::EN_PASSANT);
        let mv = castle.filter(|_| random.below(2) == 0).or(random.pick(&moves))?;
        let next = position.after(mv);
        Some((std::mem::replace(&mut position, next), mv))
    };
    (0..200).map_while(step).collect()
}

pub(crate) fn sample_positions() -> Vec<Position> {
    (0..8).flat_map(random_game).map(|(position, _)| position).collect()
}

proptest! {
    #![proptest_config(seeded(64))]

    /// Parsing works out keys, pins and threats afresh, and equality compares them.
    #[test]
    fn incremental_state_equals_that_parsed_from_fen(seed: u64) {
        for (position, _) in random_game(seed) {
            prop_assert_eq!(Position::from_fen(&position.to_string()).unwrap(), (position, Vec::new()));
        }
    }

    #[test]
    fn moves_read_back_from_their_text(seed: u64) {
        for (position, mv) in random_game(seed) {
            for text in [position.san(mv), mv.coordinates(true), mv.to_string()] {
                prop_assert_eq!(position.parse_move(&text), Ok(mv));
            }
        }
    }

    #[test]
    fn no_check_escapes_the_quick_test(seed: u64) {
        for (position, _) in random_game(seed) {
            for mv in position.moves().into_iter().filter(|&mv| position.after(mv).is_check()) {
                prop_assert!(position.may_give_check(mv), "{mv} in {position}");
            }
        }
    }

    #[test]
    fn a_garbled_fen_is_refused_or_playable(seed: u64, at in 0usize..70, junk in "[ -~é]{0,3}") {
        for (position, _) in random_game(seed) {
            let mut fen = position.to_string();
            fen.replace_range(at.min(fen.len() - 1)..=at.min(fen.len() - 1), &junk);
            if let Ok(garbled) = fen.parse::<Position>() {
                prop_assert_eq!(garbled.to_string().parse::<Position>().unwrap().perft(2), garbled.perft(2));
            }
        }
    }
}

#[test]
fn of_all_bit_patterns_only_the_generated_moves_are_legal() {
    for position in sample_positions().iter().step_by(3) {
        let mut generated: Vec<u16> = position.moves().iter().map(|mv| mv.bits()).collect();
        generated.sort_unstable();
        let accepted = (0..=u16::MAX).filter(|&bits| Move::from_bits(bits).is_some_and(|mv| position.is_legal(mv)));
        assert_eq!(accepted.collect::<Vec<_>>(), generated, "{position}");
    }
}

#[test]
fn bad_fens_name_their_fault() {
    for (fen, cause) in [
        ("8/8/8 w - -", "the board has 3 ranks, not 8"),
        ("4k3/8/8/8/8/8/8/8 w - -", "White has 0 kings"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", "Black is in check but not to move"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "a pawn stands on a8"),
        ("4k3/8/8/8/8/8/8/4K3 w", "it needs four to six fields, not 2"),
    ] {
        assert_eq!(fen.parse::<Position>(), Err(FenError(cause.into())));
    }
}

#[test]
fn every_draw_rule_ends_the_game() {
    for (fen, moves, cause) in [
        (fen::START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "repetition"),
        ("7k/8/8/8/8/8/8/R3K3 w - - 99 80", "Ra2", "the fifty-move rule"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", "checkmate"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - -", "Qf7", "stalemate"),
        ("4b2k/8/8/8/8/8/r7/KB6 w - -", "Kxa2", "insufficient material"),
        // The rook pins the pawn to its file, so it cannot take en passant and the first position counts.
        ("3k4/8/8/8/K2p4/8/4P3/3R4 w - -", "e4 Kd7 Ka5 Kd8 Ka4 Kd7 Ka5 Kd8 Ka4", "repetition"),
    ] {
        let mut game = Game::new(fen.parse().unwrap());
        for text in moves.split(' ') {
            assert!(!game.is_over(), "{fen}");
            game.play(game.position().parse_move(text).unwrap()).unwrap();
        }
        assert_eq!(game.ending().map(|ending| ending.cause), Some(cause));
    }
}

#[test]
fn exchanges_count_x_rays_and_pins() {
    for (fen, text, value) in [
        // The bishop backs up the knight, unless a rook pins it.
        ("4r1k1/8/8/4p3/8/5N2/1B6/1K6 w - -", "Nxe5", 100),
        ("1r2r1k1/8/8/4p3/8/5N2/1B6/1K6 w - -", "Nxe5", 100 - 320),
        ("4k3/8/3p4/4p3/8/5N2/8/4K3 w - -", "Nxe5", 100 - 320),
        ("4r1k1/8/8/4p3/8/8/4R3/4R1K1 w - -", "Rxe5", 100),
        ("4r1k1/4r3/8/4p3/8/8/4R3/4R1K1 w - -", "Rxe5", 100 - 500),
        ("7k/8/8/3pP3/8/8/8/6K1 w - d6", "exd6", 100),
        ("r6k/1P6/8/8/8/8/8/6K1 w - -", "b8=Q", -100),
    ] {
        let position: Position = fen.parse().unwrap();
        let mv = position.parse_move(text).unwrap();
        assert!(position.see_at_least(mv, value) && !position.see_at_least(mv, value + 1), "{fen}");
    }
}

/// The keys are python-chess's. In the fifth position the pawn that could take en passant is pinned.
#[test]
fn polyglot_keys_agree_with_another_implementation() {
    for (fen, key) in [
        ("rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6 0 3", 0x22A48B5A8E47FF78),
        ("rnbq1bnr/ppp1pkpp/8/3pPp2/8/8/PPPPKPPP/RNBQ1BNR w - - 2 4", 0x00FDD303C946BDD9),
        ("rnbqkbnr/p1pppppp/8/8/P6P/R1p5/1P1PPPP1/1NBQKBNR b Kkq - 1 4", 0x5C3F9B829B279560),
        ("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1", 0x823C9B50FD114196),
        ("7k/8/8/8/K2pP3/8/8/B7 b - e3 0 1", 0xF05A84EB3B4D7084),
        ("1r2k2r/8/8/8/8/8/8/R4RK1 w k - 2 2", 0x05820FC3F27112E0),
    ] {
        assert_eq!(fen.parse::<Position>().unwrap().polyglot_key(), Some(key), "{fen}");
    }
}

#[test]
fn whole_set_operations_agree_with_single_squares() {
    for square in Bitboard::ALL {
        assert_eq!(attacks::knights(square.bit()), attacks::knight(square));
        let [up, down] = Color::BOTH.map(|side| square.bit().ahead(side));
        assert_eq!(up ^ down ^ square.bit(), Bitboard::file(square.file()));
        assert!(up.into_iter().all(|above| above > square) && down.into_iter().all(|below| below < square));
    }
}
