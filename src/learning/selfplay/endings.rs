//! Random endings. Games from the start seldom reach one, and hardly ever most kinds of material.

use super::player::{self, Effort};
use crate::engine::Engine;
use crate::learning::data::played_game::PlayedGame;
use crate::learning::data::rescoring::{probe, rescore};
use crate::oracle::known_endings;
use crate::random::Random;
use crate::rules::chess::fen::write_placement;
use crate::rules::chess::{Color, Game, Position};
use crate::rules::variants::{self, Board, KING, PAWN};

/// Beside the kings. The fewer there are, the more a single square decides.
const PIECE_COUNTS: [usize; 12] = [1, 2, 2, 3, 3, 3, 3, 3, 3, 4, 5, 7];
/// Each letter as often as it is to be drawn, with its worth in pawns.
const PIECES: [(char, i32); 12] = {
    let [pawn, knight, bishop, rook, queen] = [('p', 1), ('n', 3), ('b', 3), ('r', 5), ('q', 9)];
    [pawn, pawn, pawn, pawn, pawn, knight, bishop, bishop, rook, rook, rook, queen]
};
/// A lead in material of this many centipawns makes an ending half as likely.
const HALVING_LEAD: f32 = 200.0;
/// Later positions of a game that the tables label would mostly repeat the earlier ones.
const PROBED_PLIES: usize = 16;
/// In the other games, the share of the pawns and of the pieces that stay on the board.
const KEPT_SHARE: f32 = 0.15;
/// A piece that is worth less defends its king, and is seldom traded.
const LEAST_TRADED: i32 = 230;
const SCATTERING_PLIES: usize = 60;

fn accepts_lead(lead: i32, random: &mut Random) -> bool {
    random.chance(1.0 / (1.0 + (lead as f32 / HALVING_LEAD).powi(2)))
}

/// The FEN of an ending of another game. Its pieces get there by random moves, since not all can reach every cell.
pub(super) fn thinned(start: &Board, random: &mut Random) -> String {
    let variant = start.variant;
    loop {
        let mut board = Board::empty(variant);
        let mut lead = 0;
        let defender_shares = Color::BOTH.map(|_| random.signed_unit().abs().sqrt());
        for side in Color::BOTH {
            for (cell, piece) in start.pieces_of(side) {
                let is_defender = piece.kind() != PAWN && variant.value(piece) < LEAST_TRADED;
                if piece.kind() == KING || random.chance(if is_defender { defender_shares[side] } else { KEPT_SHARE }) {
                    board.put(piece, cell);
                    lead += variant.value(piece) * side.pick(1, -1);
                }
            }
        }
        let Ok((mut game, _)) = variants::Game::from_fen(variant, &board.to_string(), 1) else { continue };
        if !accepts_lead(lead, random) {
            continue;
        }
        for _ in 0..SCATTERING_PLIES {
            let mut moves = game.legal_moves();
            moves.retain(|&mv| game.board.is_quiet(mv));
            random.pick(&moves).inspect(|&mv| game.board.apply(mv));
        }
        game.board.idle_plies = 0;
        if game.ending().is_none() {
            return game.fen();
        }
    }
}

/// An ending of chess whose result no rule gives, with no piece hanging.
pub(super) fn random_ending(random: &mut Random) -> Position {
    let count = PIECE_COUNTS[random.below(PIECE_COUNTS.len())];
    let army = loop {
        let (army, lead) = random_army(count, random);
        if accepts_lead(100 * lead, random) {
            break army;
        }
    };
    let is_open = |position: &Position| {
        let takes_for_nothing = |&mv: &_| position.victim(mv).is_some() && position.see_at_least(mv, 200);
        Game::new(position.clone()).ending().is_none()
            && known_endings::evaluate(position).is_none()
            && !position.moves().iter().any(takes_for_nothing)
    };
    // Some armies, such as a rook against a bare king, are never open.
    (0..20).find_map(|_| scatter(&army, random).filter(is_open)).unwrap_or_else(|| random_ending(random))
}

/// The letters of the pieces, and White's lead.
fn random_army(count: usize, random: &mut Random) -> (Vec<char>, i32) {
    let (mut army, mut lead) = (vec!['K', 'k'], 0);
    while army.len() < 2 + count {
        let (letter, worth) = PIECES[random.below(PIECES.len())];
        // Pieces are mostly traded for their like, so those that are left come in pairs.
        if letter != 'p' && army.len() < count && random.chance(0.5) {
            army.extend([letter, letter.to_ascii_uppercase()]);
            continue;
        }
        let is_white = random.chance(0.5);
        army.push(if is_white { letter.to_ascii_uppercase() } else { letter });
        lead += if is_white { worth } else { -worth };
    }
    (army, lead)
}

fn scatter(army: &[char], random: &mut Random) -> Option<Position> {
    let mut squares = [None; 64];
    squares.iter_mut().zip(army).for_each(|(square, &letter)| *square = Some(letter));
    random.shuffle(&mut squares);
    let placement = write_placement(8, 8, |file, rank| squares[usize::from(rank * 8 + file)]);
    format!("{placement} w - - 0 1").parse().ok()
}

/// A game from a position in the engine's tablebases, which label it. The engine plays without them, and so seeks out the
/// positions that it misjudges.
pub(super) fn probed_game(engine: &mut Engine, start: &Position) -> Option<PlayedGame> {
    let tables = engine.tablebases()?.clone();
    let outcome = probe(&tables, start)?;
    let (mut game, mut moves) = (Game::new(start.clone()), Vec::new());
    while moves.len() < PROBED_PLIES
        && game.ending().is_none()
        && known_endings::evaluate(game.position()).is_none()
        && probe(&tables, game.position()) == Some(outcome)
    {
        let (mv, score) = player::choose_unaided(engine, &game, Effort::Glance);
        moves.push((mv.bits(), score));
        game.push(mv);
    }
    let mut played = PlayedGame { start: Some(start.to_string()), opening: Vec::new(), moves, outcome };
    rescore(&mut played, &tables).ok().map(|()| played)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::nnue::Network;
    use crate::learning::data::storable::Storable;
    use crate::oracle::Prober;
    use crate::rules::Kind;
    use crate::rules::chess::Role;
    use crate::rules::chess::tests::shared;
    use std::collections::HashSet;

    #[test]
    fn endings_have_many_kinds_of_material_and_none_is_decided() {
        let (mut random, mut kinds) = (Random::new(1), HashSet::new());
        for _ in 0..1000 {
            let position = random_ending(&mut random);
            assert!(position.has_moves() && !position.is_insufficient_material() && position.occupied().count() <= 9);
            kinds.insert(Role::ALL.map(|role| position.role(role).count()));
        }
        assert!(kinds.len() > 120, "{}", kinds.len());
    }

    #[test]
    fn every_other_game_has_endings_that_can_be_stored_and_played() {
        let mut random = Random::new(1);
        for kind in Kind::names().flat_map(Kind::named).filter(|&kind| kind != Kind::Chess) {
            let start = variants::Game::set_up(kind, None).unwrap().board;
            let mut pieces = 0;
            for _ in 0..20 {
                let game = variants::Game::set_up(kind, Some(&thinned(&start, &mut random))).unwrap();
                assert!(game.ending().is_none());
                pieces += game.board.occupied().len();
            }
            assert!(pieces < 10 * start.occupied().len(), "{}", kind.name());
        }
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn every_score_of_a_probed_game_is_the_tables_result() {
        let (mut engine, mut random, mut seen) = (player::engine(&Network::embedded()), Random::new(1), [0; 3]);
        engine.load_tablebases(shared("data/syzygy").to_str().unwrap());
        let tables = engine.tablebases().unwrap().clone();
        let prober = Prober::of(&tables);
        for _ in 0..200 {
            let start = random_ending(&mut random);
            let game = probed_game(&mut engine, &start);
            assert_eq!(game.is_some(), start.occupied().count() <= 4);
            let Some(game) = game else { continue };
            let check = |so_far: &Game, _, index: usize| {
                let result =
                    prober.result_after_zeroing(so_far.position()).unwrap() * so_far.position().side().pick(1, -1);
                assert_eq!(i32::from(game.moves[index].1.signum()), result, "{start}");
                seen[(result + 1) as usize] += 1;
            };
            game.replay(Kind::Chess, check).unwrap();
        }
        assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
    }
}
