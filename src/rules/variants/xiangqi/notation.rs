//! Xiangqi's own notation: the piece, its file from the mover's right, a direction, and a file or a number of steps.

use crate::rules::chess::{Color, MoveError};
use crate::rules::variants::board::{Board, Move};
use crate::text::quote;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Script {
    /// `C2=5`, as the World Xiangqi Federation writes it.
    Wxf,
    /// `炮二平五`.
    Chinese,
}

/// Each sign of WXF, then Red's character for it, then Black's, then others that are read.
const SIGNS: [&str; 19] = [
    "K帅将帥將G",
    "A仕士",
    "E相象B",
    "H马马馬傌N",
    "R车车車俥",
    "C炮炮砲包",
    "P兵卒S",
    "+进进進前",
    "-退退后後",
    "=平平.中",
    "1一１",
    "2二２",
    "3三３",
    "4四４",
    "5五５",
    "6六６",
    "7七７",
    "8八８",
    "9九９",
];

impl Board {
    pub(crate) fn write_xiangqi(&self, mv: Move, script: Script) -> String {
        let signs = self.spellings(mv)[0];
        let character = |(place, sign): (usize, char)| match "+-=".find(sign).filter(|_| place == 0) {
            Some(index) => ['前', '后', '中'].get(index).copied(),
            None => {
                let is_ordinal = place == 0 && sign.is_ascii_digit();
                let characters = SIGNS.iter().find(|characters| characters.starts_with(sign))?;
                characters.chars().nth(if is_ordinal || self.side == Color::White { 1 } else { 2 })
            }
        };
        match script {
            Script::Wxf => signs.iter().collect(),
            Script::Chinese => signs.into_iter().enumerate().filter_map(character).collect(),
        }
    }

    /// None if the text is not in this notation.
    pub(crate) fn read_xiangqi(&self, text: &str) -> Option<Result<Move, MoveError>> {
        let sign =
            |letter: char| SIGNS.iter().find(|signs| signs.contains(letter.to_ascii_uppercase()))?.chars().next();
        let signs: Vec<char> =
            text.chars().filter(|letter| !letter.is_whitespace()).map(sign).collect::<Option<_>>()?;
        let signs = <[char; 4]>::try_from(signs).ok().filter(|signs| "+-=".contains(signs[2]))?;
        let fitting: Vec<Move> =
            self.legal_moves().into_iter().filter(|&mv| self.spellings(mv).contains(&signs)).collect();
        let names: Vec<String> = fitting.iter().map(|&mv| self.write_xiangqi(mv, Script::Wxf)).collect();
        Some(match fitting[..] {
            [mv] => Ok(mv),
            [] => Err(MoveError::fits_none(text)),
            _ => Err(MoveError(format!("{} is ambiguous: it could be {}", quote(text), names.join(" or ")))),
        })
    }

    /// Every way to write a move in WXF's signs, the proper one first.
    fn spellings(&self, mv: Move) -> Vec<[char; 4]> {
        let piece = self.mover(mv);
        let place = |cell| self.variant.place(cell, self.side);
        let (file, rank) = place(mv.from);
        let (to_file, to_rank) = place(mv.to);
        let digit = |number: u8| char::from(b'0' + number);
        let file_sign = |file: u8| digit(self.side.pick(9 - file, file + 1));
        let letter = match self.variant.letter(piece).to_ascii_uppercase() {
            'B' => 'E',
            'N' => 'H',
            letter => letter,
        };
        let direction = if to_rank == rank {
            '='
        } else if to_rank > rank {
            '+'
        } else {
            '-'
        };
        let target = if to_file == file { digit(rank.abs_diff(to_rank)) } else { file_sign(to_file) };

        let twins: Vec<(u8, u8)> =
            self.pieces_of(self.side).filter(|other| other.1 == piece).map(|twin| place(twin.0)).collect();
        let on_file = |file: u8| twins.iter().filter(|twin| twin.0 == file).count();
        let ahead = twins.iter().filter(|twin| twin.0 == file && twin.1 > rank).count();
        let ordinal = digit(ahead as u8 + 1);
        let order = match on_file(file) {
            2 => ['+', '-'][ahead],
            3 => ['+', '=', '-'][ahead],
            _ => ordinal,
        };
        let mut names = vec![[letter, file_sign(file)]];
        if on_file(file) > 1 {
            let has_rival_file = twins.iter().any(|twin| twin.0 != file && on_file(twin.0) > 1);
            let by_order = [[order, letter], [letter, order], [order, file_sign(file)], [ordinal, file_sign(file)]];
            names.extend(by_order.into_iter().filter(|name| !(name[0] == letter && order.is_ascii_digit())));
            // The direction tells two guards or elephants apart.
            if !"AE".contains(letter) {
                names.insert(0, [order, if has_rival_file { file_sign(file) } else { letter }]);
            }
        }
        names.into_iter().map(|[first, second]| [first, second, direction, target]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::rules::variants::{Game, Variant};

    #[test]
    fn known_moves_are_written_and_read() {
        let xiangqi = Variant::named("xiangqi").unwrap();
        let black_to_move = xiangqi.rules.start.replace(" w ", " b ");
        for (fen, coordinates, texts) in [
            (xiangqi.rules.start, "h3e3", ["C2=5", "炮二平五", "c2.5"]),
            (&black_to_move, "h10g8", ["H8+7", "马８进７", "馬8進7"]),
            (&black_to_move, "a10a8", ["R1+2", "车１进２", "r1+2"]),
            ("3k5/9/9/9/9/2R6/9/2R6/9/4K4 w", "c5c4", ["+R-1", "前车退一", "R+-1"]),
            ("3k5/9/9/P1P6/P1P6/9/9/9/9/4K4 w", "a6b6", ["-9=8", "后九平八", "29=8"]),
        ] {
            let game = Game::from_fen(xiangqi, fen, 1).unwrap().0;
            let mv = game.find_move(coordinates, 1).unwrap();
            assert_eq!([Script::Wxf, Script::Chinese].map(|script| game.board.write_xiangqi(mv, script)), texts[..2]);
            texts.into_iter().for_each(|text| assert_eq!(game.board.read_xiangqi(text), Some(Ok(mv)), "{text}"));
        }
    }

    #[test]
    fn every_move_reads_back() {
        let (xiangqi, mut random) = (Variant::named("xiangqi").unwrap(), Random::new(1));
        for fen in [xiangqi.rules.start, "3k5/2P6/2P6/2P6/2P1P4/p8/p8/p8/9/4K4 w"] {
            let mut game = Game::from_fen(xiangqi, fen, 1).unwrap().0;
            while let Some(next) = random.pick(&game.legal_moves()).filter(|_| game.board.move_number < 100) {
                for (mv, script) in
                    game.legal_moves().into_iter().flat_map(|mv| [(mv, Script::Wxf), (mv, Script::Chinese)])
                {
                    assert_eq!(game.board.read_xiangqi(&game.board.write_xiangqi(mv, script)), Some(Ok(mv)));
                }
                game.push(next);
            }
        }
    }
}
