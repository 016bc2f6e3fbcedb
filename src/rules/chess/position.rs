//! A position, and how a move changes it.

use super::{Bitboard, Color, Move, MoveError, MoveKind, Piece, Role, Square};
use super::{attacks, zobrist};

/// The half-move clock at which a game is drawn, unless that move gave mate.
pub(crate) const FIFTY_MOVES: u16 = 100;

/// A legal position of chess or Chess960. It parses from FEN, X-FEN or Shredder-FEN, and displays as FEN.
///
/// ```
/// use scacchia::Position;
///
/// let position: Position = "7k/8/8/8/8/8/P7/K7 b - - 0 1".parse()?;
/// assert_eq!(position.legal_moves().len(), 3);
/// assert_eq!(Position::default().perft(3), 8902);
/// # Ok::<(), scacchia::FenError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    roles: [Bitboard; 6],
    colors: [Bitboard; 2],
    squares: [Option<Piece>; 64],
    key: u64,
    pawn_key: u64,
    piece_keys: [u64; 2],
    checkers: Bitboard,
    pinned: Bitboard,
    threats: Bitboard,
    /// The rooks that may still castle.
    pub(super) castling: Bitboard,
    /// The target of an en passant capture, only if one is legal.
    pub(super) en_passant: Bitboard,
    pub(super) crossed: Crossed,
    pub(super) side: Color,
    pub(super) halfmove_clock: u16,
    pub(super) move_number: u32,
}

/// The square that a pawn has just crossed, even if it cannot be taken. Polyglot keys need it; the rules do not, so
/// it makes no difference between positions.
#[derive(Clone, Copy, Eq)]
pub(super) struct Crossed(pub(super) Option<Square>);

impl PartialEq for Crossed {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::hash::Hash for Position {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.key);
    }
}

/// The squares of the rooks with which one side may still castle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CastlingRights {
    /// For `O-O`.
    pub kingside: Option<Square>,
    /// For `O-O-O`.
    pub queenside: Option<Square>,
}

impl Position {
    pub(crate) const EMPTY: Self = Self {
        roles: [Bitboard::EMPTY; 6],
        colors: [Bitboard::EMPTY; 2],
        squares: [None; 64],
        key: 0,
        pawn_key: 0,
        piece_keys: [0; 2],
        checkers: Bitboard::EMPTY,
        pinned: Bitboard::EMPTY,
        threats: Bitboard::EMPTY,
        castling: Bitboard::EMPTY,
        en_passant: Bitboard::EMPTY,
        crossed: Crossed(None),
        side: Color::White,
        halfmove_clock: 0,
        move_number: 1,
    };

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn is_check(&self) -> bool {
        self.checkers.any()
    }

    /// The piece on a square.
    ///
    /// ```
    /// use scacchia::{Color, Position, Role, Square};
    ///
    /// let square = Square::parse("d8").unwrap();
    /// assert_eq!(Position::default().piece_at(square), Some((Color::Black, Role::Queen)));
    /// ```
    pub fn piece_at(&self, square: Square) -> Option<(Color, Role)> {
        self.piece_on(square).map(|piece| (piece.color(), piece.role()))
    }

    /// The side to move.
    #[inline(always)]
    pub fn side(&self) -> Color {
        self.side
    }

    #[inline(always)]
    pub(crate) fn piece_on(&self, square: Square) -> Option<Piece> {
        self.squares[square]
    }

    /// The piece that a legal move moves.
    #[inline(always)]
    pub(crate) fn mover(&self, mv: Move) -> Piece {
        self.squares[mv.from()].unwrap_or(Piece::WhitePawn)
    }

    #[inline(always)]
    pub(crate) fn victim(&self, mv: Move) -> Option<Role> {
        mv.is_capture().then(|| self.squares[mv.to()].map_or(Role::Pawn, Piece::role))
    }

    /// The pieces by role, and by colour.
    #[inline(always)]
    pub(crate) fn bitboards(&self) -> (&[Bitboard; 6], &[Bitboard; 2]) {
        (&self.roles, &self.colors)
    }

    #[inline(always)]
    pub(crate) fn castling_rooks(&self) -> Bitboard {
        self.castling
    }

    /// The pieces of both sides that have this role.
    #[inline(always)]
    pub fn role(&self, role: Role) -> Bitboard {
        self.roles[role]
    }

    /// The pieces of one side.
    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.colors[color]
    }

    /// One side's pieces of one role.
    ///
    /// ```
    /// use scacchia::{Color, Position, Role};
    ///
    /// let knights = Position::default().pieces(Color::White, Role::Knight);
    /// assert_eq!(Vec::from_iter(knights.into_iter().map(|square| square.to_string())), ["b1", "g1"]);
    /// ```
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.colors[color] & self.roles[role]
    }

    /// All the pieces.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    /// Knights, bishops, rooks and queens.
    #[inline(always)]
    pub(crate) fn non_pawn_pieces(&self, color: Color) -> Bitboard {
        self.colors[color] & !(self.role(Role::Pawn) | self.role(Role::King))
    }

    #[inline(always)]
    pub(crate) fn diagonal_sliders(&self) -> Bitboard {
        self.role(Role::Bishop) | self.role(Role::Queen)
    }

    #[inline(always)]
    pub(crate) fn orthogonal_sliders(&self) -> Bitboard {
        self.role(Role::Rook) | self.role(Role::Queen)
    }

    /// The square of a side's king.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, Role::King).first()
    }

    /// The Zobrist key, which is the same for positions that repeat each other. The counters play no part.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    pub(crate) fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    /// A key of one side's pieces, pawns aside.
    #[inline(always)]
    pub(crate) fn piece_key(&self, color: Color) -> u64 {
        self.piece_keys[color]
    }

    /// The pieces that give check.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// The mover's pieces that shield their king.
    #[inline(always)]
    pub fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// The squares that the opponent attacks, seeing through the mover's king.
    #[inline(always)]
    pub(crate) fn threats(&self) -> Bitboard {
        self.threats
    }

    /// Where a side may still castle, though perhaps not now.
    pub fn castling_rights(&self, color: Color) -> CastlingRights {
        let rooks = self.castling & self.by_color(color);
        let wing = |is_kingside| rooks.into_iter().find(|&rook| (rook > self.king(color)) == is_kingside);
        CastlingRights { kingside: wing(true), queenside: wing(false) }
    }

    /// Whether a castling right is one that standard chess cannot have.
    pub(crate) fn needs_chess960(&self) -> bool {
        let is_odd = |color| {
            (self.castling & self.by_color(color))
                .into_iter()
                .any(|rook| rook.file() % 7 != 0 || self.king(color).file() != 4)
        };
        Color::BOTH.into_iter().any(is_odd)
    }

    /// The target of a capture en passant, only if one is legal.
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant.into_iter().next()
    }

    /// The plies since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    /// How many plies without a capture or pawn move would draw.
    #[inline(always)]
    pub(crate) fn plies_to_draw(&self) -> i32 {
        i32::from(FIFTY_MOVES) - i32::from(self.halfmove_clock)
    }

    /// The number of the move that is being played, from 1.
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    /// The pieces of both sides that attack `square`, with `occupied` as the blockers.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | attacks::pawn(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
            | attacks::knight(square) & self.role(Role::Knight)
            | attacks::king(square) & self.role(Role::King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.orthogonal_sliders()
    }

    /// The squares on which the two positions have different pieces.
    #[inline(always)]
    pub(crate) fn differences(&self, other: &Self) -> Bitboard {
        let mut squares = self.colors[0] ^ other.colors[0];
        for (&pieces, &other_pieces) in self.roles.iter().zip(&other.roles) {
            squares |= pieces ^ other_pieces;
        }
        squares
    }

    /// Whether no series of moves can give mate: a lone minor piece, or only bishops on one colour.
    #[inline(always)]
    pub fn is_insufficient_material(&self) -> bool {
        if (self.role(Role::Pawn) | self.orthogonal_sliders()).any() {
            return false;
        }
        let (knights, bishops) = (self.role(Role::Knight), self.role(Role::Bishop));
        let one_colour = (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
        !(knights | bishops).has_several() || (knights.is_empty() && one_colour)
    }

    /// Plays a move.
    ///
    /// ```
    /// use scacchia::{Color, Position, Square};
    ///
    /// let mut position = Position::default();
    /// for text in ["e4", "Nf6", "e5", "Rg8", "Nc3", "d5"] {
    ///     position.play(position.parse_move(text)?)?;
    /// }
    /// assert_eq!((position.en_passant(), position.halfmove_clock()), (Square::parse("d6"), 0));
    /// let rights = position.castling_rights(Color::Black);
    /// assert_eq!((rights.kingside, rights.queenside), (None, Square::parse("a8")));
    /// assert_ne!(position.key(), Position::default().key());
    /// # Ok::<(), scacchia::MoveError>(())
    /// ```
    ///
    /// # Errors
    /// If the move is not legal here. The position is then unchanged.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        if !self.is_legal(mv) {
            return Err(MoveError(format!("{mv} is not legal here")));
        }
        self.apply(mv);
        Ok(())
    }

    /// Plays a null move.
    ///
    /// # Errors
    /// If the mover is in check.
    pub fn pass(&mut self) -> Result<(), MoveError> {
        if self.is_check() {
            return Err(MoveError::passes_in_check());
        }
        *self = self.after_null_move();
        Ok(())
    }

    /// The position after a legal move.
    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.apply(mv);
        next
    }

    /// Plays a legal move.
    #[inline(always)]
    pub(crate) fn apply(&mut self, mv: Move) {
        let us = self.side;
        let from = mv.from();
        let to = mv.to();
        let piece = self.mover(mv);
        let victim = self.victim(mv);
        self.turn_over();
        self.remove(piece, from);
        if mv.is_castle() {
            let rook = Piece::new(us, Role::Rook);
            let (king_target, rook_target) = mv.castling_targets();
            self.remove(rook, to);
            self.put(rook, rook_target);
            self.put(piece, king_target);
        } else {
            if let Some(victim) = victim {
                self.remove(Piece::new(!us, victim), mv.victim_square());
            }
            self.put(mv.promotion().map_or(piece, |role| Piece::new(us, role)), to);
        }
        if victim.is_some() | (piece.role() == Role::Pawn) {
            self.halfmove_clock = 0;
        }
        let disturbed = if piece.role() == Role::King { Bitboard::rank(us, 0) } else { from.bit() };
        self.toggle_castling(self.castling & (disturbed | to.bit()));
        if mv.kind() == MoveKind::DOUBLE_PUSH {
            self.offer_en_passant(from.offset(us.forward()));
        }
        self.find_checks_and_threats();
    }

    /// The position after a null move. The mover must not be in check.
    #[inline(always)]
    pub(crate) fn after_null_move(&self) -> Self {
        let mut next = self.clone();
        next.turn_over();
        next.find_checks_and_threats();
        next
    }

    /// The key after a move, right for all but the rare ones that promote or change rights. Good for prefetching.
    #[inline(always)]
    pub(crate) fn likely_key_after(&self, mv: Move) -> u64 {
        let piece = self.mover(mv);
        let taken = self.squares[mv.to()].map_or(0, |victim| zobrist::piece(victim, mv.to()));
        self.likely_key_after_null_move() ^ zobrist::piece(piece, mv.from()) ^ zobrist::piece(piece, mv.to()) ^ taken
    }

    #[inline(always)]
    pub(crate) fn likely_key_after_null_move(&self) -> u64 {
        self.key ^ zobrist::BLACK_TO_MOVE
    }

    #[inline(always)]
    pub(super) fn turn_over(&mut self) {
        self.key ^= zobrist::BLACK_TO_MOVE ^ zobrist::rights(self.en_passant);
        self.en_passant = Bitboard::EMPTY;
        self.crossed = Crossed(None);
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.move_number = self.move_number.saturating_add(self.side.pick(0, 1));
        self.side = !self.side;
    }

    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.squares[square] = Some(piece);
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.squares[square] = None;
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.roles[piece.role()] ^= square.bit();
        self.colors[piece.color()] ^= square.bit();
        let key = zobrist::piece(piece, square);
        let pawn_part = if piece.role() == Role::Pawn { key } else { 0 };
        self.key ^= key;
        self.pawn_key ^= pawn_part;
        self.piece_keys[piece.color()] ^= key ^ pawn_part;
    }

    #[inline(always)]
    pub(super) fn toggle_castling(&mut self, rooks: Bitboard) {
        self.castling ^= rooks;
        self.key ^= zobrist::rights(rooks);
    }

    /// Records `target` only if the mover can legally capture there, so that it never spoils a repetition.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, target: Square) {
        self.crossed = Crossed(Some(target));
        if self.en_passant_capturers(target).any() {
            self.en_passant = target.bit();
            self.key ^= zobrist::rights(self.en_passant);
        }
    }

    /// The mover's pawns that can take en passant on `target` without exposing their king.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, target: Square) -> Bitboard {
        let us = self.side;
        let victim = target.offset(-us.forward()).bit();
        let mut capturers = attacks::pawn(!us, target) & self.pieces(us, Role::Pawn);
        for pawn in capturers {
            let occupied = self.occupied() ^ pawn.bit() ^ victim | target.bit();
            if (self.attackers(self.king(us), occupied) & self.by_color(!us) & !victim).any() {
                capturers ^= pawn.bit();
            }
        }
        capturers
    }

    /// Works out the checks, pins and threats that the mover faces.
    #[inline(always)]
    pub(super) fn find_checks_and_threats(&mut self) {
        let us = self.side;
        let them = !self.side;
        let king = self.king(self.side);
        let (pawns, knights) = (self.pieces(them, Role::Pawn), self.pieces(them, Role::Knight));
        let (diagonal, orthogonal) =
            (self.diagonal_sliders() & self.by_color(them), self.orthogonal_sliders() & self.by_color(them));
        let occupied = self.occupied() ^ king.bit();

        let (mut checkers, shields) = attacks::checkers_and_shields(king, diagonal, orthogonal, occupied);
        checkers |= attacks::pawn(us, king) & pawns | attacks::knight(king) & knights;

        let mut threats = attacks::pawns(them, pawns) | attacks::king(self.king(them)) | attacks::knights(knights);
        for slider in diagonal {
            threats |= attacks::bishop(slider, occupied);
        }
        for slider in orthogonal {
            threats |= attacks::rook(slider, occupied);
        }
        (self.checkers, self.pinned, self.threats) = (checkers, shields & self.by_color(us), threats);
    }
}
