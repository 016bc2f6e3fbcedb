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

/// The scores change if a feature does, and then every stored network would play wrongly.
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
    let judge = |network| run(&[&format!("setoption name EvalFile value {}", text(network)), "eval", "bench 3"], "").1;
    assert_eq!(judge(&best).split(" nodes").next(), judge(&start).split(" nodes").next());
    let unfitted = fs::read(&best).unwrap();
    assert!(run(&["fit-wdl", text(&best), "--games", "10", "--nodes", "20"], "").0);
    assert!(fs::read(&best).unwrap() != unfitted);
}

fn selfplay(path: &Path, flags: &[&str]) -> (bool, String) {
    run(&[&["selfplay", "--out", text(path), "--nodes", "1"], flags].concat(), "")
}

fn train(folder: &Path, flags: &[&str]) -> String {
    run(&[&["learn", "--dir", text(folder), "--train-only", "--nodes", "1"], flags].concat(), "").1
}

#[test]
fn a_job_follows_from_its_seed_and_finishes_its_own_file_only() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, cut, other] = ["whole", "cut", "other"].map(|name| folder.path().join(name));
    assert!(selfplay(&whole, &["--seed", "1", "--games", "30", "--threads", "1"]).1.contains("30 games"));
    let bytes = fs::read(&whole).unwrap();
    fs::write(&cut, &bytes[..bytes.len() / 2]).unwrap();
    assert!(selfplay(&cut, &["--seed", "2", "--games", "30"]).1.contains("another seed"));
    assert!(selfplay(&cut, &["--seed", "1", "--games", "30", "--threads", "3"]).0 && fs::read(&cut).unwrap() == bytes);
    selfplay(&other, &["--seed", "2", "--games", "30"]);
    let census = run(&["games", text(&whole), text(&cut), text(&other)], "").1;
    assert!(census.contains("In all: 60 games of chess") && census.ends_with("; 30 more seen before\n"), "{census}");
}

#[test]
fn outside_games_count_once_and_a_bad_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (run_folder, outside) = (folder.path().join("run"), folder.path().join("outside"));
    fs::create_dir(&outside).unwrap();
    selfplay(&outside.join("a.games"), &["--seed", "1", "--games", "20"]);
    fs::copy(outside.join("a.games"), outside.join("copy.games")).unwrap();
    fs::write(outside.join("junk.games"), "junk").unwrap();
    fs::copy(in_checkout("tests/fixtures/openbench.pgn.tar"), outside.join("7.pgn.tar")).unwrap();
    let output = train(&run_folder, &["--games", text(&outside)]);
    for part in ["junk.games': not a Scacchia games file", "Took in 22 outside games; 20 were known", "Generation 1:"] {
        assert!(output.contains(part), "{part} is not in {output}");
    }
    assert!(train(&run_folder, &["--games", text(&outside)]).contains("Nothing was learned yet"));
    selfplay(&outside.join("a.games"), &["--seed", "1", "--games", "25"]);
    assert!(train(&run_folder, &["--games", text(&outside), text(&run_folder)]).contains("Took in 5 outside games"));
}

#[test]
fn damage_is_named_when_a_run_opens_and_nothing_is_destroyed() {
    let folder = tempfile::tempdir().unwrap();
    let (run_folder, games) = (folder.path().join("run"), folder.path().join("a.games"));
    selfplay(&games, &["--seed", "1", "--games", "200"]);
    train(&run_folder, &["--games", text(&games)]);
    let paths = run_folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let part = paths.filter(|path| text(path).ends_with("-1.games")).last().unwrap();
    let mut bytes = fs::read(&part).unwrap();
    fs::write(&part, &bytes[..500]).unwrap();
    assert!(train(&run_folder, &[]).contains("it was cut short"));
    let middle = bytes.len() / 2;
    bytes[middle..middle + 4].iter_mut().for_each(|byte| *byte ^= 1);
    fs::write(&part, &bytes).unwrap();
    fs::copy(in_checkout("tests/fixtures/network-v4.nnue"), run_folder.join("best.nnue")).unwrap();
    let output = train(&run_folder, &[]);
    assert!(
        output.contains("damaged in 1 place") && output.contains("kept-") && fs::read(&part).unwrap() == bytes,
        "{output}"
    );

    let remains = folder.path().join("remains");
    fs::create_dir(&remains).unwrap();
    ["best.nnue", "lock"].iter().for_each(|name| fs::write(remains.join(name), "mine").unwrap());
    assert!(train(&remains, &[]).contains("holds no run") && fs::read(remains.join("best.nnue")).unwrap() == b"mine");
}

#[test]
fn another_game_learns_the_same_way_and_its_network_is_refused_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let (run_folder, games) = (folder.path().join("run"), folder.path().join("a.games"));
    selfplay(&games, &["--seed", "1", "--games", "10", "--variant", "ludus"]);
    assert!(train(&run_folder, &["--games", text(&games), "--variant", "ludus"]).contains("Generation 1:"));
    assert!(train(&run_folder, &["--variant", "chess"]).contains("this run learns ludus, not chess"));
    assert!(
        train(&folder.path().join("chess"), &["--games", text(&games)]).contains("holds games of ludus, not chess")
    );
    let load = format!("setoption name EvalFile value {}", text(&run_folder.join("0001.nnue")));
    assert!(run(&[&load], "").1.contains("the network is for ludus, not chess"));
}

#[test]
fn the_files_of_the_other_games_keep_their_meaning() {
    let load = format!("setoption name EvalFile value {}", text(&in_checkout("tests/fixtures/network-v5.nnue")));
    let script = [&load, "setoption name UCI_Variant value xiangqi", "position startpos moves h3e3 h10g8 e3e7", "eval"];
    assert!(run(&script, "").1.ends_with("Evaluation: +0.87 for White\n"));
    let census = run(&["games", text(&in_checkout("tests/fixtures/capablanca-v2.games"))], "").1;
    assert!(census.contains("6 games of capablanca, 290 positions; White won 2"), "{census}");
}

#[test]
fn a_layered_network_is_trained_alike_on_any_threads_and_plays_and_goes_on_learning() {
    let folder = tempfile::tempdir().unwrap();
    let [games, held_out, one, three] = ["a.games", "b.games", "one", "three"].map(|name| folder.path().join(name));
    // Fewer games or samples would not teach what a queen is worth.
    assert!(selfplay(&games, &["--seed", "1", "--games", "1200", "--broken-off", "0", "--endings", "0.3"]).0);
    assert!(selfplay(&held_out, &["--seed", "2", "--games", "20"]).0);
    let teacher = in_checkout("src/nnue/default.nnue");
    let train = |out: &Path, flags: &[&str]| {
        let files = ["train", "--out", text(out), "--games", text(folder.path()), "--held-out", text(&held_out)];
        run(&[&files[..], &["--teacher", text(&teacher), "--run-length", "4"], flags].concat(), "")
    };
    assert!(train(&one, &["--layers", "16,20"]).1.contains("16 or 32 neurons") && !one.exists());
    for (out, threads) in [(&one, "1"), (&three, "3")] {
        let shape = ["--width", "128", "--layers", "16,32", "--features", "none", "--king-buckets", "1"];
        let output = train(out, &[&shape[..], &["--samples", "6000000", "--threads", threads]].concat()).1;
        assert!(output.contains("Held-out loss"), "{output}");
    }
    assert!(fs::read(&one).unwrap() == fs::read(&three).unwrap() && train(&one, &[]).1.contains("exists already"));
    let load = format!("setoption name EvalFile value {}", text(&one));
    let output = run(&[&load, "position startpos moves e2e4 e7e5 g1f3 d8h4", "go depth 6"], "").1;
    let score: i32 = output.rsplit(" cp ").next().unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(output.contains("bestmove f3h4") && score > 100, "{output}");
    let flags = ["--from", text(&one), "--games", text(&held_out)];
    assert!(self::train(&folder.path().join("run"), &flags).contains("width 128"));
}

#[test]
fn self_play_breaks_off_the_share_of_games_that_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let census = |share: &str| {
        let path = folder.path().join(format!("{share}.games"));
        let (succeeded, output) =
            selfplay(&path, &["--seed", "1", "--games", "60", "--endings", "0", "--broken-off", share]);
        if succeeded { run(&["games", text(&path)], "").1 } else { output }
    };
    let [none, half, refusal] = ["0", "0.5", "2"].map(census);
    assert!(none.contains("; 0 broken off"), "{none}");
    assert!((20..=40).any(|count| half.contains(&format!("; {count} broken off"))), "{half}");
    assert!(refusal.contains("broken off lies between 0 and 1"), "{refusal}");
}

#[test]
fn tablebases_reach_self_play_and_training_and_a_missing_folder_stops_them() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, probed, network] = ["a.games", "b.games", "a.nnue"].map(|name| folder.path().join(name));
    let tables = in_checkout("tests/fixtures/syzygy");
    let endings = ["--seed", "1", "--games", "200", "--endings", "1"];
    let (succeeded, output) = selfplay(&probed, &[&endings[..], &["--syzygy", "no/such/folder"]].concat());
    assert!(!succeeded && output.contains("no/such/folder") && !probed.exists(), "{output}");
    assert!(selfplay(&plain, &["--seed", "1", "--games", "1", "--endings", "2"]).1.contains("between 0 and 1"));
    assert!(
        selfplay(&plain, &endings).0 && selfplay(&probed, &[&endings[..], &["--syzygy", text(&tables)]].concat()).0
    );
    assert!(fs::metadata(&probed).unwrap().len() < fs::metadata(&plain).unwrap().len());
    let train = |tables| run(&["train", "--out", text(&network), "--games", text(&plain), "--syzygy", tables], "");
    assert!(train("no/such/folder").1.contains("no/such/folder") && !network.exists() && train(text(&tables)).0);
}
