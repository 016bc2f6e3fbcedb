use super::tactics::{CHECKS, DEVELOPMENTS, EXCHANGES, LINES, PLIGHTS, STRAYS};
use super::*;
use crate::cpu::{Best, with_cpu};
use crate::rules::chess::Position;
use crate::rules::chess::tests::sample_positions;
use std::ops::Range;

/// Every path of the processor must agree on them.
fn rows(position: &Position) -> Features {
    let paths = Vec::from_iter(Best::available().map(|path| with_cpu!(path, |cpu| rows_by(cpu, position))));
    assert!(paths.iter().all(|rows| *rows == paths[0]), "{position}");
    paths[0].clone()
}

fn rows_by(cpu: impl Cpu, position: &Position) -> Features {
    let (roles, colors) = position.bitboards();
    let (board, mut rows) = (Board::survey(roles, colors, position.castling_rooks()), Features::new());
    board.list_sides(&mut rows);
    board.list_tactics(cpu, &mut rows);
    rows
}

/// The digits of White's features of one kind.
fn digits<const N: usize>(fen: &str, kind: Range<usize>, radices: [usize; N]) -> Vec<[usize; N]> {
    assert_eq!(radices.iter().product::<usize>(), kind.len());
    let whites = rows(&fen.parse().unwrap()).into_iter().filter(|row| row % 2 == 0).map(|row| usize::from(row / 2));
    let digit = |value: usize, place: usize| value / radices[place + 1..].iter().product::<usize>() % radices[place];
    whites
        .filter(|value| kind.contains(value))
        .map(|value| std::array::from_fn(|i| digit(value - kind.start, i)))
        .collect()
}

#[test]
fn a_pinned_knight_under_a_pawn_is_in_danger() {
    let dangers = |fen| digits(fen, 0..432, [2, 3, 3, 3, 4, 2]);
    assert_eq!(dangers("4k3/8/8/b7/3p4/2N5/1P6/4K3 w - -"), [[0, 0, 1, 0, 3, 0]]);
    assert_eq!(dangers("4k3/8/8/q7/8/2N5/1P6/4K3 w - -"), [[0, 0, 0, 0, 2, 0]]);
    assert_eq!(dangers("4k3/8/8/b7/8/2N5/1P6/5K2 w - -"), [[0; 6]]);
}

#[test]
fn castling_is_told_by_the_kings_wing() {
    let development = |fen| digits(fen, DEVELOPMENTS, [2; 7]);
    assert_eq!(development("4k3/8/8/8/8/8/8/R3K2R w K -"), [[1, 0, 1, 0, 0, 0, 0]]);
    assert_eq!(development("1k6/8/8/8/8/8/8/R3K2R w Q -"), [[0, 1, 0, 0, 0, 0, 0]]);
}

#[test]
fn an_attacked_man_is_described() {
    // A knight under a queen with a rook behind her. A pawn guards it, and it can flee.
    let fen = "3r3k/3q4/8/8/3N4/2P5/8/7K w - -";
    assert_eq!(digits(fen, EXCHANGES, [5, 5, 6, 3, 3]), [[1, 3, 0, 1, 0]]);
    assert_eq!(digits(fen, PLIGHTS, [5, 2, 3, 3, 2, 3, 4]), [[1, 0, 2, 0, 0, 0, 1]]);
    assert_eq!(digits(fen, STRAYS, [5, 4, 3, 2, 2, 2]), [[0, 1, 2, 1, 0, 0]]);
}

#[test]
fn pins_and_discoveries_are_told_apart() {
    let lines = |fen| digits(fen, LINES, [2, 6, 2, 10, 2, 2, 2, 2]);
    assert_eq!(lines("4k3/8/4n3/8/8/8/8/K3R3 w - -"), [[0, 1, 0, 9, 0, 0, 0, 1]]);
    assert_eq!(lines("4q2k/8/4N3/8/8/8/8/K3R3 w - -"), [[0, 1, 1, 7, 0, 1, 0, 1]]);
}

#[test]
fn a_check_on_the_back_rank_leaves_no_flight() {
    assert_eq!(digits("6k1/5ppp/8/8/8/8/8/R5K1 w - -", CHECKS, [5, 6, 2, 2, 2, 3, 2]), [[4, 5, 0, 0, 0, 0, 0]]);
}

#[test]
fn a_crowded_board_loses_only_its_last_tactical_features() {
    let crowded = "3n4/q1r1QQq1/BQ1Kb1q1/1b2rRQq/N1qQ2Qq/7N/1nQ1Qq2/k2qQRqB w - -".parse().unwrap();
    assert!(rows(&crowded).is_full());
}

/// If this changes, every stored network plays wrongly.
#[test]
fn the_rows_of_a_position_never_change() {
    let bytes: Vec<u8> = sample_positions().iter().flat_map(rows).flat_map(u16::to_le_bytes).collect();
    assert_eq!(crc32fast::hash(&bytes), 1_030_141_680);
}
