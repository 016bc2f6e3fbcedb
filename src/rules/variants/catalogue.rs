//! The pieces and the games.

use super::rules::{Castling, Gait, Layout, Mode, PieceType, Rules, Shape, Stalemate, Step, Zone};

const STRAIGHT: &[Step] = &[(0, 1), (1, 0), (0, -1), (-1, 0)];
const DIAGONAL: &[Step] = &[(1, 1), (1, -1), (-1, -1), (-1, 1)];
const AROUND: &[Step] = &[(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
const KNIGHTWISE: &[Step] = &[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const FORWARD: &[Step] = &[(0, 1)];

const fn piece_type(letters: &'static str, name: &'static str, value: i32, gaits: &'static [Gait]) -> PieceType {
    PieceType { letters, name, value, gaits }
}

const PAWN_STEP: Gait = Gait { mode: Mode::Move, from: Zone::NotSecondRank, ..Gait::leap(FORWARD) };
const PAWN_RUSH: Gait = Gait { reach: 2, from: Zone::SecondRank, ..PAWN_STEP };
const PAWN_CAPTURE: Gait = Gait { mode: Mode::Take, ..Gait::leap(&[(-1, 1), (1, 1)]) };

const KING: PieceType = piece_type("K", "king", 0, &[Gait::leap(AROUND)]);
const PAWN: PieceType = piece_type("P", "pawn", 100, &[PAWN_STEP, PAWN_RUSH, PAWN_CAPTURE]);
const KNIGHT: PieceType = piece_type("N", "knight", 320, &[Gait::leap(KNIGHTWISE)]);
const BISHOP: PieceType = piece_type("B", "bishop", 350, &[Gait::slide(DIAGONAL)]);
const ROOK: PieceType = piece_type("R", "rook", 520, &[Gait::slide(STRAIGHT)]);
const QUEEN: PieceType = piece_type("Q", "queen", 1000, &[Gait::slide(AROUND)]);
const CENTAUR: PieceType = piece_type("A", "centaur", 870, &[Gait::slide(DIAGONAL), Gait::leap(KNIGHTWISE)]);
const CHAMPION: PieceType = piece_type("C", "champion", 930, &[Gait::slide(STRAIGHT), Gait::leap(KNIGHTWISE)]);

/// What the other games differ from. Only the tests play it here, against the bitboard engine.
pub(crate) const CHESS: Rules = Rules {
    name: "chess",
    shape: Shape::CHESS,
    start: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    piece_types: &[KING, PAWN, KNIGHT, BISHOP, ROOK, QUEEN],
    promotions: "QRBN",
    has_en_passant: true,
    castling: Castling::Rooks { king: 4, targets: [(6, 5), (2, 3)], is_lost_by_check: false },
    stalemate: Stalemate::Draws,
    idle_plies: 100,
    bare_kings_draw: true,
    white_moves_twice: false,
    bans_perpetuals: false,
};

/// Chess without castling and en passant.
const OLD_CHESS: Rules = Rules { has_en_passant: false, castling: Castling::None, ..CHESS };

const XIANGQI: Rules = Rules {
    name: "xiangqi",
    shape: Shape { files: 9, ranks: 10, layout: Layout::Xiangqi },
    start: "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1",
    piece_types: &[
        piece_type(
            "K",
            "king",
            0,
            &[Gait { to: Zone::Palace, ..Gait::leap(STRAIGHT) }, Gait { mode: Mode::Glare, ..Gait::slide(FORWARD) }],
        ),
        piece_type(
            "P",
            "soldier",
            60,
            &[Gait::leap(FORWARD), Gait { from: Zone::FarHalf, ..Gait::leap(&[(-1, 0), (1, 0)]) }],
        ),
        piece_type("A", "guard", 170, &[Gait { to: Zone::Palace, ..Gait::leap(DIAGONAL) }]),
        piece_type(
            "BE",
            "elephant",
            180,
            &[Gait { is_lame: true, to: Zone::OwnHalf, ..Gait::leap(&[(2, 2), (2, -2), (-2, -2), (-2, 2)]) }],
        ),
        piece_type("NH", "horse", 440, &[Gait { is_lame: true, ..Gait::leap(KNIGHTWISE) }]),
        piece_type("C", "cannon", 470, &[Gait { mode: Mode::Cannon, ..Gait::slide(STRAIGHT) }]),
        piece_type("R", "chariot", 1000, ROOK.gaits),
    ],
    promotions: "",
    stalemate: Stalemate::Loses,
    bans_perpetuals: true,
    ..OLD_CHESS
};

const CARRERA: Rules = Rules {
    name: "carrera",
    shape: Shape::plain(10, 8),
    start: "ranbqkbncr/pppppppppp/10/10/10/10/PPPPPPPPPP/RANBQKBNCR w - - 0 1",
    piece_types: &[KING, PAWN, KNIGHT, BISHOP, ROOK, CENTAUR, CHAMPION, QUEEN],
    promotions: "QCA",
    ..OLD_CHESS
};

const CAPABLANCA: Rules = Rules {
    name: "capablanca",
    start: "rnabqkbcnr/pppppppppp/10/10/10/10/PPPPPPPPPP/RNABQKBCNR w KQkq - 0 1",
    piece_types: &[
        KING,
        PAWN,
        KNIGHT,
        BISHOP,
        ROOK,
        PieceType { name: "archbishop", ..CENTAUR },
        PieceType { name: "chancellor", ..CHAMPION },
        QUEEN,
    ],
    promotions: "QCARBN",
    has_en_passant: true,
    castling: Castling::Rooks { king: 5, targets: [(8, 7), (2, 3)], is_lost_by_check: false },
    ..CARRERA
};

const CENTURION: Rules = Rules {
    name: "centurion",
    shape: Shape::plain(10, 10),
    start: "rnbckqdbnr/pppppppppp/10/10/10/10/10/10/PPPPPPPPPP/RNBCKQDBNR w - - 0 1",
    piece_types: &[
        KING,
        PAWN,
        piece_type("D", "decurion", 130, &[Gait::leap(DIAGONAL)]),
        KNIGHT,
        BISHOP,
        piece_type("C", "centurion", 500, &[Gait { reach: 2, ..Gait::slide(AROUND) }]),
        ROOK,
        QUEEN,
    ],
    promotions: "Q",
    ..OLD_CHESS
};

const RUTLAND: Rules = Rules {
    name: "rutland",
    shape: Shape::plain(14, 10),
    start: "rdnbbckqbbnndr/pppppppppppppp/14/14/14/14/14/14/PPPPPPPPPPPPPP/RDNBBCKQBBNNDR w - - 0 1",
    piece_types: &[
        KING,
        PieceType { gaits: &[PAWN_STEP, Gait { reach: 3, ..PAWN_RUSH }, PAWN_CAPTURE], ..PAWN },
        PieceType { value: 270, ..KNIGHT },
        BISHOP,
        ROOK,
        piece_type("D", "crowned rook", 700, &[Gait::slide(STRAIGHT), Gait::leap(DIAGONAL)]),
        PieceType { name: "concubine", value: 880, ..CHAMPION },
        QUEEN,
    ],
    promotions: "QCDRBN",
    has_en_passant: true,
    stalemate: Stalemate::Wins,
    ..OLD_CHESS
};

const ROUND: Rules = Rules {
    name: "round",
    shape: Shape { layout: Layout::Round, ..Shape::CHESS },
    start: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1",
    piece_types: &[
        KING,
        PAWN,
        PieceType { value: 270, ..KNIGHT },
        PieceType { value: 240, ..BISHOP },
        PieceType { value: 560, ..ROOK },
        QUEEN,
    ],
    ..OLD_CHESS
};

const MONSTER: Rules = Rules {
    name: "monster",
    start: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/4K3 w kq - 0 1",
    has_en_passant: false,
    idle_plies: 150,
    bare_kings_draw: false,
    white_moves_twice: true,
    ..CHESS
};

const OLD_ENGLISH: Rules = Rules { name: "oldenglish", stalemate: Stalemate::Wins, ..CHESS };

const LUDUS: Rules = Rules {
    name: "ludus",
    promotions: "Q",
    castling: Castling::Rooks { king: 4, targets: [(6, 4), (2, 4)], is_lost_by_check: true },
    ..OLD_CHESS
};

const KINGS_LEAP: Rules = Rules {
    name: "kingsleap",
    start: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w Kk - 0 1",
    piece_types: &[
        PieceType { gaits: &[Gait::leap(AROUND), Gait { mode: Mode::KingsLeap, ..Gait::leap(KNIGHTWISE) }], ..KING },
        PAWN,
        KNIGHT,
        BISHOP,
        ROOK,
        QUEEN,
    ],
    promotions: "Q",
    castling: Castling::KingsLeap,
    ..OLD_CHESS
};

pub(crate) const GAMES: [Rules; 10] =
    [XIANGQI, CARRERA, CAPABLANCA, CENTURION, RUTLAND, ROUND, MONSTER, OLD_ENGLISH, LUDUS, KINGS_LEAP];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::variants::{Game, Variant};

    /// The example in the manual.
    const LOS_ALAMOS: Rules = Rules {
        name: "losalamos",
        shape: Shape::plain(6, 6),
        start: "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1",
        piece_types: &[
            KING,
            PieceType { gaits: &[Gait { from: Zone::Anywhere, ..PAWN_STEP }, PAWN_CAPTURE], ..PAWN },
            KNIGHT,
            ROOK,
            QUEEN,
        ],
        promotions: "QRN",
        ..OLD_CHESS
    };

    #[test]
    fn a_new_game_needs_only_its_description() {
        let (game, _) = Game::from_fen(Box::leak(Box::new(Variant::new(LOS_ALAMOS))), LOS_ALAMOS.start, 1).unwrap();
        assert_eq!(game.perft(4, &|| false), Some(14_332));
    }
}
