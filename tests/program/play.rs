use crate::harness::{Process, in_checkout, run, text};
use std::fs;

#[test]
fn a_game_takes_every_notation_and_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, fen) = (folder.path().join("game.pgn"), "7k/8/5K2/8/8/8/8/R7 w - - 0 30");
    let script = format!("undo\nKe9\nR-B8\nf6g6\nundo\nK-Kt6\nhint\nmoves\nRa8\ne4\nsave {0}\nsave {0}\n", text(&path));
    let (succeeded, output) = run(&["play", "--fen", fen, "--movetime", "30", "--notation", "descriptive"], script);
    for expected in [
        "Sorry, there is no move to take back.",
        "Sorry, 'Ke9' is not a move.",
        "Sorry, 'R-B8' fits no legal move.",
        "Scacchia plays 30... K-N1",
        "Try R-R8 mate (you mate in 1): 31. R-R8 mate",
        " 8 (R) .  .  .  .  .  k  .",
        "White wins by checkmate: 1-0",
        "Sorry, the game is over",
    ] {
        assert!(succeeded && output.contains(expected) && !output.contains('\x1b'), "{expected} is not in {output}");
    }
    let pgn = std::fs::read_to_string(&path).unwrap();
    assert!(pgn.contains(&format!("[FEN \"{fen}\"]")) && pgn.ends_with("\n\n30. Kg6 Kg8 31. Ra8# 1-0\n"), "{pgn}");
    assert!(run(&["play"], format!("save {}", text(&path))).1.contains("exists already"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), pgn);
}

#[test]
fn the_other_games_have_their_own_boards_and_turns() {
    let play = |game, input| run(&["play", "--variant", game, "--movetime", "5"], input).1;
    let xiangqi = play("xiangqi", "Nf3\nh3e3\nresign\n");
    assert!(
        ["river", "write both squares", "Scacchia plays", "Black wins by resignation"]
            .iter()
            .all(|part| xiangqi.contains(part)),
        "{xiangqi}"
    );
    assert!(play("round", "").contains("inner <- e  K  P  .  .  .  .  p  k | q  p  .  .  .  .  P  Q  d ->"));
    assert_eq!(play("monster", "e4\ne4e5\n").matches("Scacchia plays").count(), 1);
}

#[test]
fn odds_are_given_by_white_and_only_in_chess() {
    let output = run(&["play", "--odds", "queen", "--elo", "900"], "").1;
    assert!(
        output.contains("You play Black") && output.contains("Scacchia plays") && !output.contains(" Q "),
        "{output}"
    );
    assert_eq!(
        run(&["play", "--odds", "rook", "--variant", "round"], ""),
        (false, "error: --odds does not apply to round\n".into())
    );
}

fn assert_has(output: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(output.contains(part), "{part} is not in {output}"));
}

#[test]
fn a_killed_game_is_kept_and_resumed_at_its_level() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn");
    let mut game = Process::start(&["play", "--elo", "1400", "--clock", "90+5", "--save", text(&path)]);
    game.ask("e4", "Scacchia plays");
    game.ask("", "You have");
    drop(game);
    assert_has(
        &fs::read_to_string(&path).unwrap(),
        &["[BlackElo \"1400\"]", "[TimeControl \"5400+5\"]", "1. e4 { [%clk 1:"],
    );
    let output = run(&["play", "--resume", text(&path)], "Nf3\nhistory\nundo 3\nresign\nreview\nrematch\nresign\n").1;
    assert_has(
        &output,
        &["You play White", "You have 1:", " 2. Nf3 ", "only 2 can be", "White: accuracy", "You play Black"],
    );
    let pgn = fs::read_to_string(&path).unwrap();
    assert_has(&pgn, &["[BlackElo \"1400\"]", "[Result \"0-1\"]", "2. Nf3", "[WhiteElo \"1400\"]", "[Result \"1-0\"]"]);
    assert!(run(&["play", "--save", text(&path)], "").1.contains("exists already"));
    run(&["play", "--resume", text(&path)], "a6\n");
    assert_eq!(fs::read_to_string(&path).unwrap(), pgn);
}

#[test]
fn the_commands_teach() {
    let script = "Ke2\ne3\nbc4\nundo 2\nfen\ndraw\neval\nflip\nrematch\n";
    let output = run(&["play", "--movetime", "20"], script).1;
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    assert_has(
        &output,
        &["own pawn stands on e2", "plays 2...", start, "declines", "Evaluation: +", " h  g  f ", "not over"],
    );
    let greeting = run(&["play", "--side", "black"], "").1;
    let example = greeting.split("such as ").nth(1).unwrap().split(',').next().unwrap();
    assert!(example.ends_with(['5', '6', '7']), "{greeting}");
}

#[test]
fn the_engine_resigns_a_lost_game_and_takes_a_draw_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("won.pgn");
    fs::write(&path, "1. e4 e5 2. Nf3 Qh4 3. Nxh4 Ba3 4. Nxa3 a6").unwrap();
    let play =
        |flags: &[&str], input| run(&[&["play", "--resume", text(&path), "--movetime", "10"], flags].concat(), input).1;
    assert_has(&play(&[], "Nf3\nBe2\nO-O\n"), &["Scacchia resigns", "White wins by resignation"]);
    assert!(!play(&["--no-resign"], "Nf3\nBe2\nO-O\n").contains("resigns"));
    assert_has(&play(&[], "draw\n"), &["Drawn by agreement"]);
    assert_has(&play(&["--clock", "0.000000001"], "Nf3\n"), &["Black wins by time"]);
}

#[test]
fn chess960_a_network_and_xiangqi_notation_can_be_chosen() {
    assert_has(&run(&["play", "--chess960", "--side", "random", "--movetime", "5"], "fen\n").1, &["/8/", " 1\n"]);
    assert!(run(&["play", "--net", text(&in_checkout("LICENSE"))], "").1.contains("not a Scacchia network"));
    let flags = ["play", "--variant", "xiangqi", "--elo", "800", "--notation", "chinese"];
    assert_has(&run(&flags, "C2.5\nundo\n炮二平五\nhistory\n").1, &["1. 炮二平五 ", "帥", "九  八"]);
    assert_has(&run(&flags, "h2e2\nhistory\n").1, &["1. 炮二平五 "]);
}

#[test]
#[ignore = "needs ../shared"]
fn a_book_replaces_the_repertoire() {
    let book = in_checkout("../shared/data/polyglot/lasker-trap.bin");
    assert_has(
        &run(
            &["play", "--book", text(&book), "--fen", "rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w KQkq - 0 2"],
            "c4\n",
        )
        .1,
        &["plays 2... e5"],
    );
}
