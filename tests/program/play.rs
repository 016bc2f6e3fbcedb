use crate::harness::{run, text};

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
        "Scacchia plays K-N1",
        "Try R-R8 mate",
        " 8  R  .  .  .  .  .  k  .",
        "White wins by checkmate: 1-0",
        "Sorry, the game is over",
    ] {
        assert!(succeeded && output.contains(expected) && !output.contains('\x1b'), "{expected} is not in {output}");
    }
    let pgn = std::fs::read_to_string(&path).unwrap();
    assert!(pgn.ends_with(&format!("[FEN \"{fen}\"]\n\n30. Kg6 Kg8 31. Ra8# 1-0\n")), "{pgn}");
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
