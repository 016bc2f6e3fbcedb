use crate::record::*;
use crate::rules::chess::tests::{seeded, shared};
use proptest::prelude::*;

/// Each game's moves and result on one line, or its error.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let show = |record: Record| format!("{} {}", record.main_line, record.result());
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
#[ignore = "needs ../shared"]
fn every_reference_file_reads_and_reads_back() {
    let mut games = 0;
    for entry in shared("data/pgn").read_dir().unwrap() {
        for record in PgnReader::new(std::fs::File::open(entry.unwrap().path()).unwrap()).map(Result::unwrap) {
            assert_eq!(PgnReader::new(record.to_string().as_bytes()).collect::<Vec<_>>(), [Ok(record)]);
            games += 1;
        }
    }
    assert_eq!(games, 151);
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
