//! What whole searches must get right.

use super::*;
use crate::eval::score::MAX_PLY;
use crate::rules::Ending;
use crate::rules::Termination;
use crate::rules::chess::Epd;
use crate::rules::chess::tests::shared;
use crate::rules::chess::{Color, Game};
use crate::rules::{AnyGame, Kind, Spelling};
use crate::search::{Limits, Search};

fn game(fen: &str) -> Game {
    Game::new(fen.parse().unwrap())
}

/// Plays to the end, White's engine first.
fn play_out(mut game: Game, mut engines: [(Engine, u64); 2]) -> Ending {
    loop {
        if let Some(ending) = game.ending() {
            return ending;
        }
        let (engine, nodes) = &mut engines[game.position().side()];
        game.push(engine.search(&game, Limits::default().nodes(*nodes)).best_move().unwrap());
    }
}

fn with_tablebases(folders: &[&str]) -> Engine {
    let folders = std::env::join_paths(folders.iter().map(|folder| shared(folder))).unwrap();
    let mut engine = Engine::new();
    assert!(engine.load_tablebases(folders.to_str().unwrap()).problems.is_empty());
    engine
}

#[test]
fn the_elementary_mates_come_inside_fifty_moves() {
    for pieces in ["Q6K", "R6K", "B2B3K", "BN5K"] {
        let ending = play_out(
            game(&format!("8/8/8/5k2/8/8/8/{pieces} w - -")),
            [(Engine::new(), 150_000), (Engine::new(), 30_000)],
        );
        assert_eq!(ending, Ending::win(Color::White, Termination::Checkmate), "{pieces}");
    }
}

#[test]
fn a_mate_search_finds_the_shortest_through_zugzwang() {
    for (fen, asked, shortest) in [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", 6, 2),
        ("8/5P1k/5K2/8/8/8/8/8 w - -", 9, 2),
        ("7k/8/6KP/8/8/8/8/2B5 w - -", 3, 3),
    ] {
        let (mut game, limits) = (game(fen), Limits { mate: Some(asked), ..Limits::default() });
        let analysis = Engine::new().search(&game, limits);
        assert_eq!((analysis.mate(), analysis.line().len()), (Some(shortest), 2 * shortest as usize - 1), "{fen}");
        analysis.line().iter().for_each(|&mv| game.play(mv).unwrap());
        assert!(game.position().is_checkmate());
    }
}

#[test]
fn a_remembered_mate_is_not_announced_past_the_fifty_move_rule() {
    let mut engine = Engine::new();
    let mut mate = |clock| {
        engine
            .search(&game(&format!("8/8/8/1k6/8/2K5/8/7R w - - {clock} 90")), Limits::default().nodes(1_500_000))
            .mate()
    };
    assert!(mate(0).is_some_and(|moves| moves > 6));
    assert_eq!(mate(88), None);
}

#[test]
fn two_bishops_of_one_colour_are_no_win_against_a_pawn() {
    let analysis = Engine::new().search(&game("8/8/2k5/2b5/3b4/5P2/4K3/8 b - -"), Limits::default().nodes(1_000_000));
    assert!(analysis.centipawns().is_some_and(|score| score.abs() <= 50), "{:?}", analysis.centipawns());
}

/// The tests check arithmetic for overflow, and margins grow with depth.
#[test]
fn a_locked_position_is_searched_to_the_greatest_depth() {
    let locked = game("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 96 100");
    let analysis = Engine::new().search(&locked, Limits::default());
    assert_eq!((analysis.depth(), analysis.centipawns()), (MAX_PLY as u32, Some(0)));
}

#[test]
fn a_mate_that_turns_up_in_a_deep_iteration_does_not_stall_it() {
    let zugzwang = game("8/8/8/7p/5p1p/1p1B1P2/ppp5/qkbR3K w - -");
    let analysis = Engine::new().search(&zugzwang, Limits::default().nodes(15_000_000));
    assert_eq!(analysis.mate(), Some(12));
    assert!(Engine::new().search(&zugzwang, Limits::default().mate(14).nodes(5_000_000)).mate().is_some());
}

#[test]
fn contempt_counts_a_draw_against_the_engine_but_not_in_analysis() {
    let mut engine = Engine::new();
    engine.set_contempt(50);
    for side in ["w", "b"] {
        let locked = game(&format!("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 {side} - - 96 100"));
        let mut lead = |is_analysis| {
            let search = Search::new(Limits::default().depth(8)).analysis(is_analysis);
            engine.analyse(&locked, search, |_| {}).centipawns().unwrap()
        };
        assert!(lead(false) < -10 && lead(true) == 0);
    }
}

#[test]
fn a_weak_player_mates_a_bare_king() {
    for (elo, piece) in [(1000, 'Q'), (1300, 'R')] {
        let wins = (0..5).filter(|&seed| {
            let mut weak = Engine::new();
            (weak.elo, weak.seed) = (Some(elo), seed);
            let start = game(&format!("8/8/8/5k2/8/8/8/{piece}6K w - -"));
            play_out(start, [(weak, 1_000_000), (Engine::new(), 10_000)]).winner.is_some()
        });
        assert_eq!(wins.count(), 5, "{piece}");
    }
}

#[test]
fn a_weak_player_recaptures_and_keeps_its_queen() {
    let reply = |elo, seed, moves: &str| {
        let (mut game, mut engine) = (Game::default(), Engine::with(crate::eval::nnue::Network::embedded(), 1));
        moves.split(' ').for_each(|text| game.push(game.position().parse_move(text).unwrap()));
        (engine.elo, engine.seed) = (Some(elo), seed);
        game.position().san(engine.search(&game, Limits::default()).best_move().unwrap())
    };
    for seed in 0..20 {
        assert!(reply(600, seed, "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6").ends_with("xc6"));
        assert!(reply(1800, seed, "e4 d5 exd5 Qxd5 Nc3").starts_with('Q'));
    }
}

#[test]
fn a_mate_search_ends_when_there_is_none() {
    let mut has_said_so = false;
    let watch = |news| has_said_so |= matches!(news, crate::Progress::NoMate(2));
    let analysis = Engine::new().analyse(&Game::default(), Search::new(Limits::default().mate(2)), watch);
    assert_eq!((analysis.mate(), analysis.best_move().is_some(), has_said_so), (None, true, true));
}

#[test]
fn a_longer_mate_does_not_end_a_mate_search() {
    for fen in ["8/2K5/8/6k1/1p6/Q5nR/8/8 w - -", "8/8/7p/8/6nk/3K4/2Q5/6R1 w - -", "8/8/8/1n3Q2/8/2K1R1p1/8/6k1 w - -"]
    {
        let watch = |news| assert!(!matches!(news, crate::Progress::NoMate(_)), "{fen}");
        let analysis = Engine::new().analyse(&game(fen), Search::new(Limits::default().mate(4)), watch);
        assert_eq!(analysis.mate(), Some(4), "{fen}");
    }
}

#[test]
fn a_mate_search_for_the_loser_gives_the_true_distance() {
    let mut lost = game("8/7P/6Rk/p6p/7N/B7/K7/8 b - -");
    let analysis = Engine::new().search(&lost, Limits::default().mate(3));
    assert_eq!((analysis.mate(), analysis.line().len()), (Some(-3), 6));
    analysis.line().iter().for_each(|&mv| lost.play(mv).unwrap());
    assert!(lost.position().is_checkmate());
}

#[test]
fn weakened_play_varies_and_loses_to_stronger() {
    let rated = |elo| {
        let mut engine = Engine::new();
        engine.seed = 1;
        engine.set_elo(Some(elo));
        (engine, 1_000_000)
    };
    let (mut engine, _) = rated(1200);
    let first_move = |_| {
        engine.new_game();
        engine.search(&Game::default(), Limits::default()).best_move()
    };
    assert!((0..30).map(first_move).collect::<std::collections::HashSet<_>>().len() > 2);
    assert_eq!(play_out(Game::default(), [rated(600), rated(2800)]).winner, Some(Color::Black));
}

#[test]
#[ignore = "needs ../shared"]
fn the_classic_positions_are_answered_rightly() {
    for (_, line) in Epd::lines(&std::fs::read_to_string(shared("games/classics.epd")).unwrap()) {
        let record = Epd::parse(line);
        let game = game(&record.fen);
        let analysis = Engine::new().search(&game, Limits::default().nodes(1_000_000));
        let names = |opcode| {
            record
                .operand(opcode)
                .map(|moves| moves.split(' ').any(|text| game.position().parse_move(text).ok() == analysis.best_move()))
        };
        assert!(names("bm") != Some(false) && names("am") != Some(true), "{line}: {analysis:?}");
        let lead = analysis.centipawns().or(analysis.mate().map(|moves| 1000 * moves)).unwrap();
        match record.operand("c0") {
            Some("win") => assert!(lead > 100, "{line}: {lead}"),
            Some("draw") => assert!(lead.abs() < 40, "{line}: {lead}"),
            _ => {}
        }
    }
}

/// `scripts/rook_table.py` makes its tables.
fn with_rook_ending() -> Engine {
    let mut engine = Engine::new();
    assert_eq!(engine.load_tablebases(crate::rules::chess::tests::fixture("syzygy").to_str().unwrap()).files, 2);
    engine
}

#[test]
fn a_tablebase_mates_in_time_with_no_search_and_is_probed_after_a_capture() {
    let engines = [(with_rook_ending(), 1), (with_rook_ending(), 5000)];
    assert_eq!(play_out(game("8/8/8/8/3k4/8/1R6/K7 w - - 66 60"), engines).winner, Some(Color::White));
    let analysis = with_rook_ending().search(&game("8/8/8/4k3/8/n7/8/R6K w - -"), Limits::default().depth(4));
    assert!(analysis.best_move().unwrap().to_string() == "a1a3" && analysis.statistics().tablebase_hits > 0);
    assert!(analysis.centipawns().is_some_and(|score| score > 19_000), "{:?}", analysis.evaluation());
}

#[test]
#[ignore = "needs ../shared"]
fn tablebases_convert_with_almost_no_search() {
    for fen in ["8/8/8/5k2/8/8/8/BN5K w - -", "8/8/3r4/5k2/8/8/8/Q6K w - - 20 60", "8/8/4k3/8/8/3K4/4P3/8 w - -"] {
        let engines = [(with_tablebases(&["data/syzygy"]), 50), (with_tablebases(&["data/syzygy"]), 5000)];
        assert_eq!(play_out(game(fen), engines).winner, Some(Color::White), "{fen}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn tablebases_heed_the_clock_and_work_without_distances() {
    let mut engine = with_tablebases(&["data/syzygy", "data/syzygy/5-man-wdl-only"]);
    let mut lead = |fen| engine.search(&game(fen), Limits::default().depth(6)).centipawns().unwrap();
    assert!(lead("8/8/8/5k2/8/8/8/BN5K w - - 0 1") > 10_000);
    assert_eq!(lead("8/8/8/5k2/8/8/8/BN5K w - - 70 90"), 0);
    assert_eq!(lead("8/8/3n4/5k2/8/8/8/BN5K w - - 0 1"), 0);
    assert!(lead("n7/8/8/5k2/8/8/8/N5KB w - - 0 1") > 10_000);
}

#[test]
fn a_win_that_the_clock_forestalls_is_a_draw_unless_the_rule_is_off() {
    let mut engine = with_rook_ending();
    let late = game("8/8/8/8/3k4/8/1R6/K7 w - - 80 60");
    let analysis = engine.search(&late, Limits::default().depth(6));
    assert_eq!((analysis.centipawns(), analysis.lines()[0].wdl), (Some(0), Some([0, 1000, 0])));
    engine.set_tablebase_fifty_move_rule(false);
    assert!(engine.search(&late, Limits::default().depth(6)).centipawns().unwrap() > 10_000);
}

#[test]
fn a_tablebase_win_is_searched_for_its_shortest_mate() {
    let won = game("8/8/8/1k6/8/2K5/8/7R w - -");
    let shortest = Engine::new().search(&won, Limits::default().nodes(3_000_000)).mate();
    let found = with_rook_ending().search(&won, Limits::default().nodes(3_000_000)).mate();
    assert!(found.is_some() && found <= shortest, "{found:?} {shortest:?}");
}

#[test]
fn a_table_never_serves_another_game() {
    let stalemating =
        |name| AnyGame::from_fen(Kind::named(name).unwrap(), "k7/8/1K6/8/8/8/7P/8 w", Spelling::USUAL).unwrap().0;
    let judge = |engine: &mut Engine, name| {
        let analysis = engine.analyse_any(&stalemating(name), Search::new(Limits::default().depth(9)), |_| {});
        (analysis.evaluation(), analysis.nodes())
    };
    let folder = tempfile::tempdir().unwrap();
    let (path, mut engine) = (folder.path().join("hash"), Engine::new());
    judge(&mut engine, "oldenglish");
    engine.save_hash(&path).unwrap();
    let refusal = engine.load_hash_for(Kind::named("ludus").ok(), &path).unwrap_err();
    assert!(refusal.to_string().ends_with("the hash file is of oldenglish, not ludus"), "{refusal}");
    engine.load_hash(&path).unwrap();
    assert_eq!(judge(&mut engine, "ludus"), judge(&mut Engine::new(), "ludus"));
    assert!(engine.save_hash(&path).unwrap_err().to_string().contains("of oldenglish"));
}
