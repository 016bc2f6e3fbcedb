use crate::harness::{in_checkout, run, text};
use std::path::Path;

/// Runs a command on a suite with these contents.
fn on_suite(command: &str, contents: &[u8], flags: &[&str]) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("suite.epd");
    std::fs::write(&path, contents).unwrap();
    run(&[&[command, text(&path)], flags].concat(), "")
}

/// Files that are named for a game hold its positions; the rest are chess.
fn check_perft_folder(folder: &Path, depth: &[&str]) {
    let games = run(&["uci"], "").1;
    let paths: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| text(path).ends_with(".epd"))
        .collect();
    assert!(paths.len() > 5);
    for path in paths {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let game = if games.contains(&format!(" var {name}")) { name } else { "chess" };
        let (succeeded, output) = run(&[&["perft", text(&path), "--variant", game], depth].concat(), "");
        assert!(succeeded, "{name}: {output}");
    }
}

#[test]
fn our_perft_suites_match() {
    check_perft_folder(&in_checkout("perft-suites"), &["--depth", "4"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_reference_counts_of_every_game_match() {
    check_perft_folder(&in_checkout("../shared/games/perft"), &[]);
}

#[test]
fn a_wrong_count_fails_and_names_its_position() {
    let (succeeded, output) =
        on_suite("perft", b"7k/8/8/8/8/8/8/K7 w - - ;D1 3\n7k/8/8/8/8/8/P7/K7 w - - ;D1 5\nnonsense ;D1 1", &[]);
    assert!(
        !succeeded
            && output.starts_with("line 2: 7k/8/8/8/8/8/P7/K7 w - -: depth 1 has 4 nodes, not 5\nline 3: bad FEN"),
        "{output}"
    );
    assert!(!on_suite("perft", b"\n", &[]).0);
}

#[test]
fn solve_lists_misses_and_bad_lines_and_goes_on() {
    let suite = b"6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Kd1; id \"a\";\nnot a position\n6k1/5ppp/8/8/8/8/8/R3K3 w - - dm 1;";
    let (succeeded, output) = on_suite("solve", suite, &["--depth", "3"]);
    let lines: Vec<&str> = output.lines().collect();
    assert!(!succeeded && lines[1].starts_with("line 2 skipped: bad FEN"));
    assert_eq!(
        (lines[0], lines[2]),
        ("line 1 (a): played Ra8# (#1), wanted Kd1", "Solved 1 of 2; bad lines skipped: 1")
    );
    let json: serde_json::Value =
        serde_json::from_str(&on_suite("solve", suite, &["--json", "--nodes", "500", "--threads", "2"]).1).unwrap();
    assert!(json["solved"] == 1 && json["positions"][1]["mate"] == 1 && json["bad_lines"][0]["line"] == 2);
}

#[test]
fn genfens_reads_a_book_whose_path_has_spaces() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my book.epd");
    std::fs::write(&path, "\r\n4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\r\n").unwrap();
    let (_, output) = run(&[&format!("genfens 3 seed 1 book {} extra", text(&path)), "quit"], "");
    assert!(
        output.lines().count() == 3
            && output.lines().all(|line| line.starts_with("info string genfens ") && !line.contains('Q')),
        "{output}"
    );
}

#[test]
fn genfens_reads_titled_large_and_pgn_books() {
    let folder = tempfile::tempdir().unwrap();
    let (epd, pgn) =
        ("4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\r", "[FEN \"4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\"]\n\n1. a3 *\n\n");
    for (name, contents) in [
        ("a.epd", format!("Pawns, 1/2/2020\n{}", epd.repeat(9000))),
        ("b.pgn", pgn.repeat(9000)),
        ("c.txt", pgn.into()),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, contents).unwrap();
        let (succeeded, output) = run(&[&format!("genfens 4 seed 1 book {}", text(&path)), "quit"], "");
        assert!(succeeded && output.matches("info string genfens ").count() == 4 && !output.contains('Q'), "{output}");
    }
}

#[test]
fn solve_takes_another_game_and_its_notation() {
    let suite = b"4k4/9/9/9/4r4/9/9/4R4/9/3K5 w 0 1 ; bm R5+3";
    assert_eq!(on_suite("solve", suite, &["--variant", "xiangqi", "--depth", "4"]), (true, "Solved 1 of 1\n".into()));
}

#[test]
fn the_manuals_name_every_command() {
    for arguments in [&["man"][..], &["completions", "bash"]] {
        let (succeeded, output) = run(arguments, "");
        assert!(succeeded && ["review", "selfplay", "player"].iter().all(|word| output.contains(word)), "{output}");
    }
}

#[test]
fn untidy_suites_read_like_clean_ones() {
    let untidy =
        b"\xEF\xBB\xBF\r\n6k1/5ppp/8/8/8/8/8/R3K3\tw - -\t;\tBM Ra8 # ; c0 \"Ren\xE9\" ;d1\t15\r\n\r\n# \xE9\r\n";
    assert_eq!(on_suite("solve", untidy, &["--depth", "2"]), (true, "Solved 1 of 1\n".into()));
    let with_nuls = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8;\0\n".repeat(9);
    assert_eq!(on_suite("solve", with_nuls.as_bytes(), &["--depth", "2"]), (true, "Solved 9 of 9\n".into()));
    assert!(on_suite("perft", untidy, &[]).1.starts_with("1 positions, 0 failed; 1 counts matched"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_suites_are_read_whole() {
    let sizes = [("STS1-STS15_LAN_v3", 1500), ("arasan2024", 200), ("bratko-kopec", 24), ("eet", 100), ("kaufman", 25)];
    for (name, size) in sizes.into_iter().chain([("lct2", 35), ("mates", 500), ("nolot", 11), ("wacnew", 300)]) {
        let (succeeded, output) = run(
            &["solve", text(&in_checkout(&format!("../shared/data/epd/{name}.epd"))), "--nodes", "100", "--json"],
            "",
        );
        let json: serde_json::Value = serde_json::from_str(&output).unwrap();
        assert!(succeeded && json["total"] == size, "{name}: {}", json["bad_lines"]);
        assert_eq!(json["most_points"], if size == 1500 { 15_000 } else { 0 }, "{name}");
    }
}
