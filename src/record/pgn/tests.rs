use crate::record::*;
use crate::rules::chess::tests::{seeded, shared};
use proptest::prelude::*;

/// Each game's moves and result on one line, or its error.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let show = |record: Record| record.to_string().split_once("\n\n").unwrap().1.trim().replace('\n', " ");
    PgnReader::new(bytes.as_ref()).map(|game| game.map_or_else(|error| error.to_string(), show)).collect()
}

#[test]
fn what_people_type_reads_like_clean_pgn() {
    for typed in [
        "1.e4 e5 2.Nf3 Nc6 3.Bc4 Bc5 4.0-0",
        "e4 e5 nf3 nc6 bc4 bc5 o-o",
        "My game, 3 May\n\n1. e4, e5; 2. Nf3, Nc6; 3. Bc4 Bc5\n\n4. O–O\n\u{1A}",
        "\u{FEFF}[event \"x\"]\r\r[White Ann]\r1 E4 E5 2 NF3 2 ... NC6 3 BC4 BC5 4 O-O\r",
        "% escaped\n1. e2e4 e7-e5 2. ♘f3 ♞c6 3. Bf1-c4 3… Bc5 4. e1g1 *\nThe end",
    ] {
        assert_eq!(read(typed), ["1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *"], "{typed}");
    }
    for promotion in ["e8Q", "e8=q+", "e8(Q)"] {
        assert_eq!(read(format!("[FEN \"k7/4P3/8/8/8/8/8/K7 w - - 0 9\"]\n{promotion} 1–0")), ["9. e8=Q+ 1-0"]);
    }
}

#[test]
fn games_are_told_apart_without_tags_or_results() {
    let expected = ["1. e4 e5 *", "1. d4 1-0", "1. c4 0-1", "1. b3 *"];
    assert_eq!(read("1. e4 e5\n1. d4 1-0 c4 0-1\nNext game\n[Event \"?\"]1. b3"), expected);
    assert_eq!(read("f3 e5 g4 Qh4"), ["1. f3 e5 2. g4 Qh4# 0-1"]);
    assert_eq!(read("1. e4 e5\n\n".repeat(5000)), ["1. e4 e5 *"; 5000]);
}

#[test]
fn a_record_comes_back_whole_in_any_encoding() {
    let pgn = "[Event \"The \\\"Big\\\" Open\"]\n[Site \"C:\\\\\"]\n[Date \"?\"]\n[Round \"?\"]\n[White \"Hübner\"]\n\
        [Black \"?\"]\n[Result \"*\"]\n\n{ Before } 1. e4 $1 { [%clk 0:01:00] } ( { Or } 1. d4 ( 1. c4 ) 1... d5 )\n\
        { after } 1... -- 2. d4 *\n";
    let latin_1: Vec<u8> = pgn.chars().map(|letter| letter as u8).collect();
    let utf_16: Vec<u8> = format!("\u{FEFF}{pgn}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let untidy =
        pgn.replace(" $1", "!").replace("--", "Z0").replace("\\\"", "\"").replace("\\\\", "\\").replace('\n', "\r\n");
    for bytes in [pgn.as_bytes(), &latin_1, &utf_16, untidy.as_bytes()] {
        assert_eq!(PgnReader::new(bytes).next().unwrap().unwrap().to_string(), pgn);
    }
}

#[test]
fn a_bad_game_gets_one_message_and_spares_the_next() {
    for (bad, cause) in [
        ("1. e4 e5 2. Nf9 Nc6", "move 2. 'Nf9' is not a move"),
        ("1. e4 e5 (1... Nf3) *", "move 1... 'Nf3' fits no legal move: no knight can reach f3"),
        ("1. e4 {unclosed e5", "the comment 'unclosed e5' is never closed"),
        ("1. e4 (1. d4 e5", "a variation is never closed"),
        ("1. e4 ) e5", "a ')' closes no variation"),
        ("1. e4 1-0 e5", "'e5' follows the result"),
        ("[Variant \"Atomic\"]\n1. e4", "Scacchia does not play the variant 'Atomic'"),
        ("[White \"Ann\n1. e4", "'[White \"Ann' is not a tag"),
        (&"1. e4 (".repeat(100_000), "its variations nest more than 100 deep"),
        (&"Nf3 Nf6 Ng1 Ng8 ".repeat(300_000), "it is longer than 4 MiB"),
    ] {
        let games = read(format!("[Event \"bad\"]\n{bad}\n\n[Event \"good\"]\n1. d4 *"));
        assert_eq!(games, [format!("game 1 (line 1): {cause}"), "1. d4 *".into()]);
    }
    assert!(
        PgnReader::new(std::io::repeat(0)).all(|game| game.is_err_and(|error| error.to_string().contains("not text")))
    );
}

#[test]
fn a_semicolon_begins_a_comment_in_a_game_with_tags() {
    assert_eq!(read("[Event \"x\"]\n1. e4 e5 ; 2. Nf3 a6\n*"), ["1. e4 e5 { 2. Nf3 a6 } *"]);
}

#[test]
fn a_damaged_game_stays_one_game_and_spares_the_next() {
    for (bad, cause) in [
        ("[FEN \"k7/8/8/8/8/8/4P3/K7 w - e3 0 1\r\"]\n[White \"a\"]\n\n1. e4 *", "is not a tag"),
        ("FEN \"k7/8/8/8/8/8/4P3/K7 w - - 0 1\"]\n[White \"a\"]\n\n1. e4 *", "is not a tag"),
        ("[Site \"a\0b\"]\n[White \"a\"]\n\n1. e4 *", "line 5 has a NUL byte"),
        ("\n1. e4 \0\0\0 d5", "line 6 has a NUL byte"),
        ("\n1. e4 e5 [see diagram] 2. d4 *", "the tag 'see' stands among the moves"),
        ("\n21. e4 e5 *", "it begins at move 21, but has no FEN tag"),
    ] {
        let games = read(format!("[Event \"a\"]\n1. c4\n\n[Event \"b\"]\n{bad}\n\n[Event \"c\"]\n1. d4 *"));
        assert!(games.len() == 3 && games[1].starts_with("game 2 (line 4)") && games[1].ends_with(cause), "{games:?}");
        assert_eq!([&games[0], &games[2]], ["1. c4 *", "1. d4 *"]);
    }
    assert!(read("Sf3 Sf6\nc4 g6")[0].contains("German"));
    assert_eq!(read(b"\x1f\x8b\x08\0\0\x03Kq\x05\xf3\x10\xe2\x02\0"), ["it is not text"]);
}

#[test]
fn a_game_of_tags_alone_takes_no_moves_from_the_next() {
    for gap in ["", "\n", "\n[Site \"x\"]\n"] {
        let pgn = format!("[White \"a\"]\n[Black \"b\"]\n{gap}[White \"c\"]\n[Black \"d\"]\n\n1. e4 e5 *");
        let games: Vec<Record> = PgnReader::new(pgn.as_bytes()).map(Result::unwrap).collect();
        let outline = |game: &Record| {
            format!("{} {} {}", game.tag("White").unwrap(), game.tag("Site").unwrap(), game.walk().count())
        };
        let second = if gap.len() > 1 { "c x 2" } else { "c ? 2" };
        assert_eq!(games.iter().map(outline).collect::<Vec<_>>(), ["a ? 0", second]);
    }
    assert_eq!(read("[White \"a\"]\n[ECO \"A00\"]\n[ECO \"A01\"]\n\n[Black \"b\"]\n1. e4"), ["1. e4 *"]);
}

#[test]
fn plain_chess_is_read_under_any_of_its_names_and_spellings() {
    for name in ["wild/0", "wild/2", "wild/8a", "wild/fr", "Odds Chess", "Freestyle"] {
        let pgn = format!(
            "[Variant \"{name}\"]\n[FEN \"k7/8/8/3pP3/8/8/8/K7\u{200B} w - d6 0 1;\"]\n1.\u{200B}exd6ep\u{200B} Kb8"
        );
        assert_eq!(read(pgn), ["1. exd6 Kb8 *"]);
    }
    assert_eq!(read("[Game \"Chinese Chess\"]\n[Format \"ICCS\"]\n1. H2-E2 H9-G7"), ["1. h3e3 h10g8 *"]);
}

#[test]
fn an_export_begins_with_the_roster_and_has_no_long_line() {
    let comment = format!("{} {}", "a 5% word ".repeat(90), "長".repeat(200));
    let pgn = format!("[ECO \"C20\"]\n[black \"b\"]\n[White \"a\"]\n1. e4 {{{comment}}}");
    let export = PgnReader::new(pgn.as_bytes()).next().unwrap().unwrap().to_string();
    let names: Vec<&str> = export.lines().take(8).map(|line| &line[1..line.find(' ').unwrap()]).collect();
    assert_eq!(names, ["Event", "Site", "Date", "Round", "White", "Black", "Result", "ECO"]);
    assert!(export.lines().all(|line| line.len() <= 255));
    assert!(export.replace(char::is_whitespace, "").contains(&comment.replace(' ', "")));
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_file_reads_and_reads_back() {
    let mut games = 0;
    for entry in shared("data/pgn").read_dir().unwrap() {
        for record in PgnReader::new(std::fs::File::open(entry.unwrap().path()).unwrap()).map(Result::unwrap) {
            let pgn = record.to_string();
            let again: Vec<String> = PgnReader::new(pgn.as_bytes()).map(|game| game.unwrap().to_string()).collect();
            assert!(again.len() == 1 && again[0].split_whitespace().eq(pgn.split_whitespace()), "{pgn}");
            games += 1;
        }
    }
    assert_eq!(games, 170);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn whatever_is_read_can_be_written_and_read_again(
        text in r#"(1\.|e4|e5|--|\[|\]|A|"|\\|\{|\}|\(|\)|;|\$|1|!|é|%|\*|\.|…| |\n){0,20}"#
    ) {
        for record in PgnReader::new(text.as_bytes()).flatten() {
            prop_assert!(PgnReader::new(record.to_string().as_bytes()).map(|game| game.is_ok()).eq([true]), "{record}");
        }
    }
}
