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
    let mut first = learn(&folder, &[]);
    first.ask("", "Playing generation 1");
    assert!(run(&["learn", "--dir", text(&folder)], "").1.contains("another `learn` is using this folder"));
    first.wait_until(|| fs::metadata(&games).is_ok_and(|file| file.len() >= 20_000));
    drop(first);
    let kept = fs::read(&games).unwrap();

    let mut second = learn(&folder, &[]);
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
    learn(folder.path(), &["--width", "128"]).ask("", "Generation 2:");
    assert!(
        fs::read(folder.path().join("0002.games")).unwrap().starts_with(&fs::read(fixture.join("0002.games")).unwrap())
    );
}

/// The scores change if a trait does, and then every stored network would play wrongly.
#[test]
fn a_network_of_the_second_format_keeps_its_opinions() {
    let load = format!("setoption name EvalFile value {}", text(&in_checkout("tests/fixtures/network-v2.nnue")));
    for (fen, score) in [
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", "+0.12"),
        ("r1b2rk1/pp3ppp/2n5/q2p2N1/1b1P4/2NQ4/PP3PPP/R3KB1R b KQ -", "-0.24"),
        ("8/5pk1/1P3bp1/3B4/6P1/p4K2/7r/3R4 w - -", "-0.45"),
    ] {
        assert_eq!(
            run(&[&load, &format!("position fen {fen}"), "eval"], "").1,
            format!("Evaluation: {score} for White\n")
        );
    }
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
