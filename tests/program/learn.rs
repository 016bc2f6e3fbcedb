use crate::harness::{Process, in_checkout, run, text};
use std::fs;
use std::path::Path;

fn learn(folder: &Path, flags: &[&str]) -> Process {
    Process::start(&[&["learn", "--dir", text(folder), "--threads", "1", "--nodes", "1"], flags].concat())
}

#[test]
fn a_killed_run_resumes_with_its_games_and_yields_a_network() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, games) = (folder.path().join("run"), folder.path().join("run/0001.games"));
    let mut first = learn(&folder, &["--width", "64"]);
    first.ask("", "Playing generation 1");
    assert!(run(&["learn", "--dir", text(&folder)], "").1.contains("another `learn` is using this folder"));
    while fs::metadata(&games).map_or(0, |file| file.len()) < 20_000 {
        std::thread::yield_now();
    }
    drop(first);
    let kept = fs::read(&games).unwrap();

    let mut second = learn(&folder, &["--width", "64"]);
    second.ask("", "Generation");
    drop(second);
    assert!(fs::read(&games).unwrap().starts_with(&kept));
    let load = format!("setoption name EvalFile value {}", text(&folder.join("0001.nnue")));
    let (_, output) = run(&[&load, "position fen 4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - -", "eval"], "");
    assert!(output.starts_with("Evaluation: +"), "{output}");
}

/// The fixture was written by version 1 of each format, and must open in every later release.
#[test]
fn a_run_of_the_first_formats_goes_on() {
    let (folder, fixture) = (tempfile::tempdir().unwrap(), in_checkout("tests/fixtures/run-v1"));
    for entry in fixture.read_dir().unwrap().flatten() {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    let load = format!("setoption name EvalFile value {}", text(&fixture.join("0001.nnue")));
    assert_eq!(run(&[&load, "position startpos moves e2e4 d7d5 e4d5", "eval"], "").1, "Evaluation: +0.30 for White\n");
    learn(folder.path(), &["--width", "64"]).ask("", "Generation 2:");
    assert!(
        fs::read(folder.path().join("0002.games")).unwrap().starts_with(&fs::read(fixture.join("0002.games")).unwrap())
    );
}

#[test]
fn a_foreign_folder_or_network_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let refusal = |flags: &[&str]| run(&[&["learn", "--dir", text(folder.path())], flags].concat(), "");
    assert!(matches!(refusal(&[]), (false, message) if message.contains("not empty, and holds no run")));
    assert!(
        matches!(refusal(&["--from", text(&in_checkout("LICENSE"))]), (false, message) if message.contains("not a Scacchia network"))
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_timed_run_stops_and_its_model_can_be_refitted() {
    let folder = tempfile::tempdir().unwrap();
    let (start, best) = (in_checkout("src/nnue/default.nnue"), folder.path().join("best.nnue"));
    assert!(run(&["learn", "--dir", text(folder.path()), "--hours", "0.0001", "--from", text(&start)], "").0);
    assert!(fs::read(&best).unwrap() == fs::read(&start).unwrap());
    assert!(run(&["fit-wdl", text(&best), "--games", "10", "--nodes", "20"], "").0);
    assert!(fs::read(&best).unwrap() != fs::read(&start).unwrap());
}
