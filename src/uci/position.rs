//! `position`. Xiangqi GUIs name no variant, so a position that makes sense only in xiangqi is taken as that.

use super::output::note;
use super::session::Session;
use scacchia::text::quote;
use scacchia::{AnyGame, Kind, Spelling};
use std::error::Error;

type SetUp = Result<(AnyGame, Vec<String>), Box<dyn Error>>;

impl Session {
    pub(super) fn set_position(&mut self, fen: Option<&str>, moves: &[String]) -> Result<(), Box<dyn Error>> {
        self.game = None;
        self.ucci.iter_mut().for_each(|dialect| dialect.banned_moves.clear());
        let (game, notes) = match self.guess(fen, moves) {
            Some(guessed) => guessed,
            None => set_up(self.kind, self.settings.spelling, fen, moves),
        }?;
        if !notes.is_empty() {
            note(notes.join("; "));
        }
        self.game = Some(game);
        Ok(())
    }

    /// Sets up the position as chess or as xiangqi, unless the client has chosen another game than chess.
    fn guess(&mut self, fen: Option<&str>, moves: &[String]) -> Option<SetUp> {
        if self.chosen_kind != Kind::Chess || self.ucci.is_some() {
            return None;
        }
        let has_ten_ranks = fen.map(|fen| fen.split(' ').next().is_some_and(|board| board.matches('/').count() == 9));
        let rank_bases = self.settings.chosen_rank_base.map_or(vec![0, 1], |base| vec![base]);
        // By name, since a game's tables are made when it is first looked up.
        let mut readings: Vec<(&str, u8)> = rank_bases.into_iter().map(|base| ("xiangqi", base)).collect();
        let chess = ("chess", self.settings.chosen_rank_base.unwrap_or(1));
        match has_ten_ranks {
            Some(true) => {}
            Some(false) => readings = vec![chess],
            None if self.has_sent_xiangqi_fen => readings.push(chess),
            None => readings.insert(0, chess),
        }
        let mut first_error = None;
        for (name, rank_base) in readings {
            let kind = Kind::named(name).ok()?;
            match set_up(kind, Spelling { rank_base, ..self.settings.spelling }, fen, moves) {
                Ok(found) => {
                    if kind != self.kind {
                        note(format!("this position is taken as {}", kind.name()));
                        self.switch_to(kind);
                    }
                    self.settings.spelling.rank_base = rank_base;
                    self.has_sent_xiangqi_fen =
                        kind != Kind::Chess && has_ten_ranks.unwrap_or(self.has_sent_xiangqi_fen);
                    return Some(Ok(found));
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map(Err)
    }
}

pub(super) fn set_up(kind: Kind, spelling: Spelling, fen: Option<&str>, moves: &[String]) -> SetUp {
    let (mut game, notes) = AnyGame::from_fen(kind, fen.unwrap_or(kind.start_fen()), spelling)?;
    play_all(&mut game, moves, spelling)?;
    Ok((game, notes))
}

fn play_all(game: &mut AnyGame, moves: &[String], spelling: Spelling) -> Result<(), Box<dyn Error>> {
    for (number, text) in (1..).zip(moves) {
        match game.find_move(text, spelling).or_else(|| game.chess_position().and_then(|_| game.parse_move(text).ok()))
        {
            Some(mv) => game.play(mv)?,
            None if text == "0000" => game.pass()?,
            None => return Err(format!("illegal move {}, number {number} of the list", quote(text)).into()),
        }
    }
    Ok(())
}
