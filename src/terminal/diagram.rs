//! Boards drawn as text.

use scacchia::AnyGame;
use scacchia::{Layout, Shape, Spelling};
use std::io::IsTerminal;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Look {
    /// With colour and piece symbols.
    pub(crate) is_fancy: bool,
    /// With Black at the bottom.
    pub(crate) is_flipped: bool,
    /// In xiangqi: with Chinese pieces, and the files as each side counts them.
    pub(crate) is_chinese: bool,
}

impl Look {
    /// Fancy on a terminal, unless `NO_COLOR` is set or the terminal is dumb.
    pub(crate) fn of_stdout() -> Self {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Self {
            is_fancy: std::io::stdout().is_terminal() && !is_refused && console::colors_enabled(),
            ..Self::default()
        }
    }
}

struct Diagram {
    pieces: Vec<(u8, u8, char)>,
    /// The pieces before the last move, whose squares are marked.
    earlier_pieces: Vec<(u8, u8, char)>,
    shape: Shape,
    first_rank: u8,
    look: Look,
}

pub(crate) fn draw(game: &AnyGame, look: Look, spelling: Spelling) -> String {
    draw_since(None, game, look, spelling)
}

/// Marks the squares that have changed since `before`.
pub(crate) fn draw_since(before: Option<&AnyGame>, game: &AnyGame, look: Look, spelling: Spelling) -> String {
    let shape = game.kind().shape();
    let first_rank = spelling.first_rank(shape);
    let [earlier_pieces, pieces] = [before.unwrap_or(game), game].map(AnyGame::pieces);
    let diagram = Diagram { pieces, earlier_pieces, shape, first_rank, look };
    let lines = match shape.layout {
        Layout::Plain => diagram.squares(),
        Layout::Round => diagram.rings(),
        Layout::Xiangqi => diagram.points(),
    };
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

fn file_letter(file: u8) -> char {
    char::from(b'a' + file)
}

impl Diagram {
    fn piece(&self, file: u8, rank: u8) -> Option<char> {
        self.pieces.iter().find(|piece| (piece.0, piece.1) == (file, rank)).map(|piece| piece.2)
    }

    fn has_changed(&self, file: u8, rank: u8) -> bool {
        self.earlier_pieces.iter().find(|piece| (piece.0, piece.1) == (file, rank)).map(|piece| piece.2)
            != self.piece(file, rank)
    }

    /// Files from left to right.
    fn files(&self) -> Vec<u8> {
        (0..self.shape.files)
            .map(|file| if self.look.is_flipped { self.shape.files - 1 - file } else { file })
            .collect()
    }

    /// Ranks from top to bottom.
    fn ranks(&self) -> Vec<u8> {
        (0..self.shape.ranks)
            .map(|rank| if self.look.is_flipped { rank } else { self.shape.ranks - 1 - rank })
            .collect()
    }

    /// A square, three columns wide.
    fn square(&self, file: u8, rank: u8) -> String {
        let piece = self.piece(file, rank);
        let has_changed = self.has_changed(file, rank);
        if !self.look.is_fancy {
            let letter = piece.unwrap_or('.');
            return if has_changed { format!("({letter})") } else { format!(" {letter} ") };
        }
        let symbol = piece.map_or(' ', |letter| translate(letter, "KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟"));
        let ink = if piece.is_some_and(|letter| letter.is_ascii_uppercase()) { 231 } else { 16 };
        let ground = [[94, 137], [64, 106]][usize::from(has_changed)][usize::from((file + rank) % 2)];
        format!("\x1b[1;38;5;{ink};48;5;{ground}m {symbol} \x1b[0m")
    }

    fn squares(&self) -> Vec<String> {
        let row = |rank: u8| {
            format!(
                "{:>2} {}",
                rank + self.first_rank,
                String::from_iter(self.files().into_iter().map(|file| self.square(file, rank)))
            )
        };
        let mut lines: Vec<String> = self.ranks().into_iter().map(row).collect();
        lines.push(format!(
            "   {}",
            String::from_iter(self.files().into_iter().map(|file| format!(" {} ", file_letter(file))))
        ));
        lines
    }

    /// The round board, cut open between the two halves of White's army: each row is a ring.
    fn rings(&self) -> Vec<String> {
        let numbers = String::from_iter((1..=8).chain((1..=8).rev()).map(|rank| format!(" {rank} ")));
        let mut lines = vec![format!("           {}|{}", &numbers[..24], &numbers[24..])];
        for (ring, name) in [(3, "outer"), (2, ""), (1, ""), (0, "inner")] {
            let out = String::from_iter((0..8).map(|rank| self.square(4 + ring, rank)));
            let back = String::from_iter((0..8).rev().map(|rank| self.square(3 - ring, rank)));
            lines.push(format!("{name:5} <- {} {out}|{back} {} ->", file_letter(4 + ring), file_letter(3 - ring)));
        }
        lines.push("           Each row is a ring: its two ends touch.".into());
        lines
    }

    /// The xiangqi board, whose pieces stand on the points of a grid.
    fn points(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.look.is_chinese.then(|| self.file_numbers(self.look.is_flipped)));
        for (row, rank) in self.ranks().into_iter().enumerate() {
            let points: Vec<String> = self.files().into_iter().map(|file| self.point(file, rank)).collect();
            lines.push(format!("{:>2}  {}", rank + self.first_rank, points.concat().trim_end_matches('-')));
            lines.push(match row {
                0 | 7 => r"    |   |   |   | \ | / |   |   |   |".into(),
                1 | 8 => r"    |   |   |   | / | \ |   |   |   |".into(),
                4 => "    | ~ ~ ~ ~ ~ ~ river ~ ~ ~ ~ ~ ~ |".into(),
                9 if self.look.is_chinese => self.file_numbers(!self.look.is_flipped),
                9 => format!(
                    "    {}",
                    String::from_iter(self.files().into_iter().map(|file| format!("{}   ", file_letter(file))))
                ),
                _ => "    |   |   |   |   |   |   |   |   |".into(),
            });
        }
        lines
    }

    /// Each side counts the files from its own right.
    fn file_numbers(&self, is_red: bool) -> String {
        let numerals = if is_red { "九八七六五四三二一" } else { "１２３４５６７８９" };
        let numbers = self.files().into_iter().filter_map(|file| numerals.chars().nth(file.into()));
        format!("    {}", String::from_iter(numbers.map(|number| format!("{number}  "))))
    }

    /// A point and the line to its right, four columns wide.
    fn point(&self, file: u8, rank: u8) -> String {
        match self.piece(file, rank) {
            Some(letter) if self.look.is_fancy => {
                let symbol = chinese(letter);
                let ink = if letter.is_ascii_uppercase() { 160 } else { 16 };
                let ground = if self.has_changed(file, rank) { 149 } else { 223 };
                format!("\x1b[1;38;5;{ink};48;5;{ground}m{symbol}\x1b[0m--")
            }
            Some(letter) if self.look.is_chinese => {
                format!("{}{}-", chinese(letter), if self.has_changed(file, rank) { '*' } else { '-' })
            }
            piece if self.has_changed(file, rank) => format!("{}*--", piece.unwrap_or('+')),
            piece => format!("{}---", piece.unwrap_or('+')),
        }
    }
}

fn chinese(letter: char) -> char {
    translate(letter, "KABNRCPkabnrcp", "帥仕相傌俥炮兵將士象馬車砲卒")
}

/// The symbol at the letter's place, or else the letter.
fn translate(letter: char, letters: &str, symbols: &str) -> char {
    letters.find(letter).and_then(|index| symbols.chars().nth(index)).unwrap_or(letter)
}
