use crate::harness::{in_checkout, run, text};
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
            && summary.contains("2. Ba6?? loses a bishop;"),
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
#[ignore = "needs ../shared"]
fn a_tablebase_win_is_missed() {
    let tables = in_checkout("../shared/data/syzygy");
    let output = review("[FEN \"8/8/8/5k2/8/8/8/BN5K w - - 0 1\"]\n1. Be5", &["--syzygy", text(&tables)]).1;
    assert!(output.contains("1. Be5?? throws away a tablebase win"), "{output}");
}
