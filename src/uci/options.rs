//! The UCI options: what is advertised, and what setting each one does.

use super::command::number;
use super::output::note;
use super::session::Session;
use super::settings::{BOOK_DEPTH, ELO, MOVE_OVERHEAD_MS};
use scacchia::Engine;
use scacchia::text::quote;
use scacchia::{AnyGame, Book, Kind};
use std::error::Error;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;
use vampirc_uci::UciOptionConfig;

/// The reader sets this one.
pub(super) const LOG: &str = "Debug Log File";
const MOST_THREADS: i32 = if cfg!(target_family = "wasm") { 1 } else { 1024 };
const EMPTY: &str = "<empty>";
const NO_HASH_FILE: &str = "set HashFile first";
type Outcome = Result<(), Box<dyn Error>>;

/// An option's type, and the function that sets it.
enum Control {
    Check(bool, fn(&mut Session, bool)),
    Spin(i32, RangeInclusive<i32>, fn(&mut Session, i32)),
    /// A number of things that the system may refuse.
    Resource(i32, RangeInclusive<i32>, fn(&mut Session, usize) -> Outcome),
    /// Empty by default.
    Path(fn(&mut Session, Option<&str>) -> Outcome),
    Button(fn(&mut Session) -> Outcome),
    Variant,
}

/// The games that an option applies to.
#[derive(Clone, Copy)]
enum Scope {
    All,
    Chess,
    TenRanks,
}

impl Scope {
    fn covers(self, kind: Kind) -> bool {
        match (self, kind) {
            (Self::All, _) | (Self::Chess, Kind::Chess) => true,
            (Self::TenRanks, _) => kind.shape().ranks == 10,
            _ => false,
        }
    }
}

use Control::{Button, Check, Resource, Spin};

#[rustfmt::skip]
static OPTIONS: [(&str, Scope, Control); 25] = [
    ("Hash", Scope::All, Resource(Engine::DEFAULT_HASH_MB as i32, 1..=1 << 20, |s, size| Ok(s.engine.set_hash(size)?))),
    ("Threads", Scope::All, Resource(1, 1..=MOST_THREADS, |s, threads| Ok(s.engine.set_threads(threads)?))),
    ("Clear Hash", Scope::All, Button(Session::clear_hash)),
    ("HashFile", Scope::All, Control::Path(Session::set_hash_file)),
    ("Save Hash", Scope::All, Button(Session::save_hash)),
    ("Load Hash", Scope::All, Button(Session::load_hash)),
    ("Move Overhead", Scope::All, Spin(MOVE_OVERHEAD_MS, 0..=10_000, Session::set_move_overhead)),
    ("Ponder", Scope::All, Check(false, |s, on| s.settings.ponders = on)),
    ("MultiPV", Scope::All, Spin(1, 1..=256, |s, lines| s.settings.multi_pv = lines as usize)),
    ("Contempt", Scope::Chess, Spin(0, -Engine::MOST_CONTEMPT..=Engine::MOST_CONTEMPT, |s, lead| s.engine.set_contempt(lead))),
    ("UCI_Chess960", Scope::Chess, Check(false, |s, on| s.settings.spelling.chess960 = on)),
    ("UCI_Variant", Scope::All, Control::Variant),
    ("RankBase", Scope::TenRanks, Spin(1, 0..=1, Session::set_rank_base)),
    ("UCI_ShowWDL", Scope::Chess, Check(false, |s, on| s.settings.shows_wdl = on)),
    ("UCI_LimitStrength", Scope::All, Check(false, |s, on| s.set_strength(on, s.settings.elo))),
    ("UCI_Elo", Scope::All, Spin(ELO, Engine::ELO_RANGE, |s, elo| s.set_strength(s.settings.limits_strength, elo))),
    ("UCI_AnalyseMode", Scope::All, Check(false, |s, on| s.settings.is_analysing = on)),
    ("EvalFile", Scope::All, Control::Path(Session::load_network)),
    ("SyzygyPath", Scope::Chess, Control::Path(Session::load_tablebases)),
    ("SyzygyProbeLimit", Scope::Chess, Spin(7, 0..=7, |s, pieces| s.engine.set_probe_limit(pieces as usize))),
    ("Syzygy50MoveRule", Scope::Chess, Check(true, |s, on| s.engine.set_tablebase_fifty_move_rule(on))),
    ("OwnBook", Scope::Chess, Check(false, |s, on| s.settings.uses_book = on)),
    ("BookFile", Scope::Chess, Control::Path(Session::load_book)),
    ("BookDepth", Scope::Chess, Spin(BOOK_DEPTH, 1..=255, |s, moves| s.settings.book_depth = moves as u32)),
    ("BookBestMove", Scope::Chess, Check(false, |s, on| s.settings.plays_best_book_move = on)),
];

fn spin(name: String, default: i32, range: &RangeInclusive<i32>) -> UciOptionConfig {
    UciOptionConfig::Spin {
        name,
        default: Some(default.into()),
        min: Some((*range.start()).into()),
        max: Some((*range.end()).into()),
    }
}

/// WebAssembly has no files.
fn is_offered(name: &str) -> bool {
    !cfg!(target_family = "wasm") || !["File", "Syzygy", "Book", "Save", "Load"].iter().any(|word| name.contains(word))
}

pub(super) fn is_log(name: &str) -> bool {
    name.eq_ignore_ascii_case(LOG) && is_offered(LOG)
}

/// Windows puts quotes round a path that is copied.
pub(super) fn path_in(value: &str) -> Option<&str> {
    Some(value.trim_matches('"')).filter(|path| !path.is_empty() && !path.eq_ignore_ascii_case(EMPTY))
}

pub(super) fn advertised() -> impl Iterator<Item = UciOptionConfig> {
    let log = is_offered(LOG).then(|| UciOptionConfig::String { name: LOG.into(), default: Some(EMPTY.into()) });
    let options = OPTIONS.iter().filter(|option| is_offered(option.0)).map(|(name, _, control)| {
        let name = name.to_string();
        match control {
            Check(default, _) => UciOptionConfig::Check { name, default: Some(*default) },
            Spin(default, range, _) | Resource(default, range, _) => spin(name, *default, range),
            Control::Path(_) => UciOptionConfig::String { name, default: Some(EMPTY.into()) },
            Button(_) => UciOptionConfig::Button { name },
            Control::Variant => UciOptionConfig::Combo {
                name,
                default: Some("chess".into()),
                var: Kind::names().map(String::from).collect(),
            },
        }
    });
    #[cfg(feature = "tune")]
    let options = options.chain(tunables().map(|tunable| spin(tunable.name.into(), tunable.default, &tunable.range)));
    options.chain(log)
}

#[cfg(feature = "tune")]
fn tunables() -> impl Iterator<Item = &'static scacchia::Tunable> {
    scacchia::TUNABLES.iter().copied()
}

/// Prints OpenBench's SPSA input: name, type, start, least, most, final step and final rate.
#[cfg(feature = "tune")]
pub(super) fn print_spsa_inputs() {
    for tunable in tunables() {
        let (least, most) = (tunable.range.start(), tunable.range.end());
        let step = (f64::from(most - least) / 20.0).max(0.5);
        crate::terminal::say(format!("{}, int, {}, {least}, {most}, {step}, 0.002", tunable.name, tunable.default));
    }
}

/// Reads a number, and says so if it has to be clamped.
fn number_within(name: &str, value: &str, range: &RangeInclusive<i32>) -> Result<i32, String> {
    let wanted = number(value).ok_or_else(|| format!("{} is not a number", quote(value)))?;
    let (least, most) = (*range.start(), *range.end());
    let clamped = wanted.clamp(least.into(), most.into()) as i32;
    if i64::from(clamped) != wanted {
        note(format!("{name} runs from {least} to {most}, so {} is taken as {clamped}", quote(value)));
    }
    Ok(clamped)
}

impl Session {
    pub(super) fn set_option(&mut self, name: &str, value: Option<&str>) -> Outcome {
        #[cfg(feature = "tune")]
        if let Some(tunable) = tunables().find(|tunable| tunable.name.eq_ignore_ascii_case(name)) {
            let value = number_within(tunable.name, value.unwrap_or_default(), &tunable.range)?;
            tunable.set(value);
            return Ok(());
        }
        let index = OPTIONS.iter().position(|option| option.0.eq_ignore_ascii_case(name) && is_offered(option.0));
        let index = index.ok_or_else(|| format!("there is no option {}", quote(name)))?;
        let (name, scope, control) = &OPTIONS[index];
        let is_default =
            self.apply(name, control, value.unwrap_or_default()).map_err(|cause| format!("{name}: {cause}"))?;
        if is_default {
            self.settings.changed.remove(&index)
        } else {
            self.settings.changed.insert(index)
        };
        if !is_default && !scope.covers(self.kind) {
            note(format!("{name} does not apply to {}", self.kind.name()));
        }
        Ok(())
    }

    /// Sets an option, and tells whether the value is its default.
    fn apply(&mut self, name: &str, control: &Control, value: &str) -> Result<bool, Box<dyn Error>> {
        Ok(match control {
            Check(default, set) => {
                let is_on = value
                    .to_ascii_lowercase()
                    .parse()
                    .map_err(|_| format!("{} is neither true nor false", quote(value)))?;
                set(self, is_on);
                is_on == *default
            }
            Spin(default, range, set) => {
                number_within(name, value, range).inspect(|&number| set(self, number))? == *default
            }
            Resource(default, range, set) => {
                let count = number_within(name, value, range)?;
                set(self, count as usize)?;
                count == *default
            }
            Control::Path(set) => {
                let path = path_in(value);
                set(self, path)?;
                path.is_none()
            }
            Button(press) => {
                press(self)?;
                true
            }
            Control::Variant => {
                self.choose_game(Kind::named(value)?);
                true
            }
        })
    }

    fn choose_game(&mut self, kind: Kind) {
        self.chosen_kind = kind;
        self.has_sent_xiangqi_fen = false;
        self.settings.spelling.rank_base = self.settings.chosen_rank_base.unwrap_or(self.ucci.is_none().into());
        if kind.name() != self.kind.name() {
            self.switch_to(kind);
        }
        // XBoard's adapter learns the board from this line.
        if kind != Kind::Chess {
            let name = kind.name();
            let shape = kind.shape();
            let fen = kind.start_fen();
            if !["xiangqi", "capablanca"].contains(&name) {
                note(format!(
                    "variant {name} files {} ranks {} pocket 0 template fairy startpos {fen}",
                    shape.files, shape.ranks
                ));
            }
        }
        let changed = self.settings.changed.iter().map(|&index| &OPTIONS[index]);
        let idle: Vec<&str> = changed.filter(|option| !option.1.covers(kind)).map(|option| option.0).collect();
        if !idle.is_empty() {
            note(format!("these options do not apply to {}: {}", kind.name(), idle.join(", ")));
        }
    }

    pub(super) fn switch_to(&mut self, kind: Kind) {
        self.kind = kind;
        self.game = Some(AnyGame::new(kind));
        self.engine.new_game();
        // Some clients name the network before the game.
        if let Some(Err(refusal)) =
            self.settings.eval_file.as_deref().map(|path| self.engine.load_network_for(kind, Some(path)))
        {
            note(format!("EvalFile: {refusal}"));
        }
    }

    fn set_rank_base(&mut self, base: i32) {
        self.settings.spelling.rank_base = base as u8;
        self.settings.chosen_rank_base = Some(base as u8);
    }

    fn set_move_overhead(&mut self, milliseconds: i32) {
        self.settings.move_overhead = Duration::from_millis(milliseconds as u64);
    }

    fn set_strength(&mut self, is_limited: bool, elo: i32) {
        self.settings.limits_strength = is_limited;
        self.settings.elo = elo;
        self.engine.set_elo(is_limited.then_some(elo));
    }

    fn clear_hash(&mut self) -> Outcome {
        self.engine.clear_hash();
        Ok(())
    }

    fn set_hash_file(&mut self, path: Option<&str>) -> Outcome {
        self.settings.hash_file = path.map(Into::into);
        Ok(())
    }

    fn save_hash(&mut self) -> Outcome {
        self.engine.save_hash(self.settings.hash_file.as_ref().ok_or(NO_HASH_FILE)?)?;
        note("saved the hash table");
        Ok(())
    }

    fn load_hash(&mut self) -> Outcome {
        // Under chess, the client may yet choose or show its game.
        let game = Some(self.kind).filter(|&kind| kind != Kind::Chess);
        let megabytes = self.engine.load_hash_for(game, self.settings.hash_file.as_ref().ok_or(NO_HASH_FILE)?)?;
        let other_game = self.engine.hash_game().filter(|&game| game != self.kind);
        let caveat = other_game.map(|game| format!(", which serves only {}", game.name()));
        note(format!("loaded a hash table of {megabytes} MB{}", caveat.unwrap_or_default()));
        Ok(())
    }

    fn load_network(&mut self, path: Option<&str>) -> Outcome {
        self.settings.eval_file = path.map(Into::into);
        Ok(self.engine.load_network_for(self.kind, path.map(Path::new))?)
    }

    fn load_book(&mut self, path: Option<&str>) -> Outcome {
        self.settings.book = path.map(|path| Book::open(Path::new(path))).transpose()?;
        Ok(())
    }

    fn load_tablebases(&mut self, folders: Option<&str>) -> Outcome {
        let found = self.engine.load_tablebases(folders.unwrap_or_default());
        found.problems.iter().for_each(|problem| note(format!("SyzygyPath: {problem}")));
        if found.files > 0 && found.problems.is_empty() {
            note(format!("found {} Syzygy files, of up to {} pieces", found.files, found.most_men));
        }
        Ok(())
    }
}
