//! FEN for any game.

use super::board::Board;
use super::geometry::Variant;
use super::geometry::{Cell, KING, MOST_PIECES_A_SIDE, PAWN, Piece};
use super::rules::{Castling, Layout, Shape, Zone};
use crate::rules::chess::{Color, FenError, fen};
use crate::text::quote;
use std::fmt;

const RIGHTS: [(char, Color, u8); 4] =
    [('K', Color::White, 0), ('Q', Color::White, 1), ('k', Color::Black, 0), ('q', Color::Black, 1)];

impl Board {
    /// Reads a FEN, whose fields after the first may be missing. Rights that the board contradicts are dropped, and
    /// a note on each comes back.
    pub(crate) fn from_fen(
        variant: &'static Variant,
        text: &str,
        first_rank: u8,
    ) -> Result<(Self, Vec<String>), FenError> {
        let fields = fen::fields(text);
        if !(1..=6).contains(&fields.len()) {
            return Err(FenError(format!("it needs one to six fields, not {}", fields.len())));
        }
        let field = |index: usize, missing| fields.get(index).copied().unwrap_or(missing);
        let mut board = Self::empty(variant);
        let mut notes = Vec::new();
        let Shape { files, ranks, layout } = variant.rules.shape;
        for (file, rank, letter) in fen::read_placement(fields[0], files, ranks)? {
            let piece = variant
                .piece(letter)
                .ok_or_else(|| FenError(format!("{letter:?} is not a piece of {}", variant.rules.name)))?;
            board.put(piece, variant.cell((file, rank), Color::White));
        }
        match field(1, "w").to_ascii_lowercase().as_str() {
            "w" => {}
            "r" if layout == Layout::Xiangqi => {}
            "w2" if variant.rules.white_moves_twice => board.is_second_move = true,
            "b" => board.side = Color::Black,
            side => return Err(FenError(format!("the side to move is {}, not w or b", quote(side)))),
        }
        board.check_playable()?;
        board.read_rights(field(2, "-"), &mut notes)?;
        board.read_en_passant(field(3, "-"), first_rank, &mut notes)?;
        (board.idle_plies, board.move_number) = fen::read_counters(fields.get(4..).unwrap_or_default())?;
        Ok((board, notes))
    }

    fn check_playable(&self) -> Result<(), FenError> {
        let variant = self.variant;
        let shape = self.variant.rules.shape;
        for side in Color::BOTH {
            let kings = self.pieces_of(side).filter(|(_, piece)| piece.kind() == KING).count();
            let pieces = self.pieces_of(side).count();
            if kings != 1 {
                return Err(FenError(format!("{side} has {kings} kings")));
            }
            if pieces > MOST_PIECES_A_SIDE {
                return Err(FenError(format!("{side} has {pieces} pieces, more than {MOST_PIECES_A_SIDE}")));
            }
            for (cell, piece) in self.pieces_of(side) {
                let place = variant.place(cell, side);
                let piece_type = variant.rules.piece_types[usize::from(piece.kind())];
                let is_on_end_rank =
                    piece.is_pawn() && !variant.promotions.is_empty() && [0, shape.ranks - 1].contains(&place.1);
                if is_on_end_rank
                    || !piece_type.gaits.first().map_or(Zone::Anywhere, |gait| gait.to).holds(shape, place)
                {
                    return Err(FenError(format!(
                        "a {} cannot stand on {}",
                        piece_type.name,
                        variant.cell_name(cell, 1)
                    )));
                }
            }
        }
        // Between White's two moves Black is in check only if the second could take his king.
        let idle = !self.side;
        let is_exposed = if self.is_second_move {
            self.attackers(self.kings[idle], self.side).next().is_some()
        } else {
            self.is_in_check(idle)
        };
        if is_exposed { Err(FenError(format!("{idle} is in check but not to move"))) } else { Ok(()) }
    }

    fn read_rights(&mut self, field: &str, notes: &mut Vec<String>) -> Result<(), FenError> {
        let mut dropped = String::new();
        for letter in field.chars().filter(|&letter| letter != '-') {
            // A right may be written as its rook's file.
            let side = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
            let last_file = char::from(b'a' + self.variant.rules.shape.files - 1);
            let wing = match letter.to_ascii_lowercase() {
                'q' | 'a' => 1,
                file if file == 'k' || file == last_file => 0,
                _ => return Err(FenError(format!("{letter:?} is not a castling right"))),
            };
            let (file, rank) = self.variant.place(self.kings[side], side);
            let is_possible = match self.variant.rules.castling {
                Castling::None => false,
                Castling::KingsLeap => wing == 0 && rank == 0,
                Castling::Rooks { king, is_lost_by_check, .. } => {
                    let rook = self.variant.piece(side.pick('R', 'r'));
                    (file, rank) == (king, 0)
                        && self.at(self.corner(side, wing)) == rook
                        && !(is_lost_by_check && self.is_in_check(side))
                }
            };
            if is_possible { self.rights |= Self::right(side, wing) } else { dropped.push(letter) }
        }
        if !dropped.is_empty() {
            notes.push(format!(
                "castling rights {} dropped: the rules or the position do not allow them",
                quote(&dropped)
            ));
        }
        Ok(())
    }

    fn read_en_passant(&mut self, field: &str, first_rank: u8, notes: &mut Vec<String>) -> Result<(), FenError> {
        if field == "-" {
            return Ok(());
        }
        let variant = self.variant;
        let shape = self.variant.rules.shape;
        // Clients that count ten ranks from 0 in moves differ on how they count them here, and only one way can fit.
        let first_ranks = [first_rank, if shape.ranks == 10 { 1 - first_rank } else { first_rank }];
        let named = |first_rank| {
            (0..shape.files * shape.ranks).find(|&cell| variant.cell_name(cell, first_rank).eq_ignore_ascii_case(field))
        };
        let cells: Vec<Cell> = first_ranks.into_iter().filter_map(named).collect();
        match cells.iter().find_map(|&crossed| self.pawn_past(crossed)) {
            Some(pawn) => self.offer_en_passant(pawn),
            None if cells.is_empty() => return Err(FenError(format!("{} is not an en passant square", quote(field)))),
            None => notes.push(format!("en passant square {} dropped: no pawn can be taken there", quote(field))),
        }
        Ok(())
    }

    /// The enemy pawn that can just have crossed a cell, as the last before it stopped.
    fn pawn_past(&self, crossed: Cell) -> Option<Cell> {
        let variant = self.variant;
        let them = !self.side;
        let (file, rank) = variant.place(crossed, them);
        let reach = variant.rules.piece_types[usize::from(PAWN)].gaits.iter().map(|gait| gait.reach).max().unwrap_or(1);
        let is_possible = variant.rules.has_en_passant
            && (2..=reach).contains(&rank)
            && (2..=rank).all(|rank| self.at(variant.cell((file, rank), them)).is_none())
            && self.at(variant.ahead(crossed, them)) == Some(Piece::new(them, PAWN));
        is_possible.then(|| variant.ahead(crossed, them))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = self.variant;
        let shape = self.variant.rules.shape;
        let letter_at =
            |file, rank| self.at(variant.cell((file, rank), Color::White)).map(|piece| variant.letter(piece));
        let side = if self.is_second_move { "w2" } else { self.side.pick("w", "b") };
        let held = RIGHTS.iter().filter(|&&(_, side, wing)| self.rights & Self::right(side, wing) != 0);
        let rights = if self.rights == 0 { "-".into() } else { held.map(|right| right.0).collect::<String>() };
        let crossed =
            self.en_passant_pawn.map_or("-".into(), |pawn| variant.cell_name(variant.ahead(pawn, self.side), 1));
        let placement = fen::write_placement(shape.files, shape.ranks, letter_at);
        write!(f, "{placement} {side} {rights} {crossed} {} {}", self.idle_plies, self.move_number)
    }
}
