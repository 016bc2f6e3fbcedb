use crate::harness::{command, in_checkout, output_of, run, text};
use serde_json::{Value, json};
use std::fs;

const SCHOLAR: &str = "[White \"Peña, Ana\"]\n[Black \"Bo\"]\n\n\
    1. e4 { mine [%clk 0:01:00] } e5 (1... c5 $1) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxe5+ Nxe5 0-1\n\n";

/// What one output gets for these games, and whether all were good.
fn review(games: &str, flags: &[&str]) -> (bool, String) {
    run(&[&["review", "-", "--nodes", "3000"], flags].concat(), games)
}

#[test]
fn mistakes_are_marked_with_their_reasons() {
    let report: Value = serde_json::from_str(&review(SCHOLAR, &["--json", "-"]).1).unwrap();
    let (game, moves) = (&report["games"][0], report["games"][0]["moves"].as_array().unwrap());
    assert_eq!(
        json!([moves[5]["mark"], moves[5]["reason"], moves[5]["played"]["score"]]),
        json!(["blunder", "allows mate in 1", {"mate": 1}])
    );
    assert_eq!(json!([moves[6]["reason"], moves[6]["best"]["san"]]), json!(["misses mate in 1", ["Qxf7#"]]));
    assert_eq!(
        json!([moves[7]["mark"], moves[7]["loss"], moves[7]["accuracy"], game["white"]["blunders"]]),
        json!([null, 0, 100.0, 1])
    );
    let summary = review(&format!("{SCHOLAR}1. e3 e6 2. Ba6"), &[]).1;
    assert!(
        summary.starts_with("Game 1: Peña, Ana - Bo, 0-1\n  White: accuracy ")
            && summary.contains("2. Ba6?? loses a bishop: "),
        "{summary}"
    );
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let games =
        format!("1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Nbd7 5. cxd5 exd5 6. Nxd5 Nxd5 7. Bxd8 Bb4+ *\n\n{SCHOLAR}")
            .repeat(3);
    assert_eq!(review(&games, &["--json", "-", "--threads", "1"]), review(&games, &["--json", "-", "--threads", "3"]));
}

#[test]
fn a_second_review_keeps_the_users_notes_and_does_not_double_its_own() {
    let once = review(SCHOLAR, &["--pgn", "-"]).1;
    let flat = once.replace('\n', " ");
    for part in ["Peña", "{ mine [%clk 0:01:00] } { [%eval 0.", "( 1... c5 $1 )", "Nf6 $4 { [%eval #1]", "4. Qxf7# )"]
    {
        assert!(flat.contains(part), "{part} is not in {once}");
    }
    assert_eq!(review(&once, &["--pgn", "-"]).1, once);
}

#[test]
fn a_bad_game_is_named_and_the_rest_are_reviewed() {
    let (succeeded, output) = review(&format!("1. e4 e5 2. Ke3 *\n\n{SCHOLAR}"), &[]);
    assert!(!succeeded && output.starts_with("Game 2:") && output.matches("error").count() == 1, "{output}");
    assert!(output.contains("game 1 (line 1): move 2. 'Ke3'"));
    assert!(review(&"Nf3 Nf6 Ng1 Ng8 ".repeat(501), &[]).1.contains("more than 1000 moves"));
    assert!(review(&"1. e4 *\n".repeat(1001), &["--html", "-"]).1.contains("at most 1000 games"));
    assert_eq!(review("\n", &[]), (false, "error: '-': there are no games\n".into()));
}

#[test]
fn a_player_is_found_by_any_word_of_the_name() {
    let output = review(&format!("1. d4 *\n\n{SCHOLAR}"), &["--player", "PEÑA"]).1;
    assert!(
        output.starts_with("Game 2:") && output.contains("Peña, Ana, 1 game: accuracy") && !output.contains("Nf6??"),
        "{output}"
    );
    assert!(review(SCHOLAR, &["--player", "B"]).1.contains("no player is called 'B'"));
}

#[test]
fn no_output_replaces_the_input_or_is_left_by_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let [games, link, new] = ["games.pgn", "link.pgn", "new.json"].map(|name| folder.path().join(name));
    fs::write(&games, "1. e5").and_then(|()| fs::hard_link(&games, &link)).unwrap();
    assert!(run(&["review", text(&games), "--pgn", text(&link)], "").1.contains("it is the input"));
    assert!(run(&["review", text(&games), "--pgn", text(&new), "--json", text(&new)], "").1.contains("two outputs"));
    assert!(!run(&["review", text(&games), "--json", text(&new)], "").0);
    assert_eq!((fs::read_to_string(&games).unwrap().as_str(), folder.path().read_dir().unwrap().count()), ("1. e5", 2));
}

#[test]
fn a_tablebase_win_is_missed() {
    let tables = in_checkout("tests/fixtures/syzygy");
    let output = review("[FEN \"8/8/8/5k2/8/8/8/R6K w - - 0 1\"]\n1. Re1 Kf4 2. Re4+", &["--syzygy", text(&tables)]).1;
    assert!(output.contains("2. Re4+?? throws away a tablebase win"), "{output}");
}

fn moves_of(games: &str, flags: &[&str]) -> Vec<Value> {
    let report: Value = serde_json::from_str(&review(games, &[&["--json", "-"], flags].concat()).1).unwrap();
    report["games"][0]["moves"].as_array().unwrap().clone()
}

#[test]
fn a_fork_is_named_when_it_is_allowed_and_when_it_is_missed() {
    let moves = moves_of("[FEN \"2q1k3/p4ppp/8/3N4/8/7P/5PPK/8 b - - 0 1\"]\n1... Qa8 2. Ne3", &[]);
    let fork = "Nc7+ forks the king and the queen";
    assert!(moves[0]["reason"].as_str().unwrap().starts_with("loses the queen"), "{}", moves[0]);
    assert!(moves.iter().all(|verdict| verdict["reason"].as_str().unwrap().ends_with(fork)), "{moves:?}");
    assert_eq!([&moves[0]["themes"], &moves[1]["missed_themes"]], [&json!(["fork"]); 2]);
}

#[test]
fn people_of_one_surname_stay_apart_and_accents_do_not_matter() {
    let games = ["Smith, Ann", "Bob Smith", "Ann Smith", "Réti"].map(|name| format!("[White \"{name}\"]\n1. e4 *\n\n"));
    let output = review(&games.concat(), &["--player", "Smith"]).1;
    assert!(output.contains("Ann Smith, 2 games") && output.contains("Bob Smith, 1 game"), "{output}");
    assert!(review(&games.concat(), &["--player", "Reti"]).1.contains("Réti, 1 game"));
}

#[test]
fn only_a_mistake_with_one_solution_becomes_a_puzzle() {
    let puzzles = review(SCHOLAR, &["--puzzles", "-"]).1;
    let puzzles: Vec<_> = scacchia::PgnReader::new(puzzles.as_bytes()).map(Result::unwrap).collect();
    let solutions = puzzles.iter().flat_map(|puzzle| puzzle.walk().map(|(game, ply)| game.san(ply.mv().unwrap())));
    assert_eq!(Vec::from_iter(solutions), ["Qxf7#"]);
}

#[test]
fn xiangqi_is_reviewed_everywhere_but_on_the_page() {
    let game = "[Variant \"xiangqi\"]\n\n1. h3e3 h10g8 2. e3e7 g8e7 *";
    assert_eq!(moves_of(game, &[])[2]["mark"], "blunder");
    let annotated = review(game, &["--pgn", "-"]).1;
    assert!(annotated.contains("e3e7 $4") && review(&annotated, &[]).0, "{annotated}");
    assert!(review(game, &["--html", "-"]).1.contains("a page shows only chess"));
}

#[test]
fn folders_and_archives_are_read_like_plain_files() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    let create = |name| fs::File::create(folder.path().join(name)).unwrap();
    create("a.PGN").write_all(b"1. a3 *").unwrap();
    flate2::write::GzEncoder::new(create("b.pgn.gz"), Default::default()).write_all(b"1. b3 *").unwrap();
    zstd::stream::copy_encode(&b"1. c3 *"[..], create("c.pgn.zst"), 0).unwrap();
    let mut archive = zip::ZipWriter::new(create("d.zip"));
    archive.start_file("twic.pgn", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"1. d3 *").unwrap();
    archive.finish().unwrap();
    let (succeeded, output) = run(&["review", text(folder.path()), "-", "--nodes", "100", "--json", "-"], "1. e3 *");
    let report: Value = serde_json::from_str(&output).unwrap();
    let moves: Value = report["games"].as_array().unwrap().iter().map(|game| game["moves"][0]["san"].clone()).collect();
    assert_eq!((succeeded, moves), (true, json!(["a3", "b3", "c3", "d3", "e3"])));
    create("e.pgn.gz").write_all(b"1. e4 *").unwrap();
    let (succeeded, output) = run(&["review", text(folder.path()), "--nodes", "100"], "");
    assert!(!succeeded && output.contains("Game 4") && output.contains("e.pgn.gz': "), "{output}");
}

#[test]
fn with_no_argument_the_last_game_from_play_is_reviewed() {
    let folder = tempfile::tempdir().unwrap();
    let with_games =
        |arguments: &[&str], input| output_of(command(arguments).env("SCACCHIA_GAMES", folder.path()), input);
    assert!(!with_games(&["review"], "").0);
    with_games(&["play", "--movetime", "5"], "h4\nresign\n");
    assert!(with_games(&["review", "--nodes", "100", "--pgn", "-"], "").1.contains("1. h4"));
}

#[test]
fn a_guessed_encoding_is_named_and_can_be_overruled() {
    let game = b"[White \"Dvo\xF8\xE1k\"]\n[Black \"R\xF9\x9Ei\xE8ka\"]\n\n1. e4 *";
    let output = run(&["review", "-", "--nodes", "100"], game).1;
    assert!(output.contains("Dvořák - Růžička") && output.contains("read as windows-1250"), "{output}");
    let output = run(&["review", "-", "--nodes", "100", "--encoding", "latin1"], game).1;
    assert!(output.contains("Dvoøák") && !output.contains("note:"), "{output}");
}
