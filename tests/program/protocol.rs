use crate::harness::{Process, command, in_checkout, run, text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use vampirc_uci::{UciInfoAttribute, UciMessage, parse_one};

const MATE_IN_ONE: &str = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

#[test]
fn another_parser_understands_all_our_output() {
    let (succeeded, output) = run(&[], "uci\nisready\nsetoption name MultiPV value 2\nposition startpos\ngo depth 5\n");
    let messages: Vec<UciMessage> = output.lines().map(parse_one).collect();
    assert!(succeeded && !messages.iter().any(UciMessage::is_unknown), "{output}");
    let [.., UciMessage::Info(best), _, UciMessage::BestMove { best_move, ponder }] = &messages[..] else {
        panic!("{output}")
    };
    let Some(UciInfoAttribute::Pv(line)) = best.last() else { panic!("{output}") };
    assert_eq!((line[0], Some(line[1]), &best[0]), (*best_move, *ponder, &UciInfoAttribute::Depth(5)));
}

#[test]
fn bad_input_gets_one_message_that_names_the_cause() {
    let mut engine = Process::start(&[]);
    for (line, cause) in [
        ("frobnicate", "no command in 'frobnicate'"),
        ("setoption name Nope value 1", "no option 'Nope'"),
        ("setoption name Hash value big", "Hash: 'big' is not a number"),
        ("setoption name MultiPV value 0", "'0' is taken as 1"),
        ("setoption name Ponder value maybe", "neither true nor false"),
        ("setoption name UCI_Variant value go", "'go' is not one of chess, xiangqi"),
        ("position fen 4k3/8/8/8/8/8/P7/4K3 w KQ e6 0 1", "castling rights 'KQ' dropped"),
        (&"x".repeat(3 << 20), "more than 1 MiB"),
        ("setoption name Save Hash", "set HashFile first"),
        ("position startpos moves e2\0e4", "illegal move 'e2?e4'"),
        ("position fen hello", "bad FEN"),
        ("position startpos moves e2e4 e2e4", "illegal move 'e2e4', number 2"),
    ] {
        let complaint = engine.complaint(line);
        assert!(complaint.contains(cause), "{complaint}");
    }
    assert_eq!(engine.best_move("go depth 3"), "0000");
    assert_eq!(engine.best_move(&format!("\u{FEFF}{MATE_IN_ONE}\r\ngo depth 3\r")), "a1a8");
}

#[test]
fn nothing_is_dropped_in_silence() {
    let mut engine = Process::start(&[]);
    let answer = engine.ask("position startpos moves e4 e5\ngo depth 2 searchmoves e2e5 a2a3", "bestmove");
    assert!(answer[0].contains("'e2e5' is not legal here") && answer[answer.len() - 1].starts_with("bestmove a2a3"));
    engine.complaint(&format!("position startpos moves{}", " e2e4".repeat(300_000)));
    assert_eq!(engine.best_move("go depth 1"), "0000");
    assert!(!run(&["genfens 1 seed 1 book no-such-book.epd", "quit"], "").0);
}

#[test]
fn a_known_draw_shows_no_chances() {
    let answer = Process::start(&[])
        .ask("setoption name UCI_ShowWDL value true\nposition fen k7/8/8/8/8/8/8/K7 w - -\ngo depth 2", "bestmove");
    assert!(answer[0].contains("cp 0 wdl 0 1000 0"), "{answer:?}");
}

#[test]
fn analysis_ignores_the_rating_and_a_long_one_tells_of_its_work() {
    let mut engine = Process::start(&[]);
    let lines = "setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value 600\ngo infinite";
    engine.ask(lines, "info depth 9");
    engine.ask("", "info nodes");
    engine.best_move("stop");
}

#[test]
fn a_saved_hash_table_spares_the_search_under_any_network() {
    let folder = tempfile::tempdir().unwrap();
    let name = format!("setoption name HashFile value {}", text(&folder.path().join("my.hash")));
    let position = "position fen r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq -";
    let sees_mate = |script: &[&str]| run(&[&[name.as_str()], script].concat(), "").1.contains("score mate 3");
    assert!(!sees_mate(&[position, "go depth 4"]));
    assert!(sees_mate(&[position, "go depth 12", "setoption name Save Hash"]));
    assert!(sees_mate(&["setoption name Load Hash", "ucinewgame", position, "go depth 4"]));
    let other = format!("setoption name EvalFile value {}", text(&in_checkout("tests/fixtures/network-v4.nnue")));
    assert!(sees_mate(&[&other, "setoption name Load Hash", position, "go depth 4"]));
}

#[test]
#[cfg(target_os = "linux")]
fn refused_memory_changes_nothing() {
    let mut engine = Process::start(&[]);
    assert!(engine.complaint("setoption name Hash value 1048576").contains("refused 1048576 MB"));
    assert_eq!(engine.best_move(&format!("{MATE_IN_ONE}\ngo depth 3")), "a1a8");
}

#[test]
fn a_bad_file_gets_one_message_and_play_goes_on() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), Process::start(&[]));
    let file = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(&path, bytes)).unwrap();
        path
    };
    let network = std::fs::read(in_checkout("src/nnue/default.nnue")).unwrap();
    let (cut, wrong, missing) =
        (file("cut", &network[..1001]), file("wrong", &network[..1024]), folder.path().join("missing"));
    let [cut_tables, wrong_tables] =
        [file("a/KQvK.rtbw", &[0; 100]), file("b/KQvK.rtbw", &[0; 80])].map(|path| path.parent().unwrap().to_owned());
    for (option, path, cause) in [
        ("EvalFile", &cut, "truncated"),
        ("EvalFile", &in_checkout("LICENSE"), "not a Scacchia network"),
        ("EvalFile", &missing, "does not exist"),
        ("EvalFile", &cut_tables, "not a file"),
        ("BookFile", &wrong, "not a Polyglot book"),
        ("BookFile", &missing, "does not exist"),
        ("SyzygyPath", &missing, "does not exist"),
        ("SyzygyPath", &cut, "os error"),
        ("SyzygyPath", &cut_tables, "truncated"),
        ("SyzygyPath", &wrong_tables, "not a Syzygy table"),
        ("SyzygyPath", &folder.path().to_owned(), "no Syzygy tables"),
    ] {
        let complaint = engine.complaint(&format!("setoption name {option} value {}", text(path)));
        assert!(complaint.starts_with(option) && complaint.contains(cause), "{complaint}");
        assert_eq!(engine.best_move(&format!("{MATE_IN_ONE}\ngo depth 3")), "a1a8");
    }
}

#[test]
fn commands_during_a_search_wait_their_turn() {
    let mut engine = Process::start(&[]);
    engine.ask(
        &format!("go infinite\nucinewgame\nsetoption name Threads value 2\n{MATE_IN_ONE}\ngo depth 4\nisready"),
        "readyok",
    );
    assert_ne!(engine.best_move("stop"), "a1a8");
    assert_eq!(engine.best_move(""), "a1a8");
}

#[test]
fn every_game_searches_under_every_limit() {
    let mut engine = Process::start(&[]);
    let greeting = engine.ask("uci", "uciok");
    let games = greeting.iter().find(|line| line.contains("UCI_Variant")).unwrap().split(" var ").skip(1);
    for game in games {
        engine.ask(
            &format!(
                "setoption name UCI_Variant value {game}\nsetoption name MultiPV value 3\nposition startpos\nisready"
            ),
            "readyok",
        );
        let divided = engine.ask("go perft 1", "Nodes searched");
        let legal: Vec<&str> = divided.iter().filter_map(|line| line.strip_suffix(": 1")).collect();
        for go in [
            "depth 3",
            "nodes 500",
            "movetime 5",
            "wtime 50 btime 50",
            "mate 1 depth 2",
            "infinite\nstop",
            "ponder wtime 50\nponderhit",
        ] {
            let answer = engine.ask(&format!("go {go}"), "bestmove");
            assert!(answer[answer.len() - 2].contains("multipv 3"), "{game} {go}: {answer:?}");
            assert!(legal.contains(&answer[answer.len() - 1].split(' ').nth(1).unwrap()), "{game} {go}");
        }
        assert_eq!(engine.best_move(&format!("go depth 2 searchmoves {}", legal[4])), legal[4]);
        assert!(engine.ask("d", "FEN: ").len() > 5);
        assert!(engine.complaint("position startpos moves a1a1").contains("illegal move"));
    }
}

#[test]
fn options_say_where_they_do_not_apply() {
    let mut engine = Process::start(&[]);
    let switch = "setoption name Threads value 2\nsetoption name UCI_ShowWDL value true\nsetoption name UCI_Variant value xiangqi";
    assert_eq!(engine.complaint(switch), "these options do not apply to xiangqi: UCI_ShowWDL");
    assert_eq!(engine.complaint("setoption name OwnBook value true"), "OwnBook does not apply to xiangqi");
    assert_eq!(
        engine.best_move("setoption name RankBase value 0\nposition startpos moves h2e2\ngo depth 1 searchmoves h9g7"),
        "h9g7"
    );
}

#[test]
fn xiangqi_clients_need_no_configuration() {
    let mate = "fen 3k5/R8/9/9/9/9/9/9/9/1R2K4 w 0 1";
    let mut engine = Process::start(&[]);
    engine.ask("uci", "uciok");
    assert_eq!(engine.best_move("position startpos moves h2e2\ngo depth 1 searchmoves h9g7"), "h9g7");
    assert_eq!(engine.best_move("position startpos\ngo depth 1 searchmoves e2e4"), "e2e4");
    assert_eq!(engine.best_move(&format!("{mate}\ngo depth 3 searchmoves b0b9")), "b0b9");
    assert_eq!(engine.best_move(&format!("{MATE_IN_ONE}\ngo depth 3")), "a1a8");

    engine.ask("ucci", "ucciok");
    let answer =
        engine.ask(&format!("setoption hashsize 4\nposition {mate}\ngo time 900 increment 0 opptime 5"), "bestmove");
    assert!(answer[answer.len() - 2].contains(" score 9999 pv ") && !answer.concat().contains("string"), "{answer:?}");
    let best = engine.best_move("go depth 2");
    assert_ne!(engine.best_move(&format!("banmoves {best}\ngo depth 2")), best);
    engine.ask(&format!("position {mate} moves b0b9\ngo depth 1"), "nobestmove");
    engine.ask("quit", "bye");
}

#[test]
fn every_cpu_path_gives_the_same_bench_count() {
    let bench = |cpu| {
        let output = command(&["bench", "7"]).env("SCACCHIA_CPU", cpu).output().unwrap().stdout;
        let words: Vec<String> = String::from_utf8(output).unwrap().split_whitespace().map(String::from).collect();
        (words[2].clone(), words[3].parse::<u64>().unwrap())
    };
    let (portable, best) = (bench("portable"), bench("best"));
    assert_eq!((portable.0.as_str(), portable.1, bench("avx2").1), ("portable", best.1, best.1));
    #[cfg(target_arch = "x86_64")]
    assert_eq!(best.0 != "portable", is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_book_is_used_in_play_and_never_in_analysis() {
    let (mut engine, book) = (Process::start(&[]), in_checkout("../shared/data/polyglot/lasker-trap.bin"));
    engine.ask(
        &format!("setoption name OwnBook value true\nsetoption name BookFile value {}\nisready", text(&book)),
        "readyok",
    );
    let mut is_from_book = |lines: &str| engine.ask(lines, "bestmove")[0] == "info string book move";
    assert!(!is_from_book("position startpos\ngo depth 2"));
    assert!(is_from_book("position startpos moves d2d4 d7d5 c2c4\ngo depth 2"));
    assert!(!is_from_book("go infinite\nstop"));
    assert!(!is_from_book("setoption name UCI_AnalyseMode value true\ngo depth 2"));
    assert!(!is_from_book("setoption name UCI_AnalyseMode value false\nsetoption name BookDepth value 1\ngo depth 2"));
    assert_eq!(engine.best_move("setoption name BookDepth value 2\ngo depth 2"), "e7e5");
}

/// Sound commands, in any order, of which some have a part cut out or replaced by junk.
fn garbled_line() -> impl Strategy<Value = Vec<u8>> {
    let line = prop::sample::select(vec![
        "uci",
        "isready",
        "ucinewgame",
        "stop",
        "stop",
        "ponderhit",
        "d",
        "eval",
        "go infinite",
        "go depth 4 searchmoves e2e4 h3e3",
        "go ponder wtime 20 btime -5 winc 1 movestogo 0",
        "go mate 3 nodes 900",
        "go movetime 3",
        "position startpos moves e2e4 0000 d2d4",
        "position fen r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 99 7 moves e1g1",
        "position fen 3k5/9/9/9/9/9/P8/9/9/4K4 b",
        "setoption name MultiPV value 5",
        "setoption name UCI_Variant value xiangqi",
        "setoption name UCI_Variant value monster",
        "setoption name UCI_Variant value chess",
        "setoption name UCI_LimitStrength value true",
        "setoption name Clear Hash",
        "setoption name UCI_Chess960 value true",
        "setoption name UCI_ShowWDL value true",
        "setoption name EvalFile value x",
    ]);
    (
        line,
        any::<prop::sample::Index>(),
        0usize..6,
        prop::option::weighted(0.4, prop::collection::vec(any::<u8>(), 0..3)),
    )
        .prop_map(|(line, at, length, junk)| {
            let (mut bytes, at) = (line.as_bytes().to_vec(), at.index(line.len()));
            junk.into_iter().for_each(|junk| drop(bytes.splice(at..(at + length).min(line.len()), junk)));
            bytes
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn garbled_commands_neither_crash_nor_lose_an_answer(lines in prop::collection::vec(garbled_line(), 150)) {
        let mut input = lines.join(&b'\n');
        input.extend(format!("\nstop\nsetoption name UCI_Variant value chess\n{MATE_IN_ONE}\ngo depth 3\n").bytes());
        let commands = ["uci", "isready", "ucinewgame", "setoption", "position", "go", "stop", "ponderhit", "d", "eval"];
        let command_of = |line: &[u8]| {
            let line = String::from_utf8_lossy(line).to_ascii_lowercase();
            let line = line.trim_matches(char::is_control);
            line.split_whitespace().find_map(|word| commands.into_iter().find(|&command| command == word))
        };
        let searches = input.split(|&byte| byte == b'\n').filter(|line| command_of(line) == Some("go")).count();
        let (succeeded, output) = run(&[], input);
        prop_assert!(succeeded && output.ends_with("bestmove a1a8\n"), "{output}");
        prop_assert_eq!(output.lines().filter(|line| line.starts_with("bestmove")).count(), searches);
    }
}

#[test]
fn ucci_follows_its_third_version() {
    let mut engine = Process::start(&[]);
    engine.ask("ucci", "ucciok");
    assert_eq!(engine.ask("setoption hashsize 0\nsetoption threads 0\nstop", "nobestmove"), ["nobestmove"]);
    engine.ask(
        "setoption threads 1\nposition fen 3k5/9/9/9/9/9/9/9/4r4/4K4 w\nbanmoves e0e1 e0f0\ngo depth 3",
        "nobestmove",
    );
    let a_horse_ahead = "r1bakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w";
    let answer = engine.ask(&format!("position fen {a_horse_ahead}\ngo depth 8"), "bestmove");
    let score = answer.iter().rev().find_map(|line| line.split(" score ").nth(1)?.split(' ').next()?.parse().ok());
    assert!((60..=160).contains(&score.unwrap()), "{answer:?}");
    assert!(engine.ask(&format!("probe fen {a_horse_ahead}"), "pophash")[0].contains("bestmove"));
    assert_eq!(engine.ask("probe fen 3k5/9/9/9/9/9/9/9/9/4K4 w", "pophash"), ["pophash"]);
    assert!(engine.ask("d", "FEN").pop().unwrap().contains(a_horse_ahead));
}
