//! Ways in which a command could destroy a file, or fail and say nothing.

use crate::harness::{Process, run, text};
use std::fs;

#[test]
fn an_output_replaces_only_its_own_kind_unless_it_is_forced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let review = |flags: &[&str]| run(&[&["review", "-", "--nodes", "2000"], flags].concat(), "1. f3 e5 2. g4 d6 *");
    let outputs = ["--pgn", "--json", "--html", "--puzzles"];
    for output in outputs {
        fs::write(&path, "[Event \"My collection\"]\n\n1. d4 *\n").unwrap();
        let (succeeded, message) = review(&[output, text(&path)]);
        assert!(!succeeded && message.contains("--force"), "{output}: {message}");
        assert!(fs::read_to_string(&path).unwrap().contains("My collection"));
        assert!(review(&[output, text(&path), "--force"]).0);
        let may_replace = outputs.map(|next| review(&[next, text(&path)]).0);
        assert_eq!(may_replace, outputs.map(|next| next == output), "{output}");
    }
    fs::write(&path, "").unwrap();
    assert!(review(&["--pgn", text(&path)]).0);
    fs::write(&path, fs::read_to_string(&path).unwrap() + "1. c4 *").unwrap();
    assert!(!review(&["--pgn", text(&path)]).0);
}

#[test]
fn a_note_that_the_user_has_rewritten_outlasts_a_second_review() {
    let review = |games: &str| run(&["review", "-", "--nodes", "3000", "--pgn", "-"], games).1.replace('\n', " ");
    let edited = review("1. e3 e6 2. Ba6 *").replace("loses a bishop", "drops my bishop, as ever");
    assert!(review(&edited).contains("drops my bishop, as ever"), "{edited}");
}

#[test]
fn two_plays_on_one_file_lose_no_move() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn");
    let notes = ["My notes on the evening", "% for the club's program"];
    fs::write(&path, format!("{}\n\n[Black \"Scacchia\"]\n\n{}\n1. e4 e5 *\n", notes[0], notes[1])).unwrap();
    let mut games = [(); 2].map(|()| Process::start(&["play", "--resume", text(&path), "--movetime", "5"]));
    games.iter_mut().for_each(|game| drop(game.ask("fen", "rnbq")));
    games[0].ask("a3\nhistory", "1. e4");
    let answer = games[1].ask("h3\nhistory", "1. e4");
    let copy = answer.iter().find_map(|line| line.strip_prefix("The game is kept in ")).unwrap();
    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved.contains("2. a3") && fs::read_to_string(copy).unwrap().contains("2. h3"), "{saved}");
    assert!(notes.iter().all(|note| saved.contains(note)), "{saved}");
}

#[test]
fn a_file_of_games_has_one_writer_and_any_number_of_readers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.games");
    let job = ["selfplay", "--out", text(&path), "--nodes", "1", "--seed", "1", "--threads", "1", "--hours", "1"];
    let mut first = Process::start(&job);
    first.wait_until(|| fs::metadata(&path).is_ok_and(|file| file.len() > 2000));
    let (succeeded, message) = run(&job, "");
    assert!(!succeeded && message.contains("another"), "{message}");
    assert!(run(&["games", text(&path)], "").1.contains(" games"));
}

#[test]
#[cfg(unix)]
fn games_are_found_through_links_and_pipes() {
    let [store, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    assert!(run(&["selfplay", "--out", text(&store.path().join("a.games")), "--seed", "1", "--games", "3"], "").0);
    std::os::unix::fs::symlink(store.path(), folder.path().join("linked")).unwrap();
    std::os::unix::fs::symlink(folder.path(), store.path().join("back")).unwrap();
    let (succeeded, output) = run(&["games", text(folder.path())], "");
    assert!(succeeded && output.contains("3 games"), "{output}");
    assert!(run(&["review", "/dev/stdin", "--nodes", "100"], "1. e4 *").0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure_and_a_closed_pipe_is_none() {
    use crate::harness::{command, output_of};
    let folder = tempfile::tempdir().unwrap();
    let [suite, games, run] = ["suite.epd", "games.pgn", "run"].map(|name| folder.path().join(name));
    fs::write(&suite, "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8; D1 15").and_then(|()| fs::write(&games, "1. e4")).unwrap();
    for arguments in [
        &["review", text(&games), "--nodes", "100"][..],
        &["review", text(&games), "--nodes", "100", "--json", "-"],
        &["solve", text(&suite), "--depth", "2"],
        &["perft", text(&suite)],
        &["learn", "--dir", text(&run), "--hours", "0.00001"],
        &["bench", "1"],
        &["--help"],
        &["man"],
        &["uci"],
    ] {
        let (succeeded, message) = output_of(command(arguments).stdout(fs::File::create("/dev/full").unwrap()), "");
        assert!(!succeeded && message.to_lowercase().contains("space"), "{arguments:?}: {message}");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(output_of(command(&["perft", text(&suite)]).stdout(writer), ""), (true, String::new()));
}

#[test]
fn a_failed_learn_leaves_no_run_behind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let (succeeded, output) = run(&["learn", "--dir", text(&path), "--train-only", "--games", "no/such/games"], "");
    assert!(!succeeded && !path.join("record.json").exists(), "{output}");
}

#[test]
fn the_debug_log_has_both_sides_and_is_added_to_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    let session = || run(&[], format!("setoption name Debug Log File value {}\ngo depth 1\n", text(&path))).1;
    assert!(session().contains("bestmove") && session().contains("bestmove"));
    let log = fs::read_to_string(&path).unwrap();
    assert_eq!([" >> go depth 1\n", " << bestmove "].map(|line| log.matches(line).count()), [2, 2], "{log}");
    fs::write(&path, "1. e4 *").unwrap();
    assert!(session().contains("something other than a log") && fs::read(&path).unwrap() == b"1. e4 *");
}
