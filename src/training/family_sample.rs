//! Samples of the other games.

use super::batch::Half;
use super::model::Shape;
use super::played_game::PlayedGame;
use super::samples::{Blend, Label, Sample, targets};
use crate::chess::Color;
use crate::family::{Board, Cells, Game, Kind, Piece};
use crate::nnue::{EVAL_SCALE, Inputs, Traits, family_traits};
use crate::variants::Placement;

const MOST_MEN: usize = 64;

/// A position and its target, packed into 64 bytes.
#[derive(Clone, Copy)]
pub(super) struct FamilySample {
    occupied: Cells,
    /// Four bits for each occupied cell.
    pieces: [u8; MOST_MEN / 2],
    side: Color,
    output_bucket: u8,
    /// The mover's hand-made score and expected points.
    base: i16,
    target: f32,
}

impl FamilySample {
    pub(super) fn new(board: &Board, placement: &Placement, white_points: f32) -> Self {
        let (occupied, mut pieces) = (board.occupied(), [0; MOST_MEN / 2]);
        for (index, piece) in occupied.filter_map(|cell| board.at(cell)).enumerate() {
            pieces[index / 2] |= (piece.index() as u8) << (index % 2 * 4);
        }
        Self {
            occupied,
            pieces,
            side: board.side,
            output_bucket: Inputs(board.variant).output_bucket(occupied.len()) as u8,
            base: board.evaluate(placement, None).0 as i16,
            target: board.side.pick(white_points, 1.0 - white_points),
        }
    }
}

impl Sample for FamilySample {
    type Rows = [u16; MOST_MEN];

    fn of_games(games: &[PlayedGame], kind: Kind, blend: Blend) -> Result<Vec<Self>, String> {
        let Kind::Variant(variant) = kind else { return Err("chess has samples of its own".into()) };
        let (placement, mut samples) = (Placement::new(variant), Vec::new());
        for game in games {
            let targets = targets(game, blend);
            game.replay(kind, |Game { board, .. }: &Game, mv, index| {
                if board.is_quiet(mv) && !board.is_check() {
                    samples.push(Self::new(board, &placement, targets[index]));
                }
            })?;
        }
        Ok(samples)
    }

    /// Every other sample is mirrored, since the two wings obey the same rules but for castling.
    #[inline(always)]
    fn unpack(&self, place: u32, shape: &Shape) -> ([Half<Self::Rows>; 2], Traits) {
        let Kind::Variant(variant) = shape.game else { unreachable!("only another game has these samples") };
        let half = |is_waiting| Half {
            sample: place,
            men: 0,
            output_bucket: self.output_bucket,
            is_waiting,
            rows: [0; MOST_MEN],
        };
        let (mut halves, mut board) = ([false, true].map(half), Board::empty(variant));
        for (index, cell) in self.occupied.enumerate() {
            let (file, rank) = variant.place(cell, Color::White);
            let file = if place.is_multiple_of(2) { file } else { variant.rules.shape.files - 1 - file };
            let (cell, code) = (variant.cell((file, rank), Color::White), self.pieces[index / 2] >> (index % 2 * 4));
            let piece = Piece::new(Color::BOTH[usize::from(code >> 3 & 1)], code & 7);
            board.put(piece, cell);
            for (half, side) in halves.iter_mut().zip([self.side, !self.side]) {
                (half.rows[index], half.men) = (Inputs(variant).row(side, piece.index(), cell) as u16, half.men + 1);
            }
        }
        let mut armies = Default::default();
        board.survey(&mut armies);
        let mut traits = family_traits(&board, &armies);
        traits.iter_mut().for_each(|row| *row ^= self.side as u16);
        (halves, traits)
    }

    fn label(&self) -> Label {
        let base = f32::from(self.base) / EVAL_SCALE as f32;
        Label { target: self.target, importance: 1.0, output_bucket: self.output_bucket.into(), base }
    }
}
