//! Legal move generation. One generator serves the search, which lists moves, and perft, which may just count them.

use super::attacks;
use super::{Bitboard, Move, MoveKind, MoveList, Position, Role, Square};

/// Captures and promotions.
pub(crate) const NOISY: u8 = 1;
pub(crate) const QUIET: u8 = 2;
pub(crate) const ALL: u8 = NOISY | QUIET;

/// Receives moves a set at a time.
pub(crate) trait Sink {
    /// Moves of one piece, which goes as a `role` does. Only under [`QUIET`] do a queen's come as her own, and not as a
    /// bishop's and a rook's.
    fn take(&mut self, role: Role, from: Square, targets: Bitboard, kind: MoveKind);
    /// Moves of several pawns, each `step` behind its target.
    fn take_pawns(&mut self, step: i8, targets: Bitboard, kind: MoveKind);

    /// The captures and the quiet moves of one piece.
    #[inline(always)]
    fn take_both(&mut self, role: Role, from: Square, targets: Bitboard, prey: Bitboard) {
        self.take(role, from, targets & prey, MoveKind::CAPTURE);
        self.take(role, from, targets & !prey, MoveKind::QUIET);
    }
}

impl Sink for MoveList {
    #[inline(always)]
    fn take(&mut self, _: Role, from: Square, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            self.push(Move::new(from, to, kind));
        }
    }

    #[inline(always)]
    fn take_pawns(&mut self, step: i8, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            self.push(Move::new(to.offset(-step), to, kind));
        }
    }
}

struct Tally(usize);

impl Sink for Tally {
    #[inline(always)]
    fn take(&mut self, _: Role, _: Square, targets: Bitboard, _: MoveKind) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn take_pawns(&mut self, _: i8, targets: Bitboard, _: MoveKind) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn take_both(&mut self, _: Role, _: Square, targets: Bitboard, _: Bitboard) {
        self.0 += targets.count();
    }
}

impl Position {
    /// Every legal move, in no particular order.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.moves().to_vec()
    }

    pub(crate) fn moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate::<ALL>(&mut moves);
        moves
    }

    #[inline(always)]
    pub(crate) fn count_moves(&self) -> usize {
        let mut tally = Tally(0);
        self.generate::<ALL>(&mut tally);
        tally.0
    }

    pub(crate) fn has_moves(&self) -> bool {
        self.king_steps().any() || self.count_moves() > 0
    }

    /// Whether the mover is mated.
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && !self.has_moves()
    }

    /// Whether the mover has no move, and is not in check.
    pub fn is_stalemate(&self) -> bool {
        !self.is_check() && !self.has_moves()
    }

    /// Gives `sink` the legal moves of the kinds in `WANTED`.
    #[inline(always)]
    pub(crate) fn generate<const WANTED: u8>(&self, sink: &mut impl Sink) {
        let ours = self.by_color(self.side);
        let king = self.king(self.side);
        if !self.checkers().has_several() {
            let allowed = self.check_answers();
            self.pawn_moves::<WANTED>(sink, allowed);
            for from in self.role(Role::Knight) & ours & !self.pinned() {
                self.emit::<WANTED>(sink, Role::Knight, from, attacks::knight(from) & allowed);
            }
            let split_queens = self.role(Role::Queen).only_if(WANTED != QUIET);
            self.slides::<WANTED>(sink, Role::Bishop, self.role(Role::Bishop) | split_queens, allowed);
            self.slides::<WANTED>(sink, Role::Rook, self.role(Role::Rook) | split_queens, allowed);
            self.slides::<WANTED>(sink, Role::Queen, self.role(Role::Queen) ^ split_queens, allowed);
        }
        self.emit::<WANTED>(sink, Role::King, king, self.king_steps());
        if WANTED & QUIET != 0 {
            for rook in self.castling & ours {
                if self.can_castle(king, rook) {
                    sink.take(Role::King, king, rook.bit(), MoveKind::CASTLE);
                }
            }
        }
    }

    /// Whether `mv` is among the legal moves. It may be any sixteen bits, from a hash collision or a damaged file.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let us = self.side;
        let from = mv.from();
        let to = mv.to();
        if !self.by_color(us).has(from) {
            return false;
        }
        let role = self.mover(mv).role();
        if mv.is_castle() {
            return role == Role::King && (self.castling & self.by_color(us)).has(to) && self.can_castle(from, to);
        }
        if mv.kind() == MoveKind::EN_PASSANT {
            return self.en_passant.has(to) && self.en_passant_capturers(to).has(from);
        }
        let plain = if self.by_color(!us).has(to) { MoveKind::CAPTURE } else { MoveKind::QUIET };
        if role == Role::King {
            return mv.kind() == plain && self.king_steps().has(to);
        }
        let reaches = if role == Role::Pawn {
            self.pawn_reaches(mv, plain)
        } else {
            mv.kind() == plain && (attacks::of(role, us, from, self.occupied()) & !self.by_color(us)).has(to)
        };
        reaches && !self.checkers().has_several() && (self.check_answers() & self.pin_ray(self.king(us), from)).has(to)
    }

    /// Whether the moved piece attacks the king. Discovered checks, castling and promotions are not seen.
    #[inline(always)]
    pub(crate) fn gives_direct_check(&self, mv: Move) -> bool {
        self.checking_squares(self.mover(mv).role()).has(mv.to())
    }

    /// Where a piece of the mover's would attack the enemy king.
    #[inline(always)]
    pub(crate) fn checking_squares(&self, role: Role) -> Bitboard {
        attacks::of(role, !self.side, self.king(!self.side), self.occupied())
    }

    /// False only if the move cannot give check.
    pub(crate) fn may_give_check(&self, mv: Move) -> bool {
        let ray = attacks::ray_through(self.king(!self.side), mv.from());
        let may_uncover =
            (ray & self.by_color(self.side) & (self.diagonal_sliders() | self.orthogonal_sliders()) & !mv.from().bit())
                .any();
        let is_special = mv.is_castle() || mv.promotion().is_some() || mv.kind() == MoveKind::EN_PASSANT;
        may_uncover || is_special || self.gives_direct_check(mv)
    }

    #[inline(always)]
    fn pawn_reaches(&self, mv: Move, plain: MoveKind) -> bool {
        let us = self.side;
        let empty = !self.occupied();
        let push = mv.from().bit().shifted(us.forward()) & empty;
        if mv.kind() == MoveKind::DOUBLE_PUSH {
            return ((push & Bitboard::rank(us, 2)).shifted(us.forward()) & empty).has(mv.to());
        }
        mv.kind() == mv.promotion().map_or(plain, |role| plain.promoting(role))
            && mv.promotion().is_some() == Bitboard::END_RANKS.has(mv.to())
            && (push | attacks::pawn(us, mv.from()) & self.by_color(!us)).has(mv.to())
    }

    #[inline(always)]
    pub(crate) fn king_steps(&self) -> Bitboard {
        attacks::king(self.king(self.side)) & !self.by_color(self.side) & !self.threats()
    }

    /// Where a piece other than the king may go, given at most one checker.
    #[inline(always)]
    fn check_answers(&self) -> Bitboard {
        if self.is_check() {
            self.checkers() | attacks::between(self.king(self.side), self.checkers().first())
        } else {
            Bitboard::ALL
        }
    }

    #[inline(always)]
    fn pin_ray(&self, king: Square, from: Square) -> Bitboard {
        if self.pinned().has(from) { attacks::ray_through(king, from) } else { Bitboard::ALL }
    }

    #[inline(always)]
    fn slides<const WANTED: u8>(&self, sink: &mut impl Sink, role: Role, pieces: Bitboard, allowed: Bitboard) {
        for from in pieces & self.by_color(self.side) {
            let reach = attacks::of(role, self.side, from, self.occupied());
            self.emit::<WANTED>(sink, role, from, reach & allowed & self.pin_ray(self.king(self.side), from));
        }
    }

    #[inline(always)]
    fn emit<const WANTED: u8>(&self, sink: &mut impl Sink, role: Role, from: Square, targets: Bitboard) {
        match WANTED {
            NOISY => sink.take(role, from, targets & self.by_color(!self.side), MoveKind::CAPTURE),
            QUIET => sink.take(role, from, targets & !self.occupied(), MoveKind::QUIET),
            _ => sink.take_both(role, from, targets & !self.by_color(self.side), self.by_color(!self.side)),
        }
    }

    #[inline(always)]
    fn pawn_moves<const WANTED: u8>(&self, sink: &mut impl Sink, allowed: Bitboard) {
        let pawns = self.pieces(self.side, Role::Pawn);
        self.pawn_set_moves::<WANTED>(sink, pawns & !self.pinned(), allowed);
        for pawn in pawns & self.pinned() {
            self.pawn_set_moves::<WANTED>(sink, pawn.bit(), allowed & attacks::ray_through(self.king(self.side), pawn));
        }
        if WANTED & NOISY != 0 && self.en_passant.any() {
            for from in self.en_passant_capturers(self.en_passant.first()) {
                sink.take(Role::Pawn, from, self.en_passant, MoveKind::EN_PASSANT);
            }
        }
    }

    #[inline(always)]
    fn pawn_set_moves<const WANTED: u8>(&self, sink: &mut impl Sink, pawns: Bitboard, allowed: Bitboard) {
        let forward = self.side.forward();
        let empty = !self.occupied();
        let prey = self.by_color(!self.side) & allowed;
        let pushes = pawns.shifted(forward) & empty;
        if WANTED & NOISY != 0 {
            let west = (pawns & !Bitboard::file(0)).shifted(forward - 1) & prey;
            let east = (pawns & !Bitboard::file(7)).shifted(forward + 1) & prey;
            sink.take_pawns(forward - 1, west & !Bitboard::END_RANKS, MoveKind::CAPTURE);
            sink.take_pawns(forward + 1, east & !Bitboard::END_RANKS, MoveKind::CAPTURE);
            if ((west | east | pushes) & Bitboard::END_RANKS).any() {
                for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
                    sink.take_pawns(forward - 1, west & Bitboard::END_RANKS, MoveKind::CAPTURE.promoting(role));
                    sink.take_pawns(forward + 1, east & Bitboard::END_RANKS, MoveKind::CAPTURE.promoting(role));
                    sink.take_pawns(forward, pushes & allowed & Bitboard::END_RANKS, MoveKind::QUIET.promoting(role));
                }
            }
        }
        if WANTED & QUIET != 0 {
            let double_pushes = (pushes & Bitboard::rank(self.side, 2)).shifted(forward) & empty;
            sink.take_pawns(forward, pushes & allowed & !Bitboard::END_RANKS, MoveKind::QUIET);
            sink.take_pawns(2 * forward, double_pushes & allowed, MoveKind::DOUBLE_PUSH);
        }
    }

    #[inline(always)]
    fn can_castle(&self, king: Square, rook: Square) -> bool {
        // The paths below cover these squares too, but this settles most cases for less.
        if (attacks::between(king, rook) & self.occupied()).any() {
            return false;
        }
        let (king_target, rook_target) = Move::new(king, rook, MoveKind::CASTLE).castling_targets();
        let king_path = attacks::between(king, king_target) | king_target.bit() | king.bit();
        let rook_path = attacks::between(rook, rook_target) | rook_target.bit();
        let others = self.occupied() ^ king.bit() ^ rook.bit();
        // In Chess960 the rook may be all that shields the king's target.
        ((king_path | rook_path) & others | king_path & self.threats() | rook.bit() & self.pinned()).is_empty()
    }
}
