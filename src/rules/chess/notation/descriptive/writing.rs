//! From moves to text.

use super::{Deed, FILE_ROLES, File, Phrase, PieceName, Place, Scribe, Style, castling_wing, is_paired, wing_of};
use crate::rules::chess::{Move, MoveKind, Role, Square};

impl Scribe {
    /// The shortest text that fits this legal move alone, of those that the style allows.
    pub(crate) fn write(&self, mv: Move, style: Style) -> String {
        let plain = |deed| Phrase {
            deed,
            promotion: mv.promotion(),
            is_en_passant: mv.kind() == MoveKind::EN_PASSANT,
            is_check: false,
            is_mate: false,
        };
        let unique = self.deeds(mv, style).into_iter().filter(|&deed| self.fitting(plain(deed)).len() == 1);
        let deed = unique.min_by_key(|&deed| (names_squares(deed), Style::Modern.deed(deed).len()));
        let next = self.position.after(mv);
        let with_checks = |deed| Phrase { is_check: next.is_check(), is_mate: next.is_checkmate(), ..plain(deed) };
        deed.map_or_else(|| mv.to_string(), |deed| style.phrase(with_checks(deed)))
    }

    /// The ways to say what a move does.
    fn deeds(&self, mv: Move, style: Style) -> Vec<Deed> {
        if mv.is_castle() {
            return vec![Deed::Castles { wing: Some(castling_wing(mv)) }];
        }
        let is_formal = style != Style::Modern;
        let mut deeds = Vec::new();
        for piece in self.names(mv.from(), is_formal, true) {
            if mv.is_capture() {
                let victims = self.names(mv.victim_square(), style == Style::Elizabethan, false);
                deeds.extend(victims.into_iter().map(|victim| Deed::Takes(piece, victim)));
            } else {
                deeds.extend(self.places(mv.to(), is_formal).into_iter().map(|place| Deed::Goes(piece, place)));
            }
        }
        deeds
    }

    /// The names for the piece on a square, vaguest first. A formal name leaves out no wing.
    fn names(&self, square: Square, is_formal: bool, may_name_rank_alone: bool) -> Vec<PieceName> {
        let role = self.position.piece_on(square).map_or(Role::Pawn, |piece| piece.role());
        let bare = PieceName { role, wing: None, file: None, place: None };
        let mut names = Vec::from_iter((!is_formal || matches!(role, Role::King | Role::Queen)).then_some(bare));
        if role == Role::Pawn {
            names.extend(files(square, is_formal).into_iter().map(|file| PieceName { file: Some(file), ..bare }));
        }
        names.extend(self.wings[square].map(|wing| PieceName { wing: Some(wing), ..bare }));
        let places = self.places(square, is_formal);
        let rank_alone = (may_name_rank_alone && !is_formal).then_some(Place { file: None, ..places[0] });
        names.extend(rank_alone.into_iter().chain(places).map(|place| PieceName { place: Some(place), ..bare }));
        names
    }

    fn places(&self, square: Square, is_formal: bool) -> Vec<Place> {
        let rank = square.seen_by(self.position.side()).rank();
        files(square, is_formal).into_iter().map(|file| Place { file: Some(file), rank }).collect()
    }
}

fn files(square: Square, is_formal: bool) -> Vec<File> {
    let role = FILE_ROLES[usize::from(square.file())];
    let vague = File { wing: None, role };
    let full = File { wing: is_paired(role).then(|| wing_of(square.file())), role };
    if is_formal { vec![full] } else { vec![vague, full] }
}

fn names_squares(deed: Deed) -> bool {
    match deed {
        Deed::Goes(piece, _) => piece.place.is_some(),
        Deed::Takes(piece, victim) => piece.place.is_some() || victim.place.is_some(),
        Deed::Castles { .. } => false,
    }
}

impl Style {
    fn pick<'a>(self, modern: &'a str, prose: &'a str, elizabethan: &'a str) -> &'a str {
        [modern, prose, elizabethan][self as usize]
    }

    fn phrase(self, phrase: Phrase) -> String {
        let mut text = self.deed(phrase.deed);
        text.extend(
            phrase.promotion.map(|role| self.pick("=", " becomes ", " becomes ").to_string() + &self.roles(&[role])),
        );
        text.extend(phrase.is_en_passant.then(|| self.pick(" e.p.", " en passant", " en passant")));
        let check = if phrase.is_mate {
            self.pick(" mate", " (mate)", " mate")
        } else {
            self.pick(" ch", " (check)", " check")
        };
        text.extend(phrase.is_check.then_some(check));
        text[..1].to_ascii_uppercase() + &text[1..]
    }

    fn deed(self, deed: Deed) -> String {
        match deed {
            Deed::Goes(piece, place) => {
                [&self.piece(piece), self.pick("-", " to ", " to "), &self.place(place)].concat()
            }
            Deed::Takes(piece, victim) => {
                [&self.piece(piece), self.pick("x", " takes ", " takes "), &self.piece(victim)].concat()
            }
            Deed::Castles { wing: Some(Role::Queen) } => {
                self.pick("O-O-O", "castles queen's side", "K. transported with Q.R.").into()
            }
            Deed::Castles { .. } => self.pick("O-O", "castles king's side", "K. transported with K.R.").into(),
        }
    }

    fn piece(self, piece: PieceName) -> String {
        let roles =
            [piece.wing, piece.file.and_then(|file| file.wing), piece.file.map(|file| file.role), Some(piece.role)];
        let name = self.roles(&roles.into_iter().flatten().collect::<Vec<_>>());
        piece.place.map_or(name.clone(), |place| [&name, self.pick("/", " on ", " on "), &self.place(place)].concat())
    }

    fn place(self, place: Place) -> String {
        let roles: Vec<Role> = place.file.into_iter().flat_map(|file| [file.wing, Some(file.role)]).flatten().collect();
        let file = self.roles(&roles);
        match self {
            Self::Modern => format!("{file}{}", place.rank + 1),
            Self::Prose => format!("{file}{} {}", if roles.len() == 1 { "'s" } else { "" }, place.rank + 1),
            Self::Elizabethan if place.rank < 4 => format!("{file} {}", place.rank + 1),
            Self::Elizabethan => format!("contrary {file} {}", 8 - place.rank),
        }
    }

    /// Roles of which each qualifies the next.
    fn roles(self, roles: &[Role]) -> String {
        let word = |&role: &Role| match self {
            Self::Modern => role.letter().to_string(),
            Self::Prose => role.name().into(),
            Self::Elizabethan if role == Role::Knight => "Kn.".into(),
            Self::Elizabethan => format!("{}.", role.letter()),
        };
        roles.iter().map(word).collect::<Vec<_>>().join(self.pick("", "'s ", ""))
    }
}
