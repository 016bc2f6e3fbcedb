//! What `learn` is asked to do, and the opening of its run.

use super::folder::Run;
use super::import::Importer;
use crate::cpu::LANES;
use crate::eval::nnue::{MAX_WIDTH, Network};
use crate::files::FileError;
use crate::learning::data::outside;
use crate::learning::data::scored_pgn::PgnTerms;
use crate::learning::trainer::first_network::first_network;
use crate::random::Random;
use crate::rules::Kind;
use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

/// What [`learn`](super::learner::learn) is asked to do.
#[derive(Default)]
pub struct Plan {
    /// The run's folder: made if it is new, resumed if not.
    pub folder: PathBuf,
    /// Without one, that of the run or of the first network, or else chess.
    pub game: Option<Kind>,
    /// Where a new run starts.
    pub first_network: Option<PathBuf>,
    /// Files and folders of games to learn from too.
    pub outside_games: Vec<PathBuf>,
    /// Whether a player in their PGN counts as Scacchia whatever its name.
    pub trusts_any_player: bool,
    /// Whether to train one generation on the games that there are, and play none for it.
    pub only_trains: bool,
    /// About how long to learn.
    pub time: Option<Duration>,
    /// Zero means as many as the machine runs at once.
    pub threads: usize,
    /// The soft node limit of a move, in place of the recipe's.
    pub nodes: Option<u64>,
    /// The least number of neurons, in place of the recipe's. It must be one of [`Self::widths`].
    pub width: Option<usize>,
}

impl Plan {
    /// The widths that a network can have.
    pub fn widths() -> impl Iterator<Item = usize> {
        (LANES..=MAX_WIDTH).step_by(LANES)
    }

    /// The run with the outside games in it, and its best network. All damage is told to `say` now.
    pub(super) fn open_run(&self, say: &dyn Fn(&str)) -> Result<(Run, Network), Box<dyn Error>> {
        if self.width.is_some_and(|width| !Self::widths().any(|possible| possible == width)) {
            return Err(format!("a width must be a multiple of {LANES} up to {MAX_WIDTH}").into());
        }
        let load = |path| self.game.map_or_else(|| Network::load(path), |game| Network::load_for(game, path));
        let first = self.first_network.as_deref().map(load).transpose()?;
        let run = if Run::exists(&self.folder) {
            let run = Run::open(&self.folder)?;
            if let Some(first) = first
                && first.to_bytes() != Network::load(&run.network_path(0))?.to_bytes()
            {
                Err(FileError::new(
                    &self.folder,
                    "this run began from another network: leave out --from to resume it",
                ))?;
            }
            run
        } else {
            let untrained = || first_network(self.game.unwrap_or_default(), &mut Random::unpredictable());
            let first = first.unwrap_or_else(untrained);
            self.check_outside_games(&first)?;
            Run::create(&self.folder, &first)?
        };
        let best = run.best_network()?;
        if let Some(game) = self.game.filter(|&game| game != best.game) {
            Err(FileError::new(&self.folder, format!("this run learns {}, not {}", best.game.name(), game.name())))?;
        }
        if let Some(path) = run.spare_foreign_best()? {
            say(&format!("warning: best.nnue was not this run's, and is now {}", path.display()));
        }
        run.audit()?
            .iter()
            .for_each(|problem| say(&format!("warning: {problem}. Every game that can be read is used.")));
        if !self.outside_games.is_empty() {
            self.import(&run, &best, say)?;
        }
        Ok((run, best))
    }

    /// A run that can only fail is not begun, or it would stand in the way of the corrected command.
    fn check_outside_games(&self, first: &Network) -> Result<(), Box<dyn Error>> {
        let terms = PgnTerms { model: first.wdl, trusts_any_player: self.trusts_any_player };
        let mut first_problem = None;
        for path in outside::files_in(&self.outside_games) {
            // A pipe can be read only once.
            let mut is_usable = path.as_ref().is_ok_and(|path| path.exists() && !path.is_file());
            let problem = path.and_then(|path| match is_usable {
                true => Ok(()),
                false => outside::read(&path, terms, &mut |kind, _| {
                    is_usable = kind == first.game;
                    Err(outside::wrong_game(kind, first.game))
                }),
            });
            if is_usable {
                return Ok(());
            }
            first_problem = first_problem.or(problem.err());
        }
        first_problem.map_or(Ok(()), |problem| Err(format!("--games gave no game to learn from: {problem}").into()))
    }

    fn import(&self, run: &Run, best: &Network, say: &dyn Fn(&str)) -> Result<(), Box<dyn Error>> {
        let mut importer = Importer::new(run, best.game)?;
        let terms = PgnTerms { model: best.wdl, trusts_any_player: self.trusts_any_player };
        for path in outside::files_in(&self.outside_games) {
            let problem = path.map_or_else(|problem| Ok(Some(problem)), |path| importer.import(&path, terms))?;
            problem.inspect(|problem| say(&format!("warning: {problem}")));
        }
        if importer.new_games + importer.known_games == 0 {
            return Err("--games gave no game to learn from".into());
        }
        say(&format!("Took in {} outside games; {} were known already.", importer.new_games, importer.known_games));
        Ok(())
    }
}
