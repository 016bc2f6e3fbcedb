//! A move in sixteen bits.

use super::{Role, Square};
use arrayvec::ArrayVec;
use std::fmt;
use std::num::NonZeroU16;

/// Room for fifteen queens of 27 moves and a king, so that no accepted position overflows a list.
pub(crate) const MAX_MOVES: usize = 416;

pub(crate) type MoveList = ArrayVec<Move, MAX_MOVES>;

/// The top four bits of a move: 8 marks a promotion and 4 a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveKind(u16);

impl MoveKind {
    pub(crate) const QUIET: Self = Self(1);
    pub(crate) const DOUBLE_PUSH: Self = Self(2);
    pub(crate) const CASTLE: Self = Self(3);
    pub(crate) const CAPTURE: Self = Self(4);
    pub(crate) const EN_PASSANT: Self = Self(5);
    const PROMOTION: u16 = 8;

    /// This quiet move or capture, as a promotion to `role`.
    #[inline(always)]
    pub(crate) const fn promoting(self, role: Role) -> Self {
        Self(Self::PROMOTION | (self.0 & Self::CAPTURE.0) | (role.index() as u16 - 1))
    }
}

/// A move of one [`Position`](crate::Position).
///
/// It displays in UCI coordinates. Castling is the king's move (`e1g1`) from the classical squares, and
/// king-takes-rook from any others.
///
/// ```
/// let mv = scacchia::Position::default().parse_move("Nf3")?;
/// assert_eq!((mv.from().to_string(), mv.to().file(), mv.to().rank()), ("g1".into(), 5, 2));
/// assert!(!mv.is_capture() && mv.promotion().is_none());
/// # Ok::<(), scacchia::MoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

impl Move {
    /// Castling goes from the king's square to the rook's.
    #[inline(always)]
    pub(crate) fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        let bits = from.index() as u16 | (to.index() as u16) << 6 | kind.0 << 12;
        Self(NonZeroU16::new(bits).unwrap_or(NonZeroU16::MAX))
    }

    /// Any bits will do, but only [`Position::is_legal`](super::Position::is_legal) makes the move safe to play.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u16 {
        self.0.get()
    }

    /// The square that the piece leaves. In castling, the king's.
    #[inline(always)]
    pub fn from(self) -> Square {
        Square::new(self.bits() as u8)
    }

    /// The square that the piece reaches. In castling, the one where the rook stood.
    #[inline(always)]
    pub fn to(self) -> Square {
        Square::new((self.bits() >> 6) as u8)
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> MoveKind {
        MoveKind(self.bits() >> 12)
    }

    /// Whether it takes a piece.
    #[inline(always)]
    pub fn is_capture(self) -> bool {
        self.kind().0 & MoveKind::CAPTURE.0 != 0
    }

    /// Whether it castles.
    #[inline(always)]
    pub fn is_castle(self) -> bool {
        self.kind() == MoveKind::CASTLE
    }

    /// Neither a capture nor a promotion.
    #[inline(always)]
    pub(crate) fn is_quiet(self) -> bool {
        self.kind().0 < MoveKind::CAPTURE.0
    }

    /// What a pawn becomes.
    #[inline(always)]
    pub fn promotion(self) -> Option<Role> {
        (self.kind().0 >= MoveKind::PROMOTION).then(|| Role::ALL[usize::from(self.kind().0 & 3) + 1])
    }

    /// Where the king and the rook of a castling move land.
    #[inline(always)]
    pub(crate) fn castling_targets(self) -> (Square, Square) {
        let (king_file, rook_file) = if self.to() > self.from() { (6, 5) } else { (2, 3) };
        (Square::at(king_file, self.from().rank()), Square::at(rook_file, self.from().rank()))
    }

    /// The square of the piece that a capture takes.
    #[inline(always)]
    pub(crate) fn victim_square(self) -> Square {
        if self.kind() == MoveKind::EN_PASSANT { Square::at(self.to().file(), self.from().rank()) } else { self.to() }
    }

    /// The target square as UCI spells it.
    pub(crate) fn spelled_target(self, chess960: bool) -> Square {
        let classical = self.is_castle() && self.from().file() == 4 && matches!(self.to().file(), 0 | 7);
        if classical && !chess960 { self.castling_targets().0 } else { self.to() }
    }

    pub(crate) fn coordinates(self, chess960: bool) -> String {
        let mut text = format!("{}{}", self.from(), self.spelled_target(chess960));
        text.extend(self.promotion().map(|role| role.letter().to_ascii_lowercase()));
        text
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.coordinates(false))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
