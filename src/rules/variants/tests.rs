use super::catalogue::{CHESS, GAMES};
use super::*;
use crate::engine::{Engine, Searchable};
use crate::eval::score;
use crate::rules::Ending;
use crate::rules::Termination;
use crate::rules::chess::Color;
use crate::rules::chess::tests::{random_game, seeded};
use crate::search::{Limits, Report, Search};
use once_cell::sync::Lazy;
use proptest::prelude::*;

fn game(name: &str, fen: &str) -> Game {
    Game::from_fen(Variant::named(name).unwrap(), fen, 1).unwrap().0
}

fn after(name: &str, fen: &str, moves: &str) -> Game {
    let mut game = game(name, fen);
    for text in moves.split_whitespace() {
        assert_eq!(game.ending(), None, "{fen} before {text}");
        game.push(game.find_move(text, 1).unwrap_or_else(|| panic!("{text} in {}", game.fen())));
    }
    game
}

/// The positions of a few random games, whatever the order in which moves are generated.
fn random_boards(name: &str) -> Vec<Board> {
    let (mut boards, mut random) = (Vec::new(), crate::random::Random::new(1));
    for _ in 0..4 {
        let mut game = game(name, Variant::named(name).unwrap().rules.start);
        while game.ending().is_none() && game.turns.len() < 150 {
            let mut moves = game.legal_moves();
            moves.sort_by_cached_key(|&mv| game.coordinates(mv, 1));
            game.push(random.pick(&moves).unwrap());
            boards.push(game.board.clone());
        }
    }
    boards
}

fn best(game: &Game, engine: &mut Engine, nodes: u64) -> Report<Move> {
    game.run(engine, Search::new(Limits::default().nodes(nodes)), crate::search::SearchMode::OBJECTIVE, None)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn chess_as_data_agrees_with_the_bitboards(half_seed: u32) {
        static DESCRIBED: Lazy<Variant> = Lazy::new(|| Variant::new(CHESS));
        let mut game = Game::from_fen(&DESCRIBED, CHESS.start, 1).unwrap().0;
        for (position, mv) in random_game(u64::from(half_seed) * 2) {
            let mut ours: Vec<String> = game.legal_moves().into_iter().map(|mv| game.coordinates(mv, 1)).collect();
            let mut theirs: Vec<String> = position.moves().iter().map(ToString::to_string).collect();
            ours.sort();
            theirs.sort();
            prop_assert_eq!((game.fen(), ours), (position.to_string(), theirs));
            game.push(game.find_move(&mv.to_string(), 1).unwrap());
        }
    }
}

#[test]
fn every_game_plays_itself_to_a_legal_end() {
    let mut engine = Engine::new();
    for (rules, round) in GAMES.iter().flat_map(|rules| (0..20).map(move |round| (rules, round))) {
        let mut game = game(rules.name, rules.start);
        while game.ending().is_none() {
            let mv = best(&game, &mut engine, 100 + 10 * round).best_move().unwrap();
            assert!(game.legal_moves().contains(&mv));
            game.push(mv);
            let (parsed, notes) = Game::from_fen(game.variant(), &game.fen(), 1).unwrap();
            assert_eq!((parsed.board.key(), notes), (game.board.key(), Vec::new()), "{}", game.fen());
        }
    }
}

#[test]
fn each_game_ends_by_its_own_rules() {
    let (white, black) = (Some(Color::White), Some(Color::Black));
    for (name, fen, moves, winner, cause) in [
        ("oldenglish", "7k/8/6K1/8/8/8/8/5Q2 w", "f1f7", black, "being stalemated"),
        ("oldenglish", "7k/8/8/8/8/8/r7/K7 w", "a1a2", None, "bare kings"),
        ("rutland", "k13/14/1K12/14/14/14/14/14/14/2Q11 w", "c1c9", black, "being stalemated"),
        ("rutland", "k13/14/1K12/14/14/14/14/14/14/3D10 w", "d1d10", white, "checkmate"),
        ("ludus", "7k/8/6K1/8/8/8/8/5Q2 w", "f1f7", None, "stalemate"),
        ("kingsleap", "3rkr2/3p1p2/8/8/8/8/8/K2Q4 w k", "d1e1", white, "checkmate"),
        ("carrera", "k9/10/1K8/10/10/10/10/5C4 w", "f1f8", white, "checkmate"),
        ("capablanca", "k9/10/1K8/10/10/10/10/6A3 w - - 99 90", "g1h3", None, "too many moves without progress"),
        (
            "centurion",
            "k9/10/1K8/10/1C8/10/10/10/10/10 w",
            "b6c7 a10b10 c7b6 b10a10 b6c7 a10b10 c7b6 b10a10",
            None,
            "repetition",
        ),
        ("round", "k7/8/8/8/8/1R6/2R5/4K3 w", "c2a2", white, "checkmate"),
        ("monster", "k7/8/2P5/8/4K3/8/8/8 w", "e4d4 d4c5", None, "stalemate"),
        ("monster", "k7/8/8/8/3K4/8/8/8 w", "d4c5 c5b6", white, "checkmate"),
        ("monster", "k7/8/8/8/8/8/8/7K w - - 148 90", "h1h2 h2h3", None, "too many moves without progress"),
        ("xiangqi", "3k5/9/R8/9/9/9/9/9/9/4K4 w", "a8a9", white, "stalemate"),
        ("xiangqi", "3k5/R8/9/9/9/9/9/9/9/1R2K4 w", "b1b10", white, "checkmate"),
        ("xiangqi", "3k5/9/9/9/9/9/P8/9/9/4K4 r - - 99 90", "a4a5", None, "too many moves without progress"),
    ] {
        assert_eq!(
            after(name, fen, moves).ending().map(|ending| (ending.winner, ending.cause)),
            Some((winner, cause)),
            "{name} {fen}"
        );
    }
}

#[test]
fn xiangqi_punishes_perpetual_check_and_chase() {
    for (fen, cycle, ending) in [
        (
            "4k4/R8/9/9/9/9/9/9/9/3K5",
            "a9a10 e10e9 a10a9 e9e10 ",
            Ending::win(Color::Black, Termination::PerpetualCheck),
        ),
        ("4k4/9/1c7/9/9/9/9/9/R8/3K5", "a2b2 b8a8 b2a2 a8b8 ", Ending::win(Color::Black, Termination::PerpetualChase)),
        ("4k4/9/1c6r/9/9/9/9/9/R8/3K5", "a2b2 b8a8 b2a2 a8b8 ", Ending::draw(Termination::Repetition)),
    ] {
        assert_eq!(after("xiangqi", fen, &cycle.repeat(2)).ending(), Some(ending), "{fen}");
    }
}

#[test]
fn a_knight_tours_the_round_board() {
    let tour: Vec<&str> =
        "a7 c8 h8 f7 h6 f5 h4 f3 h2 f1 a1 c2 a3 c4 a5 c6 d8 g8 e7 g6 e5 g4 e3 g2 e1 b1 d2 b3 d4 b5 d6 b7 \
        f8 e6 g5 e4 g3 e2 g1 d1 b2 d3 b4 d5 b6 d7 b8 e8 g7 a8 c7 a6 c5 a4 c3 a2 c1 h1 f2 h3 f4 h5 f6 h7"
            .split_whitespace()
            .collect();
    let round = Variant::named("round").unwrap();
    let cells: Vec<u8> =
        tour.iter().map(|name| (0..64).find(|&cell| round.cell_name(cell, 1) == *name).unwrap()).collect();
    assert_eq!(cells.iter().collect::<std::collections::HashSet<_>>().len(), 64);
    for leap in cells.windows(2) {
        assert!(
            round.rays(round.piece('N').unwrap(), leap[0]).iter().any(|ray| ray.cells[..] == leap[1..]),
            "{leap:?}"
        );
    }
}

#[test]
fn the_search_plays_by_each_games_rules() {
    for (name, fen, mate) in [
        ("xiangqi", "3k5/9/R8/9/9/9/9/9/9/4K4 w", 1),
        ("monster", "k7/8/8/8/3K4/8/8/8 w", 1),
        ("capablanca", "k9/10/2K7/10/10/10/10/9R w", 2),
    ] {
        let report = best(&game(name, fen), &mut Engine::new(), 20_000);
        assert_eq!(score::moves_to_mate(report.score()), Some(mate), "{name}");
    }
}

/// The guard seems able to take the chariot, but the cannon pins it.
#[test]
fn no_check_on_a_confined_king_is_pruned() {
    let game = game("xiangqi", "2bak1b2/4a4/4c1c1n/p1p2R2C/2n1C4/6p2/P1r1P3P/2N1B4/4A2rN/R1BA1K3 b");
    for depth in 4..7 {
        let search = Search::new(Limits::default().depth(depth)).moves(game.find_move("c6d4", 1));
        let report = game.run(&mut Engine::new(), search, crate::search::SearchMode::OBJECTIVE, None);
        assert_eq!(score::moves_to_mate(report.score()), Some(-1));
    }
}

#[test]
fn every_check_of_xiangqi_is_foreseen() {
    let mut indirect = 0;
    for board in random_boards("xiangqi") {
        for mv in board.candidates().into_iter().filter(|&mv| board.after_if_legal(mv).is_some()) {
            assert_eq!(board.gives_check(mv, board.snipers()), board.after(mv).is_check());
            indirect += usize::from(board.after(mv).is_check() && !board.checks_directly(mv));
        }
    }
    assert!(indirect > 10);
}

/// If this changes, every stored network of these games plays wrongly.
#[test]
fn the_features_of_a_position_never_change() {
    let mut hasher = crc32fast::Hasher::new();
    for board in GAMES.iter().flat_map(|rules| random_boards(rules.name)) {
        let mut armies: [Army; 2] = Default::default();
        Color::BOTH.into_iter().for_each(|side| armies[side].muster(&board, side));
        crate::eval::features::variant_features(&board, &armies)
            .iter()
            .for_each(|row| hasher.update(&row.to_le_bytes()));
    }
    assert_eq!(hasher.finalize(), 2_152_976_427);
}

/// The chariot's attack on the cannon is old. The soldier blocks the leg of the horse that protects it.
#[test]
fn to_take_away_protection_is_a_chase() {
    let offender = |moves| {
        let fen = "5k3/9/1n7/P8/2c5R/9/9/9/9/3K5 w";
        super::xiangqi::perpetual::offence(&game("xiangqi", fen).board, &after("xiangqi", fen, moves).turns)
            .map(|(side, _)| side)
    };
    assert_eq!(["a7b7 f10f9", "a7a8 f10f9"].map(offender), [Some(Color::White), None]);
}

#[test]
fn fens_and_castling_are_read_as_clients_write_them() {
    let board = "4k4/8R/9/9/9/9/9/9/9/rrEA1K3";
    assert_eq!(game("xiangqi", &format!("{board} w 0 1")).fen(), format!("{} w - - 0 1", board.replace('E', "B")));
    let castled =
        |rights, mv| after("capablanca", &format!("r4k3r/10/10/10/10/10/10/R4K3R w {rights} - 0 1"), mv).fen();
    assert_eq!(castled("JAja", "f1j1 f8a8"), castled("KQkq", "f1i1 f8c8"));
    let rushed = after("rutland", "k13/14/14/14/14/2p11/14/14/1P12/K13 w", "b2b5").fen();
    for fen in [rushed.clone(), rushed.replace("b4", "b3")] {
        assert_eq!(Game::from_fen(Variant::named("rutland").unwrap(), &fen, 0).unwrap().0.fen(), rushed);
    }
}

/// Stored networks correct these very scores.
#[test]
fn the_hand_made_evaluation_keeps_its_opinions() {
    for (name, fen, score) in [
        ("xiangqi", "3a1abnr/2rn1k3/8b/p1p1p1p1p/9/P7P/2P1P1P2/1c7/RCC5R/1cBAKABN1 w", -294),
        ("carrera", "r1nbqkbncr/2pppppp2/1C6pp/p8P/Pp8/10/RPPPPPPaP1/1ANBQKBNR1 w", -141),
        ("capablanca", "r1abq1b1n1/p1p1ppk2r/2np1Npppp/2A3C3/1pP1P5/1P5c2/P2P1PPPPP/RN1BQKB2R w", 126),
        ("centurion", "r2ckqdbnr/p1p1p1p3/5p2pp/2n2b1p2/3pQ5/1p4PP2/1P1P1P2PP/4P5/P1P3ND2/RNBCK2B1R w", 56),
        ("round", "r1bq1bn1/r1ppp1k1/n4pp1/ppPP3p/P5P1/4PN2/R2Q1P1P/1NBK1B1R w", 41),
        ("monster", "rnq1k1nr/p1p1p1bp/8/3p4/Pp1PPP2/8/4KP2/8 w", -3106),
        ("kingsleap", "r1b4r/1pppbqkp/n3p1pn/p1Q2p2/PP2NP2/R1P1P3/1B1P2PP/1N2KB1R w", 52),
    ] {
        let game = game(name, fen);
        assert_eq!(
            game.board.evaluate(&crate::eval::hand_made::Placement::new(game.variant()), None).0,
            score,
            "{name}"
        );
    }
}
