//! The vocabulary in which a game is described. Everything is as White sees it.

/// A step in files and ranks.
pub(crate) type Step = (i8, i8);

/// How a board's cells are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A rectangle of squares.
    Plain,
    /// Four rings of sixteen cells: a chessboard cut between the d- and e-files, and joined at both ends.
    Round,
    /// With a river and two palaces.
    Xiangqi,
}

/// The board of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// How many files it has.
    pub files: u8,
    /// How many ranks it has.
    pub ranks: u8,
    /// How they are joined.
    pub layout: Layout,
}

impl Shape {
    /// The chessboard.
    pub const CHESS: Self = Self::plain(8, 8);

    pub(crate) const fn plain(files: u8, ranks: u8) -> Self {
        Self { files, ranks, layout: Layout::Plain }
    }

    /// The cell one step on, as file and rank.
    pub(crate) fn step(self, (file, rank): (u8, u8), (right, up): Step) -> Option<(u8, u8)> {
        if self.layout != Layout::Round {
            let (file, rank) = (file.checked_add_signed(right)?, rank.checked_add_signed(up)?);
            return (file < self.files && rank < self.ranks).then_some((file, rank));
        }
        let (ring, sector) = if file >= 4 { (file - 4, rank) } else { (3 - file, 15 - rank) };
        let (ring, sector) =
            (ring.checked_add_signed(right).filter(|&ring| ring < 4)?, sector.wrapping_add_signed(up) % 16);
        Some(if sector < 8 { (ring + 4, sector) } else { (3 - ring, 15 - sector) })
    }
}

/// A part of the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Zone {
    Anywhere,
    SecondRank,
    NotSecondRank,
    OwnHalf,
    FarHalf,
    Palace,
}

impl Zone {
    pub(crate) fn holds(self, shape: Shape, (file, rank): (u8, u8)) -> bool {
        match self {
            Self::Anywhere => true,
            Self::SecondRank => rank == 1,
            Self::NotSecondRank => rank != 1,
            Self::OwnHalf => rank < shape.ranks / 2,
            Self::FarHalf => rank >= shape.ranks / 2,
            Self::Palace => rank < 3 && file.abs_diff(shape.files / 2) <= 1,
        }
    }
}

/// What a piece may do along a ray.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    MoveOrTake,
    Move,
    /// For a leap only.
    Take,
    /// Moves freely, and takes only over one piece.
    Cannon,
    /// Makes no move, but the enemy king may not stand there.
    Glare,
    /// Moves only, by the unmoved king's right and not out of check.
    KingsLeap,
}

/// One way in which a piece moves.
#[derive(Clone, Copy)]
pub(crate) struct Gait {
    pub(crate) steps: &'static [Step],
    /// How often a step may be repeated.
    pub(crate) reach: u8,
    pub(crate) mode: Mode,
    /// Whether a piece halfway along a leap, rounded towards its start, blocks it.
    pub(crate) is_lame: bool,
    pub(crate) from: Zone,
    pub(crate) to: Zone,
}

impl Gait {
    pub(crate) const fn leap(steps: &'static [Step]) -> Self {
        Self { steps, reach: 1, mode: Mode::MoveOrTake, is_lame: false, from: Zone::Anywhere, to: Zone::Anywhere }
    }

    pub(crate) const fn slide(steps: &'static [Step]) -> Self {
        Self { reach: u8::MAX, ..Self::leap(steps) }
    }
}

/// A kind of piece.
#[derive(Clone, Copy)]
pub(crate) struct PieceType {
    /// The first is written; all are read.
    pub(crate) letters: &'static str,
    pub(crate) name: &'static str,
    /// In centipawns.
    pub(crate) value: i32,
    pub(crate) gaits: &'static [Gait],
}

impl PieceType {
    pub(crate) fn letter(&self) -> char {
        char::from(self.letters.as_bytes()[0])
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Castling {
    None,
    /// The files of the king's start, and then the targets of king and rook on the king's and on the queen's wing.
    Rooks {
        king: u8,
        targets: [(u8, u8); 2],
        is_lost_by_check: bool,
    },
    /// The right is to the king's [`Mode::KingsLeap`].
    KingsLeap,
}

/// What becomes of a player who has no move and is not in check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stalemate {
    Draws,
    Wins,
    Loses,
}

#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
    pub(crate) start: &'static str,
    /// The king, the pawn, and then up to six others, the cheaper ones first.
    pub(crate) piece_types: &'static [PieceType],
    /// The letters of the pieces that a pawn may become on the last rank.
    pub(crate) promotions: &'static str,
    pub(crate) has_en_passant: bool,
    pub(crate) castling: Castling,
    pub(crate) stalemate: Stalemate,
    /// This many plies without a capture, or a move of a pawn that can promote, draw the game.
    pub(crate) idle_plies: u16,
    pub(crate) bare_kings_draw: bool,
    pub(crate) white_moves_twice: bool,
    /// Whether perpetual check and perpetual chase lose.
    pub(crate) bans_perpetuals: bool,
}
