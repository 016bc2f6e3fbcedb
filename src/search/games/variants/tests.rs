use super::*;
use crate::random::Random;
use crate::rules::{AnyGame, Kind};
use crate::search::games::SearchPosition;
use crate::search::ordering::MovePicker;
use std::num::NonZeroU16;

#[test]
fn every_legal_move_comes_once_whatever_the_tt_move() {
    let mut random = Random::new(1);
    for kind in Kind::names().flat_map(Kind::named) {
        let AnyGame::Variant(mut game) = AnyGame::new(kind) else { continue };
        let mut data = ThreadData::new(game.variant());
        let (mut line, memory) = data.split(&game, None);
        while let Some(mv) = random.pick(&game.legal_moves()).filter(|_| game.board.move_number < 150) {
            let position = Position::new(game.board.clone());
            let bits = if random.chance(0.5) { Position::pack(mv) } else { NonZeroU16::new(random.next() as u16) };
            let mut picker = MovePicker::new(bits.and_then(|bits| position.unpack(bits)));
            let next = || picker.next(&mut line, &position, &memory.histories[0], Default::default());
            let picked: Vec<Move> =
                std::iter::from_fn(next).filter(|&mv| game.board.after_if_legal(mv).is_some()).collect();
            let legal = game.legal_moves();
            assert!(picked.len() == legal.len() && legal.iter().all(|mv| picked.contains(mv)), "{}", game.fen());
            game.push(mv);
        }
    }
}
