//! The features of a quiet move, for the policy. Each says which of eight sets of squares the move touches.

use super::army::Army;
use crate::cpu::{Cpu, Octet};
use crate::rules::chess::Role::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::rules::chess::attacks;
use crate::rules::chess::{Bitboard, Color, Position, Square};

/// Each kind of feature has a value for each role, one flag, and the eight answers.
const VALUES: usize = 6 * 2 * 256;
pub(crate) const MOVE_FEATURES: usize = 5 * VALUES;

/// What is at stake for the mover.
pub(crate) struct Outlook {
    side: Color,
    occupied: Bitboard,
    threats: Bitboard,
    /// By role: where it could stand without being lost.
    havens: [Bitboard; 6],
    /// Asked of the square that a piece leaves.
    origin: Octet,
    /// Asked of the square that a non-pawn or the king reaches, and of the one that a pawn does.
    landing: [Octet; 2],
    /// Asked of the squares that it comes to attack.
    offence: Octet,
    defence: Octet,
    /// Asked of those that it attacks no longer.
    neglect: Octet,
}

/// A piece that is about to move.
pub(crate) struct Mover {
    pub(crate) role: Role,
    is_attacked: bool,
    /// With its own square.
    sight: Bitboard,
    others: Bitboard,
}

impl Outlook {
    #[inline(always)]
    pub(crate) fn of(position: &Position) -> Self {
        let (roles, colors) = position.bitboards();
        let side = position.side();
        let (us, them) = (&Army::of(side, roles, colors), &Army::of(!side, roles, colors));
        let occupied = position.occupied();
        let (diagonal, orthogonal) = (us.pieces[Bishop] | us.pieces[Queen], us.pieces[Rook] | us.pieces[Queen]);
        let shields = attacks::checkers_and_shields(them.king, diagonal, orthogonal, occupied).1;
        let imperilled = imperilled(us, them);
        let their_paths = passers(them, us).ahead(!side);
        // Only castling lands on a rook.
        let special = lines_of_attack(position, imperilled & !us.pieces[Pawn]) | us.pieces[Rook];
        Self {
            side,
            occupied,
            threats: them.once,
            havens: havens(us, them),
            origin: control(them, [us.once, us.twice, shields]),
            landing: [
                control(them, [us.twice, us.reach[Pawn], special]),
                control(them, [us.once, us.reach[Pawn], special]),
            ],
            offence: offence(us, them, shields),
            defence: defence(us, them, imperilled, their_paths),
            neglect: neglect(us, them, their_paths),
        }
    }

    /// A piece, and the feature that all its moves have.
    #[inline(always)]
    pub(crate) fn mover(&self, cpu: impl Cpu, role: Role, from: Square) -> (Mover, usize) {
        let sight = attacks::of(role, self.side, from, self.occupied) | from.bit();
        let mover = Mover { role, is_attacked: self.threats.has(from), sight, others: self.occupied ^ from.bit() };
        (mover, number(0, role, false, cpu.meetings(&self.origin, from.bit().0)))
    }

    #[inline(always)]
    pub(crate) fn features(&self, cpu: impl Cpu, mover: &Mover, to: Square) -> [usize; 4] {
        let role = mover.role;
        let sight = attacks::of(mover.role, self.side, to, mover.others);
        let gained = sight & !mover.sight;
        let lost = mover.sight & !sight & !(self.occupied ^ mover.others);
        let is_safe = self.havens[role].has(to);
        let questions = [&self.landing[usize::from(role == Pawn)], &self.offence, &self.defence, &self.neglect];
        let [landing, offence, defence, neglect] =
            cpu.four_meetings(questions, [to.bit().0, gained.0, gained.0, lost.0]);
        [
            number(1, role, mover.is_attacked, landing),
            number(2, role, is_safe, offence),
            number(3, role, is_safe, defence),
            number(4, role, is_safe, neglect),
        ]
    }
}

#[inline(always)]
fn number(kind: usize, role: Role, flag: bool, answers: u8) -> usize {
    kind * VALUES + (role.index() * 2 + usize::from(flag)) * 256 + usize::from(answers)
}

#[inline(always)]
fn octet(sets: [Bitboard; 8]) -> Octet {
    Octet([sets[0].0, sets[1].0, sets[2].0, sets[3].0, sets[4].0, sets[5].0, sets[6].0, sets[7].0])
}

/// How they attack a square, and three more questions about it.
#[inline(always)]
fn control(them: &Army, [first, second, third]: [Bitboard; 3]) -> Octet {
    let by_minors = them.reach[Knight] | them.reach[Bishop];
    octet([them.reach[Pawn], by_minors, them.reach[Rook], them.once, them.twice, first, second, third])
}

/// What is worth attacking.
#[inline(always)]
fn offence(us: &Army, them: &Army, shields: Bitboard) -> Octet {
    let weak = !them.once | us.once & !them.twice & !them.reach[Pawn];
    octet([
        them.pieces[King],
        them.pieces[Queen],
        them.pieces[Rook],
        them.pieces[Knight] | them.pieces[Bishop],
        them.non_pawn_pieces() & weak,
        them.pieces[Pawn] & weak,
        them.reach[King] & us.once & !them.twice,
        shields & them.all,
    ])
}

/// What is worth guarding, and their king's ways out.
#[inline(always)]
fn defence(us: &Army, them: &Army, imperilled: Bitboard, their_paths: Bitboard) -> Octet {
    let passers = passers(us, them);
    octet([
        imperilled & us.pieces[Pawn],
        imperilled & !us.pieces[Pawn],
        us.reach[King] & them.twice & !us.twice,
        us.non_pawn_pieces() & !us.once,
        them.checks_on(us) & !them.all & !us.once,
        their_paths,
        them.reach[King] & !them.all & !us.once,
        passers | passers.ahead(us.color),
    ])
}

/// What should not be let go.
#[inline(always)]
fn neglect(us: &Army, them: &Army, their_paths: Bitboard) -> Octet {
    let dependent = (us.all ^ us.pieces[King]) & them.once & (!us.twice | them.twice & !us.reach[Pawn]);
    octet([
        dependent & us.pieces[Pawn],
        dependent & !us.pieces[Pawn],
        imperilled(them, us),
        us.reach[King] & them.twice,
        them.checks_on(us) & !them.all & !us.twice,
        their_paths & !us.twice,
        us.non_pawn_pieces() & !us.twice,
        them.reach[King],
    ])
}

/// Our pieces that could be taken at a profit.
#[inline(always)]
fn imperilled(us: &Army, them: &Army) -> Bitboard {
    let mut pieces = (us.all ^ us.pieces[King]) & them.once & them.holds(us);
    for role in [Knight, Bishop, Rook, Queen] {
        pieces |= us.pieces[role] & them.harries[role];
    }
    pieces
}

#[inline(always)]
fn havens(us: &Army, them: &Army) -> [Bitboard; 6] {
    // A non-pawn's own attack on its target is no guard.
    let mut havens = [!them.once | us.twice & (!them.twice | us.reach[Pawn]); 6];
    for role in [Knight, Bishop, Rook, Queen] {
        havens[role] &= !them.harries[role];
    }
    havens[Pawn] = !them.once | us.once;
    havens
}

#[inline(always)]
fn passers(us: &Army, them: &Army) -> Bitboard {
    us.pieces[Pawn] & !(them.pieces[Pawn] | them.pieces[Pawn].beside()).ahead(them.color)
}

/// Where a piece could step between the mover's `victims` and their attackers.
#[inline(always)]
fn lines_of_attack(position: &Position, victims: Bitboard) -> Bitboard {
    let mut lines = Bitboard::EMPTY;
    for victim in victims {
        for attacker in position.attackers(victim, position.occupied()) & position.by_color(!position.side()) {
            lines |= attacks::between(victim, attacker);
        }
    }
    lines
}
